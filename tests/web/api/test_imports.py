import asyncio
import json
from dataclasses import replace

import pytest
from sqlalchemy import func, select

from gammond.formats.reading import MAX_FILE_BYTES, MatchFileError, read_match_file
from gammond.formats.record import MatchRecord
from gammond.rules.terms import Terms
from gammond.store import imports
from gammond.store.tables import metadata
from tests.support.match_files import MAT, OLDMOVES, SCORE, SGF
from tests.support.random_matches import random_match
from tests.support.stored_matches import add_player

IMPORTS = "/api/v1/imports"
NOTHING = {"matches": 0, "imports": 0, "games": 0, "journal": 0}


async def signed_in(server, name):
    return {"Authorization": f"Bearer {(await server.register(name)).token}"}


async def rows(server):
    async with server.parts.database.transaction() as connection:
        return {
            name: await connection.scalar(select(func.count()).select_from(metadata.tables[name]))
            for name in NOTHING
        }


async def test_an_import_is_stored_once_private_until_shared_and_can_be_deleted(
    server_on_each_database,
):
    server, http = server_on_each_database, server_on_each_database.http
    alice, bob = await signed_in(server, "alice"), await signed_in(server, "bob")
    first = await http.post(IMPORTS, content=MAT, headers=alice)
    upload = first.json()
    assert (first.status_code, upload["new"], upload["shared"]) == (201, True, False)
    assert (upload["winner"], tuple(upload["score"])) == ("bob", SCORE)
    own, path = f"{IMPORTS}/{upload['id']}", f"/api/v1/matches/{upload['id']}"

    stored = await rows(server)
    for same in (MAT.encode("utf-16"), SGF, OLDMOVES):
        again = await http.post(IMPORTS, content=same, headers=alice)
        assert (again.status_code, again.json()["id"]) == (200, upload["id"])
    assert await rows(server) == stored

    async def statuses(headers):
        addresses = path, f"{path}.mat", f"{path}.sgf"
        return {(await http.get(each, headers=headers)).status_code for each in addresses}

    assert [await statuses(who) for who in (alice, bob, {})] == [{200}, {404}, {404}]
    record = (await http.get(path, headers=alice)).json()
    expected = MatchRecord.of(read_match_file(MAT.encode()).log).model_dump(mode="json")
    assert record["games"] == expected["games"]
    assert (await http.patch(own, json={"shared": True}, headers=bob)).status_code == 404
    assert (await http.delete(own, headers=bob)).status_code == 404

    assert (await http.patch(own, json={"shared": True}, headers=alice)).json()["shared"]
    assert await statuses({}) == {200}
    for name in ("alice", "bob"):
        assert (await http.get(f"/api/v1/users/{name}/matches")).json()["matches"] == []
        user = (await http.get(f"/api/v1/users/{name}")).json()
        assert (user["rating"], user["wins"], user["losses"]) == (1500, 0, 0)
    await http.patch(own, json={"shared": False}, headers=alice)
    assert await statuses({}) == {404}

    assert (await http.delete(own, headers=alice)).status_code == 204
    assert await rows(server) == NOTHING
    later = (await http.post(IMPORTS, content=MAT, headers=bob)).json()
    assert later["id"] != upload["id"], "an old link must not lead to another match"
    for method in ("PATCH", "DELETE"):
        huge = await http.request(method, f"{IMPORTS}/{2**70}", json={"shared": True}, headers=bob)
        assert huge.status_code == 404


async def test_a_record_loses_its_id_and_rating_but_keeps_its_dice(server_on_each_database):
    server, http = server_on_each_database, server_on_each_database.http
    alice, bob = await signed_in(server, "alice"), await signed_in(server, "bob")
    dates = "2025-03-14T15:09:00", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", None
    uploads = []
    for seed, started_at in enumerate(dates):
        log = random_match(seed, Terms(3, rated=True), stop_after=30 if seed else None)
        record = json.loads(MatchRecord.of(replace(log, id=777)).model_dump_json())
        sent = record | {"started_at": started_at}
        uploads.append((await http.post(f"{IMPORTS}?shared=true", json=sent, headers=alice)).json())
        served = (await http.get(f"/api/v1/matches/{uploads[-1]['id']}")).json()
        assert (served["id"], served["terms"]["rated"]) == (seed + 1, False)
        assert served["games"] == record["games"]
    assert uploads[0]["started_at"] == "2025-03-14T15:09:00Z"
    assert [upload["finished"] for upload in uploads] == [True, False, False, False]

    first = (await http.get(f"{IMPORTS}?limit=3", headers=alice)).json()
    rest = (await http.get(IMPORTS, params={"cursor": first["next"]}, headers=alice)).json()
    assert [match["id"] for match in first["matches"] + rest["matches"]] == [4, 3, 2, 1]
    assert (await http.get(IMPORTS, headers=bob)).json() == {"matches": [], "next": None}


async def test_a_refused_upload_names_its_cause_and_stores_nothing(server):
    http, alice = server.http, await signed_in(server, "alice")
    guest = await server.connect()
    await guest.enter("guest")
    cut_off = MAT[: MAT.index("/") + 1]
    line = f"Line {len(cut_off.splitlines())}"
    refused = [
        ({"content": MAT}, 401, "Log in"),
        ({"content": MAT, "headers": {"Authorization": f"Bearer {guest.token}"}}, 403, "Guests"),
        ({"content": cut_off, "headers": alice}, 422, line),
        ({"content": b"", "headers": alice}, 422, "not a match file"),
        ({"content": bytes(range(256)), "headers": alice}, 422, "not a match file"),
        ({"files": {"file": MAT}, "headers": alice}, 422, "not as a form"),
        ({"content": MAT.ljust(MAX_FILE_BYTES + 1), "headers": alice}, 413, "at most"),
    ]
    for request, status, cause in refused:
        response = await http.post(IMPORTS, **request)
        assert response.status_code == status
        assert cause in response.json()["message"]
    assert await rows(server) == NOTHING


async def test_uploads_are_rate_limited(start_server):
    server = await start_server(trusted_networks="", uploads_per_hour=1)
    alice = await signed_in(server, "alice")
    responses = [await server.http.post(IMPORTS, content=MAT, headers=alice) for _ in range(2)]
    assert [response.status_code for response in responses] == [201, 429]


async def test_two_imports_at_once_store_one_match(server_on_each_database):
    database = server_on_each_database.parts.database
    alice, prepared = await add_player(database, "alice"), imports.prepare(MAT.encode())
    results = await asyncio.gather(
        *(imports.add_import(database, alice.id, prepared) for _ in range(4))
    )
    assert len({match_id for match_id, _ in results}) == 1
    assert sum(is_new for _, is_new in results) == 1
    assert (await rows(server_on_each_database))["matches"] == 1


@pytest.mark.parametrize(("spare", "refused"), [(0, False), (-1, True)])
def test_a_match_with_too_many_actions_is_refused(monkeypatch, spare, refused):
    length = len(read_match_file(MAT.encode()).log.entries)
    monkeypatch.setattr(imports, "MAX_ACTIONS", length + spare)
    assert isinstance(imports.prepare(MAT.encode()), MatchFileError) == refused


async def test_an_upload_is_read_in_the_charset_that_it_declares(server):
    alice = await signed_in(server, "alice")

    async def upload(charset):
        headers = alice | {"Content-Type": f'text/plain; Charset="{charset}"'}
        content = MAT.replace("Zoë", "Жанна").encode("cp1251")
        return (await server.http.post(IMPORTS, content=content, headers=headers)).json()

    assert "'klingon' is not a known charset" in (await upload("klingon"))["message"]
    assert "Жанна" in str((await upload("Windows-1251"))["players"])
