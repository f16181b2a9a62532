"""The benchmark's players can still play. What it measures is not judged here."""

from benchmarks.load import target
from benchmarks.load.crowd import Crowd, remote_crowd


async def test_simulated_players_make_only_legal_moves(postgres_url):
    async with target.server_on(postgres_url, "--no-bots") as server:
        with remote_crowd(server.telnet_port, server.http_port) as crowd:
            for kind in ("clip", "json", "json+plays"):
                names = await server.accounts(2)
                await crowd.do(Crowd.arrive, kind, names)
                await crowd.do(Crowd.pair, names, 0)
            confirmed = 0
            while confirmed < 1500:
                tally = await crowd.do(Crowd.observe, 0.2)
                assert tally.errors == []
                confirmed += len(tally.latencies)
