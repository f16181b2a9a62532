"""Kill the server and restart Postgres in the middle of play, then check what was stored.

python -m benchmarks.faults [--matches 50] [--kills 100] [--restarts 20] [--seed 1]

Everything runs on loopback, against a Postgres cluster and a server that this program starts.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from sqlalchemy import select
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from gammond import cli
from gammond.club.views import TableInfo
from gammond.rules import actions, dice
from gammond.rules.journal import Transition
from gammond.rules.rating import Standing, rate
from gammond.store import matches
from gammond.store.database import Database
from gammond.store.tables.accounts import users
from gammond.store.tables.matches import games, rating_changes
from gammond.web.socket.state import Json, event_json, state_json
from tests.support.ports import free_port
from tests.support.postgres import PostgresCluster

RECOVERY_SECONDS = 100
THINKING_SECONDS = 0.2
NEWCOMER = Standing(1500, 0)
# How readily a player makes each request that the state allows.
HABITS = {"resign": 1, "nonce": 2, "double": 4, "reject": 10} | dict.fromkeys(
    ("roll", "move", "accept", "next_game"), 30
)


@dataclass
class Testimony:
    """All that the players were told. Events and states are by match and number."""

    events: dict[tuple[int, int], Json] = field(default_factory=dict)
    states: dict[tuple[int, int], Json] = field(default_factory=dict)
    ratings: dict[int, list[float]] = field(default_factory=dict)
    contradictions: list[str] = field(default_factory=list)

    def hear(self, message: Json) -> None:
        match_id, state = message["match"], message["state"]
        for event in message["events"]:
            if self.events.setdefault((match_id, event["seq"]), event) != event:
                self.contradictions.append(f"match {match_id}: told twice, differently: {event}")
        self.states[match_id, state["seq"]] = {k: v for k, v in state.items() if k != "plays"}
        if ratings := message.get("ratings"):
            self.ratings[match_id] = [change["after"] for change in ratings]


class Player:
    """Plays rated matches against one opponent, and logs in again whenever it is cut off."""

    def __init__(self, name: str, invitee: str | None, told: Testimony, seed: float) -> None:
        self.has_played = asyncio.Event()
        self.last_heard = ""
        self._invitee, self._told, self._chance = invitee, told, random.Random(seed)
        self._entry = {"type": "register", "name": name, "password": "correct-horse"}
        self._seat = 0 if invitee else 1
        self._next: asyncio.Task[None] | None = None

    async def run(self, port: int) -> None:
        while True:
            with suppress(OSError, WebSocketException):
                async with connect(
                    f"ws://127.0.0.1:{port}/ws", proxy=None, ping_interval=None
                ) as server:
                    await server.send(json.dumps(self._entry | {"id": "enter"}))
                    async for text in server:
                        self.last_heard = str(text)
                        if request := self._answer(json.loads(text)):
                            self._plan(server, request)
            await asyncio.sleep(THINKING_SECONDS)

    def _answer(self, message: Json) -> Json | None:
        match message:
            case {"type": "ok", "id": "enter", "token": token, "saved": saved}:
                if token:
                    self._entry = {"type": "login", "token": token}
                return None if saved else self._invitation()  # a saved match resumes by itself
            case {"type": "error", "id": "enter"}:
                return self._entry | {"id": "enter"}
            case {"type": "error", "id": "invite", "code": code} if code != "already_playing":
                return self._invitation()
            case {"type": "invited", "invitation": invitation}:
                return {"type": "join", "name": invitation["from"]}
            case {"type": "table" | "update", "state": state}:
                self._told.hear(message)
                if message["type"] == "update":
                    self.has_played.set()
                return self._invitation() if state["outcome"] else self._decide(state)
        return None

    def _invitation(self) -> Json | None:
        terms = {"name": self._invitee, "length": self._chance.randint(1, 3)}
        return {"type": "invite", "id": "invite", **terms} if self._invitee else None

    def _decide(self, state: Json) -> Json | None:
        allowed = state["allowed"][self._seat]
        if set(allowed) <= {"resign", "nonce"}:
            return None
        (kind,) = self._chance.choices(allowed, [HABITS[each] for each in allowed])
        if kind == "nonce":
            return {"type": kind, "nonce": self._chance.randbytes(4).hex()}
        steps = {"steps": self._chance.choice(state["plays"])} if kind == "move" else {}
        return {"type": kind, "match": state["match"], "seq": state["seq"], **steps}

    def _plan(self, server: ClientConnection, request: Json) -> None:
        async def send() -> None:
            await asyncio.sleep(self._chance.uniform(0, THINKING_SECONDS))
            with suppress(WebSocketException):
                await server.send(json.dumps(request))

        if self._next:
            self._next.cancel()
        self._next = asyncio.create_task(send())


class Server:
    """`gammond serve`, forked from a process that has done the imports, so it starts quickly."""

    def __init__(self, database_url: str) -> None:
        self.port = free_port()
        self._flags = [
            *("--database-url", database_url, "--http-port", str(self.port), "--telnet-port", "0"),
            *("--trusted-networks", "127.0.0.1", "--no-bots", "--cheap-password-hashes"),
        ]
        self._forks = multiprocessing.get_context("forkserver")
        self._forks.set_forkserver_preload(["gammond.app", "gammond.cli.serve"])
        self.start()

    def start(self) -> None:
        self._process = self._forks.Process(target=_serve, args=(self._flags,))
        self._process.start()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(flags: list[str]) -> None:
    with Path(os.devnull).open("w") as sys.stdout:
        sys.argv = ["gammond", "serve", "--log-level", "warning", *flags]
        cli.main()


async def play_through_faults(
    cluster: PostgresCluster, url: str, tables: int, kills: int, restarts: int, seed: int
) -> Testimony:
    """Each fault strikes at a random moment, once every table has played since the last."""
    chance, told = random.Random(seed), Testimony()
    names = ("p_" + "".join(letters) for letters in product(ascii_lowercase, repeat=3))
    players = []
    for _ in range(tables):
        inviter, invitee = next(names), next(names)
        players.append(Player(inviter, invitee, told, chance.random()))
        players.append(Player(invitee, None, told, chance.random()))
    faults = ["kill"] * kills + [("immediate", "fast")[n % 2] for n in range(restarts)]
    chance.shuffle(faults)
    server = Server(url)
    playing = [asyncio.create_task(player.run(server.port)) for player in players]
    try:
        for number, fault in enumerate(faults, 1):
            await _all_have_played(players)
            await asyncio.sleep(chance.uniform(0, 0.5))
            print(f"{number}/{len(faults)} {fault}", file=sys.stderr)
            if fault == "kill":
                server.kill()
                server.start()
            else:
                await asyncio.to_thread(cluster.restart, "fast" if fault == "fast" else "immediate")
        await _all_have_played(players)
    finally:
        server.kill()
        for task in playing:
            task.cancel()
        await asyncio.gather(*playing, return_exceptions=True)
    return told


async def _all_have_played(players: list[Player]) -> None:
    for _ in range(2):  # the first update may have been sent before the fault
        for player in players:
            player.has_played.clear()
        for player in players:
            try:
                await asyncio.wait_for(player.has_played.wait(), RECOVERY_SECONDS)
            except TimeoutError:
                raise TimeoutError(f"play did not go on after {player.last_heard}") from None


async def audit(url: str, told: Testimony) -> list[str]:
    """Every way in which the database differs from what was told, or from the dice and formula."""
    database = Database(url)
    try:
        stored = await database.execute(matches.SUMMARIES)
        summaries = {row.id: matches.summary_of(row) for row in stored}
        seeds = {(g.match_id, g.number): g.seed for g in await database.execute(select(games))}
        problems, unmatched = list(told.contradictions), set(told.events)
        for summary in summaries.values():
            for transition in (await matches.load_log(database, summary)).replay():
                unmatched.discard((summary.id, transition.number))
                problems += _check_action(TableInfo.of(summary), transition, seeds, told)
        problems += [f"match {match_id}: action {seq} is lost" for match_id, seq in unmatched]
        changes = (await database.execute(select(rating_changes).order_by("id"))).all()
        in_order = [(change.match_id, change.user_id) for change in changes]
        standings = {
            user.id: Standing(user.rating, user.experience)
            for user in await database.execute(select(users))
        }
        return [*problems, *_check_ratings(summaries, in_order, standings, told)]
    finally:
        await database.close()


def _check_action(
    info: TableInfo, transition: Transition, seeds: dict[tuple[int, int], bytes], told: Testimony
) -> Iterator[str]:
    key, where = (info.id, transition.number), f"match {info.id}: action {transition.number}"
    if key in told.events and told.events[key] != _as_sent(event_json(transition)):
        yield f"{where} is not what was told"
    state = told.states.get(key)
    if state and state != _as_sent(state_json(info, transition.number, transition.after)):
        yield f"{where} leads to another state than was told"
    action, game = transition.action, transition.before.game
    if game and isinstance(action, actions.Roll | actions.OpeningRoll):
        seed = seeds[info.id, game.number]
        promised = dice.commitment(seed), dice.roll(seed, game.rolls, game.nonces)
        if promised != (game.commitment, action.dice):
            yield f"{where} is not the roll that was committed to"


def _check_ratings(
    summaries: dict[int, matches.MatchSummary],
    changes: list[tuple[int, int]],
    standings: dict[int, Standing],
    told: Testimony,
) -> Iterator[str]:
    """Rate every result once, in the stored order, and expect the stored ratings."""
    expected = dict.fromkeys(standings, NEWCOMER)
    counts = Counter(match_id for match_id, _ in changes)
    for summary in summaries.values():
        if counts[summary.id] != (0 if summary.winner is None else 2):
            yield f"match {summary.id} has {counts[summary.id]} rating changes"
    for match_id in counts:
        summary = summaries[match_id]
        if (seat := summary.winner) is None:
            continue
        winner, loser = summary.player_ids[seat], summary.player_ids[1 - seat]
        rating = rate(expected[winner], expected[loser], summary.terms.length)
        expected[winner], expected[loser] = rating.winner.after, rating.loser.after
        after = [expected[player].rating for player in summary.player_ids]
        if told.ratings.get(match_id, after) != after:
            yield f"match {match_id} was not rated as told"
    for user_id, standing in standings.items():
        if standing != expected[user_id]:
            yield f"player {user_id} has {standing}, but the results give {expected[user_id]}"


def _as_sent(value: Json) -> Any:
    return json.loads(json.dumps(value))


async def _run(tables: int, kills: int, restarts: int, seed: int) -> int:
    started = time.monotonic()
    with PostgresCluster() as cluster:
        url = cluster.create_database()
        told = await play_through_faults(cluster, url, tables, kills, restarts, seed)
        problems = await audit(url, told)
    rolls = sum(event["kind"].endswith("roll") for event in told.events.values())
    print(
        f"{tables} tables, {kills} kills, {restarts} restarts, {time.monotonic() - started:.0f} s"
    )
    print(f"confirmed: {len(told.events)} actions, {rolls} rolls, {len(told.ratings)} results")
    print(*problems, f"{len(problems)} problems", sep="\n")
    return int(bool(problems))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, default in {"matches": 50, "kills": 100, "restarts": 20, "seed": 1}.items():
        parser.add_argument(f"--{flag}", type=int, default=default)
    sys.exit(asyncio.run(_run(*vars(parser.parse_args()).values())))


if __name__ == "__main__":
    main()
