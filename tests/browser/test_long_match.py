"""The page of a match that is listed in parts, in chromium."""

from playwright.async_api import expect

from tests.browser.test_review import CURRENT, assert_usable, store
from tests.web.test_long_matches import long_session


async def test_links_lead_from_one_part_to_another(server, open_page):
    url = await store(server, long_session())
    page = await open_page()
    await page.goto(f"{url}?at=3800")
    await expect(page.get_by_role("link", name="Later games")).to_have_count(0)
    await assert_usable(page)

    # Such a link is what the analysis gives for a player's worst errors.
    await page.locator(".game-tabs a").first.evaluate("link => link.href = '?at=1'")
    await page.locator(".game-tabs a").first.click()
    await expect(page.locator(f"table[data-game='1'] {CURRENT.split()[1]}")).to_be_visible()
    await page.get_by_role("link", name="Later games").click()
    await expect(page.get_by_role("link", name="Earlier games")).to_be_visible()
