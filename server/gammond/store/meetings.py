"""Who has lately won rating from whom, and how."""

from datetime import datetime

from sqlalchemy import and_, case, exists, func, or_, select

from gammond.formats.journal import KINDS
from gammond.model.fair_play import Meetings
from gammond.rules.actions import Ending, Move
from gammond.store.database import Database
from gammond.store.matches import MatchStatus, is_voided
from gammond.store.recording import RATED_RESULT
from gammond.store.tables.fair_play import play_samples
from gammond.store.tables.matches import journal, matches, rating_changes

_FEWEST_PLAYS = 10
"""By both players together. A match with fewer was hardly played."""
_GOOD_CHANCE = 0.5


async def meetings_since(database: Database, since: datetime) -> list[Meetings]:
    """Without the results that have been made void."""
    played, won, lost = matches.c, rating_changes.alias(), rating_changes.alias()
    winner_id = case((played.winner == 0, played.player0_id), else_=played.player1_id)
    last_of_the_fewest = (
        select(journal.c.number)
        .where(journal.c.match_id == played.id, journal.c.kind == KINDS[Move])
        .order_by(journal.c.number)
        .offset(_FEWEST_PLAYS - 1)
        .limit(1)
    )
    stood_well = exists().where(
        play_samples.c.match_id == played.id,
        play_samples.c.user_id == lost.c.user_id,
        play_samples.c.last_chance >= _GOOD_CHANCE,
    )
    given_away = or_(
        last_of_the_fewest.scalar_subquery().is_(None),
        and_(played.ending.not_in([Ending.BORNE_OFF, Ending.ADJUDICATED]), stood_well),
    )
    query = (
        select(
            won.c.user_id,
            lost.c.user_id,
            func.count(),
            func.count().filter(given_away),
            func.sum(won.c.rating_after - won.c.rating_before),
            func.avg(won.c.rating_before - lost.c.rating_before),
            func.avg(played.terms["length"].as_float()),
        )
        .select_from(matches)
        .join(won, (won.c.match_id == played.id) & (won.c.user_id == winner_id))
        .join(lost, (lost.c.match_id == played.id) & (lost.c.user_id != winner_id))
        .where(played.status == MatchStatus.FINISHED, played.changed_at >= since)
        .where(won.c.reason == RATED_RESULT, lost.c.reason == RATED_RESULT, ~is_voided(played.id))
        .group_by(won.c.user_id, lost.c.user_id)
    )
    return [Meetings(*row) for row in await database.execute(query)]
