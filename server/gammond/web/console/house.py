"""The whole server: announcements, the message of the day, registration, shutdown, backups."""

from fastapi.responses import HTMLResponse

from gammond.model.accounts import Role
from gammond.runtime.languages import N_
from gammond.web.console.frame import Section, TheConsole

server = Section("/server", N_("Server"), Role.ADMINISTRATOR)
backups = Section("/backups", N_("Backups"), Role.ADMINISTRATOR)


@server.router.get("")
async def run_the_server(console: TheConsole) -> HTMLResponse:
    services = console.services
    return console.page(
        "console/server.html",
        rules=services.house_rules,
        stopping=await services.staff.is_counting_down(),
    )


@backups.router.get("")
async def list_backups(console: TheConsole) -> HTMLResponse:
    return console.page("console/backups.html", **await console.read("backups"))
