"""The house bots in variants."""

import pytest

from tests.support.engine import needs_engine
from tests.support.json_play import STEPS, act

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
