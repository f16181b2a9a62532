"""Login tokens. Only their hashes are stored, so a copy of the database logs nobody in."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, insert

from gammond.store.accounts import ACCOUNTS, Account, account_of
from gammond.store.database import Database
from gammond.store.tables.accounts import tokens
from gammond.store.tables.base import now


def hash_secret(secret: str) -> bytes:
    """A quick hash is enough for a random secret: there is no dictionary to try."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


async def issue_token(database: Database, user_id: int, lifetime: timedelta) -> str:
    token = secrets.token_urlsafe(32)
    row = {"hash": hash_secret(token), "user_id": user_id, "expires_at": now() + lifetime}
    async with database.transaction() as connection:
        await connection.execute(insert(tokens), row)
    return token


async def token_owner(database: Database, token: str) -> Account | None:
    query = ACCOUNTS.join(tokens).where(
        tokens.c.hash == hash_secret(token), tokens.c.expires_at > now()
    )
    async with database.transaction() as connection:
        row = (await connection.execute(query)).first()
    return account_of(row) if row else None


async def revoke_token(database: Database, token: str) -> None:
    async with database.transaction() as connection:
        await connection.execute(delete(tokens).where(tokens.c.hash == hash_secret(token)))


async def revoke_all_tokens(database: Database, user_id: int) -> None:
    async with database.transaction() as connection:
        await connection.execute(delete(tokens).where(tokens.c.user_id == user_id))


async def forget_expired_tokens(database: Database) -> None:
    async with database.transaction() as connection:
        await connection.execute(delete(tokens).where(tokens.c.expires_at <= now()))
