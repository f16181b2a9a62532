"""Pages from templates. Every value is escaped, so users' text stays text."""

from jinja2 import Environment, PackageLoader
from starlette.responses import HTMLResponse

environment = Environment(
    loader=PackageLoader("gammond.web"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: object) -> HTMLResponse:
    return HTMLResponse(environment.get_template(template).render(values))
