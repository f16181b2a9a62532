"""Tournaments as JSON, the same over the websocket and in the REST API."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from typing_extensions import TypedDict

from gammond.model.pairings import Decision, Format, Pairing, Stage
from gammond.model.tournaments import (
    Act,
    ChatLine,
    Draw,
    Heading,
    Listed,
    LogLine,
    Repeat,
    TournamentStatus,
    TournamentView,
)
from gammond.protocols.json import wire
from gammond.protocols.json.shapes import terms_json
from gammond.rules.dice import commitment


class TournamentHeading(TypedDict):
    id: int
    name: str
    format: Format
    terms: wire.Terms
    director: str
    status: TournamentStatus
    paused: bool
    places: int
    min_rating: float | None
    max_rating: float | None
    declared_bots: bool
    house_bots: bool
    start_when_full: bool
    starts_at: datetime | None
    timezone: str
    repeat: Repeat | None
    wait_seconds: int
    started_at: datetime | None
    ended_at: datetime | None


class ListedTournament(TournamentHeading):
    entries: int
    winners: Sequence[str]


class TournamentEntrant(TypedDict):
    """`number` is in the order of entry, and `seed` in that of the draw."""

    name: str
    number: int
    rating: float
    nonce: str
    seed: int | None
    late: bool
    withdrawn: bool


class TournamentDraw(TypedDict):
    """`seed` is null until the draw is made, and `commitment` is its SHA-256."""

    kind: Draw
    commitment: str
    seed: str | None


class TournamentPairing(TypedDict):
    """A bye has a null player. Once there is a `decision`, no `winner` means both forfeited."""

    id: str
    players: tuple[str | None, str | None]
    length: int
    match: int | None
    score: tuple[int, int] | None
    decision: Decision | None
    winner: str | None
    deadline: datetime | None


class TournamentRound(TypedDict):
    stage: Stage
    number: int
    pairings: Sequence[TournamentPairing]


class TournamentStanding(TypedDict):
    name: str
    place: int
    wins: int
    losses: int
    tie_break: int | None
    withdrawn: bool


class TournamentLogLine(TypedDict):
    """`by` is null for the server."""

    at: datetime
    act: Act
    by: str | None
    player: str | None
    pairing: str | None
    seconds: int | None
    reason: str


class TournamentChatLine(TypedDict):
    at: datetime
    name: str
    text: str


class TournamentDetails(ListedTournament):
    """`key` is the secret of a tournament that is by link only."""

    key: str | None
    draw: TournamentDraw
    entrants: Sequence[TournamentEntrant]
    rounds: Sequence[TournamentRound]
    standings: Sequence[TournamentStanding]
    log: Sequence[TournamentLogLine]


def listed_json(listed: Listed) -> ListedTournament:
    return {**_heading(listed.heading), "entries": listed.entrants, "winners": listed.champions}


def chat_json(line: ChatLine) -> TournamentChatLine:
    return {"at": line.at, "name": line.name, "text": line.text}


def details_json(view: TournamentView) -> TournamentDetails:
    """The rounds hold the pairings whose players are known."""
    heading, entrants = view.tournament.heading, view.tournament.entrants
    known = (
        each for each in view.layout.pairings if each.is_match or (each.decision and each.entrants)
    )
    return {
        **listed_json(view.listed),
        "key": heading.key,
        "draw": {
            "kind": heading.plan.draw,
            "commitment": commitment(heading.seed),
            "seed": heading.seed.hex() if heading.started_at else None,
        },
        "entrants": [
            {
                "name": each.name,
                "number": each.number,
                "rating": each.rating,
                "nonce": each.nonce,
                "seed": each.seed,
                "late": each.late,
                "withdrawn": each.withdrawn,
            }
            for each in entrants.values()
        ],
        "rounds": [
            {"stage": stage, "number": number, "pairings": [_pairing(view, p) for p in pairings]}
            for (stage, number), pairings in groupby(known, lambda each: each.slot[:2])
        ],
        "standings": [
            {
                "name": view.names[each.entrant],
                "place": each.place,
                "wins": each.wins,
                "losses": each.losses,
                "tie_break": each.tie_break,
                "withdrawn": entrants[each.entrant].withdrawn,
            }
            for each in view.layout.standings
        ],
        "log": [_log_line(view, line) for line in view.log],
    }


def _heading(heading: Heading) -> TournamentHeading:
    plan = heading.plan
    return {
        "id": heading.id,
        "name": plan.name,
        "format": plan.format,
        "terms": terms_json(plan.terms),
        "director": heading.director,
        "status": heading.status,
        "paused": heading.paused,
        "places": plan.places,
        "min_rating": plan.min_rating,
        "max_rating": plan.max_rating,
        "declared_bots": plan.declared_bots,
        "house_bots": plan.house_bots,
        "start_when_full": plan.start_when_full,
        "starts_at": heading.starts_at,
        "timezone": plan.timezone,
        "repeat": plan.repeat,
        "wait_seconds": plan.wait_seconds,
        "started_at": heading.started_at,
        "ended_at": heading.ended_at,
    }


def _pairing(view: TournamentView, pairing: Pairing) -> TournamentPairing:
    meeting = view.meeting_at(pairing)
    return {
        "id": str(pairing.slot),
        "players": (view.name(pairing.players[0]), view.name(pairing.players[1])),
        "length": view.lengths[pairing.slot],
        "match": meeting.match_id,
        "score": view.score(pairing),
        "decision": pairing.decision,
        "winner": view.name(pairing.winner),
        "deadline": meeting.deadline,
    }


def _log_line(view: TournamentView, line: LogLine) -> TournamentLogLine:
    return {
        "at": line.at,
        "act": line.act,
        "by": view.name(line.actor_id),
        "player": view.name(line.subject_id),
        "pairing": str(line.slot) if line.slot else None,
        "seconds": line.seconds,
        "reason": line.reason,
    }
