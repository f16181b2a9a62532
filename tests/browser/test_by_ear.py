"""What a screen reader is told, and where the keyboard's focus goes."""

from playwright.async_api import expect

from tests.support.browser import button, checkers_that_can_move, hears, plays_heard, sit_down


async def test_a_match_can_be_followed_to_its_end(server, page, rolls):
    rolls += [(6, 1), (5, 2), (1, 2)]
    bob = await sit_down(page, server, length=3)
    await bob.ask("move", notation="13/7 8/7")
    await hears(page, "bob plays 12 to 18; 17 to 18.", "Your turn: roll or double.")

    await button(page, "Menu").focus()
    await page.keyboard.press("r")
    await hears(page, "You roll 5 and 2.")
    await page.reload()
    await hears(page, "The score is: you 0, bob 0.", "You have 5 and 2 to play.")
    await expect(page.get_by_role("img", name="bob plays 12 to 18; 17 to 18.")).to_be_visible()

    await checkers_that_can_move(page).first.wait_for(state="attached")
    await page.get_by_label("Say something", exact=True).press_sequentially("5 u")
    await page.keyboard.press("Escape")
    await expect(checkers_that_can_move(page).first).to_be_focused()
    await button(page, "Resign").focus()
    await page.keyboard.press("2")
    await page.get_by_role("log", name="Table chat").focus()
    await page.keyboard.press("5")
    await page.keyboard.press("Enter")
    await bob.until(lambda: len(plays_heard(bob)) == 2)
    assert plays_heard(bob)[1]["steps"] == [[24, 22], [13, 8]]

    await bob.ask("resign", level="gammon")
    await button(page, "Accept").click()
    await hears(page, "You win a gammon: 2 points", "bob resigned.", "The score is: you 2, bob 0.")
    await expect(button(page, "Next game")).to_be_focused()
    await page.keyboard.press("Enter")
    await bob.ask("next_game")
    await hears(page, "Game 2 is the Crawford game")

    await bob.until(lambda: bob.state["game"] == 2)
    await bob.ask("resign")
    await button(page, "Accept").click()
    await expect(page.get_by_role("region", name="Result")).to_be_focused()
    rating = (await server.http.get("/api/v1/users/alice")).json()["rating"]
    await hears(
        page,
        "You win the match",
        "The score is: you 3, bob 0.",
        f"Your rating goes from 1500.0 to {rating:.1f}.",
    )


async def test_cube_actions_have_their_names(server, page, rolls):
    rolls += [(4, 4), (3, 3), (6, 1)]
    bob = await sit_down(page, server, length=0, redoubles=2, auto_doubles=1)
    await expect(page.locator("#toasts")).to_have_text("Both roll 4: an automatic double to 2.")
    await bob.ask("move", notation="13/7 8/7")
    await button(page, "Double").click()
    await bob.until(lambda: "redouble" in bob.allowed)
    await bob.ask("redouble")
    await button(page, "Raccoon").click()
    await hears(page, "You double to 4.", "bob beavers to 8.", "You raccoon to 16.")
    await bob.until(lambda: "accept" in bob.allowed)
    await bob.ask("accept")

    log = page.get_by_role("log", name="Table chat").locator("p")
    await expect(log.last).to_have_text("bob takes: the cube is at 16.")
    told = await log.all_text_contents()
    assert "Both roll 3, and roll again." in told
    await page.reload()
    await expect(log).to_have_text(told)


async def test_a_timeout_is_announced(server, page, rolls):
    rolls += [(6, 1)]
    await sit_down(page, server, clock={"reserve": 10, "delay": 5})
    await expect(page.get_by_role("region", name="Result")).to_be_focused(timeout=60_000)
    await hears(page, "bob ran out of time.", "You win the match")
