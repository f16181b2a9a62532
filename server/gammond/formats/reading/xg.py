"""eXtreme Gammon's binary `.xg` files, read by gammonview. Their analysis is left out."""

import struct
import zlib
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import Any, TypeAlias

from gvformat.xg import read_xg

from gammond.formats.notation import Segment
from gammond.formats.reading.replay import ReadMatch, replay
from gammond.formats.reading.text import kept_tags, player_names
from gammond.formats.reading.transcript import (
    Claim,
    GameText,
    MatchFileError,
    Note,
    Transcript,
    Verb,
)
from gammond.rules.position import BAR, OFF
from gammond.rules.terms import UNLIMITED, Seat
from gammond.runtime.sentences import Sentence

MAGIC = b"RGMH"
MAX_UNPACKED_BYTES = 32 * 1024 * 1024
"""At 2,560 bytes a record and two records a turn, about 6,500 turns."""

_HEADER_BYTES = 8232
_THUMBNAIL_SIZE = slice(20, 24)
_RECORD = struct.Struct("<8xB59x8i2460x")
_MOVE_RECORD = 3
_END_OF_PLAY = -1
_MONEY_SESSION = 99999
_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_LAST_DAY = 400_000
_ANSWERS = {0: Verb.DROP, 1: Verb.TAKE, 2: Verb.DOUBLE}  # the last is a beaver
_FACES = range(1, 7)

Record: TypeAlias = Mapping[str, Any]


def read_xg_file(data: bytes) -> ReadMatch:
    """Raises `MatchFileError`. A binary file has no lines, so messages count its records."""
    plays = _plays_in(_unpacked(data))
    try:
        log, warnings = replay(_transcript(read_xg(data), plays))
    except MatchFileError as error:
        cause = _at_record(error.line, error.cause) if error.line else error.cause
        raise MatchFileError(cause) from None
    return ReadMatch(log, tuple(_at_record(**warning.values) for warning in warnings))


def _at_record(line: object, cause: object) -> Sentence:
    return Sentence("Record {record}: {cause}", record=line, cause=cause)


def _unpacked(data: bytes) -> bytes:
    """Before the library sees the file, since it would unpack any amount."""
    start = _HEADER_BYTES + int.from_bytes(data[_THUMBNAIL_SIZE], "little")
    unpacker = zlib.decompressobj()
    try:
        unpacked = unpacker.decompress(data[start:], MAX_UNPACKED_BYTES + 1)
    except zlib.error:
        unpacked = b""
    if len(unpacked) > MAX_UNPACKED_BYTES:
        raise MatchFileError(Sentence("The .xg file unpacks to over the limit of 32 MB."))
    if not unpacker.eof:
        raise MatchFileError(
            Sentence("The .xg file is cut off or damaged; save it again, or export it as text.")
        )
    return unpacked


def _plays_in(unpacked: bytes) -> Iterator[list[int]]:
    """The points of each move record, in pairs. The library misreads these as single bytes."""
    whole = memoryview(unpacked)[: len(unpacked) - len(unpacked) % _RECORD.size]
    return (points for kind, *points in _RECORD.iter_unpack(whole) if kind == _MOVE_RECORD)


def _transcript(records: list[tuple[str, Record]], plays: Iterator[list[int]]) -> Transcript:
    games: list[GameText] = []
    for number, (kind, record) in enumerate(records, 1):
        points = next(plays) if kind == "move" else []
        if kind == "header_game":
            games.append(GameText(number, (record["score1"], record["score2"])))
        elif games and kind == "cube":
            games[-1].notes += _cube_notes(number, record)
        elif games and kind == "move" and any(record["dice"]):
            games[-1].notes.append(_roll_note(number, record, points))
        elif games and kind == "footer_game" and record["points"] > 0:
            games[-1].claim = Claim(number, _seat(record["winner"]), record["points"])
    if not games or records[0][0] != "header_match":
        raise MatchFileError(Sentence("The .xg file holds no match."))
    header = records[0][1]
    for_money = header["match_length"] in (_MONEY_SESSION, UNLIMITED)
    is_dated = 1000 < header["date"] < _LAST_DAY
    return Transcript(
        players=player_names(header["player1"], header["player2"]),
        length=UNLIMITED if for_money else header["match_length"],
        games=games,
        crawford=header["crawford"],
        jacoby=header["jacoby"],
        beavers=header["beaver"],
        may_be_cut_off=False,
        started_at=_DAY_ZERO + timedelta(days=header["date"]) if is_dated else None,
        tags=kept_tags([("Event", header["event"]), ("Site", header["location"])]),
    )


def _cube_notes(number: int, record: Record) -> Iterator[Note]:
    if record["doubled"] == 1:
        doubler = _seat(record["actif"])
        yield Note(number, "The double", doubler, Verb.DOUBLE)
        if answer := _ANSWERS.get(record["take"]):
            yield Note(number, "The answer to the double", 1 - doubler, answer)


def _roll_note(number: int, record: Record, points: list[int]) -> Note:
    first, second = record["dice"]
    if first not in _FACES or second not in _FACES:
        raise MatchFileError(
            Sentence("{first} and {second} is not a roll.", first=first, second=second), number
        )
    # Points count from 0. A roll that cannot be played is written as steps that go nowhere.
    steps = takewhile(
        lambda step: step[0] != _END_OF_PLAY, zip(points[::2], points[1::2], strict=True)
    )
    segments = [Segment(start + 1, max(end + 1, OFF)) for start, end in steps if start != end]
    if not all(OFF <= end < start <= BAR for start, end, _ in segments):
        raise MatchFileError(
            Sentence("A checker moves backwards, or from outside the board."), number
        )
    text = " ".join([f"{first}{second}:", *(f"{start}/{end}" for start, end, _ in segments)])
    return Note(number, text, _seat(record["actifp"]), Verb.ROLL, (first, second), segments)


def _seat(player: int) -> Seat:
    return 0 if player > 0 else 1
