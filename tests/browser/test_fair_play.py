"""A moderator reads the evidence and marks an account, on a phone."""

from playwright.async_api import expect
from sqlalchemy import insert

from gammond.model.fair_play import Sample
from gammond.store.accounts import find_account
from gammond.store.tables.fair_play import play_samples
from tests.support.browser import UPRIGHT, accessibility_violations, button, overflow
from tests.support.staff import appoint
from tests.support.stored_matches import add_player, add_recent_win


async def test_marking_and_unmarking_on_a_phone(server, open_page):
    database, mod = server.parts.database, await appoint(server, "mod", "moderator")
    cheat, carol = await add_player(database, "cheat"), await add_player(database, "carol")
    for letter in "abcde":
        await add_recent_win(database, cheat, await add_player(database, f"feeder_{letter}"))
    bot = await server.parts.login.house_bot("CasualBot", 1660)
    for loss in [1.2] * 4 + [0.03] * 10:
        row = Sample(40, loss, loss / 20, 40, 204_000, 10, 48_000)._asdict()
        whose = {"user_id": carol.id, "match_id": await add_recent_win(database, carol, bot)}
        await database.execute(insert(play_samples).values(row | whose))
    page = await open_page(viewport=UPRIGHT)
    await page.context.add_cookies(
        [{"name": "gammond_token", "value": mod.token, "url": server.url}]
    )
    page.on("dialog", lambda dialog: dialog.accept())

    for path in ("/players", "/admin/fair-play?name=carol", "/admin/fair-play"):
        await page.goto(server.url + path)
        assert (await overflow(page))[0] == 0
        assert await accessibility_violations(page) == []
    await expect(page.get_by_role("heading", name="carol Beyond the best humans")).to_be_visible()
    await button(page, "Mark cheat").click()
    await expect(page.get_by_role("status")).to_have_text("cheat is marked. Wins taken back: 5.")
    assert round((await find_account(database, "cheat")).rating, 6) == 1500
    await button(page, "Unmark cheat").click()
    await expect(page.get_by_role("heading", name="cheat gains from 5 accounts")).to_be_visible()
