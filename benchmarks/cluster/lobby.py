"""What a site spends on all but turns: visits, matches, memory, and a change of lobby.

There are three gateways. Residents are on one, visitors on another, and the third only hears.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Mapping, Sequence

from benchmarks.cluster.players import BY_PROTOCOL, Called, Players, Resigner
from benchmarks.cluster.site import Site, cpu_seconds_of, site_of
from benchmarks.load.target import Build, Target

_GATEWAYS = ("residents' gateway", "visitors' gateway", "hearing gateway")
_VISITS_A_SECOND = 25
_MATCHES_AT_ONCE = 20
_SETTLING_SECONDS = 1.5


async def report(postgres_url: str, users: int, seconds: float) -> AsyncIterator[str]:
    async with site_of(postgres_url, len(_GATEWAYS), Build()) as site:
        home, door, _ = gateways = site.roles.pop("gateway")
        site.roles |= {name: [each] for name, each in zip(_GATEWAYS, gateways, strict=True)}
        visitors = await home.accounts(max(int(seconds * _VISITS_A_SECOND), 2 * _MATCHES_AT_ONCE))
        residents = [Players(kind) for kind in BY_PROTOCOL.values()]
        await _matches(visitors[:2], home, 1)  # the first of anything takes memory of its own

        before = _memory_kb(site)
        for players in residents:
            await players.arrive(await home.accounts(users // 4 * 2), [home])
        await asyncio.sleep(_SETTLING_SECONDS)
        yield _line("KB a user", _memory_kb(site), before, users)
        before = _memory_kb(site)
        for players in residents:
            await players.pair()
        await asyncio.sleep(_SETTLING_SECONDS)
        yield _line("KB a match", _memory_kb(site), before, users // 2)

        await site.learn_idle(seconds)
        for protocol, kind in BY_PROTOCOL.items():
            used = await _cost_of(site, _visits(kind, visitors, door))
            yield _line(f"µs a login and logout, {protocol}", used, {}, len(visitors) / 1e6)
        pairs = visitors[: 2 * _MATCHES_AT_ONCE]
        overhead = await _cost_of(site, _matches(pairs, door, 0))
        used = await _cost_of(site, _matches(pairs, door, 3))
        yield _line("µs a match of five games", used, overhead, 3 * _MATCHES_AT_ONCE / 1e6)
        yield await _takeover(site, users)
        for players in residents:
            players.check()
            players.leave()


async def _cost_of(site: Site, work: Awaitable[None]) -> dict[str, float]:
    """CPU seconds, less what the site would have used in that time with nothing to do."""
    before, started = await site.cpu_seconds(), time.monotonic()
    await work
    await asyncio.sleep(_SETTLING_SECONDS)
    after, seconds = await site.cpu_seconds(), time.monotonic() - started
    return {role: after[role] - before[role] - share * seconds for role, share in site.idle.items()}


async def _visits(kind: type[Called], names: Sequence[str], gateway: Target) -> None:
    async def visit(index: int, name: str) -> None:
        await asyncio.sleep(index / _VISITS_A_SECOND)
        player = await players.log_in(name, gateway)
        await asyncio.sleep(0.5)
        player.transport.close()

    players = Players(kind)
    await asyncio.gather(*(visit(*each) for each in enumerate(names)))
    players.check()


async def _matches(names: Sequence[str], gateway: Target, count: int) -> None:
    """Each pair logs in, plays `count` matches, and logs out."""

    async def series(loser: Resigner, winner: Resigner) -> None:
        for _ in range(count):
            await loser.lose_to(winner)

    players = Players(Resigner)
    await players.arrive(names, [gateway])
    await asyncio.gather(*map(series, players.present[::2], players.present[1::2]))
    players.check()
    players.leave()


async def _takeover(site: Site, users: int) -> str:
    standby = await site.launch("lobby")
    assert standby.stdout is not None
    await standby.stdout.readuntil(b"standing by")
    [hearing] = site.roles[_GATEWAYS[-1]]
    pids = standby.pid, hearing.process.pid
    before, started = [cpu_seconds_of(pid) for pid in pids], time.monotonic()
    site.roles["lobby"].pop().process.kill()
    await site.ready("lobby", standby)
    seconds = time.monotonic() - started
    await asyncio.sleep(_SETTLING_SECONDS)
    lobby, gateway = (cpu_seconds_of(pid) - then for pid, then in zip(pids, before, strict=True))
    return (
        f"A standby takes over {users:,} players in {seconds:.1f} s, "
        f"with {lobby:.2f} s of its CPU and {gateway:.2f} s of the hearing gateway's"
    )


def _memory_kb(site: Site) -> dict[str, float]:
    return {role: sum(each.memory_kb() for each in own) for role, own in site.roles.items()}


def _line(unit: str, after: Mapping[str, float], before: Mapping[str, float], count: float) -> str:
    shares = (f"{role} {(after[role] - before.get(role, 0)) / count:.1f}" for role in after)
    return f"{unit}: {', '.join(shares)}"
