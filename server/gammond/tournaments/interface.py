"""`Tournaments`: all that people may ask to have done in a tournament."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

from gammond.accounts.accounts import Accounts, require_voice
from gammond.model.accounts import Account
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.model.tournaments import Act, Plan, Ruling, Tournament, TournamentStatus
from gammond.rules.dice import is_valid_nonce
from gammond.runtime.errors import Outage
from gammond.runtime.locks import KeyedLocks
from gammond.runtime.settings import Settings
from gammond.store.database import Database
from gammond.store.tournaments import reading, writing
from gammond.tournaments import course, plans, rulings
from gammond.tournaments.director import Director
from gammond.tournaments.draft import Draft
from gammond.tournaments.records import Records


class Tournaments:
    """Every method is async, and takes and returns plain values.

    Each returns once its change is committed, or raises `Refusal` having changed nothing.
    """

    def __init__(
        self,
        settings: Settings,
        database: Database,
        records: Records,
        director: Director,
        accounts: Accounts,
    ) -> None:
        self._settings = settings
        self._database = database
        self._records = records
        self._director = director
        self._accounts = accounts
        self._creating = KeyedLocks()

    async def create(self, director: Account, plan: Plan) -> int:
        settings, now = self._settings, datetime.now(UTC)
        director.require_registered()
        if settings.tournament_directors == "staff" and not director.is_staff:
            raise Refusal(Reason.ONLY_STAFF_DIRECT)
        require_voice(director)  # its name is shown to everyone
        heading = plans.announce(plans.checked(plan, now), director, now)
        async with self._creating.hold(director.id):
            most = settings.max_directed_tournaments
            directed = await reading.count_directed(self._database, director.id)
            if directed >= most and not director.is_staff:
                raise Refusal(Reason.TOO_MANY_TOURNAMENTS, number=most)
            tournament_id = await writing.create(self._database, heading)
        self._director.look_at(tournament_id)
        return tournament_id

    async def enter(
        self, tournament_id: int, account: Account, key: str | None = None, nonce: str = ""
    ) -> None:
        """`nonce` goes into a random draw, so that the server cannot have chosen the draw."""
        if nonce and not is_valid_nonce(nonce):
            raise Refusal(Reason.BAD_REQUEST, "'nonce' is up to 64 letters, digits, '-' or '_'")
        async with self._changing(tournament_id, account, key) as draft:
            if draft.heading.status is not TournamentStatus.OPEN:
                raise Refusal(Reason.ALREADY_STARTED)
            account = await self._records.as_rated_in(draft.plan, account)
            plans.check_entrant(draft.plan, account, invited=False)
            course.enter(draft, account, nonce)

    async def withdraw(self, tournament_id: int, account: Account) -> None:
        async with self._changing(tournament_id, account) as draft:
            entrant = draft.entrants.get(account.id)
            if entrant is None or entrant.withdrawn:
                raise Refusal(Reason.NOT_ENTERED, account.name)
            course.withdraw(draft, account.id)
            if entrant.seed:
                draft.note(Act.WITHDRAW, subject_id=account.id)

    async def start(self, tournament_id: int, director: Account) -> None:
        async with self._changing(tournament_id, director, directing=True) as draft:
            if draft.heading.status is not TournamentStatus.OPEN:
                raise Refusal(Reason.ALREADY_STARTED)
            course.start(draft, await self._director.house_bots_for(draft.plan))
            draft.note(Act.START, director.id)

    async def rule(self, tournament_id: int, director: Account, ruling: Ruling) -> None:
        async with self._changing(tournament_id, director, directing=True) as draft:
            player = await self._accounts.named(ruling.player) if ruling.player else None
            player = player and await self._records.as_rated_in(draft.plan, player)
            if reason := printable(ruling.reason):
                require_voice(director)
            ruling = ruling._replace(reason=reason)
            if ruling.act is Act.EXTEND and draft.plan.terms.correspondence:
                await rulings.add_time(draft, ruling, director, player, self._director.attending)
            else:
                rulings.apply(draft, ruling, director, player)

    @asynccontextmanager
    async def _changing(
        self,
        tournament_id: int,
        account: Account,
        key: str | None = None,
        *,
        directing: bool = False,
    ) -> AsyncIterator[Draft]:
        async with self._records.locks.hold(tournament_id):
            draft = await self._records.open(tournament_id)
            require_sight(draft.tournament, account, key)
            if directing and not rulings.may_direct(draft.heading, account):
                raise Refusal(Reason.NOT_THE_DIRECTOR)
            if draft.heading.status.is_over:
                raise Refusal(Reason.TOURNAMENT_OVER)
            course.take_results(draft)
            yield draft
            await self._records.save(draft)
            self._director.look_at(tournament_id)
            if draft.heading.status is not TournamentStatus.OPEN or course.is_time_to_start(draft):
                # The change is stored, so what cannot follow now is left to the director.
                with suppress(Outage, Refusal):
                    await self._director.advance(tournament_id)


def require_sight(tournament: Tournament, viewer: Account | None, key: str | None) -> None:
    """One that is by link only does not exist for those who have not been given the link."""
    heading = tournament.heading
    if heading.key is None or secrets.compare_digest(
        printable(key or "").encode(), heading.key.encode()
    ):
        return
    if not (viewer and (viewer.id in tournament.entrants or rulings.may_direct(heading, viewer))):
        raise Refusal(Reason.NO_SUCH_TOURNAMENT)
