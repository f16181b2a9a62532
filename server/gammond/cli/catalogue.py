"""Bring the catalogues up to date with the source: `python -m gammond.cli.catalogue [CODE...]`.

Each code starts the catalogue of a new language.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason
from gammond.rules.errors import Fault
from gammond.runtime.languages import LOCALES

_PACKAGE = Path(__file__).parents[1]
_SOURCES = [("**.py", "python"), ("**.html", "jinja2"), ("**.js", "javascript")]
_OPTIONS = {
    "**.html": {"silent": "false"},
    "**.js": {"parse_template_string": True, "jsx": False},
}
_KEYWORDS = {
    "_": None,
    "N_": None,
    "Sentence": None,
    "counted": (1, 2),
    "ngettext": (1, 2),
    "pgettext": ((1, "c"), 2),
}
_HEADER = "# gammond. A machine translation awaiting native review: see docs/languages.md."


def extract() -> Catalog:
    """Every text, with the files that use it."""
    texts = Catalog(project="gammond")
    for place, one, other in _tables():
        if other != "{name}":
            texts.add((one, other) if "{number}" in other else other, locations=[(place, 0)])
    found = extract_from_dir(_PACKAGE, _SOURCES, _OPTIONS, _KEYWORDS, ["Translators:"], None, True)  # type: ignore[arg-type]
    for place, _line, text, comments, context in found:
        texts.add(text, locations=[(place, 0)], auto_comments=comments, context=context)
    for message in texts:
        message.flags.discard("python-format")  # a guess, from any percent sign
    return texts


def _tables() -> Iterator[tuple[str, str, str]]:
    yield from (("model/refusals.py", each.singular, each.template) for each in Reason)
    yield from (("model/phrases.py", each.template, each.template) for each in Phrase)
    yield from (("rules/errors.py", each.singular, each.template) for each in Fault)
    refused = extract_from_dir(
        _PACKAGE, [("rules/*.py", "python"), ("lobby/*.py", "python")], None, {"InvalidTerms": None}
    )
    yield from ((place, str(text), str(text)) for place, _line, text, *_rest in refused)


def update(path: Path, texts: Catalog) -> Catalog:
    """Add the new texts to a catalogue, and drop those that are gone."""
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    else:
        catalogue = Catalog(path.stem, header_comment=_HEADER, project="gammond", fuzzy=False)
        catalogue.version = catalogue.msgid_bugs_address = ""
        catalogue.last_translator = "machine translation"
        catalogue.language_team = "none"
        catalogue.revision_date = catalogue.creation_date
    catalogue.update(texts, no_fuzzy_matching=True, update_creation_date=False)
    save(path, catalogue)
    return catalogue


def save(path: Path, catalogue: Catalog) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, include_lineno=False, ignore_obsolete=True)


def main(codes: list[str]) -> None:
    texts = extract()
    for path in sorted({*LOCALES.glob("*.po"), *(LOCALES / f"{code}.po" for code in codes)}):
        strings = [message.string for message in update(path, texts) if message.id]
        done = sum(all(each) if isinstance(each, tuple | list) else bool(each) for each in strings)
        print(f"{path.name}: {done} of {len(strings)} translated")


if __name__ == "__main__":
    main(sys.argv[1:])
