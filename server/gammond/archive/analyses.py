"""Reading the analyses of stored matches."""

from gammond.engine.archive import load_analysis, load_analysis_json
from gammond.engine.report import Analysis
from gammond.store.database import Database
from gammond.store.jobs import Job, find_job
from gammond.store.matches import MatchSummary


class Analyses:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def job(self, match: MatchSummary) -> Job | None:
        """None if nobody has asked for an analysis."""
        return await find_job(self._database, match.id)

    async def report_json(self, match: MatchSummary) -> str:
        """An `Analysis`, or `null` if there is none."""
        return await load_analysis_json(self._database, match)

    async def report(self, match: MatchSummary) -> Analysis | None:
        return await load_analysis(self._database, match)
