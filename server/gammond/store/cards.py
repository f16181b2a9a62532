"""Each player's practice cards."""

from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, delete, func, select, update

from gammond.store.database import Database
from gammond.store.history import Page, page_of
from gammond.store.inserting import insert_if_new
from gammond.store.tables.base import MAX_ID, could_be_id, now
from gammond.store.tables.practice import cards


class Source(StrEnum):
    ERROR = "error"
    SAVED = "saved"
    OPENING = "opening"


class Card(NamedTuple):
    user_id: int
    source: str
    xgid: str
    kind: str
    due: datetime | None
    """None if the position holds no decision."""
    plan: str | None = None
    match_id: int | None = None
    cost: float | None = None
    note: str = ""
    solution: str | None = None
    answers: int = 0
    memory: dict[str, Any] | None = None
    id: int = 0

    def as_new_row(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "id"}


class Deck(NamedTuple):
    """A part of a player's cards. None is any."""

    user_id: int
    kind: str | None = None
    plan: str | None = None
    source: str | None = None


class Counts(NamedTuple):
    cards: int
    due: int
    next_due: datetime | None


_CARDS = select(*(cards.c[name] for name in Card._fields))


async def add_card(database: Database, card: Card) -> Card:
    """A card that is there already only takes the new note."""
    same = _in(Deck(card.user_id, source=card.source)) & (cards.c.xgid == card.xgid)
    async with database.transaction() as connection:
        await connection.execute(insert_if_new(connection, cards), card.as_new_row())
        await connection.execute(update(cards).where(same).values(note=card.note))
        return Card(*(await connection.execute(_CARDS.where(same))).one())


async def find_card(database: Database, user_id: int, card_id: int) -> Card | None:
    return next(iter(await _read(database, _CARDS.where(_is_owned(user_id, card_id)))), None)


async def due_cards(database: Database, deck: Deck, limit: int) -> list[Card]:
    """Those that are coming back go first, then new saved ones, then the dearest errors."""
    is_new = cards.c.answers == 0
    order = is_new, cards.c.cost.desc().nulls_first(), cards.c.due, cards.c.id
    query = _CARDS.where(_in(deck), cards.c.due <= now()).order_by(*order)
    return await _read(database, query.limit(limit))


async def list_cards(database: Database, deck: Deck, before: int | None, limit: int) -> Page[Card]:
    """The newest first."""
    query = _CARDS.where(_in(deck), cards.c.id < (before or MAX_ID)).order_by(cards.c.id.desc())
    return page_of(await _read(database, query.limit(limit + 1)), limit, lambda card: card.id)


async def count_cards(database: Database, deck: Deck) -> Counts:
    moment = now()
    query = select(
        func.count(),
        func.count().filter(cards.c.due <= moment),
        func.min(cards.c.due).filter(cards.c.due > moment),
    )
    async with database.transaction() as connection:
        return Counts(*(await connection.execute(query.where(_in(deck)))).one())


async def positions_in(database: Database, deck: Deck) -> set[str]:
    async with database.transaction() as connection:
        return set(await connection.scalars(select(cards.c.xgid).where(_in(deck))))


async def update_card(database: Database, card_id: int, **values: object) -> None:
    async with database.transaction() as connection:
        await connection.execute(update(cards).where(cards.c.id == card_id).values(values))


async def delete_card(database: Database, user_id: int, card_id: int) -> bool:
    """False if the user has no such card."""
    async with database.transaction() as connection:
        removed = await connection.execute(delete(cards).where(_is_owned(user_id, card_id)))
    return bool(removed.rowcount)


async def _read(database: Database, query: Select[*tuple[Any, ...]]) -> list[Card]:
    async with database.transaction() as connection:
        return [Card(*row) for row in await connection.execute(query)]


def _in(deck: Deck) -> ColumnElement[bool]:
    return and_(*(cards.c[name] == value for name, value in deck._asdict().items() if value))


def _is_owned(user_id: int, card_id: int) -> ColumnElement[bool]:
    return (cards.c.user_id == user_id) & (cards.c.id == (card_id if could_be_id(card_id) else 0))
