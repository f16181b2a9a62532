"""Comparing a database with what its players were told."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sqlalchemy import select

from benchmarks.faults.players import DEADLINE_SLACK_SECONDS, Testimony
from gammond.matches.saved import info_of
from gammond.model.views import TableInfo
from gammond.protocols.json.state import event_json, state_json
from gammond.rules import actions, dice
from gammond.rules.journal import Transition
from gammond.rules.rating import Standing, rate
from gammond.store import matches
from gammond.store.database import Database
from gammond.store.tables.accounts import users
from gammond.store.tables.matches import games, rating_changes, ratings

NEWCOMER = Standing(1500, 0)


async def audit(url: str, told: Testimony) -> list[str]:
    """Every way in which the database differs from what was told, or from the dice and formula."""
    database = Database(url)
    try:
        stored = await database.execute(matches.SUMMARIES)
        summaries = {row.id: matches.summary_of(row) for row in stored}
        seeds = {(g.match_id, g.number): g.seed for g in await database.execute(select(games))}
        problems, unmatched = list(told.contradictions), set(told.events)
        for summary in summaries.values():
            for transition in (await matches.load_log(database, summary)).replay():
                unmatched.discard((summary.id, transition.number))
                problems += _check_action(info_of(summary), transition, seeds, told)
        problems += [f"match {match_id}: action {seq} is lost" for match_id, seq in unmatched]
        changes = (await database.execute(select(rating_changes).order_by("id"))).all()
        in_order = [(change.match_id, change.user_id) for change in changes]
        standings = {
            user.id: Standing(user.rating, user.experience)
            for user in await database.execute(select(users))
        }
        for row in await database.execute(select(ratings)):  # each player keeps to one pool
            standings[row.user_id] = Standing(row.rating, row.experience)
        return [*problems, *_check_ratings(summaries, in_order, standings, told)]
    finally:
        await database.close()


def _check_action(
    info: TableInfo, transition: Transition, seeds: dict[tuple[int, int], bytes], told: Testimony
) -> Iterator[str]:
    key, where = (info.id, transition.number), f"match {info.id}: action {transition.number}"
    if key in told.events and told.events[key] != _as_sent(event_json(transition)):
        yield f"{where} is not what was told"
    state = told.states.get(key)
    if state and state != _as_sent(state_json(info, transition.number, transition.after)):
        yield f"{where} leads to another state than was told"
    action, game = transition.action, transition.before.game
    if info.terms.correspondence and isinstance(action, actions.Adjourn):
        yield f"{where} saves a correspondence match"
    deadline = told.deadlines.get((info.id, transition.number - 1), 0)
    is_early = transition.entry.at_ms / 1000 < deadline - DEADLINE_SLACK_SECONDS
    if isinstance(action, actions.Forfeit) and is_early:
        yield f"{where} ends the match before the deadline that was told"
    if game and isinstance(action, actions.Roll | actions.OpeningRoll):
        seed = seeds[info.id, game.number]
        promised = dice.commitment(seed), dice.roll(seed, game.rolls, game.nonces)
        if promised != (game.commitment, action.dice):
            yield f"{where} is not the roll that was committed to"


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
