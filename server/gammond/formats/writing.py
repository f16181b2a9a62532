"""A match as a file, in any format that gammond writes."""

from enum import StrEnum

from gammond.formats.mat import format_mat
from gammond.formats.record import MatchRecord
from gammond.formats.sgf import format_sgf
from gammond.rules.journal import MatchLog


class Format(StrEnum):
    """The values are the file extensions."""

    JSON = "json"
    MAT = "mat"
    SGF = "sgf"


def write_match(log: MatchLog, to: Format, positions: bool = False) -> bytes:
    """UTF-8. With `positions`, each action of a JSON record carries the table after it."""
    if to is Format.JSON:
        return MatchRecord.of(log, positions=positions).model_dump_json().encode() + b"\n"
    return (format_mat(log) if to is Format.MAT else format_sgf(log)).encode()
