"""The club's name on the door: the site's name, colour, logo and pages."""

from fastapi.responses import HTMLResponse

from gammond.model.accounts import Role
from gammond.model.site import SitePage
from gammond.moderation.site import LONGEST_PAGE
from gammond.runtime.languages import N_
from gammond.runtime.settings import LONGEST_SITE_NAME
from gammond.web.console.frame import Section, TheConsole
from gammond.web.pages.identity import USUAL_ACCENT

section = Section("/site", N_("Site"), Role.ADMINISTRATOR)


@section.router.get("")
async def site(console: TheConsole) -> HTMLResponse:
    return console.page(
        "console/site.html",
        settings=console.services.settings,
        registration=console.services.house_rules.registration,
        pages=list(SitePage),
        usual_accent=USUAL_ACCENT,
        longest_name=LONGEST_SITE_NAME,
        longest_page=LONGEST_PAGE,
    )
