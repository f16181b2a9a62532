"""Wiring: one role in a process of its own, with stand-ins for the other two."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from gammond.app.gateway import GatewayRole
from gammond.app.host import HostRole
from gammond.app.lobby import LobbyRole
from gammond.app.process import Process
from gammond.app.server import Ports, Server, certificate_of, unless_one_ends
from gammond.cluster.following import Following
from gammond.cluster.handover import Handover
from gammond.cluster.hosting import Hosting
from gammond.cluster.interfaces import stand_in
from gammond.cluster.messages import Briefing, SaveAll
from gammond.cluster.milestones import Milestones
from gammond.cluster.peer import Peer
from gammond.cluster.reception import Reception
from gammond.cluster.remote_lobby import Introductions, LobbyLine
from gammond.cluster.remote_matches import RemoteMatches
from gammond.cluster.sharing import ACTIVITY_SECONDS, Sharing
from gammond.gateway.fan_out import FanOut
from gammond.lobby.interface import Lobby
from gammond.matches.correspondence import SWEEP_SECONDS
from gammond.matches.share import Share
from gammond.model.facts import BansChanged, HouseRulesChanged, StopOrdered
from gammond.model.layout import Layout, NodeRole
from gammond.moderation.staff import Staff
from gammond.privacy.erasure import Erasure
from gammond.runtime.settings import BadSetting, Settings
from gammond.store.live_positions import fill_in_keys
from gammond.tournaments.interface import Tournaments

_HANDOVER_SECONDS = 60
_SAVING_SECONDS = 10
_PARTING_SECONDS = 1
_WATCHING_SECONDS = 0.2


@asynccontextmanager
async def running_role(settings: Settings) -> AsyncIterator[Server]:
    """Raises an `OperatorError` if the process cannot start."""
    if settings.role is None:
        raise BadSetting("bad settings: --nats-url needs --role gateway, host or lobby")
    role = NodeRole(settings.role)
    async with AsyncExitStack() as stack:
        process = Process(stack, settings, role)
        ports = Ports(stack, settings, certificate_of(settings))
        if role is not NodeRole.GATEWAY:
            process.vital.append(await ports.open_for_supervisors(process.core))
        yield await _WIRINGS[role](process, ports)


async def _host(process: Process, ports: Ports) -> Server:
    core, node, tasks = process.core, process.node, process.core.tasks
    host = HostRole(core, share := Share(set()))
    Hosting(node, host.matches, share, core.database, tasks, core.bus)
    handover = Handover(node, process.census, host.tables, host.matches, host.uptime, core.database)

    async def close() -> None:
        core.lifecycle.closing = True
        await process.if_possible(handover.leave, _HANDOVER_SECONDS)
        await process.if_possible(host.uptime.save, _PARTING_SECONDS)

    async def save_all(lobby: Peer, order: SaveAll) -> None:
        await handover.load()
        await host.upkeep.save_all()

    node.answer(SaveAll, save_all)
    await process.join(before=host.uptime.load)
    host.start()
    tasks.supervise(handover.keep_loading)
    tasks.supervise(handover.keep_balance)
    tasks.repeat(SWEEP_SECONDS, host.uptime.agree)
    process.serve()
    process.on_stop(close)
    return Server(core, ports, process.vital, close, host=host)


async def _lobby(process: Process, ports: Ports) -> Server:
    core, node, tasks = process.core, process.node, process.core.tasks
    milestones = Milestones(node, core.database, core.policies, tasks, core.bus)
    lobby = LobbyRole(core, RemoteMatches(node, core.database, core.policies, tasks, milestones))
    roster, others = lobby.lobby_parts.roster, (lobby.tournaments, lobby.staff, lobby.erasure)

    def briefing() -> Briefing:
        rules = HouseRulesChanged(core.house_rules.stored)
        return Briefing(
            [user.status() for user in roster], BansChanged(core.bans.in_force()), rules
        )

    def layout_changed(before: Layout) -> None:
        if moved := node.layout.moved_since(before):
            tasks.spawn(lobby.recovery.tables_moved(moved))

    async def take_over() -> None:
        await node.ping(node.peers_in(NodeRole.HOST))  # from now on they tell this lobby
        milestones.begin()
        attendees = await reception.who_is_on()
        await fill_in_keys(core.database)
        await lobby.load()
        await core.notifying.load(ports.http)
        with process.courier.holding():
            await lobby.recovery.restore(attendees)
            reception.open()
            milestones.open()
            lobby.recovery.go_on(attendees)
        node.on_layout(layout_changed)

    async def watch_for_outages() -> None:
        if not node.is_whole:
            lobby.director.note_outage()

    async def save_all() -> None:
        saving = [host.ask(SaveAll()) for host in node.peers_in(NodeRole.HOST)]
        await asyncio.gather(*saving, return_exceptions=True)
        await core.login.note_logouts([user.id for user in roster])

    async def stop_the_site() -> None:
        core.lifecycle.closing = True
        await process.if_possible(save_all, _SAVING_SECONDS)
        process.courier.forward(StopOrdered())
        await process.courier.settle()  # nothing is sent again once this process has stopped
        core.bus.publish(StopOrdered(), only_here=True)

    async def close() -> None:
        await process.if_possible(lobby.chat_log.flush, _PARTING_SECONDS)
        core.lifecycle.closing = True  # only now: it refuses logins that the next lobby would take

    lobby.countdown.on_end = lambda: tasks.spawn(stop_the_site())
    reception = Reception(node, process.courier, lobby.lobby, others, roster, briefing, tasks)
    await process.join()
    await unless_one_ends(process.vital, take_over())
    process.serve()
    tasks.repeat(_WATCHING_SECONDS, watch_for_outages)
    lobby.start()
    process.on_stop(close)
    return Server(core, ports, process.vital, close, lobby=lobby)


async def _gateway(process: Process, ports: Ports) -> Server:
    core, node, tasks = process.core, process.node, process.core.tasks
    line, fan_out = LobbyLine(node), FanOut(core.bus)
    following = Following(node, fan_out, tasks)
    gateway = GatewayRole(
        core,
        lobby=stand_in(Lobby, line.call),
        matches=RemoteMatches(node, core.database, core.policies, tasks, following),
        tournaments=stand_in(Tournaments, line.call),
        staff=stand_in(Staff, line.call),
        erasure=stand_in(Erasure, line.call),
        fan_out=fan_out,
    )
    Introductions(node, line, gateway.sessions, gateway.directory, core.bus)
    sharing = Sharing(node, core.limits, gateway.sessions, gateway.directory)

    def is_eldest() -> bool:
        return node.layout.ids_of(NodeRole.GATEWAY)[:1] == [node.me.id]

    async def lead_when_eldest() -> None:
        while not is_eldest():
            await node.next_layout()
        await gateway.lead()

    async def close() -> None:
        if not core.lifecycle.closing:
            core.lifecycle.closing = True
            gateway.warn()
            gateway.dismiss_everyone()
            await core.tasks.cancel()
            await gateway.close()

    await process.join()
    await unless_one_ends(process.vital, line.briefed.wait())
    await core.notifying.load(ports.http)
    gateway.start()
    tasks.repeat(ACTIVITY_SECONDS, sharing.tell_activity)
    process.serve()
    process.vital.append(await ports.open(gateway.services))
    process.on_stop(close)  # players come from now on, though the bots may wait for a host
    if not (leads := is_eldest()):
        tasks.spawn(lead_when_eldest())
    why_no_bots = await unless_one_ends(process.vital, gateway.lead()) if leads else None
    return Server(
        core, ports, process.vital, close, gateway=gateway, leads=leads, why_no_bots=why_no_bots
    )


_WIRINGS = {NodeRole.HOST: _host, NodeRole.LOBBY: _lobby, NodeRole.GATEWAY: _gateway}
