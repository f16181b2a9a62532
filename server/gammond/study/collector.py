"""Turning finished analyses into cards, tallies and samples, whichever worker made them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence

import structlog
from pydantic import ValidationError

from gammond.archive.imports import Imports
from gammond.engine.archive import load_analysis
from gammond.engine.difficulty import sample_of
from gammond.engine.report import Decision
from gammond.rules.terms import Seat
from gammond.store import collecting
from gammond.store.cards import Card, Source
from gammond.store.collecting import Share, Tally
from gammond.store.database import Database
from gammond.store.matches import MatchSummary, find_match
from gammond.store.samples import thinking_times
from gammond.store.tables.base import now

log = structlog.get_logger()

_MATCHES_AT_ONCE = 20
_REDOUBLES = (":B:", ":R:")


class Collector:
    def __init__(self, database: Database, imports: Imports) -> None:
        self._database = database
        self._imports = imports
        self._turn = asyncio.Lock()

    async def catch_up(self, user_id: int | None = None) -> None:
        """Collect some analyses that wait: one player's, or anyone's."""
        for waiting in await collecting.uncollected(self._database, user_id, _MATCHES_AT_ONCE):
            async with self._turn:  # one report in memory at a time
                if match := await find_match(self._database, waiting.match_id):
                    await collecting.collect(self._database, waiting, await self._shares(match))

    async def _shares(self, match: MatchSummary) -> list[Share]:
        try:
            analysis = await load_analysis(self._database, match)
        except ValidationError:
            log.warning("analysis cannot be read", match=match.id)
            return []
        decisions = analysis.decisions if analysis else []
        shares = [
            _share(match, user_id, [each for each in decisions if each.seat == seat])
            for seat, user_id in (await self._users_by_seat(match)).items()
        ]
        if match.owner_id is not None or not (match.terms.rated and decisions):
            return shares
        times = {} if match.terms.correspondence else await thinking_times(self._database, match.id)
        return [
            share._replace(sample=sample_of(decisions, seat, times))
            for seat, share in enumerate(shares)
        ]

    async def _users_by_seat(self, match: MatchSummary) -> dict[Seat, int]:
        if match.owner_id is None:
            return dict(enumerate(match.player_ids))
        seat = await self._imports.own_seat(match.owner_id, match.players)
        return {} if seat is None else {seat: match.owner_id}


def _share(match: MatchSummary, user_id: int, decisions: Sequence[Decision]) -> Share:
    cards = [
        Card(
            user_id,
            Source.ERROR,
            error.xgid,
            error.kind,
            due=now(),
            plan=error.plan,
            match_id=match.id,
            cost=error.loss,
            solution=error.model_dump_json(),
        )
        for error in decisions
        # An XGID does not say enough about a beaver to ask for its answer.
        if error.mark and not any(sign in error.xgid for sign in _REDOUBLES)
    ]
    tallies = list(_tallies(f"{match.started_at:%Y-%m}", decisions))
    return Share(user_id, match.owner_id is not None, tallies, cards)


def _tallies(month: str, decisions: Sequence[Decision]) -> Iterator[Tally]:
    groups = defaultdict(list)
    for decision in decisions:
        if decision.counted:
            groups[decision.kind, decision.plan].append(decision)
    for (kind, plan), group in groups.items():
        errors = sum(1 for each in group if each.mark)
        yield Tally(kind, plan, month, len(group), errors, sum(each.loss for each in group))
