"""What both protocols do at a table: finding the match that a command means, and acting there."""

from gammond.gateway.connection import Command, Connection
from gammond.gateway.session import Feed
from gammond.model import commands
from gammond.model.happenings import Left
from gammond.model.refusals import Reason, Refusal
from gammond.rules.actions import Departure

_COMMANDS_EARNED_BY_A_TURN = 4  # clients ask for the board, and more, around each action
_ACTIONS_PER_REQUEST = 200
_COUNTED = (commands.Resign, commands.AddNonce)  # they can be repeated without play going on


class PlayerConnection(Connection[Command]):
    async def play(
        self, command: commands.Command, match_id: int | None = None, answering: int | None = None
    ) -> None:
        """Act at the table named, or else the newest."""
        me = self.me
        if match_id is None or match_id in me.tables or not await self._is_elsewhere(match_id):
            match_id = me.table(match_id).info.id
        await self.services.matches.play(match_id, me.id, command, answering)
        if not isinstance(command, _COUNTED):
            self.played()

    async def table(self, match_id: int | None, *, or_watched: bool = False) -> Feed:
        """As `Session.table`, and also any of the user's correspondence matches that is named."""
        me = self.me
        if match_id is not None and await self._is_elsewhere(match_id):
            view = await self.services.matches.view(match_id)
            me.arrival.require_variant(view.info.terms)
            return Feed(view.info, view.seq, view.match)
        return me.table_in_view(match_id) if or_watched else me.table(match_id)

    async def open_match(self, match_id: int) -> None:
        """Come to a correspondence match, to play or to watch."""
        opened = await self.services.matches.open(match_id, self.me.id)
        self.me.arrival.require_variant(opened.view.info.terms)
        if self.me.id not in (player_ids := opened.view.info.player_ids):
            self.pay(1 + opened.view.seq / _ACTIONS_PER_REQUEST)
            await self.services.lobby.require_sight(self.me.key, player_ids)
        self.services.sessions.open_match(self.me, opened)

    async def finish(
        self,
        command: commands.Concede | commands.EndSession,
        match_id: int | None,
        name: str | None,
    ) -> None:
        """End the match with this id, or else the saved one with `name`, or else the newest."""
        me = self.me
        if match_id is None and name is not None:
            saved = await self.services.lobby.saved_with(me.key, name)
            if saved.settled and isinstance(command, commands.Concede):
                raise Refusal(Reason.NO_SAVED_MATCH, name)
            match_id = saved.info.id
        match_id = me.table().info.id if match_id is None else match_id
        await self.services.matches.play(match_id, me.id, command)

    async def leave_table(self, match_id: int | None = None) -> None:
        me = self.me
        if me.has_opened(match_id) and (match_id or not me.tables):
            self.services.sessions.close_match(me)
            return
        info = (await self.table(match_id)).info
        left = Left(info.seat_of(self.me.id), Departure.LEFT)
        await self.services.matches.report(info.id, left)

    async def match_in_mind(self) -> int:
        """The match that a command means if it names none: the one in view, or else the last."""
        if table := self.me.watched or self.me.newest_table or self.me.opened:
            return table.info.id
        if match_id := await self.services.lobby.last_match(self.me.key):
            return match_id
        raise Refusal(Reason.NOT_PLAYING)

    def played(self) -> None:
        """Call after a legal roll or play, which is never held against the command limit."""
        self.services.limits.commands.refund(self._rate_key, _COMMANDS_EARNED_BY_A_TURN)

    async def _is_elsewhere(self, match_id: int) -> bool:
        """Whether that is a correspondence match of the user's, other than the one opened."""
        me = self.me
        if match_id in me.tables or me.has_opened(match_id):
            return False
        return await self.services.matches.is_open_for(match_id, me.id)
