"""The list of tournaments, the form for a new one, and each tournament's page."""

from http import HTTPStatus

from cachetools import TTLCache
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from gammond.engine.skills import bots_that_play
from gammond.model.tournaments import TournamentStatus, TournamentView
from gammond.rules.dice import commitment
from gammond.rules.rating import pool_of
from gammond.rules.terms import CLOCK_PRESETS, CORRESPONDENCE_PRESETS
from gammond.rules.variants.names import Variant
from gammond.runtime.languages import current_language
from gammond.runtime.tasks import in_slices
from gammond.runtime.wording import duration
from gammond.tournaments import wording
from gammond.tournaments.bulletin import UNDER_WAY
from gammond.tournaments.rulings import may_direct
from gammond.web.api.queries import IN_TURN, Cursor
from gammond.web.api.tournaments import TheTournament
from gammond.web.context import TheServices, Viewer
from gammond.web.pages.tournament_sheet import card_of, sheet_of
from gammond.web.templating import environment, render_for

router = APIRouter(prefix="/tournaments")

_PER_PAGE = 30
_WORDS = {"words": wording, "duration": duration}
_sheets: TTLCache[tuple[bytes, str, str], Markup] = TTLCache(maxsize=16, ttl=60)


@router.get("", dependencies=[IN_TURN])
async def tournaments(services: TheServices, viewer: Viewer, before: Cursor = None) -> HTMLResponse:
    bulletin = services.bulletin
    finished = await bulletin.listed([TournamentStatus.FINISHED], viewer, before, _PER_PAGE + 1)
    return render_for(
        viewer,
        "tournaments/list.html",
        under_way=[] if before else await bulletin.listed(UNDER_WAY, viewer, limit=200),
        finished=finished[:_PER_PAGE],
        before=before,
        has_older=len(finished) > _PER_PAGE,
        may_direct=_may_set_up(services, viewer),
        **_WORDS,
    )


@router.get("/new")
async def new_tournament(services: TheServices, viewer: Viewer) -> HTMLResponse:
    return render_for(
        viewer,
        "tournaments/new.html",
        may_direct=_may_set_up(services, viewer),
        house_bots={} if services.settings.no_bots else _games_by_number_of_bots(),
        clocks=CLOCK_PRESETS,
        slow_clocks=CORRESPONDENCE_PRESETS,
        **_WORDS,
    )


@router.get("/{tournament_id}")
async def tournament(
    view: TheTournament, services: TheServices, viewer: Viewer, request: Request
) -> Response:
    """The page asks for itself every few seconds, and mostly hears that nothing has changed."""
    heading, chat = view.tournament.heading, await services.bulletin.chat(view, viewer)
    in_lobby = bool(viewer and services.directory.with_id(viewer.id))
    said = f"{len(chat)}-{chat[-1].id}" if chat else ""
    tag = (
        f'"{view.stamp}-{said}-{viewer.id if viewer else 0}-{in_lobby:d}-{current_language().code}"'
    )
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=HTTPStatus.NOT_MODIFIED)
    meeting = viewer and not heading.status.is_over and view.tournament.meeting_of(viewer.id)
    directs = viewer and may_direct(heading, viewer) and not heading.status.is_over
    page = render_for(
        viewer,
        "tournaments/tournament.html",
        view=view,
        tag=tag,
        sheet=await _sheet(view),
        chat=chat,
        entrant=viewer and view.tournament.entrants.get(viewer.id),
        own=meeting
        and card_of(view, meeting.pairing, wording.round_name(view, meeting.pairing.slot)),
        in_lobby=in_lobby,
        directs=directs,
        pool=pool_of(heading.plan.terms),
        house_bots=len(bots_that_play(heading.plan.terms.variant)),
        cards=sheet_of(view).cards if directs else (),
        commitment=commitment(heading.seed),
        **_WORDS,
    )
    page.headers["ETag"] = tag
    return page


async def _sheet(view: TournamentView) -> Markup:
    """What is the same for every reader. It can be a thousand pairings, so it is made once."""
    key = view.tournament.heading.seed, view.stamp, current_language().code
    if (sheet := _sheets.get(key)) is None:
        template = environment.get_template("tournaments/sheet.html")
        pieces = template.generate(view=view, sheet=sheet_of(view), **_WORDS)
        sheet = _sheets[key] = Markup("".join([piece async for piece in in_slices(pieces)]))
    return sheet


def _may_set_up(services: TheServices, viewer: Viewer) -> bool:
    return services.settings.tournament_directors != "staff" or bool(viewer and viewer.is_staff)


def _games_by_number_of_bots() -> dict[int, list[Variant]]:
    games: dict[int, list[Variant]] = {}
    for variant in Variant:
        games.setdefault(len(bots_that_play(variant)), []).append(variant)
    return games
