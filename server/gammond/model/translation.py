"""Any refusal, in a reader's language."""

from gammond.model.refusals import Refusal
from gammond.rules.errors import IllegalAction, InvalidTerms
from gammond.runtime.languages import Language


def translate(error: Refusal | IllegalAction | InvalidTerms, language: Language) -> str:
    if isinstance(error, Refusal):
        return error.in_language(language)
    if isinstance(error, IllegalAction):
        return language.say(error.fault.template, {"number": error.number}, error.fault.singular)
    if error.number is None:
        return language.template(error.template)
    return language.say(error.template, {"number": error.number})
