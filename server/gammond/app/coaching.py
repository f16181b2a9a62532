"""Wiring for practice, the daily problem, insights and the tutor."""

from gammond.accounts.limits import Limits
from gammond.analysis.live_play import LivePlay
from gammond.archive.imports import Imports
from gammond.engine.pool import EnginePool
from gammond.runtime.tasks import Tasks
from gammond.store.database import Database
from gammond.study.coaching import Coaching
from gammond.study.collector import Collector
from gammond.study.daily import Daily
from gammond.study.examiner import Examiner
from gammond.study.insights import Insights
from gammond.study.practice import Practice
from gammond.study.tutor import Tutor

_COLLECTING_SECONDS = 5


class CoachingParts:
    def __init__(
        self, database: Database, pool: EnginePool, live_play: LivePlay, limits: Limits
    ) -> None:
        examiner = Examiner(pool)
        self._collector = collector = Collector(database, Imports(database))
        self.coaching = Coaching(
            practice=Practice(database, examiner, collector, live_play, limits),
            daily=Daily(database, examiner, live_play),
            insights=Insights(database, collector),
            tutor=Tutor(examiner, live_play, limits),
        )

    def start(self, tasks: Tasks) -> None:
        tasks.repeat(_COLLECTING_SECONDS, self._collector.catch_up)
