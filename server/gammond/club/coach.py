"""Who may ask the engine for what: analysis of a match that is over, and hints against a bot."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from gammond.club.events import Notice, Topic
from gammond.club.limits import Rate
from gammond.club.member import Member
from gammond.club.table import Table
from gammond.engine.availability import unavailable_reason
from gammond.engine.errors import EngineError
from gammond.engine.jobs import JobRunner
from gammond.engine.pool import EnginePool, Priority
from gammond.engine.report import Decision
from gammond.engine.review import Question, judge_turn
from gammond.engine.situation import terms_objection
from gammond.model.refusals import Reason, Refusal
from gammond.store import accounts, jobs, matches
from gammond.store.accounts import Account, Kind
from gammond.store.jobs import Job, JobState
from gammond.store.matches import MatchStatus, MatchSummary

if TYPE_CHECKING:
    from gammond.club.club import Club

GUEST_QUOTA = 5
_POLL_SECONDS = 0.5


class Coach:
    def __init__(self, club: Club) -> None:
        self._club = club
        self.pool = EnginePool(club.settings.engine_workers, reserved=1)
        self._runner = JobRunner(club.database, self.pool)
        self._admitting = asyncio.Lock()
        # Failed jobs and deleted imports leave the quota's count, but not without limit.
        self._attempts = Rate(
            "analyses", 2 * club.settings.analysis_quota, jobs.QUOTA_PERIOD.total_seconds()
        )
        self._waiting: dict[int, set[int]] = {}
        """For each match being analysed, the users to tell when it is done."""

    def open(self) -> None:
        club = self._club
        if club.settings.analyse_here and not unavailable_reason():
            club.tasks.repeat(_POLL_SECONDS, self._runner.run)
        club.tasks.repeat(_POLL_SECONDS, self._tell_the_waiting)

    async def close(self) -> None:
        await self.pool.close()

    async def request(self, account: Account, match: MatchSummary) -> Job:
        """The match's job, queued now if need be. The user is told when a pending one ends."""
        database = self._club.database
        await self._require_over(match)
        if objection := terms_objection(match.terms):
            raise Refusal(Reason.CANNOT_JUDGE, objection)
        async with self._admitting:  # so that requests sent together cannot pass the quota
            job = await jobs.find_job(database, match.id)
            if job is None or is_worth_repeating(job, match):
                await self._admit(account)
                job = await jobs.enqueue(database, match.id, account.id)
                self._runner.wake()
        if job.pending:
            self._waiting.setdefault(match.id, set()).add(account.id)
        return job

    async def hint(self, member: Member, table: Table) -> Decision:
        """The ranked options for the decision that the member faces."""
        assert table.players is not None
        match, seat, seq = table.match, table.info.seat_of(member.id), table.seq
        # Anyone can flag an account as a bot, so only a house bot is sure not to be a person.
        if match.terms.rated or not table.players[1 - seat].is_house_bot:
            raise Refusal(Reason.NO_HINTS)
        game = match.game_in_play
        if game is None or game.awaited != seat or game.resignation:
            raise Refusal(Reason.NOTHING_TO_HINT)
        limits = self._club.limits
        limits.hints.spend(limits.unless_trusted(member.arrival.address, member.id))
        question = Question(seq + 1, match, seat, chosen=None)
        try:
            (decision,) = await self.pool.run(Priority.HINT, judge_turn, [question])
        except EngineError as error:
            raise Refusal(Reason.CANNOT_JUDGE, str(error)) from None
        return decision

    async def _require_over(self, match: MatchSummary) -> None:
        """An import is known here by its names; under others, the job finds it out by its plays."""
        database = self._club.database
        if match.status is MatchStatus.IMPORTED and match.winner is None:
            first, second = [await accounts.find_account(database, name) for name in match.players]
            if first and second and await matches.unfinished_between(database, first.id, second.id):
                raise Refusal(Reason.MATCH_UNFINISHED)
        if match.is_unfinished:
            raise Refusal(Reason.MATCH_UNFINISHED)

    async def _admit(self, account: Account) -> None:
        settings = self._club.settings
        if settings.analyse_here and (reason := unavailable_reason()):
            raise Refusal(Reason.NO_ENGINE, reason)
        quota = settings.analysis_quota
        if account.kind is Kind.GUEST:
            quota = min(quota, GUEST_QUOTA)
        if await jobs.count_requests(self._club.database, account.id) >= quota:
            raise Refusal(Reason.QUOTA_SPENT, number=quota)
        self._attempts.prune()
        self._attempts.spend(account.id)

    async def _tell_the_waiting(self) -> None:
        """By asking the database, since the worker may be on another machine."""
        if not (match_ids := list(self._waiting)):
            return
        found = {job.match_id: job for job in await jobs.find_jobs(self._club.database, match_ids)}
        for match_id in match_ids:
            job = found.get(match_id)
            if job and job.pending:
                continue
            for user_id in self._waiting.pop(match_id):
                if job and (member := self._club.roster.with_id(user_id)):
                    outcome = f"failed. {job.error}" if job.error else "is ready."
                    text = f"The analysis of match {match_id} {outcome}"
                    member.send(Notice(Topic.ANALYSIS, text, match_id))


def is_worth_repeating(job: Job, match: MatchSummary) -> bool:
    """After a failure, or when an unlimited session has gone on since."""
    outgrown = match.terms.unlimited and match.changed_at > job.requested_at
    return job.state is JobState.FAILED or (job.state is JobState.DONE and outgrown)
