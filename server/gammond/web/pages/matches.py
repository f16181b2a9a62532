"""The page of one match."""

from typing import Annotated

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BeforeValidator

from gammond.analysis.requests import is_worth_repeating
from gammond.engine.situation import terms_objection
from gammond.model.names import DELETED_PREFIX
from gammond.rules.performance import FEWEST_DECISIONS
from gammond.runtime.languages import _, current_language
from gammond.store.matches import MatchStatus, MatchSummary
from gammond.web.api.queries import TheMatch
from gammond.web.archives import TheAnalyses, ThePlayers
from gammond.web.context import Viewer
from gammond.web.match_parts import part_of
from gammond.web.move_list import render_move_list
from gammond.web.previews import ThePreviews
from gammond.web.reader import TheReader
from gammond.web.templating import render_for

router = APIRouter()


def _without_punctuation(number: object) -> str:
    """A link that ends a sentence is often copied with what follows it."""
    return str(number).rstrip(".,;:!?)]>'\" ") or "0"


@router.get("/matches/{match_id}")
async def review(
    match: TheMatch,
    reader: TheReader,
    analyses: TheAnalyses,
    players: ThePlayers,
    viewer: Viewer,
    previews: ThePreviews,
    at: Annotated[int, BeforeValidator(_without_punctuation)] = 0,
) -> HTMLResponse:
    near = int(viewer is not None and viewer.id in match.player_ids[1:])
    job = await analyses.job(match)
    moves = await reader.read(match, render_move_list, part_of(at), near, current_language())
    return render_for(
        viewer,
        "review/match.html",
        match=match,
        near=near,
        previews=previews,
        display_names=await players.display_names(match.player_ids),
        profiles=[name for name in match.players if _has_profile(match, name)],
        moves=moves and moves.marked(at),
        objection=_objection(match),
        asked=job is not None and not is_worth_repeating(job, match),
        is_own_import=viewer is not None and viewer.id == match.owner_id,
        fewest_decisions=FEWEST_DECISIONS,
    )


def _has_profile(match: MatchSummary, name: str) -> bool:
    """A name in an imported file is only text: it is not the local account of that name."""
    return match.status is not MatchStatus.IMPORTED and not name.startswith(DELETED_PREFIX)


def _objection(match: MatchSummary) -> str | None:
    """Why no analysis is on offer."""
    if match.is_unfinished and match.terms.variant.is_backgammon:
        return _("The match can be analysed once it is over.")
    objection = terms_objection(match.terms)
    return objection and current_language().translate(objection)
