"""All that the players sent and were told, and when."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]

DEADLINE_SLACK_SECONDS = 0.1


@dataclass(slots=True)
class Command:
    """What a player sent at a table. Times are by `time.monotonic`."""

    match: int
    seat: int
    seq: int
    """Of the state that the player saw, whether or not the request named it."""
    words: str
    thought_seconds: float = 0
    sent_at: float = 0
    answered_at: float | None = None
    """None if the connection broke first, so that it may or may not have been carried out."""
    refusal: str | None = None


def words_of(kind: str, fields: Mapping[str, Any]) -> str:
    """A request or an event, in a form that is the same for both.

    >>> words_of("move", {"steps": [[8, 5], [6, 5]], "seq": 3})
    'move [[8, 5], [6, 5]]'
    """
    return f"{kind} {json.dumps(fields.get('steps') or fields.get('nonce'))}"


def text_of(state: Mapping[str, object]) -> str:
    return json.dumps({key: state[key] for key in sorted(state) if key != "plays"})


@dataclass
class Testimony:
    """Events and states are by match and number."""

    events: dict[tuple[int, int], Json] = field(default_factory=dict)
    states: dict[tuple[int, int], str] = field(default_factory=dict)
    ratings: dict[int, list[float]] = field(default_factory=dict)
    deadlines: dict[tuple[int, int], float] = field(default_factory=dict)
    """Of correspondence matches, the latest that was told, in Unix seconds."""
    commands: list[Command] = field(default_factory=list)
    broken: list[tuple[int, float]] = field(default_factory=list)
    """The port and the time of each connection that broke after a login."""
    contradictions: list[str] = field(default_factory=list)
    deadline_slack: float = DEADLINE_SLACK_SECONDS
    _deadline_moved_at: dict[tuple[int, int], float] = field(default_factory=dict)

    @property
    def timeouts(self) -> int:
        return sum(event.get("ending") == "timeout" for event in self.events.values())

    def hear(self, message: Json) -> None:
        match_id, state = message["match"], message["state"]
        for event in message["events"]:
            if self.events.setdefault((match_id, event["seq"]), event) != event:
                self.contradictions.append(f"match {match_id}: told twice, differently: {event}")
        if not (state["clocks"] and message["type"] == "table"):  # its clocks have run on
            self.states[match_id, state["seq"]] = text_of(state)
        if ratings := message.get("ratings"):
            self.ratings[match_id] = [change["after"] for change in ratings]

    def hear_deadline(self, match_id: int, seq: int, deadline: float, asked_at: float) -> None:
        """An answer that was long on its way may be older than the one that the opponent has."""
        key = match_id, seq
        if deadline > (earlier := self.deadlines.get(key, 0)):
            self.deadlines[key], self._deadline_moved_at[key] = deadline, time.monotonic()
        elif asked_at > self._deadline_moved_at[key] and deadline < earlier - self.deadline_slack:
            self.contradictions.append(
                f"match {match_id}: the deadline at {seq} came closer by {earlier - deadline:.1f} s"
            )


class Thread:
    """One connection's events. At a table to which it has come, each follows the one before."""

    def __init__(self, name: str, told: Testimony) -> None:
        self._name, self._told = name, told
        self._last: dict[int, int] = {}

    def hear(self, message: Json) -> None:
        self._told.hear(message)
        match_id, seq = message["match"], message["state"]["seq"]
        numbers, last = [event["seq"] for event in message["events"]], self._last.get(match_id)
        if message["type"] == "table":
            if message["terms"]["correspondence"] and message["how"] == "started":
                return  # it is not opened
            is_in_turn = last is None or last <= seq
        elif last is None:
            return
        else:
            is_in_turn = numbers == list(range(last + 1, seq + 1))
        if not is_in_turn:
            self._told.contradictions.append(
                f"match {match_id}: after event {last}, {self._name} got a gap or a repeat: "
                f"{message['type']} {numbers} to {seq}"
            )
        self._last[match_id] = seq
