"""Refusals in FIBS's words. Those that FIBS lacks keep their own, behind `** `."""

from collections.abc import Mapping
from typing import TypeAlias

from gammond.gateway.connection import Refused
from gammond.gateway.session import Session
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.protocols.fibs.wording import NOT_PLAYING
from gammond.rules.errors import Fault, IllegalAction

Wordings: TypeAlias = Mapping[Reason | Fault, str]
"""Lines for refusals; they may hold `{name}`, `{number}` and `{opponent}`."""

_WORDINGS: Wordings = {
    Reason.UNKNOWN_COMMAND: "** Unknown command: '{name}'",
    Reason.BAD_NAME: "** Your name may only contain letters and the underscore character _ .",
    Reason.NAME_TOO_LONG: "** Please use a name with at most {number} characters.",
    Reason.NAME_TAKEN: "** Please use another name. '{name}' is already used by someone else.",
    Reason.PASSWORD_TOO_SHORT: "Minimal password length is {number} characters.",
    Reason.PASSWORD_HAS_COLON: "Your password may not contain ':'",
    Reason.NEEDS_INVITATION_CODE: "** You need an invitation. Type its code after the name.",
    Reason.WRONG_PASSWORD: "** Sorry. Old password not correct.",
    Reason.NOT_ONLINE: "** There is no one called {name}.",
    Reason.UNKNOWN_USER: "** Don't know user {name}",
    Reason.GAGGING: "** You can't talk if you won't listen.",
    Reason.SILENT: "** Please type 'toggle silent' again before you shout.",
    Reason.NOT_AWAY: "** You're not away.",
    Reason.NO_AUDIENCE: "** You're not watching or playing.",
    Reason.NOT_WATCHING: "** You're not watching.",
    Reason.NOT_PLAYING: NOT_PLAYING,
    Reason.PIPS_OFF: "** Type 'toggle allowpip' first.",
    Reason.OPPONENT_PLAYING: "** {name} is already playing with someone else.",
    Reason.SAVED_MATCH_WAITS: (
        "** You have a saved match with {name}. Type 'invite {name}' or 'concede {name}'."
    ),
    Reason.NEEDS_VARIANTS: "** That match is a variant. At a terminal, type 'variants on' first.",
    Fault.NO_GAME: "** The game is over. Type 'join' to play the next one.",
    Fault.ALREADY_ROLLED: "** You did already roll the dice.",
    Fault.NOT_ROLLED: "** You have to roll the dice before moving.",
    Fault.AWAITING_CUBE_ANSWER: "** {opponent} hasn't responded to your double yet.",
    Fault.AWAITING_RESIGNATION_ANSWER: "** Wait until {opponent} accepted or rejected your resign.",
    Fault.MUST_ANSWER_RESIGNATION: "** {opponent} wanted to resign. Type 'accept' or 'reject'.",
    Fault.NOTHING_TO_ANSWER: "** {opponent} didn't double or resign.",
    Fault.CRAWFORD_GAME: "** The Crawford rule doesn't allow you to double.",
    Fault.OPPONENT_OWNS_CUBE: "** It's not your turn to double.",
}


def word_refusal(error: Refused, member: Session | None, special: Wordings) -> str:
    """`special` holds the command's own wordings, which come first."""
    cause: Reason | Fault | None = None
    name, number = "", 0
    if isinstance(error, Refusal):
        cause, name, number = error.reason, error.name, error.number
    elif isinstance(error, IllegalAction):
        cause, number = error.fault, error.number
    wording = cause and (special.get(cause) or _WORDINGS.get(cause))
    if not wording:
        return printable(f"** {error}")
    opponent = member.listing.status.opponent if member else None
    return printable(wording.format(name=name, number=number, opponent=opponent or "Your opponent"))
