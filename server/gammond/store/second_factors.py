"""The secrets of second factors. One counts only once its account's `second_factor` is set."""

from collections.abc import Iterable

from sqlalchemy import delete, insert, select, update

from gammond.store.accounts import change_account
from gammond.store.database import Database, Transaction
from gammond.store.tables.accounts import backup_codes, second_factors

_factor = second_factors.c


async def propose_secret(transaction: Transaction, user_id: int, secret: str) -> None:
    await transaction.execute(delete(second_factors).filter_by(user_id=user_id))
    await transaction.execute(insert(second_factors), {"user_id": user_id, "secret": secret})


async def secret_of(transaction: Transaction, user_id: int) -> str | None:
    secret: str | None = await transaction.scalar(select(_factor.secret).filter_by(user_id=user_id))
    return secret


async def use_step(transaction: Transaction, user_id: int, step: int) -> bool:
    """False if the code of this half minute, or of a later one, has been used."""
    unused = update(second_factors).where(_factor.user_id == user_id, _factor.last_step < step)
    return (await transaction.execute(unused.values(last_step=step))).rowcount == 1


async def use_backup_code(transaction: Transaction, user_id: int, code_hash: bytes) -> bool:
    used = delete(backup_codes).filter_by(user_id=user_id, hash=code_hash)
    return (await transaction.execute(used)).rowcount == 1


async def replace_backup_codes(
    transaction: Transaction, user_id: int, hashes: Iterable[bytes]
) -> None:
    await transaction.execute(delete(backup_codes).filter_by(user_id=user_id))
    if rows := [{"user_id": user_id, "hash": each} for each in hashes]:
        await transaction.execute(insert(backup_codes), rows)


async def set_fibs_password(transaction: Transaction, user_id: int, digest: bytes | None) -> None:
    own = update(second_factors).filter_by(user_id=user_id)
    await transaction.execute(own.values(fibs_hash=digest))


async def is_fibs_password(database: Database, user_id: int, digest: bytes) -> bool:
    query = select(_factor.user_id).filter_by(user_id=user_id, fibs_hash=digest)
    return (await database.execute(query)).first() is not None


async def remove_factor(transaction: Transaction, user_id: int) -> None:
    await change_account(transaction, user_id, {"second_factor": False})
    await transaction.execute(delete(second_factors).filter_by(user_id=user_id))
    await replace_backup_codes(transaction, user_id, ())
