"""Loading an unfinished correspondence match from the start of a recent game, not of the match."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select

from gammond.formats.journal import FORMAT_VERSION, decode_terms
from gammond.model.views import TableInfo
from gammond.rules.actions import Ending, StartGame
from gammond.rules.clock import Clock
from gammond.rules.game import Game, GameResult
from gammond.rules.journal import Entry, Transition
from gammond.rules.match import Match
from gammond.rules.position import Level
from gammond.rules.terms import Terms
from gammond.store.database import Database, Transaction
from gammond.store.matches import entries_after
from gammond.store.tables.base import Id, could_be_id
from gammond.store.tables.correspondence import checkpoints, turns
from gammond.store.tables.matches import games, matches

_ANY_RESULT = GameResult(None, 0, Level.SINGLE, Ending.VOID)
_MATCH = bindparam("match", type_=Id)
_INSERT = insert(checkpoints)
_DELETE = delete(checkpoints).where(checkpoints.c.match_id == _MATCH)
_earlier = checkpoints.alias()
_LATEST = (
    select(func.max(_earlier.c.seq))
    .where(_earlier.c.match_id == _MATCH, _earlier.c.seq <= turns.c.seq - bindparam("rows"))
    .correlate(turns)
)
_HEADING = (
    select(
        *matches.c["terms", "first_o", "player0_id", "player1_id", "tournament_id"],
        *checkpoints.c["seq", "state"],
        games.c.seed,
    )
    .join_from(turns, matches)
    .outerjoin(games, (games.c.match_id == _MATCH) & games.c.ending.is_(None))
    .outerjoin(
        checkpoints,
        (checkpoints.c.match_id == _MATCH) & (checkpoints.c.seq == _LATEST.scalar_subquery()),
    )
    .where(turns.c.match_id == _MATCH, matches.c.format_version <= FORMAT_VERSION)
)


class RecentPlay(NamedTuple):
    info: TableInfo
    """Without the players' names."""
    seed: bytes
    seq: int
    match: Match
    """At `seq`. Of the game that has just ended there, only what the next depends on is true."""
    entries: list[Entry]
    """All that follow."""


def state_between_games(match: Match) -> dict[str, Any]:
    """All that the next game depends on."""
    assert match.game is not None
    assert match.clocks is not None
    result = match.game.result
    starter = {"winner": result.winner} if result and match.game.rules.rolls_again_to_open else {}
    return {
        **starter,
        "game": match.game.number,
        "score": list(match.score),
        "crawford_played": match.crawford_played,
        "clocks": [list(clock) for clock in match.clocks],
    }


async def record_checkpoints(
    transaction: Transaction, match_id: int, transitions: Sequence[Transition]
) -> None:
    if transitions[-1].after.outcome:
        await transaction.execute(_DELETE, {"match": match_id})
        return
    for transition in transitions:
        if isinstance(transition.action, StartGame) and transition.before.game:
            state = state_between_games(transition.before)
            row = {"match_id": match_id, "seq": transition.number - 1, "state": state}
            await transaction.execute(_INSERT, row)


async def load_recent_play(database: Database, match_id: int, rows: int) -> RecentPlay | None:
    """With at least the last `rows` entries. None for any other kind of match."""
    if not could_be_id(match_id):
        return None
    found = (await database.execute(_HEADING, {"match": match_id, "rows": rows})).first()
    if found is None:
        return None
    terms, seq = decode_terms(found.terms), found.seq or 0
    entries = await entries_after(database, match_id, seq)
    players = found.player0_id, found.player1_id
    info = TableInfo(match_id, ("", ""), players, terms, found.first_o, found.tournament_id)
    match = _match_in(found.state, terms) if seq else Match.start(terms)
    return RecentPlay(info, found.seed or b"", seq, match, entries)


def _match_in(state: dict[str, Any], terms: Terms) -> Match:
    first, second = (Clock(*clock) for clock in state["clocks"])
    game = Game(number=state["game"]).ended(_ANY_RESULT._replace(winner=state.get("winner")))
    score, crawford_played = tuple(state["score"]), state["crawford_played"]
    return Match(terms, score, game, crawford_played, clocks=(first, second))
