"""A single server: all three roles in one process, which call each other directly."""

from gammond.app.core import Core
from gammond.app.gateway import GatewayRole
from gammond.app.host import HostRole
from gammond.app.lobby import LobbyRole
from gammond.gateway.fan_out import FanOut
from gammond.matches.share import Share
from gammond.runtime.tasks import at_most
from gammond.store.errors import DatabaseUnavailable
from gammond.store.live_positions import fill_in_keys
from gammond.store.matches import save_interrupted

_SAVING_SECONDS = 2


class Parts:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.host = HostRole(core, Share())
        self.lobby = lobby = LobbyRole(core, self.host.matches)
        self.gateway = GatewayRole(
            core,
            lobby=lobby.lobby,
            matches=self.host.matches,
            tournaments=lobby.tournaments,
            staff=lobby.staff,
            erasure=lobby.erasure,
            fan_out=FanOut(core.bus),
        )

    async def open(self, http_port: int) -> None:
        core = self.core
        await save_interrupted(core.database)
        await self.host.uptime.load()
        await fill_in_keys(core.database)
        await self.lobby.load()
        await core.notifying.load(http_port)
        core.lifecycle.serving = True
        for part in (core, self.host, self.lobby, self.gateway):
            part.start()

    async def close(self) -> None:
        """Warn everyone, save every match and send everyone away, even with no database."""
        core, host, lobby = self.core, self.host, self.lobby
        if core.lifecycle.closing:
            return
        core.lifecycle.closing = True
        self.gateway.warn()
        async with at_most(_SAVING_SECONDS, DatabaseUnavailable):
            await host.upkeep.save_all()
            await host.uptime.save()
            await core.login.note_logouts([user.id for user in lobby.lobby_parts.roster])
            await lobby.chat_log.flush()
        self.gateway.dismiss_everyone()
        await core.close()
        await self.gateway.close()
