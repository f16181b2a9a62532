"""The language menu, and each language's texts for scripts."""

from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import URL

from gammond.model.refusals import Reason, Refusal
from gammond.runtime.languages import language_for
from gammond.web.context import TheServices, TheVisitor, Viewer
from gammond.web.languages import remember
from gammond.web.template_words import script_of
from gammond.web.templating import render

router = APIRouter(prefix="/language")


@router.get("")
async def menu(request: Request) -> HTMLResponse:
    return render("language.html", back=_own_page(request.headers.get("referer", "")))


@router.post("")
async def choose(
    services: TheServices,
    visitor: TheVisitor,
    viewer: Viewer,
    language: Annotated[str, Form()] = "",
    back: Annotated[str, Form()] = "/",
) -> Response:
    """An empty `language` leaves the choice to the browser."""
    visitor.refuse_other_sites()
    chosen = language_for(language)
    if language and not chosen:
        raise Refusal(Reason.BAD_PREFERENCE, "language")
    if viewer:
        code = chosen.code if chosen else "auto"
        await services.accounts.set_preferences(viewer, language=code)
    response = RedirectResponse(_own_page(back), HTTPStatus.SEE_OTHER)
    remember(response, chosen, secure=visitor.secure)
    return response


@router.get("/{code}.js")
def script(code: str) -> Response:
    """Not async, since it may be the first to read the catalogue."""
    if (language := language_for(code)) is None:
        raise HTTPException(HTTPStatus.NOT_FOUND)
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(script_of(language), headers=headers, media_type="text/javascript")


def _own_page(address: str) -> str:
    """Its path and query on this site, without a `lang` that would override the choice.

    >>> [_own_page(each) for each in ("http://a/b?c=1&lang=de", "///a.example", "", "//[")]
    ['/b?c=1', '/a.example', '/', '/']
    """
    try:
        parts = urlsplit(address)
    except ValueError:
        return "/"
    path = "/" + parts.path.lstrip("/\\")
    return str(URL(f"{path}?{parts.query}").remove_query_params("lang"))
