"""A house bot's place in the club. It hears events and gives commands, as any connection does."""

import asyncio
import random
from typing import assert_never

import structlog

from gammond.bots.strategy import Choice, decide
from gammond.club import events, play
from gammond.club.club import Club
from gammond.club.member import Arrival, Member
from gammond.club.table import Table
from gammond.club.views import Invitation
from gammond.engine.availability import unavailable_reason
from gammond.engine.errors import EngineError
from gammond.engine.pool import Priority
from gammond.engine.situation import terms_objection
from gammond.engine.skills import ROSTER, HouseBot, Skill
from gammond.model.refusals import Refusal
from gammond.rules import actions
from gammond.rules.actions import Departure
from gammond.rules.errors import IllegalAction
from gammond.rules.match import Match
from gammond.rules.terms import UNLIMITED_REDOUBLES, Seat
from gammond.store.errors import DatabaseUnavailable

log = structlog.get_logger()

_ARRIVAL = Arrival(client_name="gammond", reconnects=True, seats=10_000)
_PREFERENCES = {
    "ready": True,
    "automove": True,
    # Beavers and automatic doubles need both players' toggles, so the opponent's decide.
    "redoubles": UNLIMITED_REDOUBLES,
    "autodouble": True,
}
_SHORT_OF_TIME_MS = 20_000
_RETRY_SECONDS = 0.5
_SAVED_MATCH_AT_STAKE = "A new match would void our saved one. Resume that, or invite me again."


async def seat_house_bots(club: Club) -> str | None:
    """Log the house bots in; or return, as a clause, why this machine can have none."""
    if reason := unavailable_reason():
        log.warning("running without house bots", cause=reason)
        return reason
    for bot in ROSTER:
        await BotClient(club, bot).enter()
    return None


class BotClient:
    _member: Member

    def __init__(self, club: Club, bot: HouseBot) -> None:
        self._club = club
        self._bot = bot
        self._attending: set[int] = set()
        self._resigned_in: dict[int, int] = {}
        """By match, the game in which it has offered to resign: it asks only once."""
        self._warned_of: set[int] = set()
        """The saved matches that it has once declined to replace."""

    async def enter(self) -> None:
        club = self._club
        account = await club.accounts.house_bot(self._bot.name)
        self._member = await club.door.enter(account, self, _ARRIVAL)
        await club.accounts.set_preferences(self._member, **_PREFERENCES)
        await club.door.settle_in(self._member)

    def send(self, event: events.Event) -> None:
        match event:
            case events.Invited(invitation):
                self._club.tasks.spawn(self._answer(invitation))
            case events.TableJoined(info) | events.TableUpdate(info=info):
                if info.id not in self._attending:
                    self._attending.add(info.id)
                    self._club.tasks.spawn(self._attend(info.id))

    def dismiss(self, why: Departure, text: str = "") -> None:
        self._club.tasks.spawn(self._club.door.leave(self._member, self, why))

    async def _answer(self, invitation: Invitation) -> None:
        invitations, inviter = self._club.invitations, invitation.inviter
        objection = self._objection_to(invitation)
        while invitation in invitations.received_by(self._member):
            if objection:
                invitations.decline(self._member, inviter, objection)
                return
            try:
                await invitations.join(
                    self._member, inviter, consent=True, invitation_id=invitation.id
                )
            except (Refusal, IllegalAction) as refusal:
                objection = str(refusal)
            except DatabaseUnavailable:  # to decline a call to resume would be to take the blame
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                return

    def _objection_to(self, invitation: Invitation) -> str | None:
        if objection := terms_objection(invitation.terms):
            return objection
        # The club warns only the invitee of this, so the bot passes the warning on.
        if (saved := invitation.replaces) and saved.info.id not in self._warned_of:
            self._warned_of.add(saved.info.id)
            return _SAVED_MATCH_AT_STAKE
        return None

    async def _attend(self, match_id: int) -> None:
        """Act at one table for as long as the bot is awaited there."""
        member = self._member
        try:
            while table := member.tables.get(match_id):
                seat = table.info.seat_of(member.id)
                if table.failed or seat not in table.match.awaited:
                    return
                await self._act(table, seat)
            self._resigned_in.pop(match_id, None)
        finally:
            self._attending.remove(match_id)

    async def _act(self, table: Table, seat: Seat) -> None:
        member, seq = self._member, table.seq
        try:
            if table.match.game_in_play:
                await _command(member, table, await self._think(table, seat), seq)
            else:
                await play.next_game(member, table, seq)
        except (EngineError, IllegalAction, Refusal) as error:
            if table.seq == seq:  # otherwise the match moved on while the bot was thinking
                log.error(
                    "bot cannot go on", bot=member.name, match=table.info.id, cause=str(error)
                )
                await play.leave(member, table, Departure.SERVER_ERROR, stall_seconds=0)

    async def _think(self, table: Table, seat: Seat) -> Choice:
        match, match_id = table.current(), table.info.id
        assert match.game is not None
        choice = await self._club.coach.pool.run(
            Priority.BOT,
            decide,
            match,
            seat,
            skill_for(self._bot.skill, match, seat),
            whim=random.getrandbits(64),
            may_resign=self._resigned_in.get(match_id) != match.game.number,
        )
        if isinstance(choice, actions.Resign):
            self._resigned_in[match_id] = match.game.number
        return choice


def skill_for(skill: Skill, match: Match, seat: Seat) -> Skill:
    """Short of time, a bot stops looking ahead."""
    if match.clocks and match.clocks[seat].reserve + match.clocks[seat].delay < _SHORT_OF_TIME_MS:
        return Skill(blur=skill.blur)
    return skill


async def _command(member: Member, table: Table, choice: Choice, seq: int) -> None:
    match choice:
        case None:
            await play.roll(member, table, seq)
        case actions.Move():
            await play.move(member, table, choice.play, seq)
        case actions.Double():
            await play.double(member, table, seq)
        case actions.Redouble():
            await play.redouble(member, table, seq)
        case actions.Take() | actions.AcceptResignation():
            await play.accept(member, table, seq)
        case actions.Drop() | actions.RejectResignation():
            await play.reject(member, table, seq)
        case actions.Resign():
            await play.resign(member, table, choice.level, seq)
        case _:
            assert_never(choice)
