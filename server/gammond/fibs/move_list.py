"""The listing of a stored match that `oldmoves` and the `moves` toggle show."""

import asyncio

from gammond.club.refusals import Reason, Refusal
from gammond.formats.oldmoves import format_oldmoves
from gammond.store import matches
from gammond.store.database import Database


async def move_list(database: Database, match_id: int, *, last_only: bool = False) -> list[str]:
    summary = await matches.find_match(database, match_id)
    if summary is None:
        raise Refusal(Reason.NO_SUCH_MATCH)
    log = await matches.load_log(database, summary)
    return await asyncio.to_thread(format_oldmoves, log, summary.first_o, last_only=last_only)
