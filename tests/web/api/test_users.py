import asyncio
import io
import itertools
import zipfile

import pytest

from gammond.archive.file_worker import MOST_WAITING
from gammond.formats.reading import read_match_file
from gammond.formats.writing import Format
from gammond.model.accounts import Kind
from gammond.rules import actions
from gammond.rules.actions import Departure, Ending
from gammond.rules.terms import Terms
from gammond.store.history import rating_gains
from tests.support.random_matches import random_match
from tests.support.stored_matches import add_match, add_player, add_short_match
from tests.support.workers import hold_turn

ALICE = "/api/v1/users/alice"
LEFT = actions.Adjourn(0, Departure.LEFT, 0)


async def with_history(server):
    """Alice's matches 1 to 7. The clock was set back before the third."""
    database = server.parts.database
    private = {"email": "alice@example.org", "last_address": "192.0.2.7", "password_hash": "$hash"}
    alice = await add_player(database, "alice", **private)
    bob, carol = await add_player(database, "bob"), await add_player(database, "carol")
    await add_short_match(database, alice, bob, at="2025-01-01")
    await add_short_match(database, bob, alice, at="2025-01-02 23:59:59.999")
    await add_short_match(database, alice, carol, at="2025-01-02")
    await add_short_match(database, alice, bob, at="2025-01-02")
    await add_short_match(database, alice, bob, actions.VoidMatch(), at="2025-01-03")
    between_games = actions.VoidGame(), actions.Adjourn(0, Departure.LEFT, None)
    await add_short_match(database, alice, carol, *between_games, terms=Terms(0), at="2025-01-04")
    await add_short_match(database, alice, bob, LEFT, at="2999-01-01")
    await add_short_match(database, bob, carol)
    return alice


async def every_page(server, path, key, **query):
    entries = []
    while True:
        page = (await server.http.get(path, params=query)).raise_for_status().json()
        assert page[key] or not entries, "a cursor led to an empty page"
        entries += page[key]
        if page["next"] is None:
            return entries
        query["cursor"] = page["next"]


FILTERS = [
    ({}, [7, 6, 5, 4, 3, 2, 1]),
    ({"opponent": "CAROL"}, [6, 3]),
    ({"opponent": "alice"}, []),
    ({"result": "won"}, [4, 3, 1]),
    ({"result": "lost"}, [2]),
    ({"result": "finished"}, [6, 4, 3, 2, 1]),
    ({"result": "unfinished"}, [7]),
    ({"result": "void"}, [5]),
    ({"since": "2025-01-03"}, [7, 6, 5]),
    ({"until": "2025-01-02"}, [2, 4, 3, 1]),
    ({"since": "2025-01-02", "until": "2025-01-02", "opponent": "bob", "result": "won"}, [4]),
    ({"since": "2025-01-02", "until": "2025-01-01"}, []),
    ({"since": "1970-01-01", "until": "9999-12-31", "result": "lost"}, [2]),
]


async def test_filters_and_pages_miss_and_repeat_no_match(server_on_each_database):
    server = server_on_each_database
    await with_history(server)
    for query, expected in FILTERS:
        for limit in (1, 3):
            found = await every_page(server, f"{ALICE}/matches", "matches", **query, limit=limit)
            assert [match["id"] for match in found] == expected, query


async def test_the_profile_ratings_and_head_to_head_agree(server_on_each_database):
    server = server_on_each_database
    alice = await with_history(server)
    response = await server.http.get("/api/v1/users/ALICE")
    user = response.json()
    expected = {"name": "alice", "experience": 12, "wins": 3, "losses": 1, "online": False}
    assert user.items() >= expected.items()
    assert (user["saved_matches"], user["blamed_matches"], user["completion_rate"]) == (2, 1, 0.8)
    assert user["pr"] is None
    assert not any(secret in response.text for secret in ("example.org", "192.0.2.7", "$hash"))

    changes = await every_page(server, f"{ALICE}/ratings", "changes", limit=3)
    opponents = [(change["match"], change["opponent"]) for change in changes]
    assert opponents == [(4, "bob"), (3, "carol"), (2, "bob"), (1, "bob")]
    afters, befores = ([change[when] for change in changes] for when in ("after", "before"))
    assert [*afters, 1500] == [user["rating"], *befores]
    gains = await rating_gains(server.parts.database, alice.id, [1, 5, 8])
    assert gains == {1: pytest.approx(afters[-1] - 1500)}

    versus = (await server.http.get(f"{ALICE}/versus/Bob")).json()
    assert versus == {"name": "alice", "opponent": "bob", "matches": 5, "wins": 2, "losses": 1}


async def test_a_session_left_between_games_is_listed_as_finished(server):
    await with_history(server)
    saved, session, void, won, *_ = (await server.http.get(f"{ALICE}/matches")).json()["matches"]
    assert [(m["status"], m["finished"], m["winner"]) for m in (saved, session, void, won)] == [
        ("saved", False, None),
        ("settled", True, None),
        ("void", False, None),
        ("finished", True, "alice"),
    ]
    assert won["ending"] == Ending.CONCEDED


BAD_REQUESTS = {
    "users/nobody": (404, "nobody"),
    "users/gone": (404, "gone"),
    "users/al%00ice": (404, "no player"),
    "users/%C3%A9/matches.zip": (404, "no player"),
    "users/alice/versus/%00": (404, "no player"),
    "users/alice/matches?opponent=b%00b": (404, "no player"),
    "users/alice/matches?cursor=abc": (422, "cursor"),
    "users/alice/matches?cursor=%00": (422, "cursor"),
    f"users/alice/matches?cursor={2**63}": (422, "cursor"),
    "users/alice/ratings?cursor=-1": (422, "cursor"),
    "users/alice/matches?limit=101": (422, "limit"),
    "users/alice/matches?result=drawn": (422, "result"),
    "users/alice/matches?since=2025-02-30": (422, "since"),
    "users/alice/matches?until=0001-01-01": (422, "until"),
    "users/alice/matches.zip?format=xg": (422, "format"),
    "leaderboard?cursor=1_nan_1": (422, "cursor"),
    f"leaderboard?cursor=1_1500.0_{2**63}": (422, "cursor"),
    f"leaderboard?min_experience={2**31}": (422, "min_experience"),
    "live?cursor=x": (422, "cursor"),
    "matches/0": (404, "no such match"),
    f"matches/{2**63}": (404, "no such match"),
    f"matches/{10**40}.mat": (404, "no such match"),
    f"matches/{'9' * 5000}.sgf": (422, "match_id"),
    "matches/1.xg": (422, "match_id"),
    "matches/%00": (422, "match_id"),
    "positions": (422, "xgid"),
    "positions?xgid=%00": (422, "10 fields"),
}


async def test_bad_requests_name_their_cause(server_on_each_database):
    server = server_on_each_database
    await add_player(server.parts.database, "alice")
    await add_player(server.parts.database, "gone", Kind.DELETED)
    for path, (status, cause) in BAD_REQUESTS.items():
        response = await server.http.get(f"/api/v1/{path}")
        assert response.status_code == status, path
        assert cause in response.json()["message"], path
    last = await server.http.get(f"{ALICE}/matches?cursor={2**63 - 1}&since=2025-01-01")
    assert last.json() == {"matches": [], "next": None}


async def test_a_history_comes_as_one_streamed_zip(server, monkeypatch):
    monkeypatch.setattr("gammond.archive.library._MATCHES_PER_READ", 2)
    database = server.parts.database
    alice, bob = await add_player(database, "alice"), await add_player(database, "bob")
    logs = [random_match(seed, Terms(3)) for seed in range(4)] + [random_match(4, stop_after=30)]
    scores = {await add_match(database, alice, bob, log): log.final_state().score for log in logs}

    for suffix in ("mat", "sgf", "json"):
        response = await server.http.get(f"{ALICE}/matches.zip", params={"format": suffix})
        assert response.headers["transfer-encoding"] == "chunked"
        assert response.headers["content-disposition"] == 'attachment; filename="alice.zip"'
        with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
            read = {
                name: read_match_file(archive.read(name)).log.final_state().score
                for name in archive.namelist()
            }
        assert read == {f"{n}-alice-vs-bob.{suffix}": score for n, score in scores.items()}

    nothing = await server.http.get(f"{ALICE}/matches.zip?result=void")
    assert zipfile.ZipFile(io.BytesIO(nothing.content)).namelist() == []


@pytest.mark.single
async def test_a_zip_waits_for_room_and_stops_when_its_reader_goes(server, monkeypatch):
    monkeypatch.setattr("gammond.archive.library._BUSY_PAUSE_SECONDS", 0)
    alice, library = await with_history(server), server.parts.library
    match, room, sending = await library.find(1, None), asyncio.Event(), []

    async def endless(*_):
        sending.append(asyncio.current_task())
        for match_id in itertools.count(1):
            yield match._replace(id=match_id)

    crowd = [asyncio.create_task(hold_turn(library.reader, room)) for _ in range(MOST_WAITING)]
    monkeypatch.setattr(library, "all_of", endless)
    async with server.http.stream("GET", f"/api/v1/users/{alice.name}/matches.zip") as response:
        assert (await server.http.get("/api/v1/matches/1")).json()["code"] == "busy"
        room.set()
        await asyncio.gather(*crowd)
        assert (await anext(response.aiter_bytes())).startswith(b"PK")
    _, still_sending = await asyncio.wait(sending, timeout=30)
    assert not still_sending


async def test_many_zips_leave_room_for_other_readers(server):
    await with_history(server)
    library, room = server.parts.library, asyncio.Event()
    match = await library.find(1, None)

    async def one_match():
        yield match

    async def download():
        return b"".join([piece async for piece in library.zip(one_match(), Format.MAT)])

    work = [hold_turn(library.reader, room), *(download() for _ in range(MOST_WAITING))]
    *_, export = tasks = [*map(asyncio.create_task, [*work, library.export(match, Format.MAT)])]
    asyncio.get_running_loop().call_soon(room.set)
    await asyncio.gather(*tasks)
    assert b"alice" in export.result()


async def test_a_match_in_any_state_has_a_record_and_files_that_agree_with_its_listing(server):
    await with_history(server)
    listed = (await server.http.get("/api/v1/users/ALICE/matches")).json()["matches"]
    assert {match["status"] for match in listed} == {"finished", "void", "settled", "saved"}
    for match in listed:
        path = f"/api/v1/matches/{match['id']}"
        record = (await server.http.get(path)).json()
        for field in ("id", "players", "length", "score", "winner", "ending"):
            assert record[field] == match[field]
        for suffix in ("mat", "sgf"):
            assert "alice" in (await server.http.get(f"{path}.{suffix}")).raise_for_status().text


async def test_the_leaderboard_is_paged_through_equal_ratings(server_on_each_database):
    server = server_on_each_database
    ratings = {"alice": 1500, "bob": 1500, "carol": 1500, "dave": 1612.3456789012345, "erin": -3.5}
    for name, rating in ratings.items():
        await add_player(server.parts.database, name, rating=rating, experience=1)
    await add_player(server.parts.database, "newcomer")
    players = await every_page(server, "/api/v1/leaderboard", "players", limit=1)
    ranks = [(player["rank"], player["name"]) for player in players]
    assert ranks == list(enumerate(["dave", "carol", "bob", "alice", "erin"], 1))
    assert len(await every_page(server, "/api/v1/leaderboard", "players", min_experience=0)) == 6
