"""'Verify dice' in chromium, on honest records and on altered ones."""

import copy
import hashlib
import json

from playwright.async_api import expect

from gammond.rules.actions import Ending
from gammond.rules.terms import Terms
from tests.support.browser import (
    accessibility_violations,
    button,
    sit_down,
)
from tests.support.random_matches import Habits, random_match
from tests.support.stored_matches import add_match, add_player

RECORD = "/api/v1/matches/1"
OTHER_SEED = "11" * 32
OTHER_COMMITMENT = hashlib.sha256(bytes.fromhex(OTHER_SEED)).hexdigest()


async def stored_record(server, **options):
    """A match of several games, in each of which both players added a nonce."""
    database, log = (
        server.parts.database,
        random_match(4, Terms(5), habits=Habits(nonce=1), **options),
    )
    await add_match(database, *[await add_player(database, name) for name in log.players], log)
    return (await server.http.get(RECORD)).json()


def notes_of(record):
    """What seat 0's browser would have kept."""
    return {
        str(game["number"]): {
            "commitment": game["dice"]["commitment"],
            "seat": 0,
            "nonce": game["dice"]["rolls"][-1]["nonces"][0],
        }
        for game in record["games"]
    }


async def verify(page, notes):
    await page.evaluate(
        """(notes) => {
            localStorage.setItem("gammond:dice:1", notes);
            document.querySelector("#dice-result").replaceChildren();
        }""",
        json.dumps(notes),
    )
    await button(page, "Verify dice").click()
    return page.locator("#dice-result")


def first_action(record, kind):
    return next(action for action in record["games"][0]["actions"] if action["type"] == kind)


def change_a_listed_roll(record):
    record["games"][0]["dice"]["rolls"][1]["dice"][0] %= 6
    record["games"][0]["dice"]["rolls"][1]["dice"][0] += 1


def change_a_roll_everywhere(record):
    first_action(record, "opening_roll")["dice"] = [6, 6]
    record["games"][0]["dice"]["rolls"][0]["dice"] = [6, 6]


def change_the_dice_of_a_play(record):
    first_action(record, "move")["dice"] = [6, 6]


def change_the_seed(record):
    record["games"][0]["dice"]["seed"] = OTHER_SEED


def change_the_seed_and_its_commitment(record):
    record["games"][0]["dice"] |= {"seed": OTHER_SEED, "commitment": OTHER_COMMITMENT}
    first_action(record, "start_game")["commitment"] = OTHER_COMMITMENT


def withhold_the_seed(record):
    record["games"][0]["dice"]["seed"] = None


def add_a_late_nonce(record):
    record["games"][0]["actions"].append({"type": "nonce", "seat": 1, "nonce": "late"})


def repeat_a_game(record):
    record["games"].append(record["games"][0] | {"number": 99})


def drop_a_game(record):
    del record["games"][-1]


TAMPERINGS = {
    change_a_listed_roll: "are not those that were played",
    change_a_roll_everywhere: "Roll 0 is 6-6, but seed and nonces give",
    change_the_dice_of_a_play: "A play shows other dice than were rolled",
    change_the_seed: "seed does not match the commitment",
    change_the_seed_and_its_commitment: "not the one that this browser saw",
    withhold_the_seed: "its seed is missing",
    add_a_late_nonce: "came too late",
    repeat_a_game: "reuses an earlier game's seed",
    drop_a_game: "the record leaves it out",
}


async def test_a_game_played_here_is_checked_against_what_the_browser_saw(server, page):
    bob = await sit_down(page, server)
    nonce = bob.state["nonces"][1]
    await bob.ask("resign", level="single")
    await button(page, "Accept").click()
    await bob.until(lambda: bob.state["outcome"])

    await page.goto(f"{server.url}/matches/1#dice")

    await expect(page.locator(".banner.passed")).to_contain_text("that this browser saw in play")
    await expect(page.locator("#dice-result")).to_contain_text("Your nonce went into 0 of them")
    await expect(page.locator("#dice pre")).to_contain_text(f"--nonce {nonce}")


async def test_an_honest_record_passes_and_every_tampering_fails(server, page):
    record = await stored_record(server)
    notes = notes_of(record)
    rolls = sum(len(game["dice"]["rolls"]) for game in record["games"])
    await page.goto(f"{server.url}/matches/1")

    result = await verify(page, notes)
    await expect(result.locator(".passed")).to_contain_text(f"All {rolls} rolls follow")
    await verify(page, {})
    await expect(result).to_contain_text("only that the record agrees with itself")
    await verify(page, notes | {"1": notes["1"] | {"nonce": "ignored"}})
    await expect(result.locator(".doubt")).to_contain_text("is not in the record")

    for tamper, complaint in TAMPERINGS.items():
        altered = copy.deepcopy(record)
        tamper(altered)
        await page.route(f"**{RECORD}", lambda route, _, sent=altered: route.fulfill(json=sent))
        await verify(page, notes)
        await expect(result.locator(".failed")).to_contain_text("The check failed")
        await expect(result).to_contain_text(complaint)


async def test_one_roll_is_not_called_rolls(server, page):
    await stored_record(server, stop_after=4, forfeit=Ending.CONCEDED)

    await page.goto(f"{server.url}/matches/1#dice")

    await expect(page.locator(".banner")).to_contain_text("The only roll follows from its seed.")


async def test_a_game_in_play_is_said_to_be_unchecked(server, page):
    await stored_record(server, stop_after=9)

    await page.goto(f"{server.url}/matches/1#dice")

    await expect(page.locator(".banner")).to_contain_text("Nothing was checked")
    await expect(page.locator("#dice-result")).to_contain_text("secret until it ends")
    assert await accessibility_violations(page) == []


async def test_plain_http_is_named_as_the_reason_for_no_check(server, page):
    notes = notes_of(await stored_record(server))

    async def from_our_server(route):
        answer = await server.http.get(route.request.url.removeprefix("http://gammond.test"))
        await route.fulfill(body=answer.content, content_type=answer.headers["content-type"])

    await page.route("http://gammond.test/**", from_our_server)
    await page.goto("http://gammond.test/matches/1")

    result = await verify(page, notes)
    await expect(result).to_contain_text("Nothing was checked")
    await expect(result).to_contain_text("plain HTTP")
    await expect(page.locator("#dice pre")).to_contain_text(notes["1"]["commitment"])
    await button(page, "Copy the XGID").click()
    await expect(page.get_by_text("Copied")).to_be_visible()
