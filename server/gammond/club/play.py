"""What a player can do at a table.

Every command takes the table from `table_of`, and `answering`: the number of the state that the
player saw, if the front end knows it.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from gammond.club.member import Member
from gammond.club.table import Table
from gammond.model.refusals import Reason, Refusal
from gammond.rules import actions
from gammond.rules.actions import Action, Departure
from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.game import dice_to_play
from gammond.rules.match import Match
from gammond.rules.position import Dice, Level, Play, Position, pips
from gammond.rules.terms import Seat


def table_of(member: Member, match_id: int | None = None) -> Table:
    """The table at which the member sits: the one named, or else the newest."""
    table = member.newest_table if match_id is None else member.tables.get(match_id)
    if table is None:
        raise Refusal(Reason.NOT_PLAYING)
    return table


def table_in_view(member: Member, match_id: int | None = None) -> Table:
    """The table that the member sits at or watches."""
    watched = member.watched_table
    if watched and match_id in (None, watched.info.id):
        return watched
    if member.watching and match_id is None:
        raise Refusal(Reason.PLAYER_IDLE, member.watching.name)
    return table_of(member, match_id)


def match_in_mind(member: Member) -> int:
    """The match that a command means if it names none: the one in view, or else the last."""
    if table := member.watched_table or member.newest_table:
        return table.info.id
    if member.last_match:
        return member.last_match.id
    raise Refusal(Reason.NOT_PLAYING)


def roll_to_play(member: Member, table: Table) -> tuple[Position, Dice]:
    """What the member has to play now; raises `IllegalAction` if it is not their move."""
    game = table.match.game_in_play
    if game is None:
        raise IllegalAction(Fault.NO_GAME)
    seat = table.info.seat_of(member.id)
    return game.position(seat), dice_to_play(game, seat)


def roll(member: Member, table: Table, answering: int | None = None) -> Awaitable[None]:
    return table.roll(table.info.seat_of(member.id), answering)


def move(member: Member, table: Table, play: Play, answering: int | None = None) -> Awaitable[None]:
    return _act(member, table, answering, lambda seat, _: actions.Move(seat, play))


async def double(member: Member, table: Table, answering: int | None = None) -> None:
    await _act(member, table, answering, lambda seat, _: actions.Double(seat))


async def redouble(member: Member, table: Table, answering: int | None = None) -> None:
    await _act(member, table, answering, lambda seat, _: actions.Redouble(seat))


async def accept(member: Member, table: Table, answering: int | None = None) -> None:
    """Accept the resignation, or else take the double."""

    def choose(seat: Seat, match: Match) -> Action:
        return actions.AcceptResignation(seat) if _is_resigning(match) else actions.Take(seat)

    await _act(member, table, answering, choose)


async def reject(member: Member, table: Table, answering: int | None = None) -> None:
    """Reject the resignation, or else drop the double."""

    def choose(seat: Seat, match: Match) -> Action:
        return actions.RejectResignation(seat) if _is_resigning(match) else actions.Drop(seat)

    await _act(member, table, answering, choose)


async def resign(member: Member, table: Table, level: Level, answering: int | None = None) -> None:
    await _act(member, table, answering, lambda seat, _: actions.Resign(seat, level))


async def next_game(member: Member, table: Table, answering: int | None = None) -> None:
    await _act(member, table, answering, lambda seat, _: actions.Ready(seat))


async def add_nonce(member: Member, table: Table, nonce: str) -> None:
    await _act(member, table, None, lambda seat, _: actions.AddNonce(seat, nonce))


async def leave(member: Member, table: Table, why: Departure, stall_seconds: float) -> None:
    """Save the match. The blame is the leaver's, unless the opponent was stalling."""

    def choose(seat: Seat, match: Match) -> Action | None:
        if match.adjournment or match.outcome:
            return None
        if why is Departure.SERVER_ERROR or (match.terms.unlimited and not match.game_in_play):
            return actions.Adjourn(seat, why, blamed=None)
        stalled = not match.clocks and table.seconds_awaited(1 - seat) >= stall_seconds
        return actions.Adjourn(seat, why, blamed=1 - seat if stalled else seat)

    with suppress(IllegalAction, Refusal):  # a flag fell or the table failed: gone all the same
        await _act(member, table, None, choose)


async def mark_connected(member: Member, table: Table, connected: bool) -> None:
    """Record that the member's seat is being held, or that they are back in it."""

    def choose(seat: Seat, match: Match) -> Action | None:
        if match.disconnected[seat] != connected:
            return None
        return actions.Reconnect(seat) if connected else actions.Disconnect(seat)

    with suppress(IllegalAction, Refusal):  # the match stopped first
        await _act(member, table, None, choose)


def pip_counts(member: Member, table: Table) -> tuple[int, int]:
    """By seat. Both players must allow it."""
    assert table.players is not None
    assert table.match.game is not None
    if member in table.players and not member.preferences.allowpip:
        raise Refusal(Reason.PIPS_OFF)
    for player in table.players:
        if not player.preferences.allowpip:
            raise Refusal(Reason.PIPS_FORBIDDEN, player.name)
    first, second = table.match.game.sides
    return pips(first), pips(second)


def _is_resigning(match: Match) -> bool:
    return match.game is not None and match.game.resignation is not None


def _act(
    member: Member,
    table: Table,
    answering: int | None,
    choose: Callable[[Seat, Match], Action | None],
) -> Awaitable[None]:
    seat = table.info.seat_of(member.id)
    return table.perform(lambda match: choose(seat, match), answering)
