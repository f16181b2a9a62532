"""Deleting an account."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from gammond.club.names import DELETED_PREFIX, generated_name
from gammond.rules.actions import Departure, Ending, Forfeit
from gammond.rules.errors import IllegalAction
from gammond.rules.terms import Seat
from gammond.store import accounts, audit, imports, matches, personal_data
from gammond.store.accounts import Account
from gammond.store.matches import MatchStatus

if TYPE_CHECKING:
    from gammond.club.club import Club

_FAREWELL = "Your account is deleted."


async def delete_own_account(
    club: Club,
    account: Account,
    password: str,
    address: str | None,
    confirm: Callable[[], None] = lambda: None,
) -> None:
    """`confirm` is called once the account is gone, before its connection is closed."""
    if not account.is_guest:
        await club.accounts.confirm_password(account, password, address)
    await delete_account(club, account, account.id, confirm)


async def delete_account(
    club: Club, account: Account, actor_id: int | None, confirm: Callable[[], None] = lambda: None
) -> str:
    """Every unfinished match is conceded first, so nobody escapes a loss. Returns the new name."""
    async with club.member_locks.hold(account.id):  # no login and no new match meanwhile
        unfinished = await matches.unfinished_matches(club.database, account.id)
        for summary in unfinished:
            if summary.status is not MatchStatus.SETTLED:
                await _concede(club, summary.id, summary.player_ids.index(account.id))
        await _delete_imports(club, account.id)
        name = generated_name(DELETED_PREFIX)
        while await accounts.find_account(club.database, name):
            name = generated_name(DELETED_PREFIX)
        async with club.database.transaction() as transaction:
            await personal_data.erase_account(transaction, account.id, name)
            await audit.add_entry(transaction, actor_id, "delete", account.id, "")
        confirm()
        await club.door.remove_locked(account.id, Departure.REMOVED, _FAREWELL)
    for summary in unfinished:  # a settled session would still show the old name
        for user_id in summary.player_ids:
            if opponent := club.roster.with_id(user_id):
                opponent.saved.pop(summary.id, None)
    return name


async def _delete_imports(club: Club, owner_id: int) -> None:
    while found := (await imports.imports_of(club.database, owner_id))[0]:
        for match in found:
            await imports.delete_import(club.database, owner_id, match.id)


async def _concede(club: Club, match_id: int, seat: Seat) -> None:
    async with club.hall.borrow(match_id) as table:
        with suppress(IllegalAction):  # it has just ended by itself
            await table.perform(lambda _: Forfeit(seat, Ending.CONCEDED))
