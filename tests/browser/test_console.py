"""An operator's first evening, on a phone."""

import re

from playwright.async_api import expect

from tests.support.browser import UPRIGHT, accessibility_violations, button, overflow, register
from tests.support.json_play import seated_pair
from tests.support.second_factor import Factor
from tests.support.server import PASSWORD


async def check(page):
    assert await accessibility_violations(page) == [], page.url
    assert (await overflow(page))[0] == 0, page.url


async def test_from_the_first_link_to_a_report_and_an_invitation(server, open_page):
    page = await open_page(viewport=UPRIGHT)
    alice, bob = await seated_pair(server, length=1)
    await bob.ask("say", text="You only win because you are lucky")
    await alice.ask("report", name="bob", text="He is rude at the table")
    await page.goto(f"{server.url}/setup?code={await server.parts.services.first_run.new_code()}")
    await page.get_by_label("The site's name").fill("Tavla Club")
    await page.get_by_label("Who may join").select_option("invitation")
    await page.get_by_label("Login").fill("root")
    await page.get_by_label("Password").fill(PASSWORD)
    await check(page)
    await button(page, "Open the console").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Overview")
    await check(page)

    await page.get_by_role("link", name="Open reports: 1").click()
    await page.get_by_role("link", name="Chat and matches").click()
    await button(page, "Mute for a day").click()
    await expect(page.get_by_role("status")).to_contain_text("bob is muted until")
    await check(page)
    await button(page, "Close the report").click()
    await expect(page.locator("main")).to_contain_text("No report is open.")

    await page.goto(f"{server.url}/admin/players/bob")
    await check(page)
    await page.goto(f"{server.url}/admin/staff")
    form = page.locator("form[action$=grant]")
    await form.get_by_label("Player").fill("alice")
    await form.get_by_label("Your password").fill("not this one")
    await button(form, "Give the role").click()
    await expect(form.get_by_role("alert")).to_have_text("That is not your password.")
    await form.get_by_label("Your password").fill(PASSWORD)
    await button(form, "Give the role").click()
    await expect(page.get_by_role("status")).to_have_text("The role of alice is now moderator.")
    for section in ("players", "bans", "audit", "server", "backups", "invitations"):
        await page.goto(f"{server.url}/admin/{section}")
        await check(page)

    await button(page, "Make a link").click()
    link = re.search(r"http\S+", await page.get_by_role("status").inner_text())[0]
    await check(page)
    newcomer = await open_page(viewport=UPRIGHT)
    await newcomer.goto(link)
    await newcomer.get_by_label("Name, in any script").fill("Carol")
    await newcomer.get_by_label("Password").fill(PASSWORD)
    await button(newcomer.get_by_role("dialog"), "Register").click()
    await expect(newcomer.locator("#account")).to_have_text("Carol")


async def test_adding_a_second_factor_and_logging_in_with_it(server, open_page):
    page = await open_page(viewport=UPRIGHT)
    await register(page, server, "alice")
    await button(page, "alice").click()
    await button(page, "Second factor").click()
    await page.get_by_label("Password").fill(PASSWORD)
    await button(page, "Add a second factor").click()
    factor = Factor(await page.get_by_label("Key", exact=True).input_value())
    await check(page)
    await page.get_by_label("Code from the app").fill(factor.first_code)
    await button(page, "Turn it on").click()
    await expect(page.get_by_label("Password for FIBS clients")).to_have_value(
        re.compile(r"\w{16}")
    )
    await check(page)
    await button(page, "Close").click()

    await button(page, "alice").click()
    await button(page, "Change password").click()
    await page.get_by_label("Old password").fill(PASSWORD)
    await page.get_by_label("New password").fill("battery-staple")
    await button(page, "Change").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Your password is changed")
    await page.reload()
    await expect(page.locator("#account")).to_have_text("alice")

    other = await open_page(viewport=UPRIGHT)
    await other.goto(f"{server.url}/#login")
    dialog = other.get_by_role("dialog")
    await dialog.get_by_label("Name").fill("alice")
    await dialog.get_by_label("Password").fill("battery-staple")
    await button(dialog, "Log in").click()
    await dialog.get_by_label("Code from your app").fill(factor.next_code())
    await button(dialog, "Log in").click()
    await expect(other.locator("#account")).to_have_text("alice")
