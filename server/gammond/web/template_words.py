"""What templates translate with, and the catalogue that a page's scripts get."""

import hashlib
import json
import re
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from string import Formatter

from babel.dates import format_date
from babel.numbers import format_decimal
from babel.units import format_unit
from markupsafe import Markup, escape

from gammond.runtime.languages import N_, Language, current_language, isolated, languages

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_TAG = re.compile(r"</?[a-z][^<>]*>")


def _as_text(text: str) -> str:
    return str(escape(text)).replace("&#39;", "'")


def _markup(english: str, template: str, values: Mapping[str, object]) -> Markup:
    """A translation can use the tags of its English text, and no others."""
    language, template = current_language(), _as_text(template)
    for tag in _TAG.findall(english):
        template = template.replace(_as_text(tag), tag)
    if not values:
        return Markup(template)
    pieces = []
    for literal, name, spec, _conversion in Formatter().parse(template):
        pieces.append(literal)
        if name:
            shown = language.show(name, value := values[name], spec or "")
            if language.direction == "ltr" and _RIGHT_TO_LEFT.search(shown):
                shown = isolated(shown)
            pieces.append(shown if isinstance(value, Markup) else str(escape(shown)))
    return Markup("".join(pieces))


def _gettext(text: str, /, **values: object) -> Markup:
    return _pgettext("", text, **values)


def _pgettext(context: str, text: str, /, **values: object) -> Markup:
    return _markup(text, current_language().template(text, context), values)


def _ngettext(one: str, other: str, number: int, /, **values: object) -> Markup:
    template = current_language().counted_template(one, other, number)
    return _markup(one + other, template, {"number": number} | values)


def _decimal(number: float, pattern: str = "#,##0.###") -> str:
    return format_decimal(number, pattern, current_language().locale)


def _file_size(size: int) -> str:
    unit, amount = ("megabyte", size / 2**20) if size >= 2**20 else ("kilobyte", size / 2**10)
    return format_unit(amount, f"digital-{unit}", "short", "#,##0.#", current_language().locale)


def _date(moment: datetime) -> str:
    language = current_language()
    return format_date(moment, "medium" if language.path else "d MMM y", language.locale)


@cache
def script_of(language: Language) -> str:
    """The texts that scripts use. A rule that gettext accepts is also JavaScript."""
    catalogue = language.catalogue
    forms = {key: catalogue.forms[key] for key in sorted(catalogue.in_scripts)}
    texts = json.dumps(forms, ensure_ascii=False, separators=(",", ":"))
    return f"globalThis.catalogue={{formFor:(n)=>Number({catalogue.plural_rule}),forms:{texts}}};"


@cache
def script_address(language: Language) -> str:
    """It changes with the script, which a browser may therefore keep."""
    digest = hashlib.sha256(script_of(language).encode()).hexdigest()
    return f"/language/{language.code}.js?v={digest[:12]}"


GLOBALS = {
    "_": _gettext,
    "N_": N_,
    "ngettext": _ngettext,
    "pgettext": _pgettext,
    "decimal": _decimal,
    "date": _date,
    "file_size": _file_size,
    "current_language": current_language,
    "languages": languages,
    "script_address": script_address,
}
