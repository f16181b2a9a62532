"""Reading the journals of several matches together."""

import asyncio

from gammond.store import journals, matches
from gammond.store.journals import Journals
from gammond.store.matches import entries_after
from tests.support.short_matches import finished_match


async def test_each_asker_gets_its_own_match_whole(start_server, database_url, monkeypatch):
    monkeypatch.setattr(matches, "ROWS_PER_READ", 4)
    monkeypatch.setattr(journals, "MATCHES_AT_ONCE", 3)
    server = await start_server(database_url=database_url)
    alice, bob = await server.register("alice"), await server.register("bob")
    ids = [await finished_match(alice, bob, turns) for turns in (0, 2, 1)]
    reader = Journals(database := server.parts.database)
    gone, *asked = [asyncio.create_task(reader.read(each)) for each in (1, 99, *ids, 2**70, 1)]
    await asyncio.sleep(0)
    gone.cancel()  # while it reads for the others
    missing, *found, impossible, again = await asyncio.gather(*asked)
    assert missing is impossible is None
    assert [journal.summary.id for journal in (*found, again)] == [*ids, 1]
    for journal in found:
        assert list(journal.log.decode().entries) == await entries_after(
            database, journal.summary.id, 0
        )
        assert [account.name for account in journal.accounts] == ["alice", "bob"]
