"""What the server says to people of its own accord: a key and its values, worded at the edge."""

import math
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from gammond.runtime.languages import ENGLISH, Language, _, speaking
from gammond.runtime.sentences import Sentence
from gammond.runtime.wording import duration

_UNTIL = "until {until:%Y-%m-%d %H:%M} UTC"
ROLE_NAMES = {"administrator": Sentence("administrator"), "moderator": Sentence("moderator")}


class Phrase(StrEnum):
    """A key, with its English wording."""

    template: str

    def __new__(cls, key: str, template: str = "") -> "Phrase":
        phrase = str.__new__(cls, key)
        phrase._value_ = key
        phrase.template = template
        return phrase

    def __call__(self, **values: object) -> "Words":
        return Words(self, values)

    PAUSED = "paused", "The database is out of reach. Play is paused and the clocks are stopped."
    UNPAUSED = "unpaused", "The database is back. Play goes on."
    CUT_OFF = (
        "cut_off",
        "Part of the server is out of reach. Play is paused and the clocks are stopped.",
    )
    IN_TOUCH = "in_touch", "The server is whole again. Play goes on."
    SHUTDOWN_CANCELLED = "shutdown_cancelled", "The shutdown is cancelled."

    OPPONENT_STALLS = "opponent_stalls", "{name} is stalling. You may leave without blame."
    YOU_STALL = "you_stall", "{name} is waiting for you, and may leave at your cost."
    CLOCKED_MATCH_WAITS = (
        "clocked_match_waits",
        "Your clocked match with {name} is waiting. Resume it now, or lose time.",
    )
    CALL_BINDS = (
        "call_binds",
        "Your clock runs if you decline to resume with {name}, or do not answer in {seconds}.",
    )
    CLOCK_RUNS = "clock_runs", "Your clock is running in your saved match with {name}."
    CLOCK_STANDS = "clock_stands", "Your clock stands while you wait here for {name}."

    ANALYSIS_READY = "analysis_ready", "The analysis of match {match} is ready."
    ANALYSIS_FAILED = "analysis_failed", "The analysis of match {match} failed. {cause}"

    GUEST_REGISTERED = "guest_registered", "You have registered. Log in as {name}."
    TOURNAMENT_STARTED = "tournament_started", "'{tournament}' has begun."
    TOURNAMENT_ADDED = "tournament_added", "The director has entered you in '{tournament}'."
    TOURNAMENT_REMOVED = "tournament_removed", "The director has removed you from '{tournament}'."
    TOURNAMENT_PAUSED = "tournament_paused", "'{tournament}' is paused. Matches in play go on."
    TOURNAMENT_RESUMED = "tournament_resumed", "'{tournament}' goes on."
    TOURNAMENT_CANCELLED = "tournament_cancelled", "'{tournament}' is cancelled."
    TOURNAMENT_BYE = "tournament_bye", "You have a bye in this round of '{tournament}'."
    TOURNAMENT_WON = "tournament_won", "You have won '{tournament}'!"
    TOURNAMENT_ENDED = (
        "tournament_ended",
        "'{tournament}' is over. Your place is {place} of {entrants}.",
    )
    PAIRING_BEGINS = "pairing_begins", "Your match with {name} in '{tournament}' begins."
    PAIRING_WAITS = (
        "pairing_waits",
        "You play {name} in '{tournament}'. Who is not ready within {seconds} forfeits.",
    )
    PAIRING_NEEDS_VARIANTS = (
        "pairing_needs_variants",
        "Your match with {name} in '{tournament}' is a variant. "
        "Come with a client that has variants turned on within {seconds}, or forfeit.",
    )
    PAIRING_RESUMES = (
        "pairing_resumes",
        "Your match with {name} in '{tournament}' waits. Who is not back in {seconds} forfeits.",
    )
    PAIRING_AWARDED = (
        "pairing_awarded",
        "Your match in '{tournament}' is awarded to {name}.",
    )
    PAIRING_REPLAYED = "pairing_replayed", "A match of yours in '{tournament}' is to be replayed."
    TIME_ADDED = "time_added", "The director of '{tournament}' has given {name} {seconds} more."
    TOURNAMENT_IS_VARIANT = (
        "tournament_is_variant",
        "'{tournament}' is played in a variant. "
        "Use the browser, or a client that has variants turned on.",
    )
    WALKOVER_WON = "walkover_won", "{name} forfeits to you in '{tournament}'."
    WALKOVER_LOST = "walkover_lost", "You have forfeited your match with {name} in '{tournament}'."

    PASSWORD_CHANGED = "password_changed", "Your password was changed."
    PASSWORD_RESET = "password_reset", "Your password has been reset."
    ACCOUNT_DELETED = "account_deleted", "Your account is deleted."
    TOO_MANY_DEVICES = "too_many_devices", "An account has at most {most} connections."

    YOUR_TURN = "your_turn", "It is your turn against {name}."
    TIME_LOW = "time_low", "Your time is running low against {name}."
    CHALLENGED = "challenged", "{name} challenges you to a match."
    YOU_WON = "you_won", "You won your match against {name}."
    YOU_LOST = "you_lost", "You lost your match against {name}."
    MATCH_OVER = "match_over", "Your match against {name} is over."
    MESSAGE_WAITS = "message_waits", "{name} has left you a message."
    YOUR_TOURNAMENT_BEGAN = "your_tournament_began", "The tournament {tournament} has started."
    YOU_ARE_PAIRED = "you_are_paired", "You play {name} in the tournament {tournament}."
    SEVERAL_WAIT = "several_wait", "You have {number} notifications."
    MAIL_FOOTER = "mail_footer", "You get this mail as {name} at {site}. To unsubscribe:\n{link}"
    CONFIRM_SUBJECT = "confirm_subject", "Confirm your address for {site}"
    CONFIRM_MAIL = (
        "confirm_mail",
        "The player {name} at {site} asks for notifications at this address.\n"
        "If that is you, open this link within a day:\n\n{link}\n\n"
        "Or type this in telnet: notify confirm {code}\n\n"
        "If it is not you, do nothing, and you will get no notifications.",
    )
    RESET_SUBJECT = "reset_subject", "A new password for {site}"
    RESET_MAIL = (
        "reset_mail",
        "To choose a new password for {name} at {site}, open this link within an hour:\n\n"
        "{link}\n\nOr type this at telnet's login prompt: recover {name} {code}\n\n"
        "If you did not ask for this, do nothing. Your password stays as it is.",
    )
    INVITATION_SUBJECT = "invitation_subject", "You are invited to {site}"
    INVITATION_MAIL = (
        "invitation_mail",
        "You are invited to play backgammon at {site}. "
        "To choose your name and password, open this link:\n\n{link}\n\n"
        "Or in telnet, log in as guest and type: name YOUR_NAME {code}\n\n"
        "It works once, until {until:%Y-%m-%d %H:%M} UTC. "
        "If you do not want to join, do nothing. Your address has not been kept.",
    )
    RESET_ASKED = "reset_asked", "If that address is confirmed here, a mail is on its way to it."

    KICKED = "kicked", "A moderator has logged you out."
    BANNED = "banned", f"You are banned {_UNTIL}."
    MUTED = "muted", f"You are muted {_UNTIL}."
    UNMUTED = "unmuted", "You are no longer muted."
    SECOND_FACTOR_CHANGED = "second_factor_changed", "Your second factor was changed. Log in again."
    SECOND_FACTOR_REMOVED = "second_factor_removed", "The staff have removed your second factor."
    SECOND_FACTOR_REQUIRED = (
        "second_factor_required",
        "Your staff powers wait until you add a second factor to your account.",
    )
    MARKED = (
        "marked",
        "The staff have stopped your rated play, and taken back the points of your recent wins.",
    )
    UNMARKED = "unmarked", "You may play rated matches again, and your points are restored."
    POINTS_REFUNDED = (
        "points_refunded",
        "You get back {points:.2f} rating points that you lost to unfair play.",
    )
    REFUND_UNDONE = (
        "refund_undone",
        "An opponent has been cleared, so a refund of {points:.2f} rating points is undone.",
    )
    ROLE_GRANTED = "role_granted", "Your role is now {role}."
    DISPLAY_NAME_CLEARED = "display_name_cleared", "A moderator has removed your display name."
    ROLE_REVOKED = "role_revoked", "You are now an ordinary player."
    REPORT_FILED = "report_filed", "Report #{number} by {reporter} on {subject}: {text}"
    REPORT_RESOLVED = "report_resolved", "Your report about {name} has been dealt with."
    MATCH_AWARDED = "match_awarded", "Match {match} is awarded to {name}."
    MATCH_VOID = "match_void", "Match {match} is void."
    RESULT_VOID = (
        "result_void",
        "The result of match {match} is void: "
        "{first} {first_points:+.2f}, {second} {second_points:+.2f}.",
    )


class Words(NamedTuple):
    phrase: Phrase
    values: Mapping[str, object]
    reason: str = ""
    """What a member of the staff gave as theirs."""

    def because(self, reason: str) -> "Words":
        return self._replace(reason=reason)

    def __str__(self) -> str:
        return self.in_english()

    def in_english(self) -> str:
        """
        >>> Phrase.MATCH_VOID(match=7).because("A test.").in_english()
        'Match 7 is void. Reason: A test.'
        """
        return self.in_language(ENGLISH)

    def in_language(self, language: Language) -> str:
        values = dict(self.values)
        if "role" in values:
            values["role"] = ROLE_NAMES[str(values["role"])]
        with speaking(language):
            if isinstance(seconds := values.get("seconds"), int | float):
                values["seconds"] = duration(math.ceil(seconds))
            return with_reason(language.say(self.phrase.template, values), self.reason)


def with_reason(sentence: str, reason: str) -> str:
    if not reason:
        return sentence
    return _("{sentence} Reason: {reason}", sentence=sentence, reason=reason)
