"""Any refusal, in a reader's language."""

from dataclasses import dataclass

from gammond.model.refusals import Refusal
from gammond.rules.errors import IllegalAction, InvalidTerms
from gammond.runtime.languages import Language, current_language
from gammond.runtime.sentences import Sentence

_ONLY_THE_CAUSE = "{cause}"


def translate(error: Refusal | IllegalAction | InvalidTerms, language: Language) -> str:
    if isinstance(error, Refusal):
        return error.in_language(language)
    if isinstance(error, IllegalAction):
        return language.say(error.fault.template, {"number": error.number}, error.fault.singular)
    if error.number is None:
        return language.template(error.template)
    return language.say(error.template, {"number": error.number})


@dataclass(frozen=True)
class _Cause:
    error: Refusal | IllegalAction

    def __format__(self, spec: str) -> str:
        return translate(self.error, current_language())


def as_sentence(error: Refusal | IllegalAction) -> Sentence:
    """For a refusal that is passed on to someone else, whose language is not yet known."""
    return Sentence(_ONLY_THE_CAUSE, cause=_Cause(error))
