"""What concerns everyone: announcements, the message of the day, registration and shutdown."""

from fastapi.responses import HTMLResponse

from gammond.model.accounts import Role
from gammond.web.console.frame import Section, TheConsole

section = Section("/server", "Server", Role.ADMINISTRATOR)


@section.router.get("")
async def server(console: TheConsole) -> HTMLResponse:
    return console.page("console/server.html", rules=console.services.house_rules)
