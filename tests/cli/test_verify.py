import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from gammond.formats.record import MatchRecord
from gammond.rules import dice
from gammond.rules.terms import Terms
from tests.support.command_line import gammond
from tests.support.match_files import MAT
from tests.support.random_matches import random_match

LOG = random_match(5, Terms(1))
RECORD = MatchRecord.of(LOG).model_dump_json()


@pytest.fixture
def site(tmp_path):
    """The address of a web server that has the record of match 7."""
    (tmp_path / "api/v1/matches").mkdir(parents=True)
    (tmp_path / "api/v1/matches/7").write_text(RECORD)
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_an_honest_file_is_verified(tmp_path):
    (tmp_path / "match.json").write_text(RECORD)

    done = gammond("verify", tmp_path / "match.json", "--commitment", dice.commitment(LOG.seeds[1]))

    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Verified 1 of 1 game.")


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [("/api/v1/matches/7", 0, "Verified"), ("/matches/7", 0, "Verified"), ("/matches/8", 1, "404")],
)
def test_a_record_is_fetched_from_its_address_or_its_page(site, path, status, said):
    done = gammond("verify", site + path)

    assert done.returncode == status
    assert said in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("record", "options", "said"),
    [
        (RECORD.replace(LOG.seeds[1].hex(), "00" * 32), [], "does not match the commitment"),
        (RECORD, ["--nonce", "mine"], "No game has the nonce 'mine'"),
        (
            MatchRecord.of(random_match(5, Terms(1), stop_after=6)).model_dump_json(),
            [],
            "nothing to check",
        ),
        (MAT, [], "not a JSON match record"),
    ],
    ids=["altered", "nonce ignored", "in play", "not a record"],
)
def test_anything_else_exits_with_1(record, options, said):
    done = gammond("verify", "-", *options, stdin=record)

    assert done.returncode == 1
    assert said in done.stdout + done.stderr
    assert "Verified" not in done.stdout
