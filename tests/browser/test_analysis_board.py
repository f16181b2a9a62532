import re

from playwright.async_api import expect

from tests.support.browser import UPRIGHT, accessibility_violations, button, overflow, spot
from tests.support.engine import needs_engine
from tests.support.live_positions import LAST_ROLL, OPENING_31
from tests.support.short_matches import finished_match

pytestmark = needs_engine


async def test_from_a_review_along_a_line_to_a_game(start_server, page):
    server = await start_server(no_bots=False)
    match_id = await finished_match(await server.register("alice"), await server.register("bob"))
    await page.goto(f"{server.url}/matches/{match_id}")
    await page.get_by_role("link", name="Open on the analysis board").click()
    await expect(page.locator("#options tr.best")).to_be_visible()

    await page.get_by_label("Paste an XGID").fill(f"Look:\n{OPENING_31}\nX to play 31")
    await button(page, "Load").click()
    await expect(page.locator("#options tr.best th")).to_have_text("8/5 6/5")
    checkers = page.get_by_role("toolbar").get_by_role("button")
    for _ in range(2):
        await checkers.first.press("Enter")
    await expect(page.locator("#options [aria-pressed=true]")).to_contain_text("yours")
    await button(page, "Step on").click()
    await expect(page.locator("#question")).to_have_text("Dark on roll")
    await expect(page).to_have_url(re.compile(":-1:00:"))
    await page.get_by_text("All 21 rolls").click()
    await button(page, "6-1").click()
    await expect(page.locator("#options tr.best th")).to_have_text("13/7 8/7")
    assert await accessibility_violations(page) == []
    await button(page, "Start").click()
    await expect(page.locator("#question")).to_have_text("Light to play 3-1")

    await page.get_by_text("Share or save").click()
    await button(page, "Save this position").click()
    await expect(page.locator("#saved")).to_have_text("Saved for practice.")
    await page.get_by_role("link", name="Play it out").click()
    await expect(checkers.first).to_be_attached()


async def test_dragging_moves_a_checker_onto_any_point_or_off(server, page):
    await page.goto(f"{server.url}/analysis")
    await button(page, "Set up").click()

    async def drag(start, end):
        await page.mouse.move(*await spot(page, start, "#diagram"))
        await page.mouse.down()
        await page.mouse.move(*(await spot(page, end, "#diagram") if end else (1, 1)), steps=3)
        await page.mouse.up()

    light, dark = page.get_by_label("Light's checkers"), page.get_by_label("Dark's checkers")
    await drag(13, 7)
    await expect(light).to_have_value("24:2 13:4 8:3 7:1 6:5")
    await drag(1, 7)
    await expect(dark).to_have_value("24:1 18:1 13:5 8:3 6:5")
    await expect(light).to_have_value("24:2 13:4 8:3 6:5")
    await drag(6, None)
    await expect(light).to_have_value("24:2 13:4 8:3 6:4")


async def test_setting_up_and_rolling_out_on_a_phone(server, open_page):
    page = await open_page(viewport=UPRIGHT, has_touch=True)
    await page.goto(f"{server.url}/analysis")
    await button(page, "Set up").tap()
    await button(page, "Clear the board").tap()
    await expect(page.locator("#problem")).to_contain_text("no checker left")
    for point in ("2", "5"):
        await page.locator("#diagram .point-number").get_by_text(point, exact=True).tap()
    dark = page.get_by_label("Dark's checkers")
    await dark.fill("1:2")
    await dark.press("Enter")
    await expect(page).to_have_url(f"{server.url}/analysis?xgid={LAST_ROLL[:-2]}12")
    await expect(page.locator("#options b")).to_have_text("Double, take")
    await expect(page.locator("#race")).to_contain_text("Keith")

    await page.get_by_text("Rollouts").tap()
    await page.get_by_label("Trials").select_option("36")
    await button(page, "Roll out").tap()
    await expect(page.locator("#rollout-list")).to_contain_text("+0.111 ±")
    assert (await overflow(page))[0] == 0
    assert await accessibility_violations(page) == []
