"""Who is kept out, and who is invited in."""

from fastapi.responses import HTMLResponse, RedirectResponse

from gammond.runtime.languages import N_
from gammond.runtime.sentences import Sentence
from gammond.web.console.frame import Section, TheConsole

bans = Section("/bans", N_("Bans"))
invitations = Section("/invitations", N_("Invitations"))


@bans.router.get("")
async def list_bans(console: TheConsole) -> HTMLResponse:
    return console.page("console/bans.html", **await console.read("bans"))


@invitations.router.get("")
async def list_invitations(console: TheConsole) -> HTMLResponse:
    return console.page(
        "console/invitations.html",
        registration=console.services.house_rules.registration,
        **await console.read("invitecodes"),
    )


@invitations.router.post("")
async def invite(console: TheConsole) -> RedirectResponse:
    answer = await console.give_from_form("invitecode", await console.request.form(max_files=0))
    site = console.services.settings.public_url or console.visitor.origin or ""
    link = f"{site.rstrip('/')}/#join={answer.data['code']}"
    text = Sentence(
        "{answer}\n\nOr pass on this link. Neither is shown again.\n{link}",
        answer=answer.text,
        link=link,
    )
    return console.done(text, invitations.path)
