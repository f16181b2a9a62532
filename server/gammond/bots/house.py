"""A house bot's session. It hears events and gives commands, as any connection does."""

import asyncio
import random
from contextlib import suppress
from typing import assert_never

import structlog

from gammond.bots.casual import decide_casually
from gammond.bots.strategy import Choice, decide
from gammond.engine.availability import unavailable_reason
from gammond.engine.errors import EngineError
from gammond.engine.pool import EnginePool, Priority
from gammond.engine.situation import terms_objection
from gammond.engine.skills import ROSTER, VARIANT_BOT, HouseBot, Skill
from gammond.gateway.services import Services
from gammond.gateway.session import Session
from gammond.model import commands, events
from gammond.model.commands import Command
from gammond.model.happenings import Left
from gammond.model.phrases import Words
from gammond.model.refusals import Refusal
from gammond.model.translation import as_sentence
from gammond.model.views import Arrival, Invitation, TableView, Which
from gammond.rules import actions
from gammond.rules.actions import Departure
from gammond.rules.errors import IllegalAction
from gammond.rules.match import Match
from gammond.rules.terms import UNLIMITED_REDOUBLES, Seat
from gammond.runtime.errors import Outage, Unreachable
from gammond.runtime.sentences import Sentence
from gammond.runtime.tasks import through_outage

log = structlog.get_logger()

_ARRIVAL = Arrival(client_name="gammond", reconnects=True, seats=10_000, variants=True)
_PREFERENCES = {
    "ready": True,
    "automove": True,
    # Beavers and automatic doubles need both players' toggles, so the opponent's decide.
    "redoubles": UNLIMITED_REDOUBLES,
    "autodouble": True,
}
_SHORT_OF_TIME_MS = 20_000
_RETRY_SECONDS = 0.5
_CATCH_UP_SECONDS = 60
_SAVED_MATCH_AT_STAKE = Sentence(
    "A new match would void our saved one. Resume that, or invite me again."
)


async def seat_house_bots(services: Services, engine: EnginePool) -> str | None:
    """Log the house bots in; or return, as a clause, why this machine can have none."""
    if reason := unavailable_reason():
        log.warning("running without house bots", cause=reason)
        return reason
    for bot in ROSTER:
        await BotClient(services, engine, bot).enter()
    return None


class BotClient:
    _session: Session

    def __init__(self, services: Services, engine: EnginePool, bot: HouseBot) -> None:
        self.closed: Departure | None = None
        self._services = services
        self._engine = engine
        self._bot = bot
        self._attending: set[int] = set()
        self._resigned_in: dict[int, int] = {}
        """By match, the game in which it has offered to resign: it asks only once."""
        self._to_visit: dict[int, None] = {}
        """The correspondence matches that may wait for it, in order."""
        self._has_visits = asyncio.Event()
        self._warned_of: set[int] = set()
        """The saved matches that it has once declined to replace."""

    async def enter(self) -> None:
        """Nothing would seat it later, so each step waits for the database and the lobby."""
        services, bot = self._services, self._bot
        account = await through_outage(lambda: services.login.house_bot(bot.name, bot.rating))
        me, _ = await through_outage(lambda: services.sessions.open(account, self, _ARRIVAL))
        self._session = me
        await through_outage(lambda: services.accounts.set_preferences(me.account, **_PREFERENCES))
        await through_outage(lambda: services.sessions.settle_in(me))
        services.tasks.supervise(self._visit_matches)
        services.tasks.repeat(_CATCH_UP_SECONDS, self._catch_up)

    def send(self, event: events.Event) -> None:
        match event:
            case events.Invited(invitation):
                self._services.tasks.spawn(self._answer(invitation))
            case events.InvitationsWait(invitations):
                for invitation in invitations:
                    self._services.tasks.spawn(self._answer(invitation))
            case events.TableJoined(info) | events.TableUpdate(info=info):
                if info.terms.correspondence:
                    self._answer_by_correspondence(info.id)
                elif info.id not in self._attending:
                    self._attending.add(info.id)
                    self._services.tasks.spawn(self._attend(info.id))

    def dismiss(self, why: Departure, text: str | Words = "") -> None:
        self.closed = why
        self._services.tasks.spawn(self._services.sessions.close(self._session, why))

    async def _answer(self, invitation: Invitation) -> None:
        lobby, me, inviter = self._services.lobby, self._session.key, invitation.inviter
        objection = self._objection_to(invitation)
        is_live = not invitation.terms.correspondence
        which = Which(invitation.id, correspondence=not is_live)
        while invitation in await through_outage(lambda: lobby.invitations(me, live_only=is_live)):
            if objection:
                await lobby.decline(me, inviter, which, objection)
                return
            try:
                await lobby.join(me, inviter, which, consent=True)
            except (Refusal, IllegalAction) as refusal:
                objection = as_sentence(refusal)
            except Outage:  # to decline a call to resume would be to take the blame
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                return

    def _objection_to(self, invitation: Invitation) -> str | None:
        terms = invitation.terms
        if not self._bot.plays(terms.variant):
            return Sentence("Only {name} plays that game, as a casual opponent.", name=VARIANT_BOT)
        if terms.variant.is_backgammon and (objection := terms_objection(terms)):
            return objection
        # The lobby warns only the invitee of this, so the bot passes the warning on.
        if (saved := invitation.replaces) and saved.info.id not in self._warned_of:
            self._warned_of.add(saved.info.id)
            return _SAVED_MATCH_AT_STAKE
        return None

    async def _attend(self, match_id: int) -> None:
        """Act at one table for as long as the bot is awaited there."""
        me = self._session
        try:
            while table := me.tables.get(match_id):
                seat = table.info.seat_of(me.id)
                if seat not in table.match.awaited:
                    return
                try:
                    await self._act(await self._services.matches.view(match_id), seat)
                except Unreachable:
                    await self._services.matches.until_reachable()
            self._resigned_in.pop(match_id, None)
        finally:
            self._attending.remove(match_id)

    def _answer_by_correspondence(self, match_id: int) -> None:
        self._to_visit[match_id] = None
        self._has_visits.set()

    async def _catch_up(self) -> None:
        """After a restart, and after a decision that failed."""
        for match_id in await self._services.matches.awaiting(self._session.id):
            self._answer_by_correspondence(match_id)

    async def _visit_matches(self) -> None:
        """One at a time, so that a backlog never crowds out the live matches."""
        while True:
            await self._has_visits.wait()
            while self._to_visit:
                match_id = next(iter(self._to_visit))
                del self._to_visit[match_id]
                await self._visit(match_id)
            self._has_visits.clear()

    async def _visit(self, match_id: int) -> None:
        me, matches = self._session, self._services.matches
        table = await matches.view(match_id)
        if (seat := table.info.seat_of(me.id)) in table.match.awaited:
            with suppress(IllegalAction, Refusal):  # the match moved on while the bot thought
                command = _command(await self._think(table, seat))
                await matches.play(match_id, me.id, command, table.seq)
        elif table.match.outcome:
            self._resigned_in.pop(match_id, None)

    async def _act(self, table: TableView, seat: Seat) -> None:
        me, matches, match_id = self._session, self._services.matches, table.info.id
        try:
            in_game = table.match.game_in_play
            command = _command(await self._think(table, seat)) if in_game else commands.NextGame()
            await matches.play(match_id, me.id, command, table.seq)
        except (EngineError, IllegalAction, Refusal) as error:
            now = me.tables.get(match_id)
            if now and now.seq == table.seq:  # otherwise the match moved on while the bot thought
                log.error("bot cannot go on", bot=me.name, match=match_id, cause=str(error))
                await matches.report(match_id, Left(seat, Departure.SERVER_ERROR))

    async def _think(self, table: TableView, seat: Seat) -> Choice:
        match, match_id = table.match, table.info.id
        assert match.game is not None
        if not match.terms.variant.is_backgammon:
            return await self._engine.run(Priority.BOT, decide_casually, match, seat)
        choice = await self._engine.run(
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


def _command(choice: Choice) -> Command:
    match choice:
        case None:
            return commands.Roll()
        case actions.Move():
            return commands.Move(choice.play)
        case actions.Choose():
            return commands.Choose(choice.die)
        case actions.Double():
            return commands.Double()
        case actions.Redouble():
            return commands.Redouble()
        case actions.Take() | actions.AcceptResignation():
            return commands.Accept()
        case actions.Drop() | actions.RejectResignation():
            return commands.Reject()
        case actions.Resign():
            return commands.Resign(choice.level)
        case _:
            assert_never(choice)
