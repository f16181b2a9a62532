"""Analyses put straight into a database, so that tests of practice need little of the engine."""

from datetime import timedelta
from functools import cache

from gammond.engine.analysis import summarise
from gammond.engine.archive import encode_report
from gammond.engine.review import judge_turn, list_turns
from gammond.formats.reading import read_match_file
from gammond.store import jobs
from tests.support.engine import sage
from tests.support.short_matches import BLUNDERS

BLUNDERS_FILE = BLUNDERS.format(length=3)
"""bob plays 61 badly and then drops."""


@cache
def blunders():
    """The match's log and its analysis."""
    log = read_match_file(BLUNDERS_FILE.encode()).log
    turns = list_turns(sage(), log)
    return log, summarise(log.players, [d for turn in turns for d in judge_turn(sage(), turn)])


async def store_analysis(database, match_id, asker_id):
    """For a server that was started with `analyse_here=False`."""
    await jobs.enqueue(database, match_id, asker_id)
    lease = await jobs.claim(database, timedelta(minutes=1))
    assert await jobs.finish(database, lease, await encode_report(blunders()[1]), {})


async def import_blunders(server, owner):
    """Returns the id of the match, which is analysed."""
    account = server.session_of(owner).account
    match_id = (await server.parts.library.add(account, BLUNDERS_FILE.encode())).match.id
    await store_analysis(server.parts.database, match_id, account.id)
    return match_id
