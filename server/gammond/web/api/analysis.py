"""Asking for the analysis of a match, and reading it."""

from http import HTTPStatus

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from gammond.engine.report import Analysis
from gammond.store.jobs import Job, JobState
from gammond.web.api.queries import IN_TURN, TheMatch
from gammond.web.archives import TheAnalyses, TheLibrary
from gammond.web.context import Caller, TheServices

router = APIRouter(tags=["analysis"])


class AnalysisJob(BaseModel):
    match: int
    state: JobState | None = Field(description="Null if nobody has asked for an analysis")
    progress: float = Field(description="From 0 to 1")
    error: str | None

    @classmethod
    def of(cls, match_id: int, job: Job | None) -> "AnalysisJob":
        if job is None:
            return cls(match=match_id, state=None, progress=0, error=None)
        return cls(match=match_id, state=job.state, progress=job.progress, error=job.error)


class AnalysisResult(AnalysisJob):
    analysis: Analysis | None = Field(description="Null until the state is done")


@router.post("/matches/{match_id}/analysis", responses={202: {"model": AnalysisJob}})
async def request_analysis(
    match_id: int, services: TheServices, library: TheLibrary, caller: Caller, response: Response
) -> AnalysisJob:
    """Have a finished or imported match analysed: 202 until it is done. Asking again is free."""
    job = await services.analysis_requests.request(caller, await library.find(match_id, caller.id))
    if job.pending:
        response.status_code = HTTPStatus.ACCEPTED
    return AnalysisJob.of(match_id, job)


@router.get("/matches/{match_id}/analysis", response_model=AnalysisResult, dependencies=[IN_TURN])
async def read_analysis(match: TheMatch, analyses: TheAnalyses) -> Response:
    """How far the analysis has come and, once it is done, all of it."""
    job = await analyses.job(match)
    analysis = "null"
    if job and job.state is JobState.DONE:
        analysis = await analyses.report_json(match)
    fields = AnalysisJob.of(match.id, job).model_dump_json().removesuffix("}")
    return Response(f'{fields},"analysis":{analysis}}}', media_type="application/json")
