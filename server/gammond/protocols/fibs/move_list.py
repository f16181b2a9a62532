"""The listing of a stored match that `oldmoves` and the `moves` toggle show."""

from functools import partial

from gammond.archive.library import Library
from gammond.archive.replays import Pay
from gammond.formats.oldmoves import format_oldmoves
from gammond.model.refusals import Reason, Refusal


async def move_list(
    library: Library, match_id: int, *, last_only: bool = False, pay: Pay | None = None
) -> list[str]:
    match = await library.find(match_id, viewer_id=None)
    if match.terms.is_variant:  # a program would import it as backgammon
        raise Refusal(Reason.BAD_FILE, "That list cannot hold a variant. Use 'replay'.")
    listing = partial(format_oldmoves, last_only=last_only)
    return await library.read(match, listing, match.first_o, pay=pay)
