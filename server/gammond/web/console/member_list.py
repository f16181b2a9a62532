"""Inviting a list of members: a page below the section of invitations."""

import csv
import io
from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import Any

from fastapi.responses import HTMLResponse

from gammond.model.accounts import Role
from gammond.model.refusals import Refusal
from gammond.tournaments.files import as_text
from gammond.web.console.frame import Section, TheConsole
from gammond.web.errors import wants_page
from gammond.web.languages import asked_language

router = Section("/invitations/list", "", Role.ADMINISTRATOR).router
"""It has no label of its own in the navigation."""


@router.get("")
async def offer_to_invite(console: TheConsole) -> HTMLResponse:
    return await _page(console)


@router.post("")
async def invite(console: TheConsole) -> HTMLResponse:
    """Answers with the page itself, since the links are not kept and can be shown only now."""
    try:
        async with console.request.form(max_files=1) as fields:
            result: Mapping[str, Any] = (await console.give_from_form("invitelist", fields)).data
    except Refusal as refusal:
        if not wants_page(console.request):
            raise
        page = await _page(console, refusal=refusal.in_language(asked_language.get()))
        page.status_code = 400
        return page
    return await _page(console, result=result, download=_as_download(result["links"]))


async def _page(console: TheConsole, **values: object) -> HTMLResponse:
    return console.page(
        "console/member-list.html",
        settings=console.services.settings,
        unsent=(await console.read("unsentinvites"))["addresses"],
        **values,
    )


def _as_download(links: Iterable[Mapping[str, str]]) -> str:
    """A CSV file within its own address; Excel needs the byte order mark."""
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(["name", "email", "link"])
    sheet.writerows(map(as_text, each.values()) for each in links)
    return f"data:text/csv;base64,{b64encode(text.getvalue().encode('utf-8-sig')).decode()}"
