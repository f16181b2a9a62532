"""The browser as it meets a hosted server: through Caddy, over HTTPS, on Postgres."""

from playwright.async_api import expect

from tests.support.browser import button, enter_play, pass_turn_to_browser, plays_heard
from tests.support.caddy import caddy
from tests.support.ports import free_port


async def test_a_guest_plays_reloads_and_verifies_the_dice(
    start_server, postgres_url, open_page, pytestconfig, tmp_path
):
    server = await start_server(database_url=postgres_url, trusted_proxies="127.0.0.1/32")
    bob, port = await server.register("bob"), free_port()
    await bob.ask("seek", length=1, rated=False)
    async with caddy(pytestconfig.rootpath / "deploy/Caddyfile", tmp_path, port, server.http_port):
        page = await open_page(ignore_https_errors=True)  # chromium does not know Caddy's root
        sockets = []
        page.on("websocket", lambda socket: sockets.append(socket.url))
        await page.goto(f"https://127.0.0.1:{port}")
        await page.get_by_role("region", name="Open offers").get_by_role("button").last.click()
        await bob.until(lambda: bob.state and bob.state["nonces"][1 - bob.seat])
        assert set(sockets) == {f"wss://127.0.0.1:{port}/ws"}
        (cookie,) = await page.context.cookies()
        assert (cookie["secure"], cookie["httpOnly"]) == (True, True)

        await pass_turn_to_browser(bob)
        await enter_play(page)
        await button(page, "Confirm").click()
        await bob.until(lambda: any(play["seat"] != bob.seat for play in plays_heard(bob)))
        await page.reload()
        await expect(page.get_by_role("img", name="You play")).to_be_visible()

        await bob.ask("resign")
        await button(page, "Accept").click()
        await page.get_by_role("link", name="Verify the dice").click()
        await expect(page.locator(".banner.passed")).to_contain_text("this browser saw in play")
