"""Coming back after a reload, a restart or another login."""

from playwright.async_api import expect

from tests.support.browser import button, enter_play, pass_turn_to_browser, plays_heard, sit_down
from tests.support.server import spawned

CLOCK = {"reserve": 120, "delay": 12}


async def position(page):
    return await page.locator("#board").get_by_role("img").get_attribute("aria-label")


async def test_a_match_goes_on_after_a_reload_and_a_crash(sqlite_url, page):
    async with spawned(database_url=sqlite_url) as server:
        bob = await sit_down(page, server, clock=CLOCK)
        await pass_turn_to_browser(bob)
        await enter_play(page)
        entered = await position(page)

        await page.reload()
        await enter_play(page)
        assert await position(page) == entered

        await server.kill()
        await expect(page.get_by_text("Reconnecting")).to_be_visible()

    async with spawned(database_url=sqlite_url, http_port=server.http_port) as restarted:
        await expect(page.get_by_text("The server was restarted")).to_be_visible()
        await expect(page.get_by_text("Reconnecting")).to_be_hidden()
        await expect(page.get_by_text("Resume it now")).to_be_visible()
        bob = await restarted.login("bob")
        await enter_play(page)
        assert await page.get_by_text("Resume it now").count() == 0
        assert await position(page) == entered
        await button(page, "Confirm").click()
        assert (await bob.until(lambda: plays_heard(bob)))[0]["seat"] == 1

        await expect(page.locator(".clock.running")).to_have_count(1)
        await restarted.login("alice")
        await expect(page.locator(".clock.running")).to_have_count(0)


async def test_a_replaced_window_waits_to_be_asked_back(server, page):
    await sit_down(page, server)
    elsewhere = await server.login("alice")
    await expect(page.get_by_text("You have logged in somewhere else.")).to_be_visible()
    await elsewhere.ask("leave")

    await button(page, "Reconnect").click()
    assert (await elsewhere.expect("bye"))["why"] == "replaced"
    await expect(page.get_by_role("heading", name="The match is saved")).to_be_visible()
    await button(page, "Lobby").click()
    saved = page.get_by_role("region", name="Saved matches")
    await expect(saved).to_contain_text("against bob")

    await button(page, "Concede").click()
    await page.get_by_role("dialog").get_by_role("button", name="Concede").click()
    await expect(saved).to_be_hidden()
    assert (await server.http.get("/api/v1/matches/1")).json()["winner"] == "bob"
