import re

from tests.support import text_client as text
from tests.support.engine import needs_engine
from tests.support.short_matches import BLUNDERS

pytestmark = needs_engine


async def test_analyse_queues_then_sums_up_then_shows_a_games_errors(server):
    alice = await text.player(server, "alice")
    assert await alice.ask("analyse") == ["** Which match? Give its number, as in 'analyse 12'."]
    assert (await alice.ask("analyse one"))[0].startswith("** usage")
    assert await alice.ask("analyse 1") == ["** There is no such match."]

    account = server.session_of("alice").account
    await server.parts.library.add(account, BLUNDERS.format(length=3).encode())
    await alice.send("analyze 1")
    await alice.expect("Analysing match 1: 0% done")
    await alice.expect("The analysis of match 1 is ready")
    summary, errors = await alice.ask("analyse 1"), await alice.ask("analyse 1 1")
    assert any(line.endswith("game 1, 61: 8/2 6/5; best 13/7 8/7") for line in summary)
    assert errors[0] == "Game 1, bob, 61: 8/2 6/5 (very bad)"
    assert max(map(len, summary + errors)) < 80
    assert await alice.ask("analyse 1 9") == ["Match 1 has no errors in a game 9."]


async def test_a_hint_can_be_typed_back_as_a_move(start_server):
    alice = await text.player(await start_server(no_bots=False), "alice")
    await alice.send("invite CasualBot 1 unrated")
    await alice.expect("Please move|your turn to move")
    await alice.send("hint")
    best = re.match(r" +1\. (.+?) +[+-]\d", await alice.expect(r"^ +1\. "))[1]
    await alice.send(f"move {best}")
    await alice.expect("CasualBot rolls")


async def test_a_bots_reason_for_declining_reaches_a_text_client(start_server):
    alice = await text.player(await start_server(no_bots=False), "alice")
    await alice.send("invite CasualBot 31")
    assert "CasualBot" in await alice.expect("up to 25 points")
