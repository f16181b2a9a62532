import json

import pytest

from gammond.formats.journal import encode_terms
from gammond.formats.mat import format_mat
from gammond.formats.reading import read_match_file
from gammond.formats.sheets import NotExportable
from gammond.rules.terms import Terms
from tests.support import text_client as text
from tests.support.engine import needs_engine
from tests.support.json_play import act
from tests.support.server import run_command

pytestmark = needs_engine

WINNING = "XGID=-B---------------------bb-:0:0:1:00:0:0:0:0:10"
DARK_WINS_THE_MATCH = "XGID=-BB---------------------b-:1:1:-1:21:0:3:0:5:10"


def test_other_matches_keep_their_stored_form():
    assert "setup" not in encode_terms(Terms(5))


async def test_a_position_played_out_is_never_taken_for_a_normal_match(
    start_server, sqlite_url, tmp_path
):
    server = await start_server(no_bots=False)
    alice, _ = await server.register("alice"), await server.register("bob")
    assert await alice.refusal("play_out", xgid=WINNING, name="bob") == "only_house_bots"
    await alice.ask("play_out", xgid=DARK_WINS_THE_MATCH, name="BeginnerBot")
    match_id = (await alice.expect("table", how="started"))["match"]
    assert (alice.state["score"], alice.state["dice"]) == ([3, 0], [2, 1])
    await act(alice)

    url = f"/api/v1/matches/{match_id}"
    file = (await server.http.get(url)).content
    record = json.loads(file)
    assert (record["winner"], record["terms"]["rated"]) == ("alice", False)
    assert record["terms"]["setup"]["cube_owner"] == 1
    assert (await server.http.get("/api/v1/users/alice")).json()["wins"] == 0
    for form in ("mat", "sgf"):
        assert "set position" in (await server.http.get(f"{url}.{form}")).json()["message"]
    zipped = await server.http.get("/api/v1/users/alice/matches.zip")
    assert b"BeginnerBot.json" in zipped.content
    assert "From a set position" in (await server.http.get(f"/matches/{match_id}")).text
    with pytest.raises(NotExportable):
        format_mat(read_match_file(file).log)
    (tmp_path / "match.json").write_bytes(file)
    assert "began from a set position" in (await run_command("verify", tmp_path / "match.json"))[1]
    assert (await run_command("db", "check", database_url=sqlite_url))[0] == 0


async def test_over_telnet_a_double_can_wait_for_its_answer(start_server):
    server = await start_server(no_bots=False)
    alice = await text.register(server, "alice")
    await alice.send(f"playout {WINNING.replace(':00:', ':D:')}")
    await alice.expect("ExpertBot doubles. Type 'accept' or 'reject'.")
    await alice.ask("reject")
    assert any("From the set position XGID=" in line for line in await alice.ask("oldmoves"))
