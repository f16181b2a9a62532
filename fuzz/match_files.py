"""Coverage-guided fuzzing of the match file readers.

    pip install atheris
    mkdir corpus
    python fuzz/match_files.py corpus tests/formats/files -max_total_time=300 -timeout=10

A file must be refused with a `MatchFileError`, or give a match that survives every export.
"""

import random
import re
import sys

import atheris

with atheris.instrument_imports(include=["gammond"]):
    from gammond.formats.fingerprint import fingerprint
    from gammond.formats.mat import format_mat
    from gammond.formats.reading import MatchFileError, read_match_file
    from gammond.formats.record import MatchRecord
    from gammond.formats.sgf import format_sgf


def check(data: bytes) -> None:
    try:
        log = read_match_file(data).log
    except MatchFileError as error:
        if not str(error).isprintable():
            raise
        return
    for export in (format_mat(log), format_sgf(log), MatchRecord.of(log).model_dump_json()):
        again = read_match_file(export.encode()).log
        assert again.final_state().score == log.final_state().score
        assert fingerprint(again) == fingerprint(log)


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Moving whole words or lines about gets past the syntax far more often than changing bytes."""
    rng = random.Random(seed)
    if rng.random() < 0.3:
        return bytes(atheris.Mutate(data, max_size))
    pieces = re.split(rng.choice([rb"(?=\n)", rb"(?=  \S)", rb"\b"]), data)
    at, source = rng.randrange(len(pieces)), rng.randrange(len(pieces))
    pieces[at : at + rng.choice([0, 1, 1, 2, 20])] = pieces[source : source + rng.randrange(3)]
    return b"".join(pieces)[:max_size]


if __name__ == "__main__":
    atheris.Setup(sys.argv, check, custom_mutator=mutate)
    atheris.Fuzz()
