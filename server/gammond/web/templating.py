"""Pages from templates. Every value is escaped, so users' text stays text."""

from jinja2 import Environment, PackageLoader
from starlette.responses import HTMLResponse

from gammond.runtime.languages import speaking
from gammond.web import template_words
from gammond.web.languages import asked_language
from gammond.web.masthead import masthead

environment = Environment(
    loader=PackageLoader("gammond.web"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.globals.update(template_words.GLOBALS)


def render(template: str, **values: object) -> HTMLResponse:
    with speaking(asked_language.get()):
        return HTMLResponse(environment.get_template(template).render(values, site=masthead.get()))


def render_for(viewer: object | None, template: str, **values: object) -> HTMLResponse:
    """A page that depends on who is logged in. Back must not bring an old copy of it."""
    page = render(template, viewer=viewer, **values)
    page.headers["Cache-Control"] = "no-store"
    return page
