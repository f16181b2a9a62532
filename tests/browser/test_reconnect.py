"""Coming back after a reload, a restart or another login."""

from playwright.async_api import expect

from tests.support.browser import (
    button,
    checkers_that_can_move,
    enter_play,
    pass_turn_to_browser,
    plays_heard,
    register,
    sit_down,
)
from tests.support.json_play import act, awaited, resign_game, seated_pair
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
        await button(page, "Confirm").click()
        await expect(page.locator("#actions")).to_contain_text("Your play will be sent")
        assert await position(page) == entered
        await button(page, "Undo").click()
        await enter_play(page)

    async with spawned(database_url=sqlite_url, http_port=server.http_port) as restarted:
        await expect(page.get_by_text("The server was restarted")).to_be_visible()
        await expect(page.get_by_text("Reconnecting")).to_be_hidden()
        await expect(page.get_by_text("Resume it now")).to_be_visible()
        bob = await restarted.login("bob")
        await expect(button(page, "Confirm")).to_be_enabled()
        assert await page.get_by_text("Resume it now").count() == 0
        assert await position(page) == entered
        await button(page, "Confirm").click()
        assert (await bob.until(lambda: plays_heard(bob)))[0]["seat"] == 1

        await expect(page.locator(".clock.running")).to_have_count(1)
        await restarted.login("alice")
        await expect(page.locator(".clock.running")).to_have_count(0)


async def test_a_play_confirmed_offline_is_sent_and_a_reload_keeps_the_log(server, page, rolls):
    links, online = [], True

    async def relay(link):
        if online:
            links.append((link, link.connect_to_server()))
        else:
            await link.close()

    await page.route_web_socket("**/ws", relay)
    rolls += [(6, 2), (3, 1), (5, 4)]  # the last lets bob enter, so the server plays nothing
    bob = await sit_down(page, server)
    await bob.ask("move", notation="24/18 24/22")
    await bob.ask("kibitz", text="Good luck")
    await checkers_that_can_move(page).last.press("3")
    await checkers_that_can_move(page).last.press("1")

    online = False
    for end in links[-1]:
        await end.close()
    await expect(page.get_by_text("Reconnecting")).to_be_visible()
    await button(page, "Confirm").click()
    await expect(page.locator("#actions")).to_contain_text("Your play will be sent")
    online = True
    await bob.until(lambda: len(plays_heard(bob)) == 2)
    assert plays_heard(bob)[1]["steps"] == [[6, 3], [3, 2]]

    log = page.get_by_role("log", name="Table chat").locator("p")
    lines = ["Game 1.", "bob starts with 6 and 2.", "6-2: 24/18 24/22", "bob Good luck"]
    lines.append("3-1: 6/3* 3/2")
    await expect(log).to_have_text(lines)
    await page.reload()
    await expect(log).to_have_text(lines)
    await expect(page.get_by_role("region", name="bob")).to_contain_text("6-2: 24/18 24/22")


async def test_a_watcher_has_every_move_and_stays_through_restarts(sqlite_url, page):
    plays = page.get_by_role("log", name="Table chat").get_by_role("img")
    paused = page.get_by_text("Stay here to watch it when it goes on.")

    async def play_on(server):
        players = [await server.login(name) for name in ("alice", "bob")]
        for player in players:
            await player.expect("table", how="resumed")
        await expect(paused).to_be_hidden()
        await act((await awaited(*players))[0])
        (game,) = (await server.http.get("/api/v1/matches/1")).json()["games"]
        await expect(plays).to_have_count(sum(each["type"] == "move" for each in game["actions"]))
        return players

    async with spawned(database_url=sqlite_url) as server:
        players = await seated_pair(server, length=1)
        await act((await awaited(*players))[0])
        carol = await server.register("carol")
        await carol.ask("watch", match=1)
        await page.goto(f"{server.url}/#watch=1")
        await expect(plays).to_have_count(1)

        await expect(page.get_by_text("Only watchers read what you write here.")).to_be_visible()
        await page.get_by_label("Whisper to the watchers").fill("Bold")
        await page.keyboard.press("Enter")
        await carol.expect("chat", channel="whisper", text="Bold")
        await expect(page.get_by_role("log", name="Table chat")).to_contain_text(
            "(to watchers) Bold"
        )
        await server.kill()

    same = {"database_url": sqlite_url, "http_port": server.http_port}
    async with spawned(**same) as server:
        await expect(paused).to_be_visible()
        await play_on(server)
        await server.terminate()

    async with spawned(**same) as server:
        await expect(page.get_by_text("Reconnecting")).to_be_hidden()
        await expect(paused).to_be_visible()
        await resign_game(*await play_on(server))
        await expect(page.get_by_role("heading", name="bob wins the match")).to_be_visible()


async def test_a_watcher_learns_how_a_saved_match_ends(server, page):
    alice, _ = await seated_pair(server, length=1)
    await page.goto(f"{server.url}/#watch=1")
    await expect(page.locator("#table")).to_be_visible()
    await alice.ask("leave")
    result = page.get_by_role("region", name="Result")
    await expect(result).to_contain_text("The match is saved")
    await alice.ask("concede", match=1)
    await expect(result).to_contain_text("bob wins the match")
    await result.get_by_role("link", name="bob").click()
    await expect(page.get_by_role("dialog")).to_contain_text("bob")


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


async def test_a_script_that_failed_to_load_is_asked_for_again(server, page):
    await register(page, server, "alice")
    await page.route("**/account/own.js*", lambda route: route.abort())
    await button(page, "alice").click()
    await expect(page.locator("#toasts")).to_contain_text("Part of the page did not load")

    await page.unroute("**/account/own.js*")
    await button(page, "alice").click()
    await expect(button(page, "Change password")).to_be_visible()
