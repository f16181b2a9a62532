"""A small bot for gammond's JSON protocol. It accepts every invitation and plays for safety.

BOT_PASSWORD=... python examples/json_bot.py ws://127.0.0.1:8080/ws MyBot
"""

import json
import os
import sys
from typing import Any

from websockets.sync.client import ClientConnection, connect

Json = dict[str, Any]
BAR = 25


def merit(own: list[int], other: list[int], steps: list[list[int]]) -> int:
    """Bear off, hit, make points and leave no blots. Each side counts from its own home."""
    after = own.copy()
    for start, end in steps:
        after[start] -= 1
        after[end] += 1
    hits = len({end for _, end in steps if end and other[BAR - end] == 1})
    points = sum(count >= 2 for count in after[1:BAR])
    return 9 * after[0] + 3 * hits + points - 2 * after[1:BAR].count(1)


def choose(state: Json, seat: int) -> Json | None:
    """The state lists what is allowed and every legal play, so a bot needs no rules."""
    allowed, board = state["allowed"][seat], state["board"]
    if "move" in allowed:
        steps = max(state["plays"], key=lambda play: merit(board[seat], board[1 - seat], play))
        return {"type": "move", "steps": steps}
    return next(({"type": k} for k in ("roll", "accept", "next_game") if k in allowed), None)


def send(server: ClientConnection, **request: object) -> None:
    server.send(json.dumps(request))


def main(url: str, name: str, password: str) -> None:
    seats: dict[int, int] = {}
    entry = {"name": name, "password": password, "seats": 4}
    with connect(url) as server:
        for text in server:
            match json.loads(text):
                case {"type": "hello"}:
                    send(server, type="login", id="enter", **entry)
                case {"type": "error", "code": "bad_login"}:
                    send(server, type="register", id="enter", **entry)
                case {"type": "error", "id": "enter", "message": message}:
                    sys.exit(message)
                case {"type": "ok", "id": "enter"}:
                    send(server, type="account", id="flag", bot=True)
                case {"type": "ok", "id": "flag"}:
                    print(f"{name} is ready to be invited.", flush=True)
                case {"type": "invited", "invitation": invitation}:
                    send(server, type="join", name=invitation["from"])
                case {"type": "table" | "update", "match": match_id, "state": state} as message:
                    seat = seats.setdefault(match_id, message.get("seat"))
                    if request := choose(state, seat):
                        send(server, match=match_id, seq=state["seq"], **request)


if __name__ == "__main__":
    if len(sys.argv) != 3 or "BOT_PASSWORD" not in os.environ:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2], os.environ["BOT_PASSWORD"])
