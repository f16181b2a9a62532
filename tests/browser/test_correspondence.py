"""A returning player's visit: the home page, several matches in a row, and a holiday."""

import re

from playwright.async_api import expect

from gammond.rules.terms import CORRESPONDENCE_PRESETS
from tests.support.browser import (
    UPRIGHT,
    accessibility_violations,
    button,
    enter_play,
    overflow,
    register,
)
from tests.support.correspondence import listed, start, take_turn


async def test_a_visit(open_page, server, rolls):
    page = await open_page(viewport=UPRIGHT)
    await register(page, server, "alice")
    await page.goto("about:blank")
    bob, carol = await server.register("bob"), await server.register("carol")
    rolls += [(3, 1), (6, 5), (4, 2), (2, 1)]
    later = await start(server, "bob", "alice", clock=CORRESPONDENCE_PRESETS["7days"])
    await take_turn(bob, later)
    urgent = await start(server, "carol", "alice", clock=CORRESPONDENCE_PRESETS["1day"])
    await carol.ask("move", match=urgent, notation="8/4 6/4")

    await page.goto(server.url)
    boards = page.locator("#turn-boards").get_by_role("link")
    await expect(boards).to_contain_text(["carol", "bob"])
    await expect(page).to_have_title(re.compile(r"^\(2\) "))
    assert (await overflow(page))[0] == 0
    assert await accessibility_violations(page) == []

    await boards.first.click()
    await expect(page.locator("#far-player")).to_contain_text("8/4 6/4")
    await expect(page.locator("#board .arrow.trail").first).to_be_attached()
    await expect(page.locator("#near-player").get_by_role("timer")).to_contain_text("1d 11h")
    await enter_play(page)
    await button(page, "Confirm").click()
    await expect(page).to_have_title(re.compile(r"^\(1\) "))
    await button(page, "Next match (1)").click()
    await expect(page.locator("#far-player")).to_contain_text("bob")
    await page.reload()
    await enter_play(page)
    await button(page, "Confirm").click()
    await button(page, "Lobby").wait_for()
    await bob.ask("holiday", days=2)
    await expect(page.locator("#far-player")).to_contain_text("On holiday")
    await button(page, "Lobby").click()
    await expect(page.get_by_role("heading", name="No match waits for you")).to_be_visible()

    await take_turn(carol, urgent)
    await expect(boards).to_contain_text(["carol"])
    await page.get_by_label("Bear off for me").check()
    await button(page, "Take a holiday").click()
    await button(page, "Stop my clocks").click()
    await expect(boards).to_contain_text(["On holiday until"])
    assert (await listed(carol, urgent))["holidays"][1]
    assert server.session_of("alice").preferences.autobearoff

    await carol.ask("concede", match=urgent)
    await expect(page.locator("#toasts")).to_contain_text("You have won your match against carol.")


async def test_a_match_against_a_bot_begins_from_the_form(page, start_server):
    server = await start_server(no_bots=False, engine_workers=1)
    await register(page, server, "alice")
    await button(page, "Play a bot").click()
    await page.get_by_label("3 days").check()
    await expect(page.get_by_label("Blitz")).to_be_hidden()
    await button(page, "Start").click()
    await expect(page.locator("#match-title")).to_contain_text("3 days a move")
    await enter_play(page)
    await button(page, "Confirm").click()
    await expect(button(page, "Confirm")).to_be_hidden()
    await enter_play(page)
    await expect(button(page, "Confirm")).to_be_enabled()


async def test_another_player_watches_from_the_home_page(page, server, rolls):
    bob, _ = await server.register("bob"), await server.register("carol")
    rolls.append((3, 1))
    match = await start(server, "bob", "carol")
    await register(page, server, "alice")
    await page.locator("#by-correspondence").get_by_role("button", name="Watch").click()
    await expect(page.locator("#near-player")).to_contain_text("bob")
    await bob.ask("move", match=match, notation="8/5 6/5")
    await expect(page.locator("#near-player")).to_contain_text("8/5 6/5")
    await button(page, "Menu").click()
    await button(page, "Leave").click()
    await expect(page.locator("#by-correspondence")).to_be_visible()
