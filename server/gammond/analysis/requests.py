"""Who may have which match analysed, and telling them when it is done."""

from gammond.accounts.limits import Limits
from gammond.analysis.backlog import Backlog
from gammond.analysis.jobs import JobRunner
from gammond.analysis.unfinished import is_unfinished
from gammond.engine.availability import unavailable_reason
from gammond.engine.pool import EnginePool
from gammond.engine.situation import terms_objection
from gammond.model.accounts import Account, Kind
from gammond.model.events import Notice, Topic
from gammond.model.facts import Addressed
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.runtime.bus import Bus
from gammond.runtime.settings import Settings
from gammond.runtime.tasks import Tasks
from gammond.store import jobs
from gammond.store.database import Database
from gammond.store.jobs import Job, JobState
from gammond.store.matches import MatchSummary

GUEST_QUOTA = 5
_POLL_SECONDS = 0.5
_BACKLOG_SECONDS = 3


class AnalysisRequests:
    def __init__(
        self, settings: Settings, database: Database, pool: EnginePool, limits: Limits, bus: Bus
    ) -> None:
        self._settings = settings
        self._database = database
        self._bus = bus
        self._runner = JobRunner(database, pool, beside_bots=True)
        self._backlog = Backlog(database, rated=settings.analyse_rated)
        self._locks = limits.locks
        self._attempts = limits.analyses
        self._waiting: dict[int, set[int]] = {}
        """For each match being analysed, the users to tell when it is done."""

    def start(self, tasks: Tasks) -> None:
        if self._settings.analyse_here and not unavailable_reason():
            tasks.repeat(_POLL_SECONDS, self._runner.run)
        tasks.repeat(_POLL_SECONDS, self._tell_the_waiting)

    def start_backlog(self, tasks: Tasks) -> None:
        """In one process of a site."""
        if not (self._settings.analyse_here and unavailable_reason()):
            tasks.repeat(_BACKLOG_SECONDS, self._queue_unasked)

    async def request(self, account: Account, match: MatchSummary) -> Job:
        """The match's job, queued now if need be. The user is told when a pending one ends."""
        database = self._database
        if await is_unfinished(database, match):
            raise Refusal(Reason.MATCH_UNFINISHED)
        if objection := terms_objection(match.terms):
            raise Refusal(Reason.CANNOT_JUDGE, objection)
        async with self._locks.hold("analyses"):  # two requests may share a quota, or a match
            job = await jobs.find_job(database, match.id)
            if job is None or is_worth_repeating(job, match):
                await self._admit(account)
                job = await jobs.enqueue(database, match.id, account.id)
                self._runner.wake()
            elif job.pending:
                await jobs.adopt(database, match.id, account.id)
        if job.pending:
            self._waiting.setdefault(match.id, set()).add(account.id)
        return job

    async def _queue_unasked(self) -> None:
        if await self._backlog.queue_next():
            self._runner.wake()

    async def _admit(self, account: Account) -> None:
        settings = self._settings
        if settings.analyse_here and (reason := unavailable_reason()):
            raise Refusal(Reason.NO_ENGINE, reason)
        quota = settings.analysis_quota
        if account.kind is Kind.GUEST:
            quota = min(quota, GUEST_QUOTA)
        if await jobs.count_requests(self._database, account.id) >= quota:
            raise Refusal(Reason.QUOTA_SPENT, number=quota)
        self._attempts.spend(account.id)

    async def _tell_the_waiting(self) -> None:
        """By asking the database, since the worker may be on another machine."""
        if not (match_ids := list(self._waiting)):
            return
        found = {job.match_id: job for job in await jobs.find_jobs(self._database, match_ids)}
        for match_id in match_ids:
            job = found.get(match_id)
            if job and job.pending:
                continue
            user_ids = self._waiting.pop(match_id)
            if job is None:
                continue
            failed = Phrase.ANALYSIS_FAILED(match=match_id, cause=job.error)
            words = failed if job.error else Phrase.ANALYSIS_READY(match=match_id)
            for user_id in user_ids:
                self._bus.publish(Addressed(user_id, Notice(Topic.ANALYSIS, words, match_id)))


def is_worth_repeating(job: Job, match: MatchSummary) -> bool:
    """After a failure, or when an unlimited session has gone on since."""
    outgrown = match.terms.unlimited and match.changed_at > job.requested_at
    return job.state is JobState.FAILED or (job.state is JobState.DONE and outgrown)
