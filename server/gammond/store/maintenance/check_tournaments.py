"""Checking tournaments against their entries and their matches."""

from sqlalchemy import case, exists, func, select, union_all
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.model.pairings import Decision
from gammond.model.tournaments import TournamentStatus
from gammond.store.tables.matches import matches
from gammond.store.tables.tournaments import entries, pairings, tournaments


async def tournament_problems(connection: AsyncConnection) -> list[str]:
    pairing, match, entry = pairings.c, matches.c, entries.c
    slots = select(pairing.tournament_id, pairing.slot)
    with_match = slots.join(matches, match.id == pairing.match_id)
    winner_id = case((match.winner == 0, match.player0_id), (match.winner == 1, match.player1_id))
    sides = union_all(
        *(
            slots.add_columns(pairing.decision, player.label("user_id")).where(player.is_not(None))
            for player in (pairing.player0_id, pairing.player1_id)
        )
    ).subquery()
    has_entered = exists().where(
        entry.tournament_id == sides.c.tournament_id, entry.user_id == sides.c.user_id
    )
    checks = {
        "pairing {} has a match of other players, or of another tournament": with_match.where(
            (match.player0_id != pairing.player0_id)
            | (match.player1_id != pairing.player1_id)
            | match.tournament_id.is_distinct_from(pairing.tournament_id)
        ),
        "pairing {} has another winner than its match": with_match.where(
            pairing.decision == Decision.PLAYED, winner_id.is_distinct_from(pairing.winner_id)
        ),
        "pairing {} has a player who has not entered": select(
            sides.c.tournament_id, sides.c.slot
        ).where(~has_entered),
        "a player of pairing {} is in two at once": select(
            sides.c.tournament_id, func.min(sides.c.slot)
        )
        .where(sides.c.decision.is_(None))
        .group_by(sides.c.tournament_id, sides.c.user_id)
        .having(func.count() > 1),
        "it is finished, but entry {} has no place": select(entry.tournament_id, entry.number)
        .join(tournaments)
        .where(tournaments.c.status == TournamentStatus.FINISHED, entry.place.is_(None)),
    }
    return [
        f"Tournament {tournament_id}: {problem.format(detail)}."
        for problem, query in checks.items()
        for tournament_id, detail in await connection.execute(query)
    ]
