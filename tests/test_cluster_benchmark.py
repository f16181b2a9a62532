"""The cluster benchmark's players can still play. What it measures is not judged here."""

from benchmarks.cluster.players import BY_PROTOCOL, Players, Resigner
from benchmarks.cluster.site import site_of
from benchmarks.load.target import Build


async def test_players_act_when_they_are_called_on(postgres_server):
    async with site_of(postgres_server, 0, Build()) as site:
        [server] = site.entrances
        for kind in (*BY_PROTOCOL.values(), Resigner):
            players = Players(kind)
            await players.arrive(await server.accounts(2), [server])
            if kind is Resigner:
                await players.present[0].lose_to(players.present[1])
            else:
                await players.pair()
                while not await players.play(500, 0.1):
                    continue
            players.check()
            players.leave()
        assert (await site.cpu_seconds())["single"] > 0
