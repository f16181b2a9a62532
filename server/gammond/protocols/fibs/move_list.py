"""The listing of a stored match that `oldmoves` and the `moves` toggle show."""

from gammond.archive.library import Library
from gammond.formats.oldmoves import format_oldmoves


async def move_list(library: Library, match_id: int, *, last_only: bool = False) -> list[str]:
    match = await library.find(match_id, viewer_id=None)
    return await library.read(match, format_oldmoves, match.first_o, last_only=last_only)
