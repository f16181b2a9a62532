"""The pages that a browser opens."""

from fastapi import APIRouter

from gammond.web.pages import matches, notifications, play, players, reference, tournaments

router = APIRouter()
for module in (play, players, matches, reference, notifications, tournaments):
    router.include_router(module.router)
