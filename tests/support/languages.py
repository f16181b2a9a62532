"""Made-up catalogues, for a server in this process."""

import re
from functools import cache

from gammond.cli import catalogue
from gammond.runtime import languages

texts = cache(catalogue.extract)
_KEPT = re.compile(r"(\{[^}]*\}|<[^>]*>)")
_PSEUDO = {letter: letter - ord("A") + 0x410 for letter in range(ord("A"), ord("Z") + 1)} | {
    letter: letter - ord("a") + 0x430 for letter in range(ord("a"), ord("z") + 1)
}


def pseudo(text):
    """With a Cyrillic letter for each Latin one, so that English stands out."""
    parts = _KEPT.split(text)
    return "".join(part if i % 2 else part.translate(_PSEUDO) for i, part in enumerate(parts))


def add_catalogue(code, translations=None):
    """Without `translations`, all is in the pseudo-language."""
    path = languages.LOCALES / f"{code}.po"
    made = catalogue.update(path, texts())
    for message in list(made)[1:]:
        one, other = message.id if message.pluralizable else (message.id, None)
        if translations is not None:
            message.string = translations.get(one, message.string)
        else:
            message.string = (pseudo(other),) * made.num_plurals if other else pseudo(one)
    catalogue.save(path, made)
    languages.languages.cache_clear()
    return languages.language_for(code)
