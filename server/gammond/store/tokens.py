"""Login tokens and recovery codes. Only hashes are stored, so a stolen copy logs nobody in."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import LargeBinary, bindparam, delete, insert, select, update

from gammond.model.accounts import Account
from gammond.model.notifications import Medium
from gammond.store.accounts import ACCOUNTS, UNCHANGED, as_read, change_account, first_account
from gammond.store.channels import remove_channels
from gammond.store.database import Database, Transaction
from gammond.store.mailed_codes import use_reset_code, void_codes
from gammond.store.second_factors import set_fibs_password
from gammond.store.tables.accounts import tokens, users
from gammond.store.tables.base import Moment, now

_HASH, _MOMENT = bindparam("digest", type_=LargeBinary), bindparam("moment", type_=Moment)
_OWNER = ACCOUNTS.join(tokens).where(tokens.c.hash == _HASH, tokens.c.expires_at > _MOMENT)
_ISSUE = insert(tokens).from_select(
    ["hash", "user_id", "expires_at"],
    select(_HASH, users.c.id, _MOMENT).where(UNCHANGED).with_for_update(read=True),
)


def hash_secret(secret: str) -> bytes:
    """A quick hash is enough for a random secret: there is no dictionary to try."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


async def issue_token(database: Database, account: Account, lifetime: timedelta) -> str | None:
    """None if the password has changed since `account` was read: that revokes this token too."""
    token = secrets.token_urlsafe(32)
    values = {"digest": hash_secret(token), "moment": now() + lifetime, **as_read(account)}
    return token if (await database.execute(_ISSUE, values)).rowcount else None


async def token_owner(database: Database, token: str) -> Account | None:
    values = {"digest": hash_secret(token), "moment": now()}
    return first_account(await database.execute(_OWNER, values))


async def revoke_token(database: Database, token: str) -> int | None:
    """The id of the user whose token it was."""
    revoking = delete(tokens).where(tokens.c.hash == hash_secret(token))
    user_id: int | None = (await database.execute(revoking.returning(tokens.c.user_id))).scalar()
    return user_id


async def revoke_all_tokens(database: Database, user_id: int) -> None:
    async with database.transaction() as transaction:
        await forget_devices(transaction, user_id)


async def replace_secrets(
    transaction: Transaction,
    user_id: int,
    password_hash: str | None,
    recovery_hash: bytes | None = None,
) -> None:
    """Nothing that the old password could have obtained is left. A second factor stays."""
    values = {"password_hash": password_hash, "recovery_hash": recovery_hash}
    await change_account(transaction, user_id, values)
    await void_codes(transaction, user_id)
    await set_fibs_password(transaction, user_id, None)
    await forget_devices(transaction, user_id)


async def forget_devices(transaction: Transaction, user_id: int, spared: str | None = None) -> None:
    """Every push subscription, and every token but `spared`."""
    others = tokens.c.hash != hash_secret(spared or "")
    await transaction.execute(delete(tokens).where(tokens.c.user_id == user_id, others))
    await remove_channels(transaction, user_id=user_id, medium=Medium.PUSH)


async def use_recovery_code(transaction: Transaction, user_id: int, code_hash: bytes) -> bool:
    """The one that the player keeps, or one that was mailed."""
    theirs = update(users).where(users.c.id == user_id, users.c.recovery_hash == code_hash)
    used = await transaction.execute(theirs, {"recovery_hash": None})
    return used.rowcount == 1 or await use_reset_code(transaction, user_id, code_hash)


async def forget_expired_tokens(database: Database) -> None:
    await database.execute(delete(tokens).where(tokens.c.expires_at <= now()))
