"""Open reports, each with what was said and played around it."""

from fastapi.responses import HTMLResponse

from gammond.runtime.languages import N_
from gammond.web.console.frame import Section, TheConsole

section = Section("/reports", N_("Reports"))


@section.router.get("")
async def reports(console: TheConsole, after: int = 0) -> HTMLResponse:
    return console.page("console/reports.html", **await console.read("reports", after=after))


@section.router.get("/{number}")
async def report(console: TheConsole, number: int) -> HTMLResponse:
    return console.page("console/report.html", **await console.read("evidence", report=number))
