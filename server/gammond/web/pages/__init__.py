"""The pages that a browser opens."""

from fastapi import APIRouter

from gammond.web.pages import play

router = APIRouter()
for module in (play,):
    router.include_router(module.router)
