"""What a supervisor asks."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from gammond.web.context import TheClub

router = APIRouter(tags=["operation"], default_response_class=PlainTextResponse)


@router.get("/healthz")
async def health() -> str:
    """The process is alive."""
    return "ok\n"


@router.get("/readyz", responses={503: {"description": "No database, or shutting down."}})
async def readiness(club: TheClub) -> PlainTextResponse:
    """A move made now would be committed."""
    return PlainTextResponse("ok\n") if club.is_ready else PlainTextResponse("not ready\n", 503)
