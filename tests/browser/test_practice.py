from playwright.async_api import expect

from tests.support.browser import (
    UPRIGHT,
    accessibility_violations,
    button,
    checkers_that_can_move,
    enter_play,
    overflow,
    register,
    spot,
)
from tests.support.engine import needs_engine
from tests.support.match_files import zipped
from tests.support.practice import BLUNDERS_FILE, store_analysis

pytestmark = needs_engine


async def test_from_a_zip_to_practice_on_a_phone(start_server, open_page):
    server = await start_server(analyse_here=False)
    page = await open_page(viewport=UPRIGHT, has_touch=True)
    await register(page, server, "carol")
    carol_id = (await server.parts.library.player("carol")).id
    await page.goto(f"{server.url}/players/carol")
    await page.get_by_text("Do names come out garbled?").click()
    await page.get_by_label("Character set").select_option("windows-1251")
    files = {"a.mat": BLUNDERS_FILE.replace("bob", "Юля").encode("cp1251"), "b.txt": "Buy milk."}
    archive = {"name": "all.zip", "mimeType": "application/zip", "buffer": zipped(files)}
    await page.locator("#imports input[type=file]").set_input_files(archive)
    await expect(page.locator("#import-log")).to_contain_text(
        "1 imported, 0 here already, 1 refused"
    )
    await store_analysis(server.parts.database, 1, carol_id)
    await page.get_by_role("checkbox", name="Юля").check()
    await button(page, "Save names").click()
    await expect(page.locator("#own-names")).to_contain_text("1 of 1")

    await page.reload()
    assert await accessibility_violations(page) == []
    await page.get_by_role("link", name="Practise: Checker play").click()
    question = page.locator("#question")
    await expect(question).to_have_text("How do you play 6-1?")
    await page.touchscreen.tap(*await spot(page, 7))
    await expect(page.get_by_label("Your play")).to_have_value("13/7 8/7")
    await button(page, "Check").click()
    await expect(question).to_have_text("Right: 13/7 8/7 is the best.")
    await expect(question).to_be_focused()
    await expect(page.get_by_text("See it in the match")).to_have_attribute(
        "href", "/matches/1?at=5"
    )
    assert (await overflow(page))[0] == 0
    assert await accessibility_violations(page) == []
    await button(page, "Next card").click()
    await expect(page.locator("#notice")).to_contain_text("You are done for now.")
    await page.get_by_label("Decision").select_option("cube")
    await button(page, "Pass").click()
    await expect(question).to_contain_text("Wrong: Pass loses")

    await page.get_by_label("XGID").fill("-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10")
    await page.get_by_label("Note").fill("<b>five</b>")
    await button(page, "Save").click()
    await expect(page.locator("#saved li")).to_have_text("<b>five</b>")


async def test_a_stranger_answers_the_daily_problem_by_keyboard(server, page):
    await page.goto(f"{server.url}/daily")
    await checkers_that_can_move(page).first.focus()
    while await checkers_that_can_move(page).count():
        await page.keyboard.press("Enter")
    await page.keyboard.press("Enter")
    await expect(page.locator("#verdict")).to_contain_text("You are the first to answer.")
    await page.reload()
    await expect(page.locator("#verdict")).to_contain_text("100%")


async def test_the_tutor_offers_another_try(start_server, page, rolls):
    server = await start_server(no_bots=False)
    rolls += [(6, 1), (6, 1)]
    await page.add_init_script("""localStorage["gammond:preferences"] = '{"tutor": true}'""")
    await register(page, server, "alice")
    await button(page, "Play a bot").click()
    await page.get_by_role("checkbox", name="Rated").uncheck()
    await button(page, "Start").click()
    await enter_play(page)
    await button(page, "Confirm").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Better is 13/7 8/7.")
    await button(page, "Try again").click()
    await expect(page.locator("#board .arrow.best")).to_have_count(2)
    await enter_play(page)
    await button(page, "Confirm").click()
    await button(page, "Go ahead anyway").click()
    await expect(page.locator("#table-chat")).to_contain_text("24/18")
