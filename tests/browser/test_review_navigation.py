"""Review pages across logins, the Back button and time zones, in chromium."""

import re

from playwright.async_api import expect

from gammond.rules import actions
from gammond.rules.terms import Terms
from tests.support.browser import accessibility_violations, button, overflow, register
from tests.support.engine import needs_engine
from tests.support.match_files import MAT, changed
from tests.support.random_matches import PLAIN, random_match
from tests.support.server import PASSWORD
from tests.support.stored_matches import add_match, add_player, add_short_match

CURRENT = "#moves [aria-current]"


async def add_pair(server):
    database = server.parts.database
    return database, await add_player(database, "alice"), await add_player(database, "bob")


async def test_back_and_logging_in_return_to_the_same_step(server, page):
    await add_match(*await add_pair(server), random_match(2, Terms(1), habits=PLAIN))
    name = "W" * 20
    await server.register(name)
    await page.goto(f"{server.url}/matches/1")
    second, third = [await page.locator("#moves a").nth(n).get_attribute("href") for n in (1, 2)]

    await page.keyboard.press("ArrowRight")
    await page.get_by_role("link", name="Verify dice").click()
    await page.keyboard.press("ArrowRight")
    await expect(page).to_have_url(f"{server.url}/matches/1{third}")
    await page.go_back()
    await expect(page).to_have_url(f"{server.url}/matches/1{second}")
    await expect(page.locator(CURRENT)).to_have_attribute("href", second)
    await page.set_viewport_size({"width": 320, "height": 640})
    assert (await overflow(page))[0] == 0

    await page.keyboard.press("ArrowRight")
    await page.get_by_role("link", name="Log in").click()
    dialog = page.get_by_role("dialog")
    await dialog.get_by_label("Name").fill(name)
    await dialog.get_by_label("Password").fill(PASSWORD)
    await page.keyboard.press("Enter")
    await expect(page).to_have_url(f"{server.url}/matches/1{third}")
    await expect(page.get_by_role("link", name=name)).to_be_visible()
    assert (await overflow(page))[0] == 0


async def test_dates_and_their_filter_are_the_readers(server, open_page):
    await add_short_match(*await add_pair(server), at="2025-03-15T02:00")
    page = await open_page(timezone_id="America/Chicago")
    await page.goto(f"{server.url}/players/alice")
    dates = page.locator("#history time")

    await page.get_by_label("From", exact=True).fill("2025-03-14")
    await page.get_by_label("To", exact=True).fill("2025-03-14")
    await button(page, "Filter").click()

    await expect(page).to_have_url(re.compile("until=2025-03-14"))
    await expect(dates).to_have_text(["Mar 14, 2025"])
    await expect(page.locator("#zone")).to_have_text("America/Chicago")
    await page.goto(f"{server.url}/players/alice?until=2025-03-14")
    await expect(dates).to_have_text(["Mar 14, 2025"])


async def test_imports_stay_true_after_back_and_are_shared_from_their_page(server, page):
    await register(page, server, "alice")
    for name in ("kept", "deleted"):
        await page.request.post(
            f"{server.url}/api/v1/imports",
            data=changed(MAT, "Zoë", name),
            headers={"Origin": server.url},
        )
    await page.goto(f"{server.url}/players/alice")
    rows = page.locator("#import-list li")
    await expect(rows).to_have_count(2)

    page.once("dialog", lambda question: question.accept())
    await page.get_by_role("button", name="Delete deleted").click()
    await expect(rows).to_have_count(1)
    await page.get_by_label("Shared").check()
    await expect(page.get_by_role("log")).to_contain_text("Anyone can now open")
    await rows.get_by_role("link").click()
    await expect(page.get_by_label("Share this match")).to_be_checked()
    await page.go_back()
    await expect(rows).to_have_text([re.compile("kept vs bob")])
    await expect(page.get_by_label("Shared")).to_be_checked()

    await page.go_forward()
    await page.get_by_label("Share this match").uncheck()
    await expect(page.get_by_text("The link opens only for you")).to_be_visible()
    await expect(page.get_by_text("Imported, private")).to_be_visible()
    assert (await server.http.get("/matches/1")).status_code == 404
    assert await accessibility_violations(page) == []
    await page.go_back()
    await expect(page.get_by_label("Shared")).not_to_be_checked()


@needs_engine
async def test_a_drop_ends_the_graph_and_one_decision_has_no_pr(server, page):
    opening = actions.OpeningRoll((3, 1)), actions.Move(0, ((8, 5), (6, 5)))
    cube = actions.Double(1), actions.Drop(0)
    await add_short_match(
        *await add_pair(server), *opening, *cube, terms=Terms(3, head_start=(0, 2), crawford=False)
    )
    await page.goto(f"{server.url}/matches/1?at=99")

    await button(page, "Analyse this match as a guest").click()

    await expect(page.locator("#graph b")).to_have_text("0.0%")
    await page.keyboard.press("ArrowLeft")
    await expect(page.locator(CURRENT)).to_contain_text("Drops")
    await expect(page.locator("#graph b")).to_have_text("0.0%")
    await page.keyboard.press("f")
    await expect(page.locator("#graph b")).to_have_text("100.0%")
    for on_another_keyboard, chance in (("ب", "0.0%"), ("φ", "100.0%")):
        await page.dispatch_event("body", "keydown", {"key": on_another_keyboard, "code": "KeyF"})
        await expect(page.locator("#graph b")).to_have_text(chance)
    await expect(page.locator(".summary").last.locator("dd").first).to_have_text(
        "\N{EN DASH}1 decision"
    )
