"""The console's first page: what needs attention, and how busy the server has been."""

from fastapi.responses import HTMLResponse

from gammond.runtime.languages import N_
from gammond.web.console.frame import Section, TheConsole

section = Section("", N_("Overview"))


@section.router.get("")
async def overview(console: TheConsole) -> HTMLResponse:
    return console.page(
        "console/overview.html",
        **await console.read("reports"),
        **await console.read("activity"),
        **(await console.read("health") if console.may("health") else {}),
    )
