"""The REST API, under /api/v1."""

from fastapi import APIRouter

from gammond.web.api import analysis, session
from gammond.web.errors import Problem

router = APIRouter(responses={"4XX": {"model": Problem}, 503: {"model": Problem}})
for module in (session, analysis):
    router.include_router(module.router)
