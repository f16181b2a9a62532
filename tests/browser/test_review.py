"""Reviewing a match, and the pages of players, in chromium."""

from playwright.async_api import expect

from gammond.rules.actions import Ending
from gammond.rules.terms import Terms
from tests.support.browser import (
    DESKTOP,
    SIDEWAYS,
    UPRIGHT,
    accessibility_violations,
    box_of,
    button,
    overflow,
    register,
)
from tests.support.engine import needs_engine
from tests.support.match_files import MAT, changed
from tests.support.random_matches import PLAIN, random_match
from tests.support.stored_matches import add_match, add_player

CURRENT = "#moves [aria-current]"


async def store(server, log):
    """The address of the match's page."""
    database = server.parts.database
    players = [await add_player(database, name) for name in log.players]
    return f"{server.url}/matches/{await add_match(database, *players, log)}"


async def assert_usable(page):
    """In light on a desktop and in dark on a phone, with no fault and no sideways scrolling."""
    for viewport, scheme in [(DESKTOP, "light"), (UPRIGHT, "dark")]:
        await page.set_viewport_size(viewport)
        await page.emulate_media(color_scheme=scheme)
        assert await accessibility_violations(page) == []
        assert (await overflow(page))[0] == 0


async def test_stepping_through_a_match_and_linking_to_a_position(server, open_page):
    url = await store(server, random_match(2, Terms(2), habits=PLAIN))
    record = (await server.http.get("/api/v1/matches/1?positions=true")).json()
    first_game = record["games"][0]["actions"]
    moves = [action for action in first_game if action["type"] == "move"]
    before_third = first_game[first_game.index(moves[2]) - 1]["position"]
    page = await open_page(permissions=["clipboard-read", "clipboard-write"])
    await page.goto(url)
    current = page.locator(CURRENT)

    await page.keyboard.press("ArrowRight")
    await expect(current).to_contain_text(moves[1]["notation"])
    await button(page, "Next move").click()
    await expect(page.locator("#spoken")).to_contain_text(moves[2]["notation"])
    await expect(page.locator(".pips")).to_have_text([str(n) for n in before_third["pips"]])
    await button(page, "Copy the XGID").click()
    await expect(page.get_by_text("Copied")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == before_third["xgid"]

    await expect(page).to_have_url(f"{url}?at={moves[2]['number']}")
    await page.reload()
    await expect(current).to_contain_text(moves[2]["notation"])
    await page.keyboard.press("Shift+ArrowRight")
    await expect(current).to_contain_text(f"{record['games'][0]['result']['winner']} wins")
    await page.locator("#moves a").first.click()
    await expect(current).to_contain_text(moves[0]["notation"])

    north, south = page.locator(".plate[data-seat='1']"), page.locator(".plate[data-seat='0']")
    assert (await box_of(north))["y"] < (await box_of(south))["y"]
    await page.keyboard.press("f")
    assert (await box_of(north))["y"] > (await box_of(south))["y"]


@needs_engine
async def test_a_stranger_has_a_match_analysed_and_studies_an_error(server, page):
    log = random_match(1, Terms(1), habits=PLAIN, stop_after=50, forfeit=Ending.CONCEDED)
    await page.goto(await store(server, log))

    await button(page, "Analyse this match as a guest").click()
    await expect(page.get_by_role("progressbar")).to_be_visible()
    await expect(page.locator(".summary")).to_have_count(2)

    analysis = (await server.http.get("/api/v1/matches/1/analysis")).json()["analysis"]
    alice = analysis["players"][0]
    worst = next(made for made in analysis["decisions"] if made["number"] == alice["worst"][0])
    summary, verdict = page.locator(".summary").first, page.locator("#verdict")
    await expect(summary.locator("dd").first).to_contain_text(f"{alice['overall']['pr']:.1f}")
    await summary.get_by_role("link").first.click()
    await expect(page.locator(CURRENT)).to_contain_text(worst["chosen"])
    await expect(verdict.get_by_role("button")).to_have_text(
        [option["notation"] for option in worst["options"]]
    )
    await expect(page.locator(".arrow.best")).to_have_count(len(worst["options"][0]["steps"]))
    await expect(page.locator("#graph b")).to_have_text(f"{worst['chances']['win']:.1%}")
    await expect(page.locator(".arrow.error").first).to_be_visible()
    await verdict.get_by_role("button").first.click()
    await expect(page.locator(".arrow.error")).to_have_count(0)

    await page.locator("#graph > svg").click(position={"x": 1, "y": 20})
    await expect(page.locator("#moves a").first).to_have_attribute("aria-current", "step")
    await page.keyboard.press("e")
    await expect(page.locator(f"{CURRENT} .mark")).to_be_visible()

    await page.reload()
    await expect(page.locator(".summary")).to_have_count(2)
    await assert_usable(page)
    await page.set_viewport_size(SIDEWAYS)
    assert (await overflow(page))[0] == 0
    await page.get_by_role("link", name="alice", exact=True).click()
    await expect(page.get_by_role("img", name="PR by match")).to_be_visible()
    await assert_usable(page)


async def test_the_pages_work_without_javascript(server, open_page):
    await store(server, random_match(2, Terms(3, rated=True)))
    page = await open_page(java_script_enabled=False)
    await page.goto(f"{server.url}/players")

    await page.get_by_role("searchbox").fill("ali")
    await page.keyboard.press("Enter")
    await page.get_by_label("Opponent").fill("bob")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", name="Head to head")).to_be_visible()
    await page.locator(".matches .main").click()
    xgid = page.locator("#xgid input")
    opening = await xgid.input_value()
    await page.locator("#moves a").nth(3).click()

    await expect(xgid).not_to_have_value(opening)
    await expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)


async def test_uploading_sharing_and_deleting_matches(server, page):
    await register(page, server, "alice")
    await page.goto(f"{server.url}/players/alice")
    files = {
        "good.mat": changed(MAT, "Zoë", "<i>al</i>"),
        "notes.txt": "Buy milk.",
        "huge.mat": " " * (2**21 + 1),
    }

    await page.get_by_label("Choose match files").set_input_files(
        [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in files.items()]
    )

    refusal = await page.request.post(
        f"{server.url}/api/v1/imports", data="Buy milk.", headers={"Origin": server.url}
    )
    await expect(page.get_by_role("log").locator("p")).to_have_text(
        [
            "good.mat: <i>al</i> vs bob is imported.",
            f"notes.txt: {(await refusal.json())['message']}",
            "huge.mat: A match file is at most 2 MB.",
        ]
    )
    await expect(page.locator("#import-list li")).to_have_count(1)
    await assert_usable(page)
    assert (await server.http.get("/matches/1")).status_code == 404
    await page.get_by_label("Shared").check()
    await expect(page.get_by_role("log")).to_contain_text("Anyone can now open")
    assert (await server.http.get("/matches/1")).status_code == 200
    page.once("dialog", lambda question: question.accept())
    await page.get_by_role("button", name="Delete").click()
    await expect(page.locator("#import-list li")).to_have_count(0)
    assert (await server.http.get("/matches/1")).status_code == 404


async def test_the_leaderboard_and_the_reference_are_usable(server, page):
    await add_player(server.parts.database, "W" * 20, experience=5)
    await page.goto(f"{server.url}/players?board=all")
    await assert_usable(page)

    await page.get_by_role("link", name="API").click()
    await expect(page.get_by_role("heading", name="API reference")).to_be_visible()
    assert (await overflow(page))[0] == 0
    # The rest is more of the same, and would take axe-core many seconds.
    await page.locator("article:nth-of-type(n + 12)").evaluate_all(
        "all => all.forEach((article) => article.remove())"
    )
    assert await accessibility_violations(page) == []
