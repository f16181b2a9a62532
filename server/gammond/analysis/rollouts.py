"""A player's rollouts: asking for one, following it and cancelling it."""

from collections.abc import Callable, Sequence
from datetime import datetime

from pydantic import BaseModel, Field

from gammond.analysis.live_play import LivePlay
from gammond.analysis.positions import Positions
from gammond.analysis.reading import play_in, position_in
from gammond.analysis.rollout_jobs import decode
from gammond.engine.availability import unavailable_reason
from gammond.engine.positions import situation_of
from gammond.engine.rollout import GAMES_A_ROUND, MOST_PLAYS, MOST_TRIALS, USUAL_TRIALS, Findings
from gammond.engine.situation import terms_objection
from gammond.formats.xgid import format_xgid
from gammond.model.accounts import Account
from gammond.model.refusals import Reason, Refusal
from gammond.rules.match import Match
from gammond.rules.position import Play
from gammond.runtime.locks import SiteLocks
from gammond.runtime.sentences import Sentence
from gammond.runtime.settings import Settings
from gammond.store import rollouts
from gammond.store.database import Database
from gammond.store.rollouts import RolloutState, StoredRollout

GUEST_QUOTA = 3
USUAL_PLAYS = 3
_LISTED = 10


class RolloutOrder(BaseModel):
    xgid: str = Field(description="With dice, plays are rolled out; without, the cube decision.")
    plays: list[str] = Field(
        default=[], description=f"Up to {MOST_PLAYS}; by default the best {USUAL_PLAYS}."
    )
    trials: int = Field(
        default=USUAL_TRIALS,
        description=f"Games for each play: a multiple of {GAMES_A_ROUND}, up to {MOST_TRIALS}.",
    )
    truncated: bool = Field(default=True, description="False plays every game to its end.")


class RolloutReport(BaseModel):
    id: int
    requested_at: datetime
    xgid: str
    truncated: bool
    trials: int
    trials_done: int
    state: RolloutState
    error: str | None
    result: Findings | None = Field(
        description="Of the games so far. Null before the first, and while `withheld`."
    )
    withheld: bool = Field(description="Whether the position now stands in an unfinished match.")


class Rollouts:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        positions: Positions,
        live_play: LivePlay,
        locks: SiteLocks,
        wake_runner: Callable[[], None],
    ) -> None:
        self._settings = settings
        self._database = database
        self._positions = positions
        self._live_play = live_play
        self._wake_runner = wake_runner
        self._locks = locks

    async def start(self, account: Account, address: str, order: RolloutOrder) -> RolloutReport:
        settings = self._settings
        check_size(order.trials, order.plays)
        match = await self._positions.admit(address, order.xgid)
        if objection := terms_objection(match.terms):
            raise Refusal(Reason.CANNOT_JUDGE, objection)
        if settings.analyse_here and (reason := unavailable_reason()):
            raise Refusal(Reason.NO_ENGINE, reason)
        plays = distinct_plays_in(order.plays, match)
        if not plays and match.game and match.game.dice:
            best = (await self._positions.analyse(address, order.xgid)).plays or []
            plays = [play.steps for play in best[:USUAL_PLAYS]]
        quota = settings.rollout_quota
        if account.is_guest:
            quota = min(quota, GUEST_QUOTA)
        async with self._locks.hold("rollouts", account.id):
            if await rollouts.count_requests(self._database, account.id) >= quota:
                raise Refusal(Reason.ROLLOUTS_SPENT, number=quota)
            stored = await rollouts.add(
                self._database,
                account.id,
                format_xgid(match),
                plays,
                truncated=order.truncated,
                trials=order.trials,
            )
        self._wake_runner()
        return await self._report(stored)

    async def find(self, user_id: int, rollout_id: int) -> RolloutReport:
        if stored := await rollouts.find(self._database, user_id, rollout_id):
            return await self._report(stored)
        raise Refusal(Reason.NO_SUCH_ROLLOUT)

    async def latest(self, user_id: int, address: str, text: str | None) -> list[RolloutReport]:
        """Newest first; with `text`, only those of that position."""
        self._positions.charge(address)
        xgid = None if text is None else format_xgid(position_in(text))
        listed = await rollouts.latest(self._database, user_id, xgid, _LISTED)
        return [await self._report(stored) for stored in listed]

    async def cancel(self, user_id: int, rollout_id: int) -> RolloutReport:
        """The games played so far are kept."""
        await rollouts.cancel(self._database, user_id, rollout_id)
        return await self.find(user_id, rollout_id)

    async def _report(self, stored: StoredRollout) -> RolloutReport:
        rollout, tallies = decode(stored)
        withheld = bool(tallies) and await self._live_play.has(situation_of(rollout.match).position)
        result = rollout.findings(tallies) if tallies and not withheld else None
        return RolloutReport(**stored._asdict(), result=result, withheld=withheld)


def check_size(trials: int, plays: Sequence[str]) -> None:
    if not 0 < trials <= MOST_TRIALS or trials % GAMES_A_ROUND:
        limits = Sentence(
            "A rollout's trials are a multiple of {step}, up to {most}.",
            step=GAMES_A_ROUND,
            most=MOST_TRIALS,
        )
        raise Refusal(Reason.BAD_ROLLOUT, limits)
    if len(plays) > MOST_PLAYS:
        raise Refusal(
            Reason.BAD_ROLLOUT, Sentence("A rollout compares up to {most} plays.", most=MOST_PLAYS)
        )


def distinct_plays_in(notations: Sequence[str], match: Match) -> list[Play]:
    position = situation_of(match).position
    plays = (play_in(notation, match) for notation in notations)
    return list({position.after(play): play for play in plays}.values())
