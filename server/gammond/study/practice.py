"""A player's cards: which comes next, what an answer is worth, and when the card comes back."""

from datetime import datetime, timedelta
from typing import NamedTuple, cast

import fsrs
from fsrs.card import CardDict

from gammond.accounts.limits import Limits
from gammond.analysis.live_play import LivePlay
from gammond.engine.archive import decode_decision
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import MAX_TEXT, printable
from gammond.store import cards
from gammond.store.cards import Card, Counts, Deck, Source
from gammond.store.database import Database
from gammond.store.history import Page
from gammond.store.tables.base import now
from gammond.study.collector import Collector
from gammond.study.examiner import Examiner, Verdict
from gammond.study.openings import next_opening
from gammond.study.problems import Attempt, Problem

MOST_SAVED = 2000
_CANDIDATES = 10
# With one short step, a wrong answer comes back in the same sitting and a right one in days.
_SOON = (timedelta(minutes=1),)
_SCHEDULER = fsrs.Scheduler(learning_steps=_SOON, relearning_steps=_SOON)


class Graded(NamedTuple):
    card: Card
    verdict: Verdict
    due: datetime


class Practice:
    def __init__(
        self,
        database: Database,
        examiner: Examiner,
        collector: Collector,
        live_play: LivePlay,
        limits: Limits,
    ) -> None:
        self._database = database
        self._examiner = examiner
        self._collector = collector
        self._live_play = live_play
        self._limits = limits

    async def next(self, deck: Deck) -> tuple[Card | None, Counts]:
        """The card to answer now, if one is due. It stays the next until it is answered."""
        await self._collector.catch_up(deck.user_id)
        card = await self._first_due(deck) or await self._new_opening(deck)
        return card, await cards.count_cards(self._database, deck)

    async def answer(self, user_id: int, address: str, card_id: int, attempt: Attempt) -> Graded:
        card = await cards.find_card(self._database, user_id, card_id)
        if card is None:
            raise Refusal(Reason.NO_SUCH_CARD)
        if card.due is None:
            raise Refusal(Reason.NO_DECISION)
        problem = Problem.of(card.xgid)
        self._spend(user_id, address)
        await self._live_play.refuse(problem.game.sides)
        problem.read(attempt)  # a slip of the pen costs no engine time
        if card.solution:
            solution = decode_decision(card.solution)
        else:
            solution = await self._examiner.solve(problem)
        verdict = await self._examiner.grade(problem, solution, attempt)
        memory = _remembered(card, verdict.correct)
        await cards.update_card(
            self._database,
            card.id,
            solution=solution.model_dump_json(),
            plan=solution.plan,
            answers=card.answers + 1,
            due=memory.due,
            memory=memory.to_dict(),
        )
        return Graded(card, verdict, memory.due)

    async def save(self, user_id: int, address: str, xgid: str, note: str) -> Card:
        """Saving a position again changes its note."""
        problem, note = Problem.of(xgid), printable(note)
        if len(note) > MAX_TEXT:
            raise Refusal(Reason.TEXT_TOO_LONG, number=MAX_TEXT)
        self._spend(user_id, address)
        await self._live_play.refuse(problem.game.sides)
        saved = await cards.positions_in(self._database, Deck(user_id, source=Source.SAVED))
        if len(saved) >= MOST_SAVED and problem.xgid not in saved:
            raise Refusal(Reason.TOO_MANY_POSITIONS, number=MOST_SAVED)
        return await self._add(user_id, Source.SAVED, problem, note)

    async def saved(self, user_id: int, before: int | None, limit: int) -> Page[Card]:
        deck = Deck(user_id, source=Source.SAVED)
        return await cards.list_cards(self._database, deck, before, limit)

    async def remove(self, user_id: int, card_id: int) -> None:
        if not await cards.delete_card(self._database, user_id, card_id):
            raise Refusal(Reason.NO_SUCH_CARD)

    async def _first_due(self, deck: Deck) -> Card | None:
        for card in await cards.due_cards(self._database, deck, _CANDIDATES):
            if not await self._live_play.has(Problem.of(card.xgid).game.sides):
                return card
        return None

    async def _new_opening(self, deck: Deck) -> Card | None:
        """For whoever asks for openings, or has no errors to practise and asks for anything."""
        database, user_id = self._database, deck.user_id
        if deck.kind == "cube" or deck.plan or deck.source not in (None, Source.OPENING):
            return None
        errors = await cards.count_cards(database, Deck(user_id, source=Source.ERROR))
        if errors.cards and deck.source is None:
            return None
        known = await cards.positions_in(database, Deck(user_id, source=Source.OPENING))
        problem = await next_opening(self._examiner, known)
        return await self._add(user_id, Source.OPENING, problem) if problem else None

    async def _add(self, user_id: int, source: Source, problem: Problem, note: str = "") -> Card:
        card = Card(user_id, source, problem.xgid, problem.kind, due=None, note=note)
        if problem.has_decision:
            card = card._replace(due=now(), plan=await self._examiner.plan(problem))
        return await cards.add_card(self._database, card)

    def _spend(self, user_id: int, address: str) -> None:
        self._limits.practice.spend(self._limits.unless_trusted(address, user_id))


def _remembered(card: Card, correct: bool) -> fsrs.Card:
    known = fsrs.Card.from_dict(cast(CardDict, card.memory)) if card.memory else fsrs.Card(card.id)
    return _SCHEDULER.review_card(known, fsrs.Rating.Good if correct else fsrs.Rating.Again)[0]
