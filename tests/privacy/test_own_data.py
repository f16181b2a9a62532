"""What a player can always get at: their data, and the results that they missed."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from tests.support.json_play import seated_pair
from tests.support.server import PASSWORD
from tests.support.short_matches import finished_match
from tests.support.staff import appoint, bearer

MATCH_FILE = Path(__file__).parents[1] / "formats" / "files" / "short.mat"


async def test_a_banned_player_can_export_everything_and_delete_and_no_more(server):
    alice, bob = await server.register("alice"), await server.register("bob")
    await alice.ask("account", display_name="Алиса")
    await finished_match(alice, bob)
    http = server.http
    await http.post("/api/v1/imports", content=MATCH_FILE.read_bytes(), headers=bearer(alice))
    await (await appoint(server, "mod", "moderator")).ask("ban", target="alice", duration="1d")

    login = {"name": "alice", "password": PASSWORD, "despite_ban": True}
    token = (await http.post("/api/v1/tokens", json=login)).json()["token"]
    own = {"Authorization": f"Bearer {token}"}
    assert await (await server.connect()).refusal("login", token=token) == "banned"
    assert (await http.get("/api/v1/imports", headers=own)).json()["code"] == "banned"

    export = await http.get("/api/v1/account/export.zip", headers=own)
    with zipfile.ZipFile(io.BytesIO(export.content)) as archive:
        assert archive.namelist() == ["account.json", "1-alice-vs-bob.mat", "2-imported.mat"]
        (played,) = json.loads(archive.read("account.json"))["matches_played"]
    assert played["opponent"] == "bob"
    assert "Алиса" in (await http.get("/matches/1")).text
    deletion = await http.post("/api/v1/account/deletion", json={"password": PASSWORD}, headers=own)
    assert deletion.status_code == 204
    assert "Алиса" not in (await http.get("/matches/1")).text


@pytest.mark.both_arrangements
async def test_a_result_is_kept_only_for_whoever_was_not_at_the_table(start_server, database_url):
    server = await start_server(database_url=database_url)
    alice, bob = await seated_pair(server, length=1)

    async def unseen(player, **query):
        answer = await server.http.get(
            "/api/v1/account/results", params=query, headers=bearer(player)
        )
        return [
            (each["id"], each["winner"], each["rating"]["after"] > 1500)
            for each in answer.json()["results"]
        ]

    await alice.close()
    await bob.until(lambda: bob.state["disconnected"][0])
    await bob.ask("concede", match=1)
    alice = await server.login("alice")
    assert await unseen(alice) == [(1, "alice", True)]
    assert await unseen(bob) == []
    assert await unseen(bob, also=1) == [(1, "alice", False)]
    assert await unseen(await server.register("carol"), also=1) == []
    assert (await alice.ask("export_account"))["data"]["unseen_results"] == [{"match_id": 1}]

    await server.http.delete("/api/v1/account/results/1", headers=bearer(alice))
    assert await unseen(alice) == []
