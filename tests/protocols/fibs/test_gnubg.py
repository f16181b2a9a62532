"""GNU Backgammon, shown nothing but our `board:` lines, plays both seats of whole matches."""

import asyncio
import re
from collections import Counter

import pytest

from gammond.matches import automatic
from tests.support import text_client
from tests.support.luck import Luck
from tests.support.ports import free_port
from tests.support.programs import require_program

CUE = r"^(Please move|It's your turn|Type 'join' if|\*\* )|Type 'accept'|point match \d+-\d+ \.$"
WANTED = {"O moves", "X moves", "bar", "off", "double", "take", "drop", "Crawford", "resume"}
MOVES_BEFORE_LEAVING = 7
MOST_MATCHES = 12


@pytest.fixture
async def gnubg():
    """A function from a `board:` line to GNU Backgammon's answer."""
    port, pipe = free_port(), asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        require_program("gnubg"), "-t", "-q", "-r", stdin=pipe, stdout=pipe
    )
    try:
        process.stdin.write(
            b"set evaluation chequerplay evaluation plies 0\n"
            b"set evaluation cubedecision evaluation plies 0\n"
            b"external 127.0.0.1:%d\n" % port
        )
        await process.stdout.readuntil(b"Waiting for a connection")
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        turn = asyncio.Lock()

        async def answer(board):
            async with turn:
                writer.write(f"{board}\n".encode())
                return (await reader.readline()).decode().strip("\0\n ")

        yield answer
        writer.close()
    finally:
        process.kill()
        await process.wait()


def as_fibs_move(answer, board):
    """GNU Backgammon counts from the mover's side; FIBS wants the board's numbers."""
    plays_o = board[41] == "1"
    words = {"25": "bar", "bar": "bar", "0": "off", "off": "off"}
    points = re.findall(r"\w+", answer)
    return "m " + " ".join(words.get(p) or (p if plays_o else str(25 - int(p))) for p in points)


async def play_seat(client, opponent, gnubg, seen):
    """As bots do: act on the board that came with a prompt, or else ask for one."""
    while True:
        *before, cue = await client.through(CUE)
        if cue.endswith(" ."):
            return
        if cue.startswith("** "):
            assert re.match(r"\*\* (Please wait|Player|You (are now|terminated|invited))", cue)
            if "has left the game" in cue:
                await client.send(f"invite {opponent}")
        elif cue.startswith("Type 'join' if"):
            await client.send("join")
        elif (
            cue.startswith("Please move")
            and seen["turns"] > MOVES_BEFORE_LEAVING
            and not seen["resume"]
        ):
            seen["resume"] = 1
            await client.send("leave")
            await client.expect("wants to resume")
            await client.send(f"join {opponent}")
        else:
            if cue == "It's your turn to move.":
                line = await client.expect("^board:")
            elif "Please" in cue and before and before[-1].startswith("board:"):
                line = before[-1]
            else:
                await client.send("board")
                line = await client.expect("^board:")
            await client.send(decide(await gnubg(line), line.split(":"), seen))


def decide(answer, board, seen):
    if "/" not in answer:
        seen[answer] += 1
        return {"take": "accept", "drop": "reject"}.get(answer, answer)
    move = as_fibs_move(answer, board)
    assert len(move.split()) == 1 + 2 * int(board[49])
    seen.update(["turns", "O moves" if board[41] == "1" else "X moves", *move.split()])
    seen["Crawford"] += str(int(board[3]) - 1) in board[4:6] and board[51] == "0"
    return move


async def test_whole_matches_with_no_play_refused(server, gnubg, monkeypatch):
    monkeypatch.setattr(automatic, "secrets", Luck(3))  # its matches show all that is counted
    alice, bob = [await text_client.player(server, name) for name in ("alice", "bob")]
    seen = Counter()
    for _ in range(MOST_MATCHES):
        await alice.ask("invite bob 5")
        await bob.send("join alice")
        await asyncio.gather(
            play_seat(alice, "bob", gnubg, seen), play_seat(bob, "alice", gnubg, seen)
        )
        if set(+seen) >= WANTED:
            break
    assert set(+seen) >= WANTED
