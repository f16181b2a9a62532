"""The languages that there are catalogues for, and wording a text in one of them.

`_`, `ngettext` and `pgettext` speak English, unless they are called within `speaking`.
"""

import gettext
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from babel import Locale
from babel.dates import format_datetime
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol

from gammond.runtime.sentences import Sentence

LOCALES = Path(__file__).parents[1] / "locales"
_VERBATIM = ("link", "code", "url")  # an invisible mark would become part of the address


class Catalogue(NamedTuple):
    forms: dict[str, tuple[str, ...]]
    """By `key_of`. Only what is translated in full, and not marked fuzzy."""
    in_scripts: frozenset[str]
    plural_rule: str
    """A C expression of `n`."""
    form_for: Callable[[int], int]


def key_of(text: str, context: str | None = None) -> str:
    return f"{context}\x04{text}" if context else text


def isolated(text: str) -> str:
    """So that it reorders nothing around it, whichever way it runs."""
    return f"\u2068{text}\u2069"


@cache
def _read(path: Path | None) -> Catalogue:
    if path is None:
        return Catalogue({}, frozenset(), "n != 1", lambda number: int(number != 1))
    with path.open("rb") as file:
        messages = read_po(file)
    forms, in_scripts = {}, set()
    for message in messages:
        text = message.id if isinstance(message.id, str) else message.id[0]
        given = message.string or ""
        strings = (given,) if isinstance(given, str) else tuple(given)
        if text and all(strings) and not message.fuzzy:
            forms[key := key_of(text, message.context)] = strings
            if any(place.endswith(".js") for place, _line in message.locations):
                in_scripts.add(key)
    rule = messages.plural_expr
    return Catalogue(forms, frozenset(in_scripts), rule, gettext.c2py(rule))


@cache
def _locale(code: str) -> Locale:
    return Locale.parse(code, sep="-")


@dataclass(frozen=True)
class Language:
    code: str
    path: Path | None = None

    @property
    def catalogue(self) -> Catalogue:
        """The first use reads the file."""
        return _read(self.path)

    @property
    def locale(self) -> Locale:
        return _locale(self.code)

    @property
    def direction(self) -> str:
        return self.locale.text_direction

    def template(self, text: str, context: str | None = None) -> str:
        return self.catalogue.forms.get(key_of(text, context), (text,))[0]

    def counted_template(self, one: str, other: str, number: int) -> str:
        if forms := self.catalogue.forms.get(one):
            return forms[min(self.catalogue.form_for(abs(number)), len(forms) - 1)]
        return one if number == 1 else other

    def show(self, name: str, value: object, spec: str = "") -> str:
        """A placeholder's value. Right to left, it is isolated so that it reorders nothing."""
        if self.path is None:
            return format(value, spec)
        if isinstance(value, Sentence):
            return self.translate(value)
        if isinstance(value, datetime):
            shown = format_datetime(value, "short", locale=self.locale)
        elif isinstance(value, float):
            shown = format(value, spec).replace(".", get_decimal_symbol(self.locale))
        else:
            shown = format(value, spec)
        isolate = self.direction == "rtl" and not name.endswith(_VERBATIM)
        return isolated(shown) if isolate else shown

    def fill(self, template: str, values: Mapping[str, object]) -> str:
        return "".join(
            literal + (self.show(name, values[name], spec or "") if name else "")
            for literal, name, spec, _conversion in Formatter().parse(template)
        )

    def say(self, template: str, values: Mapping[str, object], singular: str = "") -> str:
        """A template from a table. One that has `{number}` is looked up with its plural forms."""
        if "{number}" in template and isinstance(number := values["number"], int):
            return self.fill(self.counted_template(singular or template, template, number), values)
        return self.fill(self.template(template), values)

    def translate(self, text: str) -> str:
        """A `Sentence`, or a text that was marked with `N_`. Any other stays as it is."""
        if isinstance(text, Sentence):
            with speaking(self):
                return self.say(text.template, text.values, text.singular)
        return self.template(text)


ENGLISH = Language("en")
_current = ContextVar("language", default=ENGLISH)


@cache
def languages() -> dict[str, Language]:
    """English, and each language that has a catalogue, by code."""
    found = (Language(path.stem, path) for path in sorted(LOCALES.glob("*.po")))
    return {language.code: language for language in (ENGLISH, *found)}


def language_for(tag: str | None) -> Language | None:
    """`de-AT` gets German."""
    return languages().get((tag or "").strip().lower().replace("_", "-").partition("-")[0])


def current_language() -> Language:
    return _current.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def _(text: str, /, **values: object) -> str:
    return pgettext("", text, **values)


def pgettext(context: str, text: str, /, **values: object) -> str:
    """`context` tells apart two senses of one English text."""
    language = current_language()
    template = language.template(text, context)
    return language.fill(template, values) if values else template


def ngettext(one: str, other: str, number: int, /, **values: object) -> str:
    """
    >>> [ngettext("{number} day", "{number} days", n) for n in (0, 1)]
    ['0 days', '1 day']
    """
    language = current_language()
    return language.fill(language.counted_template(one, other, number), {"number": number} | values)


def N_(text: str) -> str:  # noqa: N802 - gettext's usual name
    """Marks a text in a table, which `_` translates when it is used."""
    return text
