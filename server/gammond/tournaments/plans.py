"""What follows from a director's choices: who may enter, the lengths, the dates."""

import calendar
import secrets
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from gammond.engine.situation import terms_objection
from gammond.engine.skills import bots_that_play
from gammond.model.accounts import Account, is_within
from gammond.model.pairings import Format, Slot, Stage
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.model.tournaments import (
    MOST_IN_A_LEAGUE,
    Heading,
    Plan,
    Repeat,
    Tournament,
    TournamentStatus,
)
from gammond.rules.dice import SEED_BYTES
from gammond.rules.errors import InvalidTerms
from gammond.rules.terms import CLOCK_PRESETS, Terms
from gammond.tournaments.systems.brackets import size_for

LONGEST_NAME = 60
_FURTHEST_START = timedelta(days=2 * 366)


def checked(plan: Plan, now: datetime) -> Plan:
    """The plan as it will be run, or a `Refusal` that says what is wrong with it."""
    name, terms = printable(plan.name), plan.terms
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(Reason.BAD_TOURNAMENT_NAME, number=LONGEST_NAME)
    if plan.format is Format.LEAGUE and plan.places > MOST_IN_A_LEAGUE:
        raise Refusal(Reason.LEAGUE_TOO_LARGE, number=MOST_IN_A_LEAGUE)
    if plan.min_rating is not None and not is_within(plan.min_rating, None, plan.max_rating):
        raise Refusal(Reason.EMPTY_RATING_RANGE)
    if plan.first_start and not now < plan.first_start < now + _FURTHEST_START:
        raise Refusal(Reason.BAD_START)
    if plan.repeat and not plan.first_start:
        raise Refusal(Reason.REPEAT_NEEDS_START)
    terms = replace(terms, clock=terms.clock or CLOCK_PRESETS["normal"])
    for length in (terms.length, *plan.later_lengths, plan.final_length, plan.consolation_length):
        try:
            of_round = replace(terms, length=length or terms.length)
        except InvalidTerms as error:
            raise Refusal(Reason.BAD_TOURNAMENT_TERMS, error.template, error.number or 0) from None
        needs_engine = plan.house_bots and terms.variant.is_backgammon
        if needs_engine and (objection := terms_objection(of_round)):
            raise Refusal(Reason.BAD_TOURNAMENT_TERMS, objection)
    return plan._replace(name=name, terms=terms)


def announce(plan: Plan, director: Account, now: datetime) -> Heading:
    """A tournament that is yet to be stored."""
    return Heading(
        id=0,
        plan=plan,
        director_id=director.id,
        director=director.name,
        status=TournamentStatus.OPEN,
        paused=False,
        key=secrets.token_urlsafe(12) if plan.link_only else None,
        seed=secrets.token_bytes(SEED_BYTES),
        rounds=plan.meetings,
        starts_at=plan.first_start,
        created_at=now,
        started_at=None,
        ended_at=None,
        version=0,
    )


def sequel_to(heading: Heading, now: datetime) -> Heading | None:
    """The next of a series, given one that is still open. The link's key stays the same."""
    if not (heading.plan.repeat and heading.starts_at):
        return None
    starts_at = next_start(heading.plan, max(now, heading.starts_at))
    seed = secrets.token_bytes(SEED_BYTES)
    return heading._replace(id=0, seed=seed, starts_at=starts_at, created_at=now, version=0)


def next_start(plan: Plan, after: datetime) -> datetime:
    """Counted from the first start, so that a short month or a skipped hour shifts no other."""
    assert plan.first_start is not None
    first = plan.first_start.astimezone(ZoneInfo(plan.timezone))
    starts = (_repeated(first, plan.repeat, times).astimezone(UTC) for times in count(1))
    return next(start for start in starts if start > after)


def _repeated(first: datetime, repeat: Repeat | None, times: int) -> datetime:
    if repeat is Repeat.WEEKLY:
        return first + timedelta(weeks=times)  # by the wall clock, since `first` has a zone
    year, month = divmod(first.year * 12 + first.month - 1 + times, 12)
    last_day = calendar.monthrange(year, month + 1)[1]
    return first.replace(year=year, month=month + 1, day=min(first.day, last_day))


def check_entrant(plan: Plan, account: Account, *, invited: bool) -> None:
    """The rating limits do not bind one whom the director has `invited`."""
    if plan.terms.rated:
        account.require_rated_play()
    if account.is_house_bot:
        if not (plan.house_bots and account.name in bots_that_play(plan.terms.variant)):
            raise Refusal(Reason.NO_BOT_ENTRANTS)
    elif account.is_bot and not plan.declared_bots:
        raise Refusal(Reason.NO_BOT_ENTRANTS)
    if not (invited or is_within(account.rating, plan.min_rating, plan.max_rating)):
        raise Refusal(Reason.RATING_NOT_ADMITTED, number=round(account.rating))


def main_rounds(tournament: Tournament) -> int:
    """Of a bracket that has been drawn."""
    highest = max(entrant.seed or 0 for entrant in tournament.entrants.values())
    return size_for(highest).bit_length() - 1


def length_at(plan: Plan, slot: Slot, main_rounds: int) -> int:
    """A lower round is as long as the round whose losers it takes."""
    if slot.stage is Stage.CONSOLATION:
        return plan.consolation_length or plan.terms.length
    is_final = slot.round == main_rounds if plan.format.is_knockout else slot.stage is Stage.FINAL
    if is_final and plan.final_length:
        return plan.final_length
    number = {Stage.LOWER: slot.round // 2 + 1, Stage.FINAL: main_rounds + 1}.get(
        slot.stage, slot.round
    )
    return (plan.terms.length, *plan.later_lengths)[:number][-1]


def terms_at(plan: Plan, slot: Slot, main_rounds: int) -> Terms:
    return replace(plan.terms, length=length_at(plan, slot, main_rounds))
