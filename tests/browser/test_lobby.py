"""Accounts, finding a match, watching and talking; and the Learn page."""

import zipfile

from playwright.async_api import expect

from tests.support.browser import (
    SIDEWAYS,
    UPRIGHT,
    accessibility_violations,
    button,
    overflow,
    register,
)
from tests.support.json_play import act, awaited, seated_pair
from tests.support.server import PASSWORD

HOSTILE = '<img src=x onerror="document.title=1"><b>hello</b>'


async def submit(page, label, fields):
    dialog = page.get_by_role("dialog")
    for name, value in fields.items():
        await dialog.get_by_label(name).fill(value)
    await dialog.locator("form").get_by_role("button", name=label).click()


async def test_an_account_from_registration_to_deletion(server, page):
    await page.goto(f"{server.url}/#login")
    await button(page, "Register").click()
    await submit(page, "Register", {"Name": "alice", "Password": "x"})
    await expect(page.get_by_role("alert")).to_contain_text("A password has at least")
    await submit(page, "Register", {"Password": PASSWORD})
    await button(page, "Not now").click()

    await button(page, "alice").click()
    await button(page, "Change password").click()
    await submit(page, "Change", {"Old password": PASSWORD, "New password": "second-horse"})
    await expect(page.get_by_text("Your password is changed")).to_be_visible()
    await page.reload()

    await button(page, "alice").click()
    await button(page, "Recovery code").click()
    await submit(page, "Make a code", {"Password": "second-horse"})
    code = await page.get_by_role("textbox", name="Recovery code").input_value()
    await page.keyboard.press("Escape")
    await button(page, "alice").click()
    await button(page, "Log out").click()

    await button(page, "Log in").click()
    await button(page, "Lost password").click()
    recovery = {"Name": "alice", "Recovery code": code, "New password": "third-horse"}
    await submit(page, "Set the password", recovery)
    await button(page, "Not now").click()

    await button(page, "alice").click()
    async with page.expect_download() as export:
        await page.get_by_role("link", name="Export data").click()
    with zipfile.ZipFile(await (await export.value).path()) as archive:
        assert b"alice" in archive.read("account.json")
    await button(page, "Delete account").click()
    await submit(page, "Delete for good", {"Password": "third-horse"})
    await expect(page.get_by_text("Your account is deleted.")).to_be_visible()
    await expect(button(page, "Log in")).to_be_visible()
    assert (await server.http.get("/api/v1/users/alice")).status_code == 404


async def test_a_challenge_link_outlives_a_reload_and_seats_a_guest(server, open_page):
    host, friend = await open_page(), await open_page()
    await register(host, server, "alice")
    await button(host, "Challenge a friend").click()
    await host.get_by_label("Unlimited").check()
    await host.get_by_label("Jacoby rule").check()
    await submit(host, "Get the link", {"Redoubles": "1"})
    link = await host.get_by_label("Challenge link").input_value()
    await host.reload()
    await expect(host.get_by_text("Waiting for your friend")).to_be_visible()

    await friend.goto(link)
    await expect(friend.get_by_role("dialog", name="alice challenges you")).to_contain_text(
        "Unlimited session · unrated · Jacoby rule · beavers"
    )
    await button(friend, "Accept").click()
    for page in (host, friend):
        await expect(page.get_by_role("heading", name="Unlimited session")).to_be_visible()


async def test_chat_stays_text_and_an_offer_finds_an_opponent(server, page):
    await page.set_viewport_size(UPRIGHT)
    await register(page, server, "a_name_of_twenty_ltr")
    bob = await server.register("bob")
    await bob.ask("shout", text=HOSTILE)
    await bob.ask("away", text=HOSTILE)
    await bob.ask("seek", length=7)
    for region in ("Chat", "Online"):
        await expect(page.get_by_role("region", name=region)).to_contain_text(HOSTILE)
    await expect(page.get_by_role("region", name="Online")).not_to_contain_text("telnet")
    await expect(page.get_by_role("region", name="Open offers")).to_contain_text("7-point match")
    await expect(page.locator("main img")).to_have_count(0)
    assert (await overflow(page))[0] == 0
    assert await accessibility_violations(page) == []

    await button(page, "bob").click()
    await button(page, "Report").click()
    await submit(page, "Send the report", {"What happened?": "Sends markup."})
    await expect(page.get_by_text("The moderators have your report")).to_be_visible()

    await button(page, "Find an opponent").click()
    await page.get_by_label("Blitz").check()
    await page.emulate_media(color_scheme="dark")
    assert await accessibility_violations(page) == []
    await submit(page, "Post the offer", {"Lowest rating": "1400"})
    await expect(page.get_by_text("5-point match · rated · clock 20+8 · from 1400")).to_be_visible()
    await bob.ask("seek", length=5, clock={"reserve": 20, "delay": 8})
    await expect(page.get_by_role("heading", name="5-point match")).to_be_visible()

    await bob.ask("kibitz", text=HOSTILE)
    await button(page, "Moves and chat").click()
    await expect(page.get_by_role("log", name="Table chat")).to_contain_text(HOSTILE)
    await expect(page.locator("main img")).to_have_count(0)


async def test_ignoring_outlasts_a_logout_and_an_invitation_is_seen_from_afar(server, page):
    await page.set_viewport_size(SIDEWAYS)
    await register(page, server, "alice")
    bob, carol = await server.register("bob"), await server.register("carol")
    await bob.ask("seek", length=7)
    await button(page, "bob").first.click()
    offers = page.locator("#offers")
    await expect(offers).to_contain_text("bob")
    await button(page, "Ignore").click()
    await expect(page.get_by_text("You will not hear from bob.")).to_be_visible()
    await bob.ask("seek", length=9)
    await carol.ask("seek", length=3)
    await expect(offers).to_contain_text("carol")
    await expect(offers).not_to_contain_text("bob")

    await (await server.login("alice")).ask("logout")
    await page.reload()
    await button(page, "bob").click()
    await expect(button(page, "Hear again")).to_be_visible()
    assert await bob.refusal("tell", name="alice", text="hello") == "gagged_by"

    await page.keyboard.press("Escape")
    await page.get_by_role("contentinfo").scroll_into_view_if_needed()
    await carol.ask("invite", name="alice", length=1)
    await expect(page.locator("#toasts")).to_contain_text("carol invites you")


async def test_a_stranger_watches_a_match(server, page):
    players = await seated_pair(server)
    await page.goto(server.url)
    await page.get_by_role("region", name="Playing now").get_by_role("button").click()
    await expect(page.get_by_role("region", name="alice")).to_contain_text("167 pips")
    await page.reload()
    await expect(page.get_by_text("Watching: Guest")).to_be_visible()

    mover, _ = await awaited(*players)
    pips = 167 - sum(mover.state["dice"])
    await act(mover)
    await expect(page.get_by_role("region", name=mover.name)).to_contain_text(f"{pips} pips")
    await expect(button(page, "Resign")).to_be_hidden()

    await button(page, "Menu").click()
    await button(page, "Leave").click()
    await expect(button(page, "Play a bot")).to_be_visible()


async def test_the_learn_page_draws_every_diagram(server, page):
    await page.set_viewport_size(UPRIGHT)
    await page.goto(f"{server.url}/learn")
    figures = await page.get_by_role("figure").all()
    assert len(figures) > 5
    for figure in figures:
        await expect(figure.locator(".checker")).to_have_count(30)
    assert (await overflow(page))[0] == 0
    assert await accessibility_violations(page) == []

    await button(page, "Switch between light and dark").click()
    await page.reload()
    await expect(page.locator("html")).to_have_css("color-scheme", "dark")


async def test_any_player_and_match_of_a_crowd_can_be_found(server, page):
    """With the limits lowered, so that a dozen players are a crowd."""
    limits = {"ROWS_AT_ONCE = 100": 2, "PAGE = 200": 4, "FETCHED_AT_FIRST = 1000": 10}

    async def lower_limits(route):
        response = await route.fetch()
        script = await response.text()
        for limit, lower in limits.items():
            script = script.replace(limit, f"{limit.split()[0]} = {lower}")
        await route.fulfill(content_type="text/javascript", body=script)

    await page.route("**/lobby/*.js", lower_limits)
    for first, second in ("ab", "cd", "ef"):
        await seated_pair(server, names=(first, second))
    for name in (*"ghijkl", "Zed", "zed_a", "zed_b", "zed_c", "zed_d"):
        await server.register(name)
    await page.goto(f"{server.url}/#invite=ZED_D")
    await expect(page.get_by_role("dialog", name="Play zed_d")).to_be_visible()
    await page.keyboard.press("Escape")

    online, live = (page.get_by_role("region", name=name) for name in ("Online", "Playing now"))
    await expect(live.get_by_role("listitem")).to_have_count(2)
    await button(live, "Show more").click()
    await expect(live.get_by_role("listitem").last).to_contain_text("a \N{EN DASH} b")
    await expect(button(live, "Show more")).to_be_hidden()

    await online.get_by_role("searchbox").fill("zE")
    await expect(online.locator(".name")).to_have_text(["Zed", "zed_a"])
    for count in (4, 5):
        await button(online, "Show more").click()
        await expect(online.get_by_role("listitem")).to_have_count(count)
    await expect(button(online, "Show more")).to_be_hidden()
    assert await accessibility_violations(page) == []

    await online.get_by_role("searchbox").fill("nobody")
    await expect(online).to_contain_text("Nobody of that name is online.")
