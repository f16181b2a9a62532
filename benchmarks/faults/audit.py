"""Comparing a database with what its players were told."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select

from benchmarks.faults.fibs_players import FIBS_PREFIX
from benchmarks.faults.testimony import Command, Testimony, text_of, words_of
from gammond.matches.saved import info_of
from gammond.model.views import TableInfo
from gammond.protocols.json.state import event_json, state_json
from gammond.rules import actions, dice
from gammond.rules.journal import Transition
from gammond.rules.match import DECISIONS
from gammond.rules.rating import Standing, rate
from gammond.store import matches
from gammond.store.database import Database
from gammond.store.tables.accounts import users
from gammond.store.tables.matches import games, rating_changes, ratings

NEWCOMER = Standing(1500, 0)
MOST_OVERCHARGED_SECONDS = 3.5
"""A fault stops the clocks within a second, and a round has three. The rest is for the way."""
# By the kind of an event, the request that causes it.
_REQUESTS = {kind: kind for kind in ("roll", "move", "double", "resign", "nonce")} | {
    "take": "accept",
    "accept_resignation": "accept",
    "drop": "reject",
    "reject_resignation": "reject",
    "ready": "next_game",
}


@dataclass
class Verdict:
    problems: list[str]
    overcharges: list[float] = field(default_factory=list)
    """For each live decision on a clock, the seconds charged beyond those that the player took."""
    unfair_charges: list[str] = field(default_factory=list)
    """Kept apart from `problems`, since a starved machine causes them too."""


async def audit(url: str, told: Testimony) -> Verdict:
    """Every way in which the database differs from what was told, or from the dice and formula."""
    database = Database(url)
    try:
        stored = await database.execute(matches.SUMMARIES)
        summaries = {row.id: matches.summary_of(row) for row in stored}
        seeds = {(g.match_id, g.number): g.seed for g in await database.execute(select(games))}
        problems, unmatched = list(told.contradictions), set(told.events)
        verdict, commands = Verdict(problems), defaultdict(list)
        for command in told.commands:
            commands[command.match].append(command)
        for summary in summaries.values():
            info, journal = (
                info_of(summary),
                [*(await matches.load_log(database, summary)).replay()],
            )
            for transition in journal:
                unmatched.discard((info.id, transition.number))
                problems += _check_action(info, transition, seeds, told)
            if not info.players[0].startswith(FIBS_PREFIX):
                problems += _check_commands(info, journal, commands[info.id])
            if info.terms.clock and not info.terms.correspondence:
                _weigh_charges(info, journal, commands[info.id], verdict)
        problems += [f"match {match_id}: action {seq} is lost" for match_id, seq in unmatched]
        changes = (await database.execute(select(rating_changes).order_by("id"))).all()
        in_order = [(change.match_id, change.user_id) for change in changes]
        standings = {
            user.id: Standing(user.rating, user.experience)
            for user in await database.execute(select(users))
        }
        for row in await database.execute(select(ratings)):  # each player keeps to one pool
            standings[row.user_id] = Standing(row.rating, row.experience)
        problems += _check_ratings(summaries, in_order, standings, told)
        return verdict
    finally:
        await database.close()


def _check_action(
    info: TableInfo, transition: Transition, seeds: dict[tuple[int, int], bytes], told: Testimony
) -> Iterator[str]:
    key, where = (info.id, transition.number), f"match {info.id}: action {transition.number}"
    if key in told.events and told.events[key] != _as_sent(event_json(transition)):
        yield f"{where} is not what was told"
    state = told.states.get(key)
    if state and state != text_of(state_json(info, transition.number, transition.after)):
        yield f"{where} leads to another state than was told: {state}"
    action, game = transition.action, transition.before.game
    if info.terms.correspondence and isinstance(action, actions.Adjourn):
        yield f"{where} saves a correspondence match"
    if isinstance(action, actions.Adjourn) and action.blamed is not None:
        yield f"{where} blames a player: {action}"
    if isinstance(action, actions.Forfeit) and not info.terms.correspondence:
        yield f"{where} takes the match from a player: {action}"
    deadline = told.deadlines.get((info.id, transition.number - 1), 0)
    is_early = transition.entry.at_ms / 1000 < deadline - told.deadline_slack
    if isinstance(action, actions.Forfeit) and is_early:
        yield f"{where} ends the match before the deadline that was told"
    if game and isinstance(action, actions.Roll | actions.OpeningRoll):
        seed = seeds[info.id, game.number]
        promised = dice.commitment(seed), dice.roll(seed, game.rolls, game.nonces)
        if promised != (game.commitment, action.dice):
            yield f"{where} is not the roll that was committed to"


def _check_commands(
    info: TableInfo, journal: Sequence[Transition], commands: Sequence[Command]
) -> Iterator[str]:
    """An accepted command is stored once, a refused one never, and one cut off at most once."""
    events = (_as_sent(event_json(each)) for each in journal if not each.entry.automatic)
    stored = Counter(
        (event["seat"], words_of(_REQUESTS[event["kind"]], event))
        for event in events
        if event["kind"] in _REQUESTS
    )
    accepted = Counter((c.seat, c.words) for c in commands if c.answered_at and not c.refusal)
    cut_off = Counter((c.seat, c.words) for c in commands if not c.answered_at)
    for seat, words in accepted - stored:
        yield f"match {info.id}: seat {seat} had `{words}` accepted more often than it is stored"
    for seat, words in stored - accepted - cut_off:
        yield f"match {info.id}: seat {seat} has `{words}` stored more often than it was accepted"


def _weigh_charges(
    info: TableInfo, journal: Sequence[Transition], commands: Sequence[Command], verdict: Verdict
) -> None:
    """A player's own time is from hearing of a state to answering it."""
    thought: dict[int, float] = defaultdict(float)
    for command in commands:
        thought[command.seq] = max(thought[command.seq], command.thought_seconds)
    excess = 0.0
    for transition in journal:
        if transition.before.running_clocks():
            excess += transition.entry.charged_ms / 1000 - thought[transition.number - 1]
        if isinstance(transition.action, DECISIONS) and not transition.entry.automatic:
            verdict.overcharges.append(max(0, excess))
            if excess > MOST_OVERCHARGED_SECONDS:
                when = datetime.fromtimestamp(transition.entry.at_ms / 1000, UTC)
                verdict.unfair_charges.append(
                    f"match {info.id}: action {transition.number}, at {when:%T}, "
                    f"was charged {excess:.1f} s that the player did not have"
                )
            excess = 0


def _check_ratings(
    summaries: dict[int, matches.MatchSummary],
    changes: list[tuple[int, int]],
    standings: dict[int, Standing],
    told: Testimony,
) -> Iterator[str]:
    """Rate every result once, in the stored order, and expect the stored ratings."""
    expected = dict.fromkeys(standings, NEWCOMER)
    counts = Counter(match_id for match_id, _ in changes)
    for summary in summaries.values():
        if counts[summary.id] != (0 if summary.winner is None else 2):
            yield f"match {summary.id} has {counts[summary.id]} rating changes"
    for match_id in counts:
        summary = summaries[match_id]
        if (seat := summary.winner) is None:
            continue
        winner, loser = summary.player_ids[seat], summary.player_ids[1 - seat]
        rating = rate(expected[winner], expected[loser], summary.terms.length)
        expected[winner], expected[loser] = rating.winner.after, rating.loser.after
        after = [expected[player].rating for player in summary.player_ids]
        if told.ratings.get(match_id, after) != after:
            yield f"match {match_id} was not rated as told"
    for user_id, standing in standings.items():
        if standing != expected[user_id]:
            yield f"player {user_id} has {standing}, but the results give {expected[user_id]}"


def _as_sent(value: object) -> Any:
    return json.loads(json.dumps(value))
