"""Encodings, limits and damage in every format, and the quirks of SGF, oldmoves and JSON."""

import pickle
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gammond.formats.fingerprint import fingerprint
from gammond.formats.reading import MAX_FILE_BYTES, MatchFileError, read_match_file
from gammond.formats.record import MatchRecord
from tests.support.match_files import MAT, OLDMOVES, SCORE, SGF, changed

SHORT = read_match_file(MAT.encode()).log
JSON = MatchRecord.of(SHORT).model_dump_json(indent=1)

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"]
RESAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "upper case": str.upper,
    "lower case": str.lower,
    "blank lines": lambda text: text.replace("\n", "\n \n"),
    "trailing spaces": lambda text: text.replace("\n", "  \t\n"),
    "title": lambda text: f"Club night (7 point match): Game 1\n=====\n\n{text}",
    "tab stops": lambda text: text.replace(" " * 8, "\t"),
    "a tab for each gap": lambda text: re.sub(" {2,}", "\t", text),
    "collapsed spaces": lambda text: re.sub(" +", " ", text),
    "trimmed lines": lambda text: re.sub("(?m)^ +", "", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "terminal colours": lambda text: re.sub("(?m)^.+$", "\x1b[32m\\g<0>\x1b[0m", text),
    "end-of-file mark": lambda text: text + "\x1a",
}


def assert_is_the_short_match(data):
    log, warnings = read_match_file(data)
    assert (fingerprint(log), log.final_state().score, warnings) == (fingerprint(SHORT), SCORE, ())


@pytest.mark.parametrize("text", [MAT, SGF, OLDMOVES, JSON], ids=["mat", "sgf", "oldmoves", "json"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_encoding_makes_no_difference(text, encoding):
    assert_is_the_short_match(text.encode(encoding))


@pytest.mark.parametrize("text", [MAT, SGF, OLDMOVES], ids=["mat", "sgf", "oldmoves"])
@pytest.mark.parametrize("resaving", RESAVINGS)
def test_how_a_file_was_saved_makes_no_difference(text, resaving):
    assert_is_the_short_match(RESAVINGS[resaving](text).encode())


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (SGF, ";W[66]", ";W[66]C[a \\] and a ) in\n3 point match\n]A[0][a E 0.1]"),
        (SGF, ";B[42qusu])", "(;B[42qusu])(;B[11ab](;W[drop])))"),
        (SGF, "RE[W+1R]", ""),
        (SGF, "RE[B+2R]\n;W[21", "RE[B+Resign]\n;W[21"),
        (SGF, "DI[62])", "DI[62];W[resign:2];B[accept])"),
        (SGF, ";W[66]", ";W[resign:1];B[reject];W[66]"),
        (OLDMOVES, "O: doubles", "eve shouts: Score is 9-0!\nxavier logs in.\nO: doubles"),
        (OLDMOVES, "match.\nbob is X", "match.\nscorer kibitzes: hi\nbob is X"),
        (OLDMOVES, "Score is 2-0", "> oldmoves\n> Score is 0-2"),
        (OLDMOVES, "O: doubles", "X: wants to resign\nO: rejects\nO: doubles"),
    ],
)
def test_a_quirk_makes_no_difference(text, old, new):
    assert_is_the_short_match(changed(text, old, new).encode())


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "cause"),
    [
        (SGF, "64xrmi", "64xrmh", 3, "5 pips"),
        (SGF, "64xrmi", "64xrm", 3, "Cannot read the move"),
        (SGF, "GM[6]", "GM[1]", 1, "not of backgammon"),
        (SGF, "RU[Crawford]", "RU[Crawford:Hypergammon2]", 1, "'hypergammon2' is not supported"),
        (SGF, ";W[66]", ";AE[a:y]AW[a]AB[x]", 5, "set-up position"),
        (SGF, "DI[62])\n", "DI[62]", 18, "cut off"),
        (SGF, "DI[62])\n", "DI[6", 18, "cut off"),
        (OLDMOVES, "1-7 12-16", "1-7 12-17", 4, "5 pips"),
        (OLDMOVES, "Score is 0-0", "Scare is 0-0", 3, "no 'Score is' line"),
        (OLDMOVES, "X: accepts", "X: acc", 8, "cut off"),
        (OLDMOVES, "X: (4 3)", "X (4 3)", 10, "mistyped"),
        (SGF, ";W[66]", ";W[accept]", 5, "Cannot read the move"),
        (SGF, "CA[UTF-8]", "CA[Klingon]", None, "'Klingon' is not a known charset"),
        (OLDMOVES, "bob is X - Zoë", "bob is X - eve", 15, "other players"),
        (OLDMOVES, "2-0 in a 3", "2-0 in a 5", 15, "second match"),
        (JSON, '"length": 3,\n "score"', '"length": 3\n "score"', 9, "JSON is cut off or damaged"),
        (JSON, '"format_version": 1', '"format_version": 2', None, "format_version"),
        (JSON, '"type": "take"', '"type": "redouble"', None, "Action 11 is illegal"),
        (JSON, '"type": "take"', '"type": "shrug"', None, "unknown type"),
        (JSON, '"type": "take"', '"type": "roll"', None, "has no dice"),
        (JSON, '"winner": "bob"', '"winner": "eve"', None, "winner does not follow"),
    ],
)
def test_a_wrong_file_is_refused_with_its_line_and_cause(text, old, new, line, cause):
    with pytest.raises(MatchFileError, match=cause) as caught:
        read_match_file(changed(text, old, new).encode())

    assert pickle.loads(pickle.dumps(caught.value)).line == line


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a match file"),
        (b"\x89PNG\r\n\x1a\n\xff", "not a match file"),
        (b"RGMH\x01\0", "export it as text"),
        (b"PK\x03\x04\x14\0", "unpack it first"),
        (b"\xc0\x80" * 1001, "over 1000 malformed characters"),
        (b"5 point match\n", "no game"),
        (b"(;GM[6]RE[W+1R])" * 2001, "over 2000 games"),
        (MAT.encode().ljust(MAX_FILE_BYTES + 1), "2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_match_file_is_refused(data, cause):
    with pytest.raises(MatchFileError, match=cause):
        read_match_file(data)


@pytest.mark.parametrize(
    "start", ["", "5 point match\n", "5 point match\nGame 1\na:0 b:0\n", "(;GM[6]"]
)
@pytest.mark.parametrize("filler", [" ", "\n", "1", "(;", "[", '; [a "', "{ "])
def test_long_runs_are_no_trap_for_the_patterns(start, filler):
    with pytest.raises(MatchFileError):
        read_match_file((start + filler * 50_000 + "\nx").encode())


@pytest.mark.parametrize("text", [MAT, SGF, OLDMOVES], ids=["mat", "sgf", "oldmoves"])
def test_names_and_tags_come_back_printable(text):
    log = read_match_file(
        text.replace("bob", "b\x1b[2J\x07\u202eob").replace("Kitchen", "\x07" + "k" * 999).encode()
    ).log

    assert log.players == ("Zoë", "bob")
    assert all(value.isprintable() and len(value) <= 200 for value in log.tags.values())


@settings(max_examples=400, deadline=None, derandomize=True)
@given(text=st.sampled_from([MAT, SGF, OLDMOVES, JSON]), data=st.data())
def test_a_mutated_file_gives_a_match_or_a_clear_error(text, data):
    mutated = bytearray(text.encode())
    for _ in range(data.draw(st.integers(1, 4))):
        at, source = (data.draw(st.integers(0, len(mutated))) for _ in range(2))
        piece = data.draw(st.binary(max_size=3) | st.just(bytes(mutated[source : source + 30])))
        mutated[at : at + data.draw(st.sampled_from([0, 1, 5, 40, 9999]))] = piece

    try:
        shown = MatchRecord.of(read_match_file(bytes(mutated)).log).players[0]
    except MatchFileError as error:
        shown = error.cause

    assert shown
    assert shown.isprintable()


def test_a_resignation_node_gives_the_result_that_the_root_lacks():
    log, warnings = read_match_file(b"(;GM[6]MI[length:5];W[31hefe];B[resign:2];W[accept])")

    assert (log.final_state().score, warnings) == ((2, 0), ())


@pytest.mark.parametrize("turned", ["X", "O", "XO"])
def test_oldmoves_may_count_the_points_from_either_side(turned):
    def from_the_other_side(row):
        return row[1] + re.sub("[0-9]+", lambda point: str(25 - int(point[0])), row[2])

    text = re.sub(rf"([{turned}]: \(. .\))(.*)", from_the_other_side, OLDMOVES)

    assert text != OLDMOVES
    assert_is_the_short_match(text.encode())


@pytest.mark.parametrize(("text", "line"), [(MAT, 15), (OLDMOVES, 6)], ids=["mat", "oldmoves"])
def test_a_file_cut_between_two_lines_of_a_game_gets_a_warning(text, line):
    log, (warning,) = read_match_file("".join(text.splitlines(keepends=True)[:line]).encode())

    assert log.final_state().game_in_play
    assert warning.startswith(f"Line {line}: The file ends in the middle of game 1")


class TestCharsets:
    @pytest.mark.parametrize(
        ("name", "saved_as", "in_file", "by_sender"),
        [
            ("Жанна", "cp1251", "windows-1251", None),
            ("表示", "shift_jis", "Shift_JIS", None),  # the second byte is a backslash
            ("Жанна", "koi8-r", "windows-1251", "KOI8-R"),
            ("Жанна", "utf-8", "windows-1251", "utf-8"),
            ("Жанна", "utf-8-sig", "windows-1251", None),
            ("Жанна", "utf-16", "windows-1251", None),
            ("Жанна", "utf-16-be", "UTF-8", "utf-16be"),
            ("Šárka", "cp1252", "UTF-8", "utf-8"),
        ],
    )
    def test_a_declared_one_is_used(self, name, saved_as, in_file, by_sender):
        data = SGF.replace("Zoë", name).replace("UTF-8", in_file).encode(saved_as)
        assert read_match_file(data, by_sender).log.players == (name, "bob")

    @pytest.mark.parametrize(
        "charset", ["nonsense", "zlib", "rot13", "punycode", "cesu8", "undefined", "\0"]
    )
    def test_an_unknown_one_is_refused(self, charset):
        with pytest.raises(MatchFileError, match="not a known charset"):
            read_match_file(MAT.encode(), charset)

    @pytest.mark.parametrize(
        ("data", "charset"), [(MAT.encode("utf-16")[:-1], None), (b"\x98" + MAT.encode(), "cp1251")]
    )
    def test_bytes_that_do_not_fit_are_refused(self, data, charset):
        with pytest.raises(MatchFileError, match="cut off, or is in another charset"):
            read_match_file(data, charset)

    @pytest.mark.parametrize("text", [MAT, JSON], ids=["mat", "json"])
    def test_half_a_surrogate_pair_is_left_out(self, text):
        data = text.replace("bob", "b\ud800ob").encode("utf-7")
        assert read_match_file(data, "utf-7").log.players == ("Zoë", "bob")
