"""Reading our own JSON match record, which is replayed like any other file."""

import re
from dataclasses import replace

from pydantic import ValidationError

from gammond.formats.reading.text import kept_tags, player_names, shortened
from gammond.formats.reading.transcript import MatchFileError, why_refused
from gammond.formats.record import MatchRecord
from gammond.rules.errors import IllegalAction
from gammond.rules.journal import MatchLog
from gammond.runtime.sentences import Sentence
from gammond.runtime.validation import fault_in_words, field_at

MARKER = re.compile(r'^[ \t]*+\{\s*+"', re.MULTILINE)
_SYNTAX_ERROR = re.compile(r"JSON: (.*) at line ([0-9]+)")
_MAX_HEAD_START = 999_999


def parse_record(text: str) -> MatchRecord:
    """A record of the right shape, not yet replayed; raises `MatchFileError`."""
    start = found.start() if (found := MARKER.search(text)) else 0
    text = "\n" * text.count("\n", 0, start) + text[start:]
    try:
        return MatchRecord.model_validate_json(text)
    except ValidationError as error:
        raise _explained(error) from None


def replay_record(record: MatchRecord) -> MatchRecord:
    """The record as its own actions make it; raises `MatchFileError` if the rules refuse one."""
    try:
        log = record.to_log()
    except ValueError as error:
        raise MatchFileError(str(error)) from None
    replayed = 0
    try:
        for transition in log.replay():
            replayed = transition.number
        return MatchRecord.of(log)
    except IllegalAction as refusal:
        raise MatchFileError(
            Sentence(
                "Action {action} is illegal. {why}", action=replayed + 1, why=why_refused(refusal)
            )
        ) from None
    except ValidationError as error:
        raise _explained(error) from None


def read_record(text: str) -> MatchLog:
    record = parse_record(text)
    replayed = replay_record(record)
    for name in ("length", "score", "winner"):
        if getattr(record, name) != getattr(replayed, name):
            raise MatchFileError(
                Sentence(
                    "The record's {name} does not follow from its terms and actions.", name=name
                )
            )
    if max(record.terms.head_start) > _MAX_HEAD_START:
        raise MatchFileError(Sentence("The starting score is over {most}.", most=_MAX_HEAD_START))
    log = replayed.to_log()
    return replace(log, players=player_names(*log.players), tags=kept_tags(log.tags.items()))


def _explained(error: ValidationError) -> MatchFileError:
    first = error.errors()[0]
    if first["type"] == "json_invalid" and (syntax := _SYNTAX_ERROR.search(first["msg"])):
        return MatchFileError(
            Sentence("The JSON is cut off or damaged: {cause}.", cause=syntax[1]), int(syntax[2])
        )
    fault = fault_in_words(first, field_at(first["loc"]))
    return MatchFileError(
        Sentence("This JSON file is not a match record: {cause}.", cause=shortened(fault, 260))
    )
