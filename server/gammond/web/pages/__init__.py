"""The pages that a browser opens."""

from fastapi import APIRouter

from gammond.web.pages import (
    analysis,
    first_run,
    identity,
    language,
    matches,
    notifications,
    play,
    players,
    practice,
    reference,
    tournaments,
)

router = APIRouter()
for module in (play, players, matches, reference, notifications, tournaments, practice, analysis):
    router.include_router(module.router)
router.include_router(language.router)
router.include_router(first_run.router)
router.include_router(identity.router)
