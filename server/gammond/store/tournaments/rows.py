"""A tournament's values as rows, and back."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeAlias

from sqlalchemy import Row, select

from gammond.formats.journal import decode_terms, encode_terms
from gammond.model.pairings import Decision, Format, Pairing, Slot
from gammond.model.tournaments import Draw, Heading, Meeting, Plan, Repeat, TournamentStatus
from gammond.store.tables.accounts import users
from gammond.store.tables.tournaments import tournaments

AnyRow: TypeAlias = Row[*tuple[Any, ...]]

HEADINGS = select(tournaments, users.c.name.label("director")).join_from(tournaments, users)
"""The query whose rows `heading_of` reads."""


def encode_plan(plan: Plan) -> dict[str, Any]:
    first_start = plan.first_start and plan.first_start.isoformat()
    return plan._asdict() | {"terms": encode_terms(plan.terms), "first_start": first_start}


def decode_plan(stored: Mapping[str, Any]) -> Plan:
    return Plan(**stored)._replace(
        format=Format(stored["format"]),
        terms=decode_terms(stored["terms"]),
        later_lengths=tuple(stored["later_lengths"]),
        draw=Draw(stored["draw"]),
        first_start=stored["first_start"] and datetime.fromisoformat(stored["first_start"]),
        repeat=stored["repeat"] and Repeat(stored["repeat"]),
    )


def heading_of(row: AnyRow) -> Heading:
    heading = Heading(*(getattr(row, name) for name in Heading._fields))
    return heading._replace(plan=decode_plan(row.plan), status=TournamentStatus(row.status))


def heading_row(heading: Heading) -> dict[str, Any]:
    row = heading._asdict() | {"plan": encode_plan(heading.plan)}
    del row["id"], row["director"]
    return row


def meeting_of(row: AnyRow) -> Meeting:
    _, slot, first, second, decision, winner, match_id, deadline, came0, came1 = row
    pairing = Pairing(Slot.parse(slot), (first, second), decision and Decision(decision), winner)
    return Meeting(pairing, match_id, deadline, (came0, came1))


def meeting_row(meeting: Meeting) -> dict[str, Any]:
    pairing = meeting.pairing
    return {
        "slot": str(pairing.slot),
        "player0_id": pairing.players[0],
        "player1_id": pairing.players[1],
        "decision": pairing.decision,
        "winner_id": pairing.winner,
        "match_id": meeting.match_id,
        "deadline": meeting.deadline,
        "came0": meeting.came[0],
        "came1": meeting.came[1],
    }
