"""The variants on the board, by finger, mouse, keyboard and ear."""

from playwright.async_api import expect

from tests.support import text_client as text
from tests.support.browser import (
    UPRIGHT,
    accessibility_violations,
    box_of,
    button,
    checkers_that_can_move,
    enter_play,
    hears,
    overflow,
    plays_heard,
    register,
    sit_down,
    spot,
)


async def drag(page, start, end):
    await checkers_that_can_move(page).first.wait_for(state="attached")
    await page.mouse.move(*start)
    await page.mouse.down()
    await page.mouse.move(*end, steps=3)
    await page.mouse.up()


async def answer(player, notation):
    await player.until(lambda: player.state and "move" in player.allowed)
    await player.ask("move", notation=notation)


async def middle(locator):
    box = await box_of(locator)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def test_a_match_of_tavli_on_a_phone(server, open_page, rolls):
    page = await open_page(viewport=UPRIGHT, has_touch=True)
    title, board = page.locator("#match-title"), page.locator("#board .board")
    rolls += [(6, 1), (2, 1)]
    bob = await sit_down(page, server, length=5, variant="tavli")
    await expect(title).to_contain_text("Tavli: Portes")
    await expect(page.locator("#board .cube")).to_have_count(0)
    await page.keyboard.press("?")
    await expect(page.get_by_role("dialog")).to_contain_text("Swap the dice")
    await expect(page.get_by_role("dialog")).not_to_contain_text("double")
    await page.keyboard.press("Escape")

    async def win_and_go_on(*dice):
        await bob.ask("resign")
        await button(page, "Accept").click()
        await expect(page.locator("#result")).to_contain_text("The next game is")
        rolls.extend(dice)
        await button(page, "Next game").click()
        await bob.ask("next_game")

    await win_and_go_on((6, 5), (6, 6), (2, 1))
    await expect(title).to_contain_text("Tavli: Plakoto")
    await drag(page, await spot(page, 24), await spot(page, 13))
    await button(page, "Confirm").tap()
    await answer(bob, "24/12 24/12")
    await hears(page, "bob plays 1 to 7; 7 to 13, pinning; 1 to 7; 7 to 13.")
    await expect(page.locator("#board .checker.light.pinned")).to_have_count(1)
    await expect(checkers_that_can_move(page)).to_contain_text(["From 24 to"])
    await expect(checkers_that_can_move(page)).to_have_count(1)
    assert "You: 14 on 24, 1 pinned on 13;" in await board.get_attribute("aria-label")

    await win_and_go_on((6, 5), (4, 3), (2, 1))
    await expect(title).to_contain_text("Tavli: Fevga")
    await checkers_that_can_move(page).first.wait_for(state="attached")
    for point in 24, 18:
        await page.touchscreen.tap(*await spot(page, point))
    await button(page, "Confirm").tap()
    await answer(bob, "24/20 20/17")
    await hears(page, "bob plays 12 to 8; 8 to 5.")
    assert "bob: 14 on 12, 1 on 5;" in await board.get_attribute("aria-label")
    # Anticlockwise: up the right side from one's own head, and down the left from the other's.
    heads = [await middle(page.locator(f"#board .count.{side}")) for side in ("light", "dark")]
    assert heads[0][0] > heads[1][0]
    assert heads[0][1] > heads[1][1]
    assert await overflow(page) == (0, 0)

    await page.goto(f"{server.url}/matches/{bob.state['match']}")
    await expect(page.locator(".match-title")).to_contain_text("Tavli · 5 points")
    await page.locator("#moves [data-game='2'] .result a").click()
    await expect(page.locator(".diagram .checker.pinned")).to_have_count(1)
    await expect(page.locator("#what-if")).to_be_hidden()
    await expect(page.locator("#verdict")).to_contain_text("only backgammon and Nackgammon")


async def test_mothers_are_pinned_by_keyboard_and_over_telnet(server, page, rolls):
    """Sixes take each side past the other, and leave one checker on 6 and the mother on 24."""
    await register(page, server, "alice")
    alice = await server.login("alice", variants=True, alongside=True)
    bob = await text.player(server, "bob", "telnet")

    async def run_to_the_mothers():
        for play in ["24/18(4)"] * 3 + ["24/18 24/6"]:
            await answer(alice, play)
            await bob.expect("Please move")
            await bob.ask(play)
        await hears(page, "You roll 5 and 6.")

    async def move_from(*points):
        for point in points:
            await checkers_that_can_move(page).filter(has_text=f"From {point} ").press("Enter")
        await button(page, "Confirm").press("Enter")

    rolls += [(1, 6), *[(6, 6)] * 8, (5, 6), (5, 6), (1, 6), *[(6, 6)] * 8, (5, 6)]
    await bob.ask("variants on")
    await bob.ask("invite alice 3 plakoto")
    await button(page, "Accept").click()
    await run_to_the_mothers()
    await move_from(18, 6)
    await hears(page, "You play 18 to 12; 6 to 1, pinning the mother.")
    await bob.expect("Please move")
    assert "The game is a tie, for no points." in await bob.ask("6/1 18/12")
    await expect(page.locator("#result")).to_contain_text("Both mothers are pinned.")

    await button(page, "Next game").click()
    await bob.ask("join")
    await run_to_the_mothers()
    await move_from(24, 6)
    await expect(page.locator("#result")).to_contain_text("You win 2 points")
    await expect(page.locator("#result")).to_contain_text("The mother checker of bob is pinned.")
    await bob.expect("The mother is pinned. alice wins 2 points.")


async def test_acey_deucey_by_mouse_and_keyboard(server, open_page, rolls):
    page = await open_page(viewport=UPRIGHT)
    rolls += [(1, 6), (2, 1), (5, 3), (6, 5), (6, 4)]
    bob = await sit_down(page, server, variant="acey_deucey")
    await hears(page, "Game 1: Acey-deucey.", "You roll 2 and 1.")
    waiting = await middle(page.locator("#board .count.light"))
    await drag(page, waiting, await spot(page, 23))
    await page.mouse.click(*waiting)
    await button(page, "Confirm").click()
    await hears(page, "Name a doublet: press 1 to 6.")
    await expect(button(page, "6-6")).to_be_enabled()
    await expect(button(page, "6-6")).to_be_in_viewport(ratio=1)
    await page.keyboard.press("6")
    await hears(page, "You name 6 and 6.")
    for plays in 2, 3:
        await enter_play(page)
        await button(page, "Confirm").click()
        await bob.until(lambda plays=plays: len(plays_heard(bob)) == plays)
    assert plays_heard(bob)[0]["steps"] == [[25, 23], [25, 24]]
    assert plays_heard(bob)[1]["steps"] == [[25, 19]] * 4
    label = await page.locator("#board .board").get_attribute("aria-label")
    assert "You: 7 yet to enter, 1 on 24," in label

    await bob.ask("resign")
    await button(page, "Accept").click()
    await page.get_by_role("link", name="Verify the dice").click()
    # Dice that a test chose do not follow from the seed, but the named doublet is no fault.
    await expect(page.locator("#dice-result")).to_contain_text("Game 1")
    await expect(page.locator("#dice-result")).not_to_contain_text("other dice than were rolled")


async def test_a_pin_by_correspondence_shows_on_the_home_page(server, page, rolls):
    rolls += [(1, 6), (6, 5), (6, 6), (2, 1)]
    await register(page, server, "alice")
    bob = await server.register("bob", variants=True)
    await bob.ask("invite", name="alice", length=3, variant="plakoto", correspondence=True)
    await expect(page.locator("#invitations")).to_contain_text("Plakoto · 3-point match")
    await button(page, "Accept").click()
    await expect(page.locator("#match-title")).to_contain_text("Plakoto")
    await drag(page, await spot(page, 24), await spot(page, 13))
    await button(page, "Confirm").click()
    await button(page, "Lobby").click()
    [listed] = (await bob.ask("inbox"))["matches"]
    await bob.ask("move", match=listed["match"], notation="24/12 24/12")

    tile = page.locator("#turn-boards a")
    await expect(tile).to_contain_text("Plakoto")
    await expect(tile.locator(".checker.light.pinned")).to_have_count(1)
    await tile.click()
    await expect(checkers_that_can_move(page)).to_contain_text(["From 24 to"])
    await expect(page.locator("#board .checker.light.pinned")).to_have_count(1)


async def test_a_newcomer_finds_the_rules_and_a_bot(server_with_bots, open_page):
    page = await open_page(viewport=UPRIGHT)
    await page.goto(server_with_bots.url)
    await button(page, "Play a bot").click()
    await page.get_by_label("Game", exact=True).select_option("nardy")
    await expect(page.get_by_role("dialog")).to_contain_text("a casual opponent")
    await expect(page.get_by_label("Expert", exact=True)).to_be_hidden()
    rules = await page.get_by_role("link", name="The rules").get_attribute("href")

    table, page = page, await page.context.new_page()
    await page.goto(server_with_bots.url + rules)
    await expect(page.get_by_role("heading", name="Long Nardy")).to_be_in_viewport()
    await expect(page.locator("[data-diagram] .board")).to_have_count(12)
    await expect(page.locator("#hypergammon-start .checker")).to_have_count(6)
    assert await accessibility_violations(page) == []
    await page.goto(f"{server_with_bots.url}/players")
    await page.get_by_text("Other games").click()
    await page.get_by_role("link", name="Plakoto").click()
    await expect(page.locator("main [aria-current]").first).to_have_text("Plakoto")

    await button(table, "Start").click()
    await expect(table.locator("#match-title")).to_contain_text("Long Nardy")
    await expect(table.locator("#far-player")).to_contain_text("CasualBot")
    await expect(table.locator("#far-player .rating")).to_contain_text("1660")
    await enter_play(table)
    await expect(button(table, "Hint")).to_be_hidden()
