"""The staff's console. A section is one module here, and one entry in `SECTIONS`."""

from fastapi import APIRouter

from gammond.web.console import (
    admission,
    fair_play,
    house,
    member_list,
    orders,
    oversight,
    overview,
    players,
    reports,
    site,
)

SECTIONS = (
    overview.section,
    reports.section,
    players.section,
    fair_play.section,
    admission.bans,
    admission.invitations,
    oversight.staff,
    oversight.audit,
    site.section,
    house.server,
    house.backups,
)
"""In the order of the navigation."""

router = APIRouter()
router.include_router(orders.router)
router.include_router(member_list.router)
for section in SECTIONS:
    router.include_router(section.router)
