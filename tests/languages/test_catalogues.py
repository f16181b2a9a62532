"""Every translation fits its English text, and the extractor misses no marked text."""

import re
from gettext import c2py
from pathlib import Path

import pytest
from babel.messages.catalog import Message
from babel.messages.pofile import read_po

from gammond.runtime.languages import LOCALES, language_for, speaking
from gammond.runtime.wording import duration
from tests.support.languages import texts

MARKED = re.compile(r'(?:\b_|\bN_|\bngettext)\(\s*"([^"\\]+)"\s*[,)]')


def placeholders(text):
    """A brace that stands alone counts too, since it could not be filled in."""
    return set(re.findall(r"\{[^{}]*\}|[{}]", text))


def tags(text):
    return sorted(re.findall(r"</?[a-z][^<>]*>", text))


def faults(message, form_count):
    english = message.id if message.pluralizable else (message.id,)
    forms = message.string if message.pluralizable else (message.string,)
    if not any(forms):
        return
    if message.pluralizable and (len(forms) != form_count or not all(forms)):
        yield "plural forms"
    known = placeholders("".join(english))
    needed = known - {"{number}"} if message.pluralizable else known
    for form in filter(None, forms):
        if not needed <= placeholders(form) <= known:
            yield "placeholders"
        if tags(form) != tags(english[-1]):
            yield "tags"


@pytest.mark.parametrize("path", sorted(LOCALES.glob("*.po")), ids=lambda path: path.stem)
def test_translations_fit_their_texts(path):
    with path.open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    messages, count = list(catalogue)[1:], catalogue.num_plurals

    assert [(each.id, fault) for each in messages for fault in faults(each, count)] == []
    assert str(catalogue.locale) == path.stem
    assert set(map(c2py(catalogue.plural_expr), range(200))) <= set(range(count))
    assert any(any(each.string) for each in messages), "the menu would offer an empty language"
    assert not any(line for each in messages for _, line in each.locations)


@pytest.mark.parametrize(
    ("english", "translation", "expected"),
    [
        ("{name} wins", "Es gewinnt {name}", []),
        ("{name} wins", "{Name} gewinnt", ["placeholders"]),
        ("{name} wins", "Sieg", ["placeholders"]),
        ("{name} wins", "{name} gewinnt}", ["placeholders"]),
        ("A <dfn>blot</dfn>", "Ein <dfn>Blot", ["tags"]),
        (("{number} day", "{number} days"), ("Ein Tag", "{number} Tage"), []),
        (("{number} day", "{number} days"), ("Ein Tag", ""), ["plural forms"]),
    ],
)
def test_a_misfit_is_found(english, translation, expected):
    assert list(faults(Message(english, translation), 2)) == expected


@pytest.mark.parametrize("code", ["ar", "fa"])
def test_a_play_in_a_sentence_is_not_mirrored(code):
    forms = language_for(code).catalogue.forms.values()
    bare = (re.sub("\u2066.*?\u2069", "", text) for each in forms for text in each)

    assert [text for text in bare if re.search(r"\d/\d+ \d+/\d", text)] == []


def test_every_marked_text_is_extracted():
    package = Path(LOCALES).parent
    sources = [path for kind in ("py", "js", "html") for path in package.rglob(f"*.{kind}")]
    marked = {text for path in sources for text in MARKED.findall(path.read_text())}
    extracted = {each.id[0] if each.pluralizable else each.id for each in texts()}

    assert len(marked) > 500
    assert marked - extracted == set()


@pytest.mark.parametrize(
    ("code", "direction", "durations"),
    [
        ("ru", "ltr", {1: "день", 2: "дня", 5: "дней", 21: "день"}),
        ("ar", "rtl", {2: "يومان", 5: "أيام", 11: "يومًا"}),
        ("de", "ltr", {1: "Tag", 2: "Tage"}),
        ("fa", "rtl", {1: "روز", 2: "روز"}),
    ],
)
async def test_a_real_catalogue_turns_the_page_and_counts(server, code, direction, durations):
    page = await server.http.get("/learn", headers={"Accept-Language": code})

    assert f'<html lang="{code}" dir="{direction}"' in page.text
    with speaking(language_for(code)):
        for days, word in durations.items():
            assert word in duration(days * 86_400)
