import base64
import json

from tests.support import text_client
from tests.support.databases import execute, rows_of
from tests.support.json_play import start_match
from tests.support.server import PASSWORD, spawned

WRONG, METRICS, DATABASE = "wrong-battery", "metrics-staple", "database-staple"


async def test_even_at_debug_level_and_in_tracebacks_the_log_is_json_without_secrets(postgres_url):
    url = postgres_url.replace("postgres@", f"postgres:{DATABASE}@")
    async with spawned(database_url=url, log_level="debug", metrics_token=METRICS) as server:
        alice, bob = await server.register("alice"), await server.register("bob")
        await text_client.player(server, "carol", websocket=True)
        stranger = await server.connect()
        await stranger.refusal("login", name="alice", password=WRONG)
        await stranger.refusal("login", name="alice", password=WRONG, misspelt=True)
        await server.http.post("/api/v1/session", json={"name": "bob", "password": PASSWORD})
        await server.http.get("/metrics", headers={"Authorization": f"Bearer {METRICS}"})
        await start_match(alice, bob, length=1)
        seed = (await rows_of(postgres_url))["games"][0].seed

        # Postgres quotes the row that it refuses: here a game's seed, and a password's hash.
        await execute(
            postgres_url,
            "ALTER TABLE games ADD CHECK (false) NOT VALID",
            "ALTER TABLE users ADD CHECK (false) NOT VALID",
        )
        await alice.ask("resign")
        assert await bob.refusal("accept") == "table_failed"
        assert await stranger.refusal("login", name="carol", password=PASSWORD) == "server_error"
        cookie = server.http.cookies["gammond_token"]
        await server.terminate()
        log = server.log

    entries = [json.loads(line) for line in log.splitlines()]
    assert all({"event", "level", "timestamp"} <= entry.keys() for entry in entries)
    assert {"logged in", "table failed", "command failed"} <= {entry["event"] for entry in entries}
    secrets = [PASSWORD, WRONG, METRICS, DATABASE, alice.token, cookie, "$argon2"]
    secrets += [seed.hex()[:16], base64.b64encode(seed).decode()[:16]]
    assert [secret for secret in secrets if secret in log] == []
