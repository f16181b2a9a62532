"""What a person does on a page, for tests that drive chromium."""

import os
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.json_play import act
from tests.support.server import PASSWORD

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
DESKTOP = {"width": 1280, "height": 760}
UPRIGHT = {"width": 360, "height": 640}
SIDEWAYS = {"width": 640, "height": 360}

_RUN_AXE = """async () => (await axe.run()).violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`))"""
_COVERED_BY_NOTICES = """() => [...document.querySelectorAll("button, nav a, #board .frame")]
    .filter((part) => part.checkVisibility() && !part.closest("#notices, #cursor"))
    .filter((part) => {
        const {x, y, width, height} = part.getBoundingClientRect();
        return [0.1, 0.5, 0.9].some((across) => [0.1, 0.5, 0.9].some((down) =>
            y + height * down < document.body.getBoundingClientRect().bottom && // else out of view
            document.elementFromPoint(x + width * across, y + height * down)?.closest("#notices")));
    })
    .map((part) => part.outerHTML)"""
_OVERFLOW = """() => {
    const root = document.documentElement;
    return [root.scrollWidth - root.clientWidth, root.scrollHeight - root.clientHeight];
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def checkers_that_can_move(page):
    return page.get_by_role("toolbar").get_by_role("button")


async def accessibility_violations(page):
    """What axe-core finds serious or critical."""
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core needs `npm install`")
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text())
    return await page.evaluate(_RUN_AXE)


async def overflow(page):
    """By how many pixels the page can be scrolled: across, and down."""
    return tuple(await page.evaluate(_OVERFLOW))


async def covered_by_notices(page):
    return await page.evaluate(_COVERED_BY_NOTICES)


async def spot(page, point, board="#board"):
    """A place on the screen that belongs to a point: its number."""
    box = await box_of(page.locator(board).get_by_text(str(point), exact=True))
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def register(page, server, name):
    """Open the lobby with the cookie of a new account, whose password is `PASSWORD`."""
    account = {"action": "register", "name": name, "password": PASSWORD}
    assert (await page.request.post(f"{server.url}/api/v1/session", data=account)).ok
    await page.goto(server.url)
    await expect(page.locator("#account")).to_have_text(name)


async def sit_down(page, server, length=1, opponent="bob", **terms):
    """Seat alice, in the browser, against bob, a JSON client who is returned."""
    await register(page, server, "alice")
    bob = await server.register(opponent, variants="variant" in terms)
    await bob.ask("invite", name="alice", length=length, **terms)
    await button(page, "Accept").click()
    await bob.until(lambda: bob.state and bob.state["nonces"][1])
    return bob


async def pass_turn_to_browser(bob):
    """Have bob play if he has won the opening roll."""
    if "move" in bob.allowed:
        await act(bob)
    await bob.until(lambda: bob.state["turn"] != bob.seat)


def plays_heard(client):
    """The `move` events that a JSON client has had."""
    events = (event for message in client.heard for event in message.get("events", ()))
    return [event for event in events if event["kind"] == "move"]


async def enter_play(page):
    """Roll if need be, and move the rearmost checkers until the play only needs confirming."""
    checkers, roll = checkers_that_can_move(page), button(page, "Roll")
    await checkers.first.or_(roll).wait_for(state="attached")
    if await roll.count():
        await roll.click()
        await checkers.first.wait_for(state="attached")
    while await checkers.count():
        await checkers.first.press("Enter")


async def box_of(locator):
    """A board that is drawn anew between finding an element and measuring it gives no box."""
    while (box := await locator.bounding_box()) is None:
        await locator.wait_for()
    return box


async def hears(page, *sentences):
    """These have been said lately, in this order."""
    await expect(page.locator("#announcements p")).to_contain_text(list(sentences))
