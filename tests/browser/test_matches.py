"""Whole games and matches."""

import asyncio
import json
import re
from urllib.parse import urlsplit

from playwright.async_api import expect

from gammond.formats.notation import format_play
from gammond.rules.game import Phase
from gammond.rules.plays import legal_plays
from tests.support import text_client
from tests.support.browser import SIDEWAYS, UPRIGHT, button, checkers_that_can_move, register
from tests.support.live_positions import OPENING_31

MOST_BYTES_TO_FIRST_BOARD = 150_000
SOMETHING_TO_DO = "#cursor button, #actions .primary:enabled, #result:not([hidden]) .primary"


async def play_by_keyboard(page):
    """Play until the match is over: Enter does everything but answer a question."""
    while True:
        label = await page.locator(SOMETHING_TO_DO).first.text_content()
        if label == "Rematch":
            return
        if label in ("Accept", "Take"):
            await expect(button(page, label)).to_be_enabled()
            await page.keyboard.press(label[0].lower())
        else:
            await page.keyboard.press("Enter")


async def tab_to(page, target):
    for _ in range(30):
        await page.keyboard.press("Tab")
        if await target.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError(f"Tab never reaches {target}")


async def play_over_telnet(bob, table):
    """Double at the first chance, play the first game out, and resign any others."""
    doubled = False
    while not table.match.outcome:
        match, heard = table.match, len(bob.heard)
        game = match.game
        if 0 not in match.awaited:
            await bob.until(lambda heard=heard: len(bob.heard) > heard)
        elif game.phase is Phase.OVER:
            await bob.ask("join")
        elif game.number > 1:
            await bob.ask("resign n")
        elif game.phase is Phase.ROLL:
            await bob.ask("roll" if doubled else "double")
            doubled = True
        else:
            position = game.position(0)
            play = max(legal_plays(position, game.dice).values())
            await bob.ask(f"move {format_play(position, play)}")


async def test_a_browser_and_a_telnet_user_play_a_rated_match(server, page):
    await register(page, server, "alice")
    bob = await text_client.player(server, "bob", mode="telnet")
    await expect(page.get_by_role("region", name="Online")).to_contain_text("bob")
    await bob.ask("invite alice 3")
    await expect(page.get_by_role("region", name="Invitations")).to_contain_text(
        "3-point match · rated"
    )
    await button(page, "Accept").click()
    await expect(page.get_by_role("heading", name="3-point match")).to_be_visible()
    (table,) = server.parts.all_tables()

    await bob.ask("kibitz Good luck")
    await expect(page.get_by_role("log", name="Table chat")).to_contain_text("bob Good luck")
    await page.get_by_label("Say something", exact=True).fill("You too")
    await page.keyboard.press("Enter")
    await bob.expect("alice kibitzes: You too")

    await page.set_viewport_size(SIDEWAYS)
    await page.locator("#stage").focus()
    await asyncio.gather(play_over_telnet(bob, table), play_by_keyboard(page))

    record = (await server.http.get(f"/api/v1/matches/{table.info.id}")).json()
    result = page.get_by_role("region", name="Result")
    winner = "You win" if record["winner"] == "alice" else "bob wins"
    await expect(result).to_contain_text(f"{winner} the match")
    rating = (await server.http.get("/api/v1/users/alice")).json()["rating"]
    await expect(result).to_contain_text(f"1500.0 → {rating:.1f}")

    notes = json.loads(await page.evaluate(f"localStorage['gammond:dice:{table.info.id}']"))
    dice = record["games"][0]["dice"]
    assert notes["1"] == {
        "commitment": dice["commitment"],
        "seat": 1,
        "nonce": dice["rolls"][-1]["nonces"][1],
    }
    assert len(notes["1"]["nonce"]) == 32

    await button(page, "Rematch").click()
    await bob.expect("alice wants to play a 3 point match")


async def test_a_game_against_a_bot_by_keyboard_alone(server_with_bots, open_page):
    page = await open_page(viewport=SIDEWAYS)
    await page.goto(server_with_bots.url)
    await tab_to(page, button(page, "Play a bot"))
    await page.keyboard.press("Enter")
    await tab_to(page, button(page, "Start"))
    await page.keyboard.press("Enter")

    await expect(checkers_that_can_move(page).first).to_be_focused()
    await expect(page).to_have_title(re.compile("Your turn"))
    heard = page.locator("#announcements")
    await expect(heard).to_contain_text(re.compile(r"You (start with|roll) \d and \d"))
    await page.keyboard.press("b")
    await expect(heard).to_contain_text("You: 2 on 24, 5 on 13, 3 on 8, 5 on 6; 167 pips")

    await play_by_keyboard(page)
    await expect(heard).to_contain_text(re.compile("wins? "))
    await tab_to(page, button(page, "Rematch"))
    await page.keyboard.press("Enter")
    await expect(checkers_that_can_move(page).first).to_be_focused()


async def test_a_hint_about_the_cube_is_a_sentence(server_with_bots, page):
    await page.goto(f"{server_with_bots.url}/#play={OPENING_31.replace(':31:', ':00:')}")
    await button(page, "Start").click()
    await expect(button(page, "Double")).to_be_visible()
    await button(page, "Hint").click()
    await expect(page.locator("#toasts")).to_contain_text("Hint: do not double.")


async def test_a_newcomer_plays_a_bot_in_two_clicks_and_few_bytes(server_with_bots, open_page):
    page = await open_page(viewport=UPRIGHT, reduced_motion="no-preference")
    requests, sockets = [], []
    page.on("request", lambda request: requests.append(request))
    page.on("websocket", lambda socket: sockets.append(socket))
    await page.goto(server_with_bots.url)
    await expect(page.locator("#online li")).to_contain_text(
        ["just learnt", "club player", "tournament player", "World class"]
    )
    await button(page, "Play a bot").click()
    await expect(page.get_by_label("Expert", exact=True)).to_be_in_viewport(ratio=1)
    await button(page, "Start").click()
    await checkers_that_can_move(page).first.wait_for(state="attached")

    hosts = {urlsplit(each.url).netloc for each in (*requests, *sockets)}
    assert hosts == {urlsplit(server_with_bots.url).netloc}
    sizes = [await request.sizes() for request in requests]
    received = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    assert 20_000 < received < MOST_BYTES_TO_FIRST_BOARD
    assert await page.evaluate("document.cookie") == ""

    await button(page, "Hint").click()
    await expect(page.locator("#board .arrow.best").first).to_be_visible()
