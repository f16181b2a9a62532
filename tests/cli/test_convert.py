import json

import pytest

from tests.support.command_line import gammond
from tests.support.match_files import FILES, MAT, SGF, changed


@pytest.mark.parametrize(("to", "expected"), [("mat", MAT), ("SGF", SGF)])
def test_a_file_is_printed_in_the_format_asked_for(to, expected):
    done = gammond("convert", FILES / "short.mat", "--to", to)

    assert (done.returncode, done.stdout, done.stderr) == (0, expected, "")


def test_warnings_stay_out_of_the_output():
    done = gammond(
        "convert", "-", "--to", "json", stdin=changed(MAT, "2 points and", "4016 points and")
    )

    record = json.loads(done.stdout)
    assert (record["players"], record["score"], record["winner"]) == (["Zoë", "bob"], [1, 4], "bob")
    assert "Line 28: The game counts 2, not the 4016 stated." in done.stderr


@pytest.mark.parametrize(
    ("file", "cause"),
    [("-", "Line 14: '64: 24/18 13/8' is illegal"), ("nowhere.mat", "No such file")],
)
def test_a_bad_file_gets_one_line_and_no_output(file, cause):
    done = gammond("convert", file, "--to", "sgf", stdin=changed(MAT, "13/9", "13/8"))

    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_the_charset_of_a_file_can_be_named(tmp_path):
    file = tmp_path / "match.mat"
    file.write_bytes(MAT.replace("Zoë", "Жанна").encode("koi8-r"))

    named = gammond("convert", file, "--charset", "KOI8-R")
    unknown = gammond("convert", file, "--charset", "klingon")

    assert json.loads(named.stdout)["players"] == ["Жанна", "bob"]
    assert (unknown.returncode, unknown.stdout) == (2, "")
    assert "'klingon' is not a known charset" in unknown.stderr
