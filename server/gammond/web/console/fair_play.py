"""Evidence of engine help and of traded rating, and marking."""

from fastapi.responses import HTMLResponse

from gammond.moderation.engine_help import BEST_HUMAN_PR, CONFIDENCE, FEWEST_HARD
from gammond.moderation.marks import RECENT
from gammond.runtime.languages import N_
from gammond.web.console.frame import Section, TheConsole

section = Section("/fair-play", N_("Fair play"))

_METHOD = {
    "best_human": BEST_HUMAN_PR,
    "confidence": CONFIDENCE,
    "fewest": FEWEST_HARD,
    "days": RECENT.days,
}


@section.router.get("")
async def fair_play(console: TheConsole, name: str = "") -> HTMLResponse:
    if name.strip():
        found = await console.read("fairplay", name=name.strip())
        return console.page("console/evidence.html", method=_METHOD, **found)
    found = await console.read("suspects")
    return console.page("console/fair-play.html", method=_METHOD, **found)
