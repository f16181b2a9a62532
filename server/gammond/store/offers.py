"""The open offers and challenge links that outlast their owner's connection."""

from sqlalchemy import delete, insert, select

from gammond.formats.journal import decode_terms, encode_terms
from gammond.model.accounts import Account
from gammond.model.views import Offer
from gammond.store.accounts import ACCOUNTS, account_of
from gammond.store.database import Database
from gammond.store.tables.accounts import users
from gammond.store.tables.finding import offers


async def add_offer(database: Database, offer: Offer) -> None:
    row = {column.name: getattr(offer, column.name) for column in offers.c}
    await database.execute(insert(offers), row | {"terms": encode_terms(offer.terms)})


async def remove_offer(database: Database, offer_id: str) -> None:
    await database.execute(delete(offers).where(offers.c.id == offer_id))


async def has_offer(database: Database, offer_id: str) -> bool:
    return bool(
        (await database.execute(select(offers.c.id).where(offers.c.id == offer_id))).first()
    )


async def all_offers(database: Database) -> list[tuple[Offer, Account]]:
    """Each with its owner, oldest first."""
    with_offers = ACCOUNTS.where(users.c.id.in_(select(offers.c.owner_id)))
    owners = {each.id: each for each in map(account_of, await database.execute(with_offers))}
    rows = await database.execute(select(offers).order_by(offers.c.expires_at))
    found = [Offer(**row._asdict())._replace(terms=decode_terms(row.terms)) for row in rows]
    return [(offer, owners[offer.owner_id]) for offer in found]
