"""What a site spends on all but turns: visits, matches, memory, and a change of lobby.

There are three gateways. Residents are on one, visitors on another, and the third only hears.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence

from benchmarks.cluster.players import BY_PROTOCOL, Called, Clip, Players, Resigner
from benchmarks.cluster.site import Site, cpu_seconds_of, site_of
from benchmarks.load.target import Build, Target

_GATEWAYS = ("residents' gateway", "visitors' gateway", "hearing gateway")
_VISITS_A_SECOND = 25
_MATCHES_AT_ONCE = 20
_MATCHES_IN_A_ROW = 3
_SETTLING_SECONDS = 1.5


async def report(postgres_url: str, users: int, seconds: float) -> AsyncIterator[str]:
    async with site_of(postgres_url, len(_GATEWAYS), Build()) as site:
        home, door, _ = gateways = site.roles.pop("gateway")
        site.roles |= {name: [each] for name, each in zip(_GATEWAYS, gateways, strict=True)}
        visitors = await home.accounts(max(int(seconds * _VISITS_A_SECOND), 2 * _MATCHES_AT_ONCE))
        await _matches(visitors[:2], home, 1)  # the first of anything takes memory of its own
        house = _House(site)
        yield _line("KB a user", await house.growth(house.fill(home, users)), users)
        yield _line("KB a match", await house.growth(house.pair()), users / 2)

        await site.learn_idle(seconds)
        for protocol, kind in BY_PROTOCOL.items():
            cost = await house.cost(_visits(kind, visitors, door))
            yield _line(f"µs a login and logout, {protocol}", cost, len(visitors))
        pairs = visitors[: 2 * _MATCHES_AT_ONCE]
        cost = await house.cost(_matches(pairs, door, _MATCHES_IN_A_ROW))
        cost.subtract(await house.cost(_matches(pairs, door, 0)))
        yield _line("µs a match of five games", cost, _MATCHES_IN_A_ROW * _MATCHES_AT_ONCE)

        newcomer = await Players(Clip).log_in(visitors[0], door)
        yield f"A CLIP login lists everyone in {newcomer.received_bytes / users:.0f} bytes a user"
        yield await _takeover(site, users)
        for players in house.residents.values():
            players.check()
            players.leave()


class _House:
    """A site's residents, half on each protocol, and what some work costs the site and them."""

    def __init__(self, site: Site) -> None:
        self.residents = {protocol: Players(kind) for protocol, kind in BY_PROTOCOL.items()}
        self._site = site

    async def fill(self, gateway: Target, users: int) -> None:
        for players in self.residents.values():
            await players.arrive(await gateway.accounts(users // 4 * 2), [gateway])

    async def pair(self) -> None:
        for players in self.residents.values():
            await players.pair()

    async def growth(self, work: Awaitable[None]) -> Counter[str]:
        """Of the resident set, in KB."""
        return await _change(self._memory_kb, work)

    async def cost(self, work: Awaitable[None]) -> Counter[str]:
        """CPU in µs, less what idling would have used; and the bytes that a resident gets."""
        return await _change(self._spent, work)

    async def _memory_kb(self) -> dict[str, float]:
        roles = self._site.roles
        return {role: sum(each.memory_kb() for each in own) for role, own in roles.items()}

    async def _spent(self) -> dict[str, float]:
        used, now = await self._site.cpu_seconds(), time.monotonic()
        spent = {role: (used[role] - share * now) * 1e6 for role, share in self._site.idle.items()}
        for protocol, players in self.residents.items():
            spent[f"bytes to a {protocol} resident"] = players.present[0].received_bytes
        return spent


async def _change(
    measure: Callable[[], Awaitable[Mapping[str, float]]], work: Awaitable[None]
) -> Counter[str]:
    before = await measure()
    await work
    await asyncio.sleep(_SETTLING_SECONDS)
    change = Counter(await measure())
    change.subtract(Counter(before))
    return change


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


def _line(unit: str, amounts: Mapping[str, float], count: float) -> str:
    return f"{unit}: " + ", ".join(f"{name} {each / count:.1f}" for name, each in amounts.items())
