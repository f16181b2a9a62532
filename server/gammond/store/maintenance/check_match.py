"""Whether all that is stored about one match follows from its journal."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Row

from gammond.formats.journal import decode_action
from gammond.formats.position_key import standing_key
from gammond.model.correspondence import Glance
from gammond.rules import actions, dice
from gammond.rules.actions import Departure
from gammond.rules.errors import IllegalAction
from gammond.rules.game import Game, GameResult
from gammond.rules.journal import Entry, Transition
from gammond.rules.match import Match, apply
from gammond.rules.rating import pool_of
from gammond.rules.terms import SEATS
from gammond.store.checkpoints import state_between_games
from gammond.store.matches import MatchStatus, MatchSummary, summary_of
from gammond.store.recording import RATED_RESULT, seat_result, status_of

AnyRow: TypeAlias = Row[*tuple[Any, ...]]


class StoredMatch(NamedTuple):
    row: AnyRow
    journal: Sequence[AnyRow]
    games: Sequence[AnyRow]
    seats: Sequence[AnyRow]
    rating_changes: Sequence[AnyRow]
    turns: Sequence[AnyRow]
    checkpoints: Sequence[AnyRow]


def entry_of(row: AnyRow) -> Entry:
    return Entry(decode_action(row.kind, row.seat, row.detail), row.at_ms, row.charged_ms)


def match_problems(stored: StoredMatch) -> Iterator[str]:
    """No message gives away a seed or a roll still to come."""
    try:
        summary = summary_of(stored.row)
    except (ValueError, TypeError, KeyError) as error:
        yield f"its summary cannot be read: {error}"
        return
    played_here = bool(summary.player_ids)
    seeds = {game.number: game.seed or b"" for game in stored.games}
    checkpoints = {row.seq: row.state for row in stored.checkpoints}
    match, played = Match.start(summary.terms), {}
    for number, row in enumerate(stored.journal, 1):
        if row.number != number:
            yield f"action {number} is missing."
            return
        try:
            entry = entry_of(row)
            before, match = match, apply(match, entry.action, entry.charged_ms)
        except (IllegalAction, ValueError, TypeError, IndexError) as error:
            yield f"action {number} cannot be replayed: {error}"
            return
        if number in checkpoints and checkpoints[number] != state_between_games(match):
            yield f"its checkpoint at action {number} is not what the journal gives."
        if match.game:
            played[match.game.number] = match.game
        if played_here and (fault := _dice_fault(Transition(number, entry, before, match), seeds)):
            yield fault
            return
    if summary.is_unfinished and stored.journal:
        key = stored.journal[-1].position_key
        if key not in (None, standing_key(match)):
            yield "the key of its position does not follow from the journal."
    yield from _game_problems(stored.games, played)
    yield from _summary_problems(summary, match)
    yield from _player_problems(stored, summary, match)
    if played_here:
        yield from _turn_problems(stored, summary, match)


def _dice_fault(transition: Transition, seeds: Mapping[int, bytes]) -> str | None:
    action, before, after = transition.action, transition.before.game, transition.after.game
    if after and isinstance(action, actions.StartGame):
        if dice.commitment(seeds.get(after.number, b"")) != action.commitment:
            return f"the seed of game {after.number} does not match its commitment."
    elif before and isinstance(action, actions.Roll | actions.OpeningRoll):
        due = dice.roll(seeds[before.number], before.rolls, before.nonces)
        if action.dice != due:
            return f"the dice of action {transition.number} do not follow from the seed."
    return None


def _game_problems(rows: Sequence[AnyRow], played: Mapping[int, Game]) -> Iterator[str]:
    if [row.number for row in rows] != list(played):
        yield "its stored games are not those that the journal starts."
        return
    for row in rows:
        result = played[row.number].result
        for field in GameResult._fields:
            due = getattr(result, field) if result else None
            yield from _differs(f"the {field} of game {row.number}", getattr(row, field), due)


def _summary_problems(summary: MatchSummary, match: Match) -> Iterator[str]:
    winner, ending = match.outcome or (None, None)
    yield from _differs("the score", summary.score, match.score)
    yield from _differs("the winner", summary.winner, winner)
    yield from _differs("the ending", summary.ending, ending)
    if not summary.player_ids:
        return
    status, saved = status_of(match), match.adjournment
    why, blamed = (saved.why, saved.blamed) if saved else (None, None)
    if status is MatchStatus.PLAYING and summary.status is MatchStatus.SAVED:
        # What a crash interrupted gets its journal row only when it is next loaded.
        status, why = MatchStatus.SAVED, Departure.RESTART
    yield from _differs("the status", summary.status, status)
    yield from _differs("the reason for saving", summary.saved_why, why)
    yield from _differs("the seat to blame", summary.blamed, blamed)


def _player_problems(stored: StoredMatch, summary: MatchSummary, match: Match) -> Iterator[str]:
    results = {row.user_id: row.result for row in stored.seats}
    for seat, user_id in zip(SEATS, summary.player_ids, strict=False):
        what = f"the result for {summary.players[seat]}"
        yield from _differs(what, results.get(user_id), seat_result(match, seat))
    is_rated = match.terms.rated and status_of(match) is MatchStatus.FINISHED
    rated = {row.user_id for row in stored.rating_changes if row.reason == RATED_RESULT}
    if rated != set(summary.player_ids if is_rated else ()):
        yield "it lacks a rating change." if is_rated else "it should have changed no rating."
    if any(row.pool != pool_of(match.terms) for row in stored.rating_changes):
        yield "it changed a rating of another kind of match."


def _turn_problems(stored: StoredMatch, summary: MatchSummary, match: Match) -> Iterator[str]:
    by_correspondence = match.terms.correspondence
    yield from _differs("correspondence", stored.row.correspondence, by_correspondence)
    flag = match.next_flag() if by_correspondence else None
    if bool(flag) != bool(stored.turns):
        yield "it has no deadline." if flag else "it should have no deadline."
    elif flag and (game := match.game_in_play):
        (turn,) = stored.turns
        yield from _differs("the action of its deadline", turn.seq, len(stored.journal))
        yield from _differs("the player awaited", turn.awaited_id, summary.player_ids[flag[1]])
        yield from _differs("the time left", turn.due_ms - turn.since_ms, flag[0])
        if turn.glance != json.loads(json.dumps(Glance.of(game))):
            yield "the board that lists show is not the journal's."


def _differs(what: str, stored: object, due: object) -> Iterator[str]:
    if stored != due:
        yield f"{what} is stored as {stored}, but the journal gives {due}."
