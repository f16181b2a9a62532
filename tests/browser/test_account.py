"""Getting in and out, and what an action costs."""

from playwright.async_api import expect

from tests.support.browser import (
    UPRIGHT,
    accessibility_violations,
    button,
    enter_play,
    overflow,
    plays_heard,
    sit_down,
)
from tests.support.server import PASSWORD
from tests.support.staff import appoint

CLOCK = {"reserve": 120, "delay": 12}


def in_dialog(page, name):
    return page.get_by_role("dialog").get_by_role("button", name=name, exact=True)


async def test_a_guest_registers_in_any_script_and_plays_on(server, page, rolls):
    rolls += [(1, 3)]
    guest = await page.request.post(f"{server.url}/api/v1/session", data={"action": "guest"})
    name = (await guest.json())["name"]
    await page.goto(server.url)
    await expect(page.locator("#account")).to_have_text(name)
    bob = await server.register("bob")
    await bob.ask("account", display_name="دانيال " * 5)
    await bob.ask("invite", name=name, length=1)
    await button(page, "Accept").click()
    await expect(page.locator("#far-player")).to_contain_text("دانيال @bob")

    await button(page, "Menu").click()
    await button(page, "Your account").click()
    await button(page, "Log out").click()
    await expect(page.get_by_role("dialog")).to_contain_text("A guest cannot log in again")
    await in_dialog(page, "Register").click()
    await page.get_by_label("Name, in any script").fill("José ")
    await expect(page.get_by_label("Login (")).to_have_value("Jose")
    await page.get_by_label("Password").fill(PASSWORD)
    assert await accessibility_violations(page) == []
    await in_dialog(page, "Register").click()
    await button(page, "Make a code").click()
    code = await page.get_by_role("textbox", name="Recovery code").input_value()
    await page.keyboard.press("Escape")

    await expect(page.locator("#near-player")).to_contain_text("José @Jose")
    await enter_play(page)
    await button(page, "Confirm").click()
    await bob.until(lambda: any(play["seat"] == 1 for play in plays_heard(bob)))
    assert bob.state["players"] == ["bob", "Jose"]
    await page.set_viewport_size(UPRIGHT)
    await expect(page.locator("#far-player").get_by_text("@bob")).to_be_in_viewport(ratio=0.9)
    assert (await overflow(page))[0] == 0
    await (await server.connect()).enter("recover", name="Jose", code=code, password=PASSWORD)


async def test_logging_out_empties_every_tab_even_under_a_ban(server, page):
    bob = await sit_down(page, server)
    second = await page.context.new_page()
    await second.goto(server.url)
    await expect(second.locator("#far-player")).to_contain_text("bob")
    await bob.ask("kibitz", text="Our secret")
    for tab in (page, second):
        await expect(tab.locator("#table-chat")).to_contain_text("Our secret")

    await button(page, "Menu").click()
    await button(page, "Your account").click()
    await button(page, "Log out").click()
    for tab in (page, second):
        await expect(button(tab, "Log in")).to_be_visible()
        left = await tab.content() + await tab.evaluate("JSON.stringify(sessionStorage)")
        assert "Our secret" not in left

    await (await appoint(server, "mod", "moderator")).ask("ban", target="alice", duration="1d")
    await button(page, "Log in").click()
    await page.get_by_role("dialog").get_by_label("Name").fill("alice ")
    await page.get_by_label("Password").fill(PASSWORD)
    await in_dialog(page, "Log in").click()
    await expect(page.get_by_role("alert")).to_contain_text("banned")
    await button(second, "Your account").click()
    await button(second, "Delete account").click()
    await second.get_by_label("Password").fill(PASSWORD)
    await button(second, "Delete for good").click()
    await expect(second.get_by_text("Your account is deleted.")).to_be_visible()
    assert (await server.http.get("/api/v1/users/alice")).status_code == 404


async def test_declining_and_conceding_say_their_cost_and_show_their_result(server, page):
    bob = await sit_down(page, server, clock=CLOCK)
    card = page.get_by_role("region", name="Result", exact=True)
    await bob.ask("leave")
    await expect(card).to_contain_text("It waits for bob, whose clock is running.")
    await bob.ask("resume", name="alice")
    await in_dialog(page, "Decline").click()
    await expect(page.get_by_role("dialog")).to_contain_text("your clock starts")
    await in_dialog(page, "Decline").click()
    await expect(card).to_contain_text("Your clock is running.")

    await card.get_by_role("button", name="Resume").click()
    await bob.expect("invited")
    await bob.ask("join", name="alice")
    await expect(card).to_be_hidden()
    bob.heard.clear()
    await button(page, "Menu").click()
    await button(page, "Leave").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Your rating goes down.")
    await button(page, "Concede the match").click()
    await expect(card).to_contain_text("You conceded the match.")
    await expect(card).to_contain_text("Your rating: 1500.0 → 1490.0")
    await bob.until(lambda: bob.state["outcome"])
    assert not any(message.get("state", {}).get("saved") for message in bob.heard)


async def test_a_session_can_end_level_and_a_missed_result_waits_to_be_dismissed(server, page):
    bob = await sit_down(page, server, length=0)
    card = page.get_by_role("region", name="Result", exact=True)
    await bob.ask("resign", level="single")
    await button(page, "Accept").click()
    await bob.until(lambda: bob.state["result"])
    await bob.ask("next_game")
    await button(page, "Next game").click()
    await bob.until(lambda: bob.state["game"] == 2)
    await expect(card).to_be_hidden()
    await button(page, "Resign").click()
    await button(page, "A single game").click()
    await bob.until(lambda: bob.state["resignation"])
    await bob.ask("accept")
    await button(page, "End the session").click()
    await expect(page.get_by_role("dialog")).to_contain_text("ends level at 1\N{EN DASH}1")
    await button(page, "End it").click()
    await expect(card).to_contain_text("The session ends level")
    await expect(page.locator("#table-chat")).to_contain_text("You end the session.")
    await expect(page.locator("#announcements")).to_contain_text("The session ends level")
    assert "void" not in (await page.locator("body").inner_text()).lower()
    assert ">Level<" in (await server.http.get("/players/alice")).text
    assert "The session ended level" in (await server.http.get("/matches/1")).text

    await button(page, "Rematch").click()
    await bob.expect("invited")
    await bob.ask("decline", name="alice")
    await bob.ask("invite", name="alice", length=1)
    await in_dialog(page, "Accept").click()
    await bob.until(lambda: bob.state["match"] == 2)
    await page.goto("about:blank")
    await bob.until(lambda: bob.state["disconnected"][1])
    await bob.ask("concede", match=2)
    results = page.get_by_role("region", name="New results")
    await page.set_viewport_size(UPRIGHT)
    for _visit in range(2):
        await page.goto(server.url)
        await expect(results.get_by_role("listitem")).to_contain_text(["You win the match"])
    await expect(results).to_contain_text("against bob. Your rating: 1500.0 → 1510.0")
    await expect(results.get_by_role("link")).to_have_attribute("href", "/matches/2")
    await button(page, "Dismiss").click()
    await expect(results).to_be_hidden()
    assert (await (await page.request.get(f"{server.url}/api/v1/account/results")).json()) == {
        "results": []
    }
