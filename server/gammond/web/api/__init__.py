"""The REST API, under /api/v1."""

from fastapi import APIRouter

from gammond.web.api import session
from gammond.web.errors import Problem

router = APIRouter(responses={"4XX": {"model": Problem}, 503: {"model": Problem}})
for module in (session,):
    router.include_router(module.router)
