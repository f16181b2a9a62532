"""A tournament on a phone: setting it up, directing it, playing in it and following it."""

from playwright.async_api import expect

from tests.support.browser import UPRIGHT, accessibility_violations, button, overflow, register
from tests.support.tournaments import Cup, absentees, players


async def check_layout(page):
    assert (await overflow(page))[0] == 0
    assert await accessibility_violations(page) == []


async def test_a_director_sets_one_up_rules_on_it_and_plays_in_it(server, open_page):
    page = await open_page(viewport=UPRIGHT, timezone_id="Asia/Tokyo")
    await register(page, server, "ann")
    await page.goto(f"{server.url}/tournaments/new")
    await page.get_by_label("Name", exact=True).fill("Club <night>")
    await page.get_by_role("radio", name="1", exact=True).check()
    await page.get_by_label("At a set time").check()
    await page.get_by_label("Date and time (Asia/Tokyo)").fill("2001-06-01T19:30")
    await button(page, "Set it up").click()
    await expect(page.get_by_role("alert")).to_contain_text("must be in the future")
    await check_layout(page)
    year = await page.evaluate("new Date().getFullYear() + 1")
    await page.get_by_label("Date and time").fill(f"{year}-06-01T19:30")
    await button(page, "Set it up").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Club <night>")
    await expect(page.locator("#news")).to_contain_text(f"Jun 1, {year}, 7:30")
    await expect(page.locator("#news")).to_contain_text("You have entered.")

    await page.get_by_label("Say something").fill("Half a th")
    [bob] = await players(server, "bob")
    await bob.ask("enter_tournament", tournament=1)
    await bob.ask("tournament_say", tournament=1, text="<b>Hello")
    await expect(page.get_by_role("log")).to_have_text("bob <b>Hello")
    await expect(page.get_by_label("Say something")).to_be_focused()
    await expect(page.get_by_label("Say something")).to_have_value("Half a th")

    await button(page, "Start now").click()
    await expect(page.locator("#board")).to_be_visible()
    await bob.ask("concede", match=(await bob.expect("table"))["match"])
    await bob.expect("notice", text="'Club <night>' is over. Your place is 2 of 2.")
    await page.goto(server.url)
    await page.get_by_role("link", name="Club <night>").click()
    await expect(page.locator("#news")).to_contain_text("Won by ann")
    await button(page, "Check the draw").click()
    await expect(page.locator("#draw-check")).to_contain_text("that this browser added")
    await check_layout(page)


async def test_a_variant_by_correspondence_is_set_up_and_given_more_time(server, open_page):
    entrants = await absentees(server, "bob cy")
    page = await open_page(viewport=UPRIGHT)
    await register(page, server, "ann")
    await page.goto(f"{server.url}/tournaments/new")
    await page.get_by_label("Name", exact=True).fill("Winter")
    await page.get_by_label("By correspondence").check()
    await page.get_by_label("I play in it too").uncheck()
    await page.get_by_text("More choices").click()
    await page.locator("[name=variant]").select_option(label="Fevga")
    await expect(page.get_by_label("Doubling cube")).to_be_hidden()
    await button(page, "Set it up").click()
    await expect(page.locator(".rules")).to_contain_text("The game is Fevga.")
    for entrant in entrants:
        await Cup(server, entrant, {"id": 1}).post("entries")
    await button(page, "Start now").click()
    await page.get_by_text("Direct this tournament").click()
    await page.locator("[name=pairing]").select_option("main-1-1")
    await page.locator("select[name=act]").select_option("extend")
    await page.get_by_label("Hours more").fill("48")
    await button(page, "Make the ruling").click()
    await expect(page.locator("#log")).to_contain_text("2 days more on the clock (Final, table 1)")


async def test_a_ruling_and_its_bracket_and_cross_table(server, open_page):
    entrants = await absentees(server, "bob cy dee eve Maximiliana_the_Bold")
    page = await open_page(viewport=UPRIGHT)
    await register(page, server, "ann")
    ann = await server.login("ann", alongside=True)
    for format in ("league", "double"):
        cup = await Cup.started(server, ann, *entrants, format=format)
        await page.goto(f"{server.url}/tournaments/{cup.id}")
        await page.get_by_text("Direct this tournament").click()
        await page.locator("[name=pairing]").select_option("main-1-2")
        await page.get_by_label("Winner").select_option("Maximiliana_the_Bold")
        await button(page, "Make the ruling").click()
        await expect(page.locator("#log")).to_contain_text("ann awarded the match to Maximiliana")
        await check_layout(page)
    upper = page.get_by_role("group", name="Upper bracket")
    await expect(upper.get_by_role("link", name="Maximiliana_the_Bold")).to_have_count(2)
    await expect(upper.get_by_role("img", name="Winner")).to_have_count(1)
