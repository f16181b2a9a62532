"""The REST API, under /api/v1."""

from fastapi import APIRouter

from gammond.web.api import (
    account,
    analysis,
    imports,
    lobby,
    matches,
    positions,
    practice,
    results,
    rollouts,
    session,
    tournaments,
    users,
)
from gammond.web.errors import Problem

router = APIRouter(responses={"4XX": {"model": Problem}, 503: {"model": Problem}})
for module in (
    session,
    account,
    results,
    users,
    lobby,
    matches,
    imports,
    analysis,
    practice,
    tournaments,
    positions,
    rollouts,
):
    router.include_router(module.router)
