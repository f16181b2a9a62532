"""Fuzzing of the REST API from its OpenAPI description, against a server started for the purpose.

    pip install schemathesis
    python -m fuzz.api --max-time 300

The options go to `schemathesis run`. The server runs on a throwaway Postgres, which is stricter
than SQLite about what it stores, and holds one account with one imported match.
"""

import asyncio
import sys
from pathlib import Path

import httpx

from benchmarks.load import target
from tests.support.postgres import PostgresCluster

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)
MATCH_FILE = Path(__file__).parents[1] / "tests/formats/files/short.mat"


async def fuzz(postgres_url: str, match_file: bytes, options: list[str]) -> int:
    async with target.server(postgres_url, "--no-bots", "--cheap-password-hashes") as server:
        url = f"http://127.0.0.1:{server.http_port}"
        async with httpx.AsyncClient(
            base_url=f"{url}/api/v1", trust_env=False, timeout=60
        ) as client:
            account = {"name": "alice", "password": "correct-horse"}
            await client.post("/session", json={"action": "register", **account})
            bearer = f"Bearer {(await client.post('/tokens', json=account)).json()['token']}"
            headers = {"Authorization": bearer}
            (await client.post("/imports", content=match_file, headers=headers)).raise_for_status()
        process = await asyncio.create_subprocess_exec(
            *("schemathesis", "run", f"{url}/openapi.json", f"--checks={','.join(CHECKS)}"),
            f"--header=Authorization: {bearer}",
            "--exclude-name=DELETE /api/v1/session",  # it would revoke the token
            *options,
        )
        return await process.wait()


if __name__ == "__main__":
    with PostgresCluster() as cluster:
        sys.exit(asyncio.run(fuzz(cluster.url, MATCH_FILE.read_bytes(), sys.argv[1:])))
