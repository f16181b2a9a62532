"""Accounts and matches put straight into a database, as the journal's writer would put them."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from gammond.model.accounts import Kind
from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.dice import commitment
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.terms import Terms
from gammond.store.accounts import create_account, update_account
from gammond.store.recording import MatchWrite, record

RATED = Terms(3, rated=True)


async def add_player(database, name, kind=Kind.REGISTERED, **values):
    account = await create_account(database, name, kind)
    if values:
        await update_account(database, account.id, **values)
    return account


async def add_match(database, first, second, log):
    """Returns the match's id."""
    seeds = defaultdict(lambda: bytes(32), log.seeds)
    write = MatchWrite(None, (first.id, second.id), 0, list(log.replay()), seeds)
    async with database.transaction() as connection:
        (receipt,) = await record(connection, [write])
    return receipt.match_id


async def add_short_match(database, first, second, *happenings, terms=RATED, at="2025-03-14"):
    """A match of a few actions; with none given, one that `second` concedes at once."""
    at_ms = int(datetime.fromisoformat(at).replace(tzinfo=UTC).timestamp() * 1000)
    happenings = (
        actions.StartGame(commitment(bytes(32))),
        *(happenings or [actions.Forfeit(1, Ending.CONCEDED)]),
    )
    log = MatchLog((first.name, second.name), terms, [Entry(each, at_ms) for each in happenings])
    return await add_match(database, first, second, log)


async def add_recent_win(database, winner, loser, days_ago=0):
    """A rated match that the loser concedes at once."""
    at = datetime.now(UTC) - timedelta(days=days_ago)
    return await add_short_match(database, winner, loser, at=at.isoformat())
