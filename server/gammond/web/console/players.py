"""Finding a player, and all that the staff know and can do about one."""

from contextlib import suppress

from fastapi.responses import HTMLResponse

from gammond.model.refusals import Refusal
from gammond.moderation.evidence import match_row
from gammond.runtime.languages import N_
from gammond.store.history import EVERY_MATCH
from gammond.web.console.frame import Section, TheConsole

section = Section("/players", N_("Players"))

_MATCHES = 10


@section.router.get("")
async def players(console: TheConsole, q: str = "") -> HTMLResponse:
    return console.page(
        "console/players.html", sought=q, **await console.read("findplayer", text=q)
    )


@section.router.get("/{name}")
async def player(console: TheConsole, name: str) -> HTMLResponse:
    services = console.services
    account = await services.accounts.named(name, deleted_too=True)
    standing, notes = None, None
    with suppress(Refusal):  # the page leaves out what rank, or a deletion, keeps from the reader
        standing = await console.read("inspect", name=name)
        notes = (await console.read("notes", name=name))["notes"]
    played = await services.history.matches(account.id, EVERY_MATCH, before=None, limit=_MATCHES)
    return console.page(
        "console/player.html",
        account=account,
        standing=standing,
        notes=notes,
        matches=[match_row(match) for match in played.items],
        **await console.read("audit", name=name),
    )
