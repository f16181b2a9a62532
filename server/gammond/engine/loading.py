"""The first thing that an engine worker runs."""


def load_engine() -> object:
    from gammond.engine.sage import Sage  # here, so that the server itself never loads bgsage

    return Sage()
