"""Working through the database's rollouts, in the server or in `gammond worker`."""

import asyncio
from datetime import timedelta

import structlog
from pydantic import TypeAdapter

from gammond.analysis.runner import Runner
from gammond.engine.errors import EngineError
from gammond.engine.pool import EnginePool
from gammond.engine.rollout import GAMES_A_ROUND, Rollout, Tally
from gammond.formats.positions import read_position
from gammond.rules.position import Play
from gammond.runtime.tasks import at_most
from gammond.store import rollouts
from gammond.store.database import Database
from gammond.store.errors import DatabaseUnavailable
from gammond.store.rollouts import StoredRollout

log = structlog.get_logger()

ROUND_TIME = timedelta(minutes=2)
"""After this long, a round is taken to have been lost with its worker."""
_POLL_SECONDS = 2
_RELEASE_SECONDS = 3
_PLAYS, _TALLIES = TypeAdapter(list[Play]), TypeAdapter(list[Tally])


def decode(stored: StoredRollout) -> tuple[Rollout, list[Tally]]:
    plays = _PLAYS.validate_python(stored.plays)
    rollout = Rollout(read_position(stored.xgid), plays, stored.truncated)
    return rollout, _TALLIES.validate_python(stored.tallies)


class RolloutRunner(Runner):
    def __init__(self, database: Database, pool: EnginePool) -> None:
        self._database = database
        self._pool = pool
        super().__init__("rollouts", _POLL_SECONDS)

    async def _empty_queue(self) -> None:
        while claimed := await rollouts.claim(self._database, ROUND_TIME):
            await self._play_round(claimed)

    async def _play_round(self, claimed: StoredRollout) -> None:
        try:
            rollout, so_far = decode(claimed)
            tallies = await rollout.next_round(self._pool, so_far)
        except (EngineError, ValueError) as error:
            log.warning("rollout failed", rollout=claimed.id, cause=str(error))
            await rollouts.fail(self._database, claimed, str(error))
        except asyncio.CancelledError:
            async with at_most(_RELEASE_SECONDS, DatabaseUnavailable):
                await rollouts.release(self._database, claimed)
            raise
        else:
            await rollouts.add_round(self._database, claimed, GAMES_A_ROUND, tallies)
