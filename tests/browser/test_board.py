"""Moving checkers, answering the cube, and fitting the screen."""

import re

from playwright.async_api import expect

from tests.support.browser import (
    DESKTOP,
    SIDEWAYS,
    UPRIGHT,
    accessibility_violations,
    button,
    checkers_that_can_move,
    enter_play,
    overflow,
    pass_turn_to_browser,
    plays_heard,
    sit_down,
    spot,
)
from tests.support.json_play import act

SMALLEST_TARGET = 24
"""In pixels, as WCAG 2.2 asks."""


async def drag(page, start, end):
    await page.mouse.move(*await spot(page, start))
    await page.mouse.down()
    await page.mouse.move(*await spot(page, end), steps=3)
    await page.mouse.up()


async def seated_to_start(page, server):
    """Returns bob and the browser's dice, larger first, once it has won an opening roll."""
    bob = await sit_down(page, server)
    while bob.state["turn"] == bob.seat:
        await bob.ask("resign")
        await button(page, "Accept").click()
        await bob.until(lambda: bob.state["outcome"])
        await bob.ask("invite", name="alice", length=1)
        await page.get_by_role("dialog").get_by_role("button", name="Accept").click()
        await bob.until(lambda: not bob.state["outcome"])
    await checkers_that_can_move(page).first.wait_for(state="attached")
    return bob, bob.state["dice"]


async def test_tap_swap_undo_and_drag(server, open_page):
    page = await open_page(viewport=UPRIGHT, has_touch=True)
    bob, (high, low) = await seated_to_start(page, server)
    latest = page.locator("#announcements p").last

    await page.touchscreen.tap(*await spot(page, 8))
    await expect(latest).to_have_text(f"8 to {8 - high}.")
    await expect(button(page, "Confirm")).to_be_disabled()
    await button(page, "Undo").tap()
    await button(page, "Swap dice").tap()
    await page.touchscreen.tap(*await spot(page, 8))
    await expect(latest).to_have_text(f"8 to {8 - low}.")

    await page.mouse.move(*await spot(page, 13))
    await expect(page.locator("#board .spot.target")).to_have_count(1)
    await drag(page, 13, 19)
    await expect(button(page, "Confirm")).to_be_disabled()
    await drag(page, 13, 13 - high)
    await button(page, "Confirm").tap()

    (play,) = await bob.until(lambda: plays_heard(bob))
    assert play["steps"] == [[8, 8 - low], [13, 13 - high]]


async def test_only_a_deliberate_answer_takes_a_double_or_beavers(server, page):
    await page.clock.install(time=0)
    await page.clock.pause_at(3600)
    await page.set_viewport_size(UPRIGHT)
    bob = await sit_down(page, server, length=0, opponent="bob_with_a_long_name", redoubles=1)
    await pass_turn_to_browser(bob)
    await enter_play(page)
    await page.keyboard.press("Enter")
    await bob.until(lambda: "double" in bob.allowed)
    await bob.ask("double")

    take = button(page, "Take")
    await expect(page.locator("#actions")).to_contain_text(f"{bob.name} doubles to 2")
    await expect(button(page, "Beaver")).to_be_in_viewport(ratio=1)
    for _ in range(3):
        await take.dblclick(force=True)
        await page.clock.run_for(400)
    await page.clock.run_for(1000)
    await expect(take).to_be_enabled()
    for key in ("Enter", "Space", "Enter"):
        await page.keyboard.press(key)
    await expect(take).to_be_visible()
    assert (await bob.ask("state"))["state"]["offer"] == {"by": 0, "value": 2, "redoubles": 0}

    await button(page, "Beaver").click()
    await bob.until(lambda: bob.state["offer"] == {"by": 1, "value": 4, "redoubles": 1})
    await bob.ask("accept")
    await expect(page.locator("#board .cube")).to_have_text("4")


async def test_resigning_leads_to_the_crawford_game(server, page):
    bob = await sit_down(page, server, length=3)
    await button(page, "Resign").click()
    await button(page, "A gammon").click()
    await bob.until(lambda: "accept" in bob.allowed)
    await bob.ask("accept")
    await expect(page.get_by_role("heading", name="bob wins a gammon: 2 points")).to_be_visible()
    assert await accessibility_violations(page) == []

    await button(page, "Next game").click()
    await act(bob)
    await expect(page.get_by_role("heading", level=1)).to_contain_text("Crawford")
    await expect(page.get_by_role("region", name="bob")).to_contain_text("2/3")
    await expect(page.locator("#board .cube")).to_have_count(0)

    await bob.ask("leave")
    await bob.ask("concede", name="alice")
    await page.goto(f"{server.url}/matches/{bob.state['match']}")
    await expect(page.locator(".diagram .cube")).to_have_count(1)
    await page.get_by_role("navigation", name="Games").get_by_text("2").click()
    await expect(page.locator(".diagram .cube")).to_have_count(0)


async def test_the_table_fits_every_screen_and_is_accessible(server, page):
    bob = await sit_down(page, server, length=5, clock={"reserve": 120, "delay": 12})
    await pass_turn_to_browser(bob)
    await enter_play(page)
    await expect(page.get_by_role("timer").last).to_have_text(re.compile(r"(10:00|9:\d\d)"))
    await expect(page.locator(".player").get_by_role("img", name="provisional")).to_have_count(2)

    for size, scheme in ((UPRIGHT, "dark"), (SIDEWAYS, "light"), (DESKTOP, "dark")):
        await page.set_viewport_size(size)
        await page.emulate_media(color_scheme=scheme)
        assert await accessibility_violations(page) == []
        assert await overflow(page) == (0, 0)
        for part in await page.locator("#board .frame, .player, #table button:visible").all():
            await expect(part).to_be_in_viewport(ratio=0.99)
        (x, y), (next_x, next_y) = await spot(page, 1), await spot(page, 2)
        assert abs(x - next_x) + abs(y - next_y) >= SMALLEST_TARGET

    await button(page, "Menu").click()
    assert await accessibility_violations(page) == []
    await page.get_by_label("Home board on the left").check()
    assert (await spot(page, 1))[0] < (await spot(page, 12))[0]
