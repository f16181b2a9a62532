"""Past matches: listing them, stepping through one, and printing it as a file."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gammond.archive.log_reading import Step, find_step
from gammond.formats.notation import format_move
from gammond.formats.writing import Format
from gammond.formats.xgid import format_xgid
from gammond.gateway.session import Session
from gammond.protocols.fibs.board import PICTURE_STYLE, RAW_STYLE, Viewpoint, draw_board
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.wording import counted, local_time
from gammond.rules import actions
from gammond.rules.journal import Transition
from gammond.store.history import MatchFilter
from gammond.store.matches import MatchStatus, MatchSummary

_NUMBER = "[0-9]{1,18}"
_HISTORY = re.compile(rf"(?P<name>[^\s0-9]\S*)?\s*(?P<before>{_NUMBER})?")
_MATCH = re.compile(rf"(?P<mark>#?)(?P<number>{_NUMBER})")
_EXPORT = re.compile(rf"#?(?P<number>{_NUMBER})(?:\s+(?P<format>mat|sgf))?")
_STRIDES = {"next": 1, "prev": -1, "previous": -1, "n": 1, "p": -1}


class Bookmark(NamedTuple):
    match_id: int
    step: int


_bookmarks: WeakKeyDictionary[TextConnection, Bookmark] = WeakKeyDictionary()


@command("history", "[name] [id]")
async def history(connection: TextConnection, arguments: str) -> Reply:
    """List your latest matches, or another player's.

    With a match's id, the list goes on from before that match.
    """
    asked = _HISTORY.fullmatch(arguments)
    if asked is None:
        return "** Type 'history', 'history name' or 'history name id'."
    services, me = connection.services, connection.me
    player = await services.library.player(asked["name"] or me.name)
    before = int(asked["before"]) if asked["before"] else None
    async with services.library.browsing:
        page = await services.history.matches(player.id, MatchFilter(), before=before)
    if not page.items:
        return f"** {player.name} has no {'matches' if before is None else 'earlier matches'}."
    more = [f"Type 'history {player.name} {page.next}' for more."] if page.next else []
    return [
        f"Matches of {player.name}:",
        f" {'id':>8}  {'date':10}  {'opponent':20}  {'length':>9}  {'score':>7}  result",
        *(_history_row(match, player.id, me) for match in page.items),
        *more,
    ]


@command("replay", "id|next|prev|step|#id|off")
async def replay(connection: TextConnection, arguments: str) -> Reply:
    """Step through a match on the board.

    'replay 12' opens match 12. Then 'replay next' and 'replay prev' go one
    step, and a number goes to that step. 'replay #13' opens another match, and
    'replay off' closes the replay.
    """
    word, bookmark = arguments.lower(), _bookmarks.get(connection)
    asked = _MATCH.fullmatch(word)
    if asked and (asked["mark"] or bookmark is None):
        lines = await _show(connection, Bookmark(int(asked["number"]), 1))
        return [*lines, "Type 'replay next', 'replay prev', 'replay STEP' or 'replay #ID'."]
    if bookmark is None:
        return "** Type 'replay id' to open a match. 'history' lists yours."
    if asked:
        return await _show(connection, bookmark._replace(step=int(asked["number"])))
    if word == "off":
        del _bookmarks[connection]
        return "** The replay is closed."
    if word and word not in _STRIDES:
        return "** Type 'replay next', 'replay prev', 'replay STEP', 'replay #ID' or 'replay off'."
    return await _show(connection, bookmark._replace(step=bookmark.step + _STRIDES.get(word, 0)))


@command("export", "id [mat|sgf]")
async def export(connection: TextConnection, arguments: str) -> Reply:
    """Print a match as a file that other backgammon programs read."""
    asked = _EXPORT.fullmatch(arguments.lower())
    if asked is None:
        return "** Type 'export id' or 'export id sgf'. 'history' lists your matches."
    library = connection.services.library
    match = await library.find(int(asked["number"]), connection.me.id)
    content = await library.export(match, Format(asked["format"] or Format.MAT), pay=connection.pay)
    return content.decode().splitlines()


def _history_row(match: MatchSummary, user_id: int, reader: Session) -> str:
    seat = match.player_ids.index(user_id)
    if match.voided:
        result = "void"
    elif match.winner is not None:
        result = "won" if match.winner == seat else "lost"
    else:
        result = "finished" if match.status is MatchStatus.SETTLED else match.status
    length = match.terms.length or "unlimited"
    variant = f" ({match.terms.variant})" if match.terms.is_variant else ""
    score = f"{match.score[seat]}-{match.score[1 - seat]}"
    return (
        f" {match.id:8}  {local_time(match.started_at, reader):%Y-%m-%d}  "
        f"{match.players[1 - seat]:20}  {length:>9}  {score:>7}  {result}{variant}"
    )


async def _show(connection: TextConnection, wanted: Bookmark) -> list[str]:
    library, me = connection.services.library, connection.me
    match = await library.find(wanted.match_id, me.id)
    step = await library.read(match, find_step, wanted.step, pay=connection.pay)
    _bookmarks[connection] = Bookmark(match.id, step.number if step else 0)
    if step is None:
        return [f"** Nothing has been played in match {match.id} yet."]
    seat = match.player_ids.index(me.id) if me.id in match.player_ids else 0
    # A client would take a `board:` line for a game that it is to play.
    style = PICTURE_STYLE if connection.boardstyle == RAW_STYLE else connection.boardstyle
    after = step.transition.after
    return [
        *([] if step.number == wanted.step else [f"** The steps are 1 to {step.last}."]),
        *draw_board(after, Viewpoint(match.players, match.first_o, seat), style),
        *([f"   {format_xgid(after)}"] if match.terms.variant.is_backgammon else []),
        _caption(match, step),
    ]


def _caption(match: MatchSummary, step: Step) -> str:
    """One line that begins with our words, so that no client takes it for live play."""
    game = step.transition.after.game
    return (
        f"Match {match.id}, game {game.number if game else 1}, step {step.number} of {step.last}: "
        + " ".join(_sentences(step.transition, match.players))
    )


def _sentences(transition: Transition, names: tuple[str, str]) -> Iterator[str]:
    before, after = transition.before.game, transition.after.game
    match transition.action:
        case actions.Move(seat, play) if before and before.dice:
            played = format_move(before, play) or "no play"
            yield f"{names[seat]} {max(before.dice)}{min(before.dice)}: {played}."
        case actions.Double(seat) | actions.Redouble(seat) if after and after.offer:
            yield f"{names[seat]} doubles to {after.offer.value}."
        case actions.Take(seat):
            yield f"{names[seat]} takes."
        case actions.Drop(seat):
            yield f"{names[seat]} drops."
        case actions.AcceptResignation(seat):
            yield f"{names[1 - seat]} resigns."
        case actions.Forfeit(seat, ending):
            yield f"{names[seat]} forfeits ({ending})."
        case actions.EndSession(seat):
            yield f"{names[seat]} ends the session."
        case actions.VoidGame():
            yield "The game is void."
    if transition.game_result and transition.game_result.ending is actions.Ending.TIED:
        yield "The game is a tie."
    if (result := transition.game_result) and result.winner is not None and result.points:
        yield f"{names[result.winner]} wins {counted(result.points, 'point')}."
    if (outcome := transition.after.outcome) and outcome.ending is not actions.Ending.ENDED:
        winner = outcome.winner
        yield "The match is void." if winner is None else f"{names[winner]} wins the match."
