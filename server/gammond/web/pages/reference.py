"""The API reference, drawn from the OpenAPI document so that the two cannot differ."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import HTMLResponse, JSONResponse
from markupsafe import Markup, escape

from gammond.protocols.json.schema import protocol_schema
from gammond.runtime.languages import Language, current_language
from gammond.web.masthead import masthead
from gammond.web.templating import environment

router = APIRouter()

Schema: TypeAlias = dict[str, Any]

_CONSTRAINTS = {
    "minimum": "at least",
    "maximum": "at most",
    "minLength": "shortest",
    "maxLength": "longest",
    "pattern": "matching",
    "default": "default",
}


class Operation(NamedTuple):
    method: str
    path: str
    details: Schema

    @property
    def anchor(self) -> str:
        return "-".join([self.method, *re.findall(r"\w+", self.path.removeprefix("/api/v1"))])


@router.get("/docs")
def reference(request: Request) -> HTMLResponse:
    """Not async, so that the one slow rendering happens in a thread."""
    return HTMLResponse(_page(request.app, current_language(), masthead.get().version))


@router.get("/protocol.json")
def protocol() -> JSONResponse:
    return JSONResponse(protocol_schema())


@lru_cache(maxsize=16)
def _page(site: FastAPI, _language: Language, _masthead_version: int) -> str:
    """The last two are those of the page's frame, and only key the cache."""
    document = site.openapi()
    groups: dict[str, list[Operation]] = {}
    for path in sorted(document["paths"], key=lambda path: not path.startswith("/api/")):
        for method, details in document["paths"][path].items():
            group = details.get("tags", ["other"])[0]
            groups.setdefault(group, []).append(Operation(method, path, details))
    return environment.get_template("review/reference.html").render(
        site=masthead.get(),
        info=document["info"],
        groups=groups,
        schemas=document["components"]["schemas"],
        type_of=type_of,
        constraints=constraints,
        prose=prose,
    )


def type_of(schema: Schema) -> Markup:
    """A type in short, with links to the named types in it.

    >>> print(type_of({"anyOf": [{"items": {"type": "integer"}}, {"type": "null"}]}))
    list of integer | null
    """
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return Markup('<a href="#type-{0}">{0}</a>').format(name)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return Markup(" | ").join(map(type_of, choices))
    if values := [schema["const"]] if "const" in schema else schema.get("enum"):
        return Markup(" | ").join(map(json.dumps, values))
    if "prefixItems" in schema:
        return Markup("[{}]").format(Markup(", ").join(map(type_of, schema["prefixItems"])))
    if "items" in schema:
        return Markup("list of {}").format(type_of(schema["items"]))
    if isinstance(schema.get("additionalProperties"), dict):
        return Markup("map of {}").format(type_of(schema["additionalProperties"]))
    return escape(schema.get("format") or schema.get("type", "any"))


def constraints(schema: Schema) -> Iterator[str]:
    for part in (schema, *schema.get("anyOf", ())):
        for key, words in _CONSTRAINTS.items():
            if (value := part.get(key)) is not None:
                yield f"{words} {json.dumps(value).removesuffix('.0')}"


def prose(text: str) -> Markup:
    """Text in which backticks mark code."""
    return Markup("").join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(text.split("`"))
    )
