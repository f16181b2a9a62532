import re

from gammond.rules import dice
from tests.support import text_client as text
from tests.support.engine import needs_engine
from tests.support.json_play import awaited, seated_pair
from tests.support.practice import import_blunders

pytestmark = needs_engine


async def test_cards_and_the_daily_problem(start_server):
    server = await start_server(analyse_here=False)
    bob = await text.player(server, "bob")
    match_id = await import_blunders(server, "bob")
    assert (await bob.ask("answer take"))[0].startswith("** There is nothing to answer")
    assert (await bob.ask("practice hard"))[0].startswith("** The filters are")

    asked = await bob.ask("practice cube")
    assert "You are O. Type 'answer take' or 'answer drop'." in asked
    wrong = await bob.ask("answer pass")
    assert re.fullmatch(r"Wrong: drop loses 0\.\d+\. The best is take\.", wrong[0])
    assert f"From game 1 of match {match_id}." in wrong
    assert "You are O, to play 6 1. Type 'answer' and your play." in await bob.ask("practise")
    assert (await bob.ask("answer take"))[0].startswith("** Cannot read 'take'")
    assert (await bob.ask("answer 13-7 8-7"))[0] == "Right: 13/7 8/7 is the best."
    assert (await bob.ask("practice"))[0].startswith("No card is due.")

    await bob.send("daily")
    await bob.expect("Type 'answer' and your play")
    best = (await server.parts.services.coaching.daily.standing(None)).problem.solution
    best = re.search(r'"best":"(.*?)"', best)[1]
    answered = await bob.ask(f"answer {best}")
    assert answered[-2] == "Answers from 1 player:"
    assert answered[-1].split() == ["100%", *best.split(), "0.000"]
    assert max(map(len, asked + wrong + answered)) < 80


async def test_the_tutor_stops_a_blunder_until_it_is_repeated(start_server, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda *_: (3, 1))
    alice = await text.player(await start_server(no_bots=False), "alice")
    await alice.ask("tutor on")
    await alice.send("invite CasualBot 1 unrated")
    await alice.expect("Please move|your turn to move")
    await alice.send("move 8/7 6/3")
    assert (await alice.expect("Tutor: 8/7 6/3 loses")).endswith("Better is 8/5 6/5.")
    await alice.send("move 8/7 6/3")
    await alice.expect("CasualBot rolls")


async def test_there_is_no_tutor_between_people(server):
    mover, _ = await awaited(*await seated_pair(server, rated=False))
    assert await mover.refusal("tutor", action="double") == "no_hints"
