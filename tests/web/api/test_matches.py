import io
import zipfile
from dataclasses import replace

from gammond.formats.gnu_ids import match_id, position_id
from gammond.formats.position_report import PositionReport, write_report
from gammond.formats.reading import read_match_file
from gammond.formats.record import MatchRecord
from gammond.formats.xgid import format_board, format_xgid, parse_xgid
from gammond.rules import actions
from gammond.rules.terms import Terms
from gammond.store.journals import Journals
from tests.support.json_play import play_until, resign_game, seated_pair, start_match
from tests.support.random_matches import PLAIN, random_match
from tests.support.stored_matches import add_match, add_player

OPENING = "-b----E-C---eE---c-e----B-"


async def test_a_long_match_is_served_as_it_was_played(server_on_each_database):
    server = server_on_each_database
    database = server.parts.database
    alice, bob = await add_player(database, "alice"), await add_player(database, "bob")
    log = random_match(1, Terms(11), habits=PLAIN)
    assert len(log.entries) > 1000, "the journal is read in parts of 1000"
    log = replace(log, id=await add_match(database, alice, bob, log))
    path = f"/api/v1/matches/{log.id}"

    for positions in (False, True):
        response = await server.http.get(path, params={"positions": positions})
        record = MatchRecord.model_validate_json(response.content)
        assert record == MatchRecord.of(log, positions=positions)
    for suffix in ("mat", "sgf"):
        response = await server.http.get(f"{path}.{suffix}")
        assert f'"1-alice-vs-bob.{suffix}"' in response.headers["content-disposition"]
        assert read_match_file(response.content).log.final_state().score == record.score


async def test_a_seed_is_served_only_once_its_game_has_ended(server):
    alice, bob = await seated_pair(server)
    number = alice.state["match"]
    await play_until(alice, bob, lambda state: state["seq"] > 8)
    seed = (await Journals(server.parts.database).read(number)).secret_seed.hex()
    path = f"/api/v1/matches/{number}"

    zipped = await server.http.get("/api/v1/users/bob/matches.zip?format=json")
    with zipfile.ZipFile(io.BytesIO(zipped.content)) as archive:
        texts = [archive.read(name).decode() for name in archive.namelist()]
    for address in (f"{path}?positions=true", f"{path}.mat", f"{path}.sgf", "/api/v1/live"):
        texts.append((await server.http.get(address)).raise_for_status().text)
    assert len(texts) == 5
    assert not any(seed in text.lower() for text in texts)
    record = (await server.http.get(path)).json()
    assert record["winner"] is None
    assert record["games"][0]["dice"]["seed"] is None
    assert len(record["games"][0]["dice"]["rolls"]) > 1

    await resign_game(alice, bob)
    assert (await server.http.get(path)).json()["games"][0]["dice"]["seed"] == seed


async def test_who_is_on_and_what_is_in_play_are_paged(server):
    alice, _ = await seated_pair(server, length=7)
    carol, dave = await server.register("Carol"), await server.register("dave")
    newest = await start_match(carol, dave, 3)

    first = (await server.http.get("/api/v1/online?limit=3")).json()
    rest = (await server.http.get("/api/v1/online", params={"cursor": first["next"]})).json()
    assert (first["total"], rest["next"]) == (4, None)
    assert [(each["name"], each["opponent"]) for each in first["players"] + rest["players"]] == [
        ("alice", "bob"),
        ("bob", "alice"),
        ("Carol", "dave"),
        ("dave", "Carol"),
    ]
    assert "127.0.0.1" not in str(first)

    first = (await server.http.get("/api/v1/live?limit=1")).json()
    rest = (await server.http.get("/api/v1/live", params={"cursor": first["next"]})).json()
    assert [(m["id"], m["players"], m["length"]) for m in first["matches"] + rest["matches"]] == [
        (newest, ["Carol", "dave"], 3),
        (alice.state["match"], ["alice", "bob"], 7),
    ]


async def test_the_plays_of_a_position(server):
    async def report(board, turn, dice):
        xgid = f"XGID={board}:0:0:{turn}:{dice}:0:0:0:5:10"
        return (await server.http.get("/api/v1/positions", params={"xgid": xgid})).json()

    opening = await report(OPENING, 1, 65)
    assert (opening["pips"], opening["position_id"]) == ([167, 167], "4HPwATDgc/ABMA")
    boards = {play["notation"]: play["board"] for play in opening["plays"]}
    assert len(boards) == 7
    assert boards["24/13"] == "-b----E-C---eF---c-e----A-"
    top = {play["notation"]: play["board"] for play in (await report(OPENING, -1, 65))["plays"]}
    assert top["24/13"] == "-a----E-C---fE---c-e----B-"
    assert (await report(OPENING, 1, "00"))["plays"] == []
    closed_out = await report("-------------------bbbbbbA", 1, 65)
    assert (closed_out["pips"], closed_out["plays"]) == ([25, 42], [])
    all_borne_off = await report("------------------------b-", 1, 65)
    assert (all_borne_off["pips"], all_borne_off["plays"]) == ([0, 2], [])


def test_an_xgid_gives_the_ids_and_the_play_of_the_table_that_it_came_from():
    decisions = (actions.Move, actions.Double, actions.Take, actions.Drop)
    for seed in range(4):
        for step in random_match(seed).replay():
            if isinstance(step.action, decisions):
                before, game = step.before, step.before.game
                if game.offer and game.offer.redoubles:
                    continue
                text = write_report(parse_xgid(format_xgid(before)))
                report = PositionReport.model_validate_json(text)
                assert report.match_id == match_id(before)
                assert report.position_id == position_id(game.position(game.turn))
                if getattr(step.action, "play", None):
                    played = format_board(step.after.game.position(0), 0)
                    assert played in [play.board for play in report.plays]


async def test_openapi_describes_every_answer(server):
    paths = (await server.http.get("/openapi.json")).json()["paths"]
    tags = {"lobby", "players", "matches", "imports"}
    operations = [each for methods in paths.values() for each in methods.values()]
    ours = [operation for operation in operations if tags & set(operation.get("tags", ()))]
    assert len(ours) >= 16
    for operation in ours:
        assert operation["description"]
        for answer in operation["responses"].values():
            as_json = answer.get("content", {}).get("application/json")
            assert as_json is None or "$ref" in as_json["schema"], operation["summary"]
