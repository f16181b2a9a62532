"""What the site says of itself: its pages, icons, colour and manifest. Anyone may see them."""

from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from gammond.model.site import LOGO_SIZES, SitePage
from gammond.web.accent import accent_css
from gammond.web.context import TheServices, Viewer
from gammond.web.markdown import as_html
from gammond.web.masthead import masthead, usual_icon
from gammond.web.templating import render_for

router = APIRouter()

USUAL_ACCENT = "#17635d"
_FOR_GOOD = {"Cache-Control": "max-age=31536000, immutable"}


def _declare(page: SitePage) -> None:
    @router.get(f"/{page}")
    async def read(services: TheServices, viewer: Viewer) -> HTMLResponse:
        if not (markdown := services.house_rules.site.pages.get(page)):
            raise HTTPException(HTTPStatus.NOT_FOUND)
        return render_for(viewer, "site-page.html", heading=page.heading, text=as_html(markdown))


for each in SitePage:
    _declare(each)


@router.get("/site/accent.css")
async def accent(services: TheServices, v: str = "") -> Response:
    """A file of its own, since the pages allow no inline style."""
    colour = services.house_rules.site.accent
    headers = _FOR_GOOD if colour == f"#{v}" else None
    return Response(accent_css(colour) if colour else "", media_type="text/css", headers=headers)


@router.get("/site/icon-{size}.png")
async def icon(services: TheServices, size: int, v: str = "") -> Response:
    if size not in LOGO_SIZES:
        raise HTTPException(HTTPStatus.NOT_FOUND)
    if not (logo := services.house_rules.site.logo):
        return RedirectResponse(usual_icon(size))
    headers = _FOR_GOOD if v == logo.version else None
    return Response(logo.pngs[size], media_type="image/png", headers=headers)


@router.get("/manifest.webmanifest")
async def manifest() -> JSONResponse:
    site = masthead.get()
    colour = site.identity.accent or USUAL_ACCENT
    # A mask would cut the corners off a logo that was not drawn for it.
    purposes = ["any"] if site.identity.logo else ["any", "maskable"]
    icons = [
        {"src": site.icon(size), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in LOGO_SIZES
        for purpose in purposes
    ]
    content = {
        "id": "/",
        "name": site.name,
        "start_url": "/",
        "display": "standalone",
        "theme_color": colour,
        "background_color": colour,
        "icons": icons,
    }
    return JSONResponse(content, media_type="application/manifest+json")
