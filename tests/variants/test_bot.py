"""The house bots in variants."""

from math import exp
from random import Random

import pytest

from benchmarks import train_hypergammon as training
from gammond.bots import hypergammon
from tests.support.engine import needs_engine
from tests.support.json_play import STEPS, act
from tests.support.tournaments import Cup, places

pytestmark = needs_engine


@pytest.mark.parametrize("variant", ["hypergammon", "plakoto", "acey_deucey"])
async def test_only_the_casual_bot_plays_what_the_engine_cannot_judge(start_server, variant):
    server = await start_server(no_bots=False)
    alice = await server.register("alice", variants=True)
    await alice.ask("invite", name="ExpertBot", length=1, variant=variant)
    assert "CasualBot" in (await alice.expect("invitation_closed"))["text"]
    await alice.ask("invite", name="CasualBot", length=1, variant=variant, rated=False)
    await alice.expect("table")
    start = alice.state["pips"][1]
    for _ in range(3):
        await alice.until(lambda: set(STEPS) & set(alice.allowed))
        assert await alice.refusal("hint") == "cannot_judge"
        await act(alice)
    assert alice.state["pips"][1] != start


async def test_the_casual_bot_fills_a_place_in_a_tournament(start_server):
    server = await start_server(no_bots=False)
    ann = await server.register("ann", variants=True)
    listed = (await ann.ask("bots"))["bots"]
    assert [bot["name"] for bot in listed if "fevga" in bot["variants"]] == ["CasualBot"]
    terms = {"length": 1, "variant": "fevga"}
    cup = await Cup.set_up(server, ann, terms=terms, places=4, house_bots=True)
    assert await cup.post("rulings", act="add", player="ExpertBot") == "no_bot_entrants"
    assert "up to 1 empty place " in (await server.http.get(f"/tournaments/{cup.id}")).text
    await cup.post("entries")
    await cup.post("start")
    table = await ann.expect("table")
    assert {each["name"]: each["rating"] for each in table["players"]} == {
        "ann": 1500,
        "CasualBot": 1660,
    }
    await ann.ask("resign", level="gammon")
    assert places(await cup.finished()) == {"CasualBot": 1, "ann": 2}


def test_the_hypergammon_network_beats_random_play():
    random, won = Random(1), 0
    for game in range(200):
        position, is_bot = training.START, game % 2 == 0
        while not training.is_won(position.flipped()):
            reached = training.rolled(position, random)
            played = (
                max(reached, key=hypergammon.network().merit) if is_bot else random.choice(reached)
            )
            position, is_bot = played.flipped(), not is_bot
        won += not is_bot
    assert won >= 176


def test_the_bot_reads_its_network_as_the_trainer_wrote_it():
    learner, positions = training.Learner(1), training.rolled(training.START, Random(1))
    chances = [1 / (1 + exp(-learner.network().merit(each))) for each in positions]
    assert chances == pytest.approx(learner.chances(training.encoded(positions)), abs=0.002)
