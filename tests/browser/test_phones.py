"""The smallest phones, upright and sideways, and hands that are not exact."""

from playwright.async_api import expect

from tests.support.browser import (
    accessibility_violations,
    box_of,
    button,
    checkers_that_can_move,
    covered_by_notices,
    overflow,
    register,
    sit_down,
    spot,
)

UPRIGHT = {"width": 320, "height": 568}
SIDEWAYS = {"width": 568, "height": 320}
WIDEST_NAME = "W" * 20

_NUMBER_SIZE = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
_TEXT_OUTSIDE_ITS_BOX = """() => [...document.querySelectorAll(
        "dialog, dialog *, #result, #result *, #actions p, .toast, .listing li, .listing .about")]
    .filter((part) => part.clientWidth && part.scrollWidth > part.clientWidth + 12)
    .map((part) => part.outerHTML)"""


async def each_way_up(page):
    for size in (UPRIGHT, SIDEWAYS):
        await page.set_viewport_size(size)
        await page.evaluate("new Promise((f) => requestAnimationFrame(() => setTimeout(f)))")
        yield size


async def assert_fits(page):
    assert (await overflow(page))[0] == 0
    assert await page.evaluate(_TEXT_OUTSIDE_ITS_BOX) == []
    assert await covered_by_notices(page) == []


async def test_the_table_on_the_smallest_phone(server, open_page, rolls):
    rolls += [(1, 6), (2, 1)]
    page = await open_page(viewport=UPRIGHT, has_touch=True)
    bob = await sit_down(page, server, length=0, opponent=WIDEST_NAME, redoubles=1)
    await button(page, "Resign").tap()
    await assert_fits(page)
    await button(page, "A single game").tap()
    await bob.until(lambda: "reject" in bob.allowed)
    await bob.ask("reject")
    rejected = page.locator("#toasts").get_by_text("rejects the resignation")
    await expect(rejected).to_be_in_viewport(ratio=1)
    async for _ in each_way_up(page):
        await assert_fits(page)
        assert await page.locator(".point-number").first.evaluate(_NUMBER_SIZE) >= 11

    for key in "61":
        await checkers_that_can_move(page).first.press(key)
    await button(page, "Confirm").tap()
    await bob.until(lambda: "double" in bob.allowed)
    await bob.ask("double")
    await expect(button(page, "Take")).to_be_enabled()
    async for size in each_way_up(page):
        await assert_fits(page)
        drop, take = [await box_of(button(page, name)) for name in ("Pass", "Take")]
        assert min(drop["width"], drop["height"], take["width"], take["height"]) >= 44
        assert take["x"] - drop["x"] - drop["width"] >= (20 if size == SIDEWAYS else 12)

    await button(page, "Pass").tap()
    result = page.get_by_role("region", name="Result")
    await expect(result).to_be_visible()
    async for _ in each_way_up(page):
        await assert_fits(page)
        await expect(button(page, "Next game")).to_be_in_viewport(ratio=1)
    assert await accessibility_violations(page) == []
    await button(page, "Show the board").tap()
    await expect(result).to_be_hidden()
    await expect(button(page, "Next game")).to_be_visible()
    await assert_fits(page)
    await button(page, "Show the result").tap()
    await expect(result).to_be_visible()

    await server.login("alice")
    await expect(button(page, "Reconnect")).to_be_in_viewport(ratio=1)
    async for _ in each_way_up(page):
        await assert_fits(page)
        await expect(button(page, "Reconnect")).to_be_in_viewport(ratio=1)


async def test_the_lobby_has_room_for_long_names_and_its_banner(server, open_page):
    page = await open_page(viewport=UPRIGHT)
    await page.goto(server.url)
    await expect(page.locator("#account button").last).to_be_in_viewport(ratio=1)
    await register(page, server, "M" * 20)
    bob = await server.register(WIDEST_NAME)
    await bob.ask("invite", name="M" * 20, length=5)
    await expect(button(page, "Accept")).to_be_visible()
    await server.login("M" * 20)
    await expect(button(page, "Reconnect")).to_be_in_viewport(ratio=1)
    assert (await overflow(page))[0] == 0
    assert await page.evaluate(_TEXT_OUTSIDE_ITS_BOX) == []
    for part in (".site-header", "#invitations", "#lobby-chat", ".site-footer"):
        await page.locator(part).scroll_into_view_if_needed()
        await assert_fits(page)
    await button(page, "Site menu").click()
    links = await page.get_by_role("navigation", name="Site").get_by_role("link").all()
    assert len(links) == 5
    for link in links:
        await expect(link).to_be_in_viewport(ratio=1)
    await page.get_by_role("link", name="Learn").click(trial=True)


async def test_a_double_click_on_roll_and_a_tap_that_slips(server, page, rolls):
    rolls += [(6, 1), (5, 2)]
    bob = await sit_down(page, server, length=3)
    await bob.ask("move", notation="13/7 8/7")
    await expect(button(page, "Roll")).to_be_visible()
    box = await box_of(button(page, "Roll"))
    at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}
    # The clicks carry their own times, so the dice can land between them on any machine.
    mouse, now = await page.context.new_cdp_session(page), await page.evaluate("Date.now() / 1000")
    for count, time in ((1, now), (2, now + 0.2)):
        for kind in ("mousePressed", "mouseReleased"):
            click = {"type": kind, "clickCount": count, "timestamp": time}
            await mouse.send("Input.dispatchMouseEvent", at | click)
        await expect(button(page, "Swap dice")).to_be_visible()

    x, y = await spot(page, 13)
    await page.mouse.move(x, y)
    await page.mouse.down()
    await page.mouse.move(x + 6, y + 12)
    await page.mouse.up()
    await expect(page.locator("#announcements p").last).to_have_text("13 to 8.")
