"""The first thing that an engine worker runs."""

import os


def load_engine(niceness: int = 0) -> object:
    from gammond.engine.sage import Sage  # here, so that the server itself never loads bgsage

    sage = Sage()
    os.nice(niceness)
    return sage
