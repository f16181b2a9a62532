"""The HTTP application: every route, behind one guard."""

from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles

from gammond.gateway.services import Services
from gammond.web import api, console, health, pages
from gammond.web.cors import PublicReading
from gammond.web.errors import handle_errors
from gammond.web.guard import Guard
from gammond.web.languages import Negotiation
from gammond.web.private import MembersOnly

_ROUTER = APIRouter()  # prepared once, however many sites a process makes
_ROUTER.include_router(health.router)
_ROUTER.include_router(api.router, prefix="/api/v1")
_ROUTER.include_router(pages.router, include_in_schema=False)
_ROUTER.include_router(console.router, include_in_schema=False)


def create_site(services: Services) -> FastAPI:
    site = FastAPI(
        title="gammond",
        summary="Players, matches and positions. Live play is on the websockets /ws and /fibs.",
        version=version("gammond"),
        docs_url=None,  # FastAPI's own pages load scripts from another host
        redoc_url=None,
    )
    site.router.routes.extend(_ROUTER.routes)
    site.state.services, site.state.vitals = services, services.vitals
    site.state.console_sections = console.SECTIONS
    site.mount("/static", StaticFiles(directory=Path(__file__).parents[1] / "client"))
    handle_errors(site)
    if services.settings.private:
        site.add_middleware(MembersOnly, services=services)
    site.add_middleware(GZipMiddleware, compresslevel=5)
    site.add_middleware(Guard, services=services)
    site.add_middleware(Negotiation)
    site.add_middleware(PublicReading)
    return site
