"""A game's seed is secret until the game ends, however it ends, and then proves every roll."""

import base64
import hashlib
import json

import pytest

from gammond.rules import dice
from gammond.store.journals import Journals
from tests.support import text_client
from tests.support.interruptions import leave
from tests.support.json_play import play_until, resign_game, seated_pair

ROUTES = (
    *("/api/v1/matches/1" + end for end in ("", ".mat", ".sgf", "/analysis")),
    *("/api/v1/users/alice" + end for end in ("", "/matches", "/matches.zip", "/versus/bob")),
    *("/api/v1/live", "/api/v1/account/export", "/matches/1", "/players/alice", "/metrics"),
)
LINES = ("fairdice 1", "export 1", "replay 1", "oldmoves alice", "look alice", "history alice")


def spellings(seed):
    return seed.hex(), base64.b64encode(seed).decode()[:40], repr(seed)[2:-1]


async def test_no_command_route_or_export_shows_the_seed_of_a_game_in_play(server):
    alice, bob = await seated_pair(server)
    ended = (await Journals(server.parts.database).read(1)).secret_seed
    await resign_game(alice, bob)
    await play_until(alice, bob, lambda state: state["seq"] > 15)
    secret = (await Journals(server.parts.database).read(1)).secret_seed
    assert hashlib.sha256(secret).hexdigest() == alice.state["commitment"]

    carol, shown = await text_client.player(server, "carol"), []
    for step in ("state", "leave"):
        await alice.ask(step)
        await alice.ask("fairdice", match=1)
        await alice.refusal("analyse", match=1)
        for line in LINES:
            await carol.ask(line)
        bearer = {"Authorization": f"Bearer {alice.token}"}
        shown += [(await server.http.get(route, headers=bearer)).text for route in ROUTES]
    for told in (json.dumps(alice.heard), carol.raw.decode(errors="replace"), "".join(shown)):
        assert ended.hex() in told
        assert not any(spelling in told for spelling in spellings(secret))


@pytest.mark.parametrize("ending", ["conceded", "void", "timeout"])
async def test_a_game_cut_short_reveals_the_seed_behind_its_rolls(server, pass_time, ending):
    alice, bob = await seated_pair(server, clock={"reserve": 60, "delay": 10})
    opening_rolls = alice.state["seq"] - 1
    await alice.ask("nonce", nonce="from-alice")
    await play_until(alice, bob, lambda state: state["seq"] > 12)
    assert await bob.refusal("nonce", nonce="late") == "nonce_too_late"
    commitment = alice.state["commitment"]
    heard = [e["dice"] for m in bob.heard for e in m.get("events", ()) if "roll" in e["kind"]]
    await leave(alice, bob)
    if ending == "conceded":
        await alice.ask("concede", name="bob")
    elif ending == "void":
        await bob.ask("invite", name="alice", length=1)
        await alice.ask("join", name="bob")
    else:
        await pass_time(server, 1000)
    assert (await bob.expect("saved_match"))["outcome"]["ending"] == ending

    (proof,) = (await bob.ask("fairdice", match=1))["games"]
    seed = bytes.fromhex(proof["seed"])
    assert hashlib.sha256(seed).hexdigest() == commitment
    nonces = [("", "")] * opening_rolls + [("from-alice", "")] * (proof["rolls"] - opening_rolls)
    assert [list(dice.roll(seed, n, given)) for n, given in enumerate(nonces)] == heard
