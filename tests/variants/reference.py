"""The variants' legal plays by brute force, on a board of stacks. It imports nothing of gammond's.

A board is a tuple of 26 strings in the mover's numbers, each from its foot: X moves, and O does
not. Place 25 holds X's checkers that wait (`X`) or were hit (`H`), and place 0 those borne off.
O's checkers off the points are left out, but for a count of those that this play has hit.
"""

SAME_WAY = ("fevga", "nardy")
O_PATH = [*range(12, 0, -1), *range(24, 12, -1)]
"""The points that O passes in the games where both go the same way."""


def results(game, board, dice):
    """Every (board, checkers hit) that the roll may leave."""
    orders = [dice * 2] if dice[0] == dice[1] else [dice, dice[::-1]]
    ends, layer = set(), {(board, 0, tuple(order), (), frozenset(), False) for order in orders}
    while layer:
        ends |= layer
        layer = {after for state in layer for after in _next(game, board, dice, *state)}
    ends = [end for end in ends if _allowed(game, end[0])]
    if game == "fevga":
        ends = [end for end in ends if not _shuts_in(end[0])] or ends
    most = max((len(end[3]), sum(end[3])) for end in ends)
    ends = [end for end in ends if (len(end[3]), sum(end[3])) == most]
    return {end[:2] for end in [end for end in ends if not end[5]] or ends}


def _next(game, first, dice, board, hits, left, used, hitters, ran):
    for start in range(1, 26) if left else ():
        if board[start][-1:] not in ("X", "H") or not _may_leave(game, first, dice, board, start):
            continue
        end = max(start - left[0], 0)
        if not (_may_land(game, board[end]) if end else _may_bear_off(board, start, left[0])):
            continue
        new, hit = list(board), board[end] == "O" and game != "plakoto"
        new[start], new[end] = board[start][:-1], "X" if hit else board[end] + "X"
        marked, runs = set(hitters), ran
        if game == "takhteh":
            if start in hitters and board[start] == "X":
                runs = ran or end == 0 or "X" in board[end]
                marked = marked - {start} | {end}
            if hit and end <= 6:
                marked.add(end)
        yield tuple(new), hits + hit, left[1:], (*used, left[0]), frozenset(marked), runs


def _may_leave(game, first, dice, board, start):
    if start != 25 and "H" in board[25]:
        return False
    if game == "fevga" and start == 24:
        return len(board[24]) == 15 or any("X" in stack for stack in board[:12])
    if game == "nardy" and start == 24:
        two = len(first[24]) == 15 and dice[0] == dice[1] and dice[0] in (3, 4, 6)
        return len(first[24]) - len(board[24]) < 1 + two
    return True


def _may_land(game, stack):
    return not stack.endswith("O") or (stack == "O" and game not in SAME_WAY)


def _may_bear_off(board, start, die):
    held = [point for point in range(1, 26) if set(board[point]) & {"X", "H"}]
    pinned = any(stack.startswith("XO") for stack in board)
    return max(held) <= 6 and not pinned and (die == start or start == max(held))


def _along_o_path(board):
    return "".join(board[point][:1] or "." for point in O_PATH)


def _allowed(game, board):
    if game == "fevga":
        return not all("X" in stack for stack in board[19:25])
    if game == "nardy":
        return "XXXXXX" not in _along_o_path(board).rpartition("O")[2]
    return True


def _shuts_in(board):
    return "O" * 15 in board and "OXXXXXX" in _along_o_path(board)
