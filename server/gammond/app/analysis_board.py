"""The parts behind the analysis board, and the engine's processes that they have to themselves."""

from gammond.accounts.limits import Limits
from gammond.analysis.live_play import LivePlay
from gammond.analysis.positions import Positions
from gammond.analysis.rollout_jobs import RolloutRunner
from gammond.analysis.rollouts import Rollouts
from gammond.engine.availability import unavailable_reason
from gammond.engine.pool import EnginePool
from gammond.engine.rollout import rollout_pool
from gammond.runtime.settings import Settings
from gammond.runtime.tasks import Tasks
from gammond.store.database import Database

NICENESS = {"positions": 5, "rollouts": 9}
"""Beyond that of the bots' processes."""


class AnalysisBoard:
    def __init__(
        self, settings: Settings, database: Database, limits: Limits, live_play: LivePlay
    ) -> None:
        self._analyse_here = settings.analyse_here
        self.position_pool = EnginePool(1, niceness=NICENESS["positions"])
        self.rollout_pool = rollout_pool(1, NICENESS["rollouts"])
        self._runner = RolloutRunner(database, self.rollout_pool)
        self.positions = Positions(self.position_pool, live_play, limits)
        self.rollouts = Rollouts(
            settings, database, self.positions, live_play, limits.locks, self._runner.wake
        )

    def start(self, tasks: Tasks) -> None:
        if self._analyse_here and not unavailable_reason():
            tasks.supervise(self._runner.run)

    async def close(self) -> None:
        await self.position_pool.close()
        await self.rollout_pool.close()
