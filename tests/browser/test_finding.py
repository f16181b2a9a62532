"""Invitations, offers and challenge links in the browser, and the home page's lists."""

import pytest
from playwright.async_api import expect

from gammond.engine.availability import unavailable_reason
from tests.browser.test_lobby import submit
from tests.support import correspondence
from tests.support.browser import (
    UPRIGHT,
    accessibility_violations,
    button,
    covered_by_notices,
    register,
)
from tests.support.json_play import resign_game, seated_pair
from tests.support.server import PASSWORD


async def test_several_offers_and_invitations_are_out_at_once(server, page):
    await page.set_viewport_size(UPRIGHT)
    await resign_game(*await seated_pair(server, names=("dave", "erin"), length=1))
    await register(page, server, "alice")
    await expect(page.get_by_role("region", name="Recent results")).to_contain_text(
        "erin beat dave"
    )
    bob, carol = await server.register("bob"), await server.register("carol")
    offers, invitations = (
        page.get_by_role("region", name=name).get_by_role("listitem")
        for name in ("Open offers", "Invitations")
    )
    for choice in ("Blitz", "3 days"):
        await button(page, "Find an opponent").click()
        await page.get_by_role("dialog").get_by_label(choice).check()
        await submit(page, "Post the offer", {})
    await page.reload()
    await expect(offers).to_contain_text(["clock 20+8 · people only", "3 days a move"])

    for name in ("bob", "carol"):
        await button(page, f"Play {name}").click()
        await submit(page, "Invite", {})
    await expect(invitations).to_have_count(2)
    await button(invitations.first, "Cancel").click()
    await expect(invitations).to_contain_text(["Waiting for carol"])
    assert len((await bob.ask("offers"))["offers"]) == 2

    await bob.ask("invite", name="alice", length=3, correspondence=True)
    await button(invitations.first, "Decline").click()
    await expect(page.get_by_label("Reason")).to_be_focused()
    await submit(page, "Decline", {"Reason": "Next week"})
    await bob.expect("invitation_closed", why="declined", text="Next week")

    await page.evaluate("scrollTo(0, 0)")
    await carol.ask("decline", name="alice", text="Busy")
    await expect(page.get_by_text("carol has declined: “Busy”")).to_be_in_viewport(ratio=1)
    assert await covered_by_notices(page) == []
    assert await accessibility_violations(page) == []

    await bob.ask("invite", name="alice", length=1)
    await button(invitations.first, "Decline").click()
    await bob.ask("withdraw")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await expect(page.get_by_text("bob has taken the invitation back.")).to_be_visible()


async def test_a_rated_link_is_kept_through_registering_and_works_once(server, open_page):
    alice, page = await server.register("alice"), await open_page()
    offer = (await alice.ask("challenge", length=3))["offer"]["id"]
    link = f"{server.url}/#challenge={offer}"
    await page.goto(link)
    challenge = page.get_by_role("dialog", name="alice challenges you")
    await expect(challenge).to_contain_text("A rated match needs an account.")
    await expect(button(page, "Accept")).to_have_count(0)
    await button(challenge, "Register").click()
    await submit(page, "Register", {"Name": "bob", "Password": PASSWORD})
    await expect(button(challenge, "Accept")).to_be_focused()
    await page.keyboard.press("Enter")
    assert (await alice.expect("table", how="started"))["terms"]["rated"]

    late = await open_page()
    await late.goto(link)
    await expect(late.get_by_role("dialog", name="This challenge is over")).to_be_visible()


async def test_a_link_whose_sender_has_gone_leads_to_a_correspondence_challenge(server, open_page):
    sender, friend = await open_page(), await open_page(viewport=UPRIGHT)
    await register(sender, server, "alice")
    await button(sender, "Challenge a friend").click()
    await submit(sender, "Get the link", {})
    link = await sender.get_by_label("Challenge link").input_value()
    await sender.goto("about:blank")

    await friend.goto(link)
    await expect(friend.get_by_role("dialog", name="alice is not here just now")).to_be_visible()
    assert await accessibility_violations(friend) == []
    await button(friend, "Leave a correspondence challenge").click()
    await submit(friend, "Invite", {})
    await expect(friend.get_by_text("Waiting for alice…")).to_be_visible()

    await sender.goto(server.url)
    invitations = sender.get_by_role("region", name="Invitations")
    await expect(invitations).to_contain_text("unrated · 3 days a move")
    await button(invitations, "Accept").click()
    for page in (sender, friend):
        await expect(page.get_by_role("heading", name="5-point match")).to_be_visible()


async def test_an_offer_is_taken_while_its_owner_plays_a_bot(start_server, page):
    if reason := unavailable_reason():
        pytest.skip(reason)
    server = await start_server(no_bots=False)
    await register(page, server, "alice")
    await button(page, "Find an opponent").click()
    await submit(page, "Post the offer", {})
    await button(page, "Play a bot").click()
    await expect(page.get_by_role("dialog")).to_contain_text("your offers stay out")
    await submit(page, "Start", {})
    await expect(page.get_by_role("heading", name="1-point match")).to_be_visible()

    bob = await server.register("bob")
    await bob.ask("invite", name="alice", length=3)
    await expect(page.get_by_role("dialog")).to_contain_text("match against BeginnerBot is saved")
    await bob.ask("withdraw")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert (await bob.ask("seek", length=5))["offer"] is None
    await expect(page.get_by_role("heading", name="5-point match")).to_be_visible()
    await expect(page.get_by_text("BeginnerBot is saved for later")).to_be_visible()


async def test_the_home_page_shows_the_club_and_invites_an_absent_friend(server, page):
    for name in ("bob", "carol", "alice"):
        member = await server.register(name)
        if name == "alice":
            await member.ask("follow", name="bob")
        await member.ask("logout")
    await correspondence.start(server, "bob", "carol", length=7)
    login = {"name": "alice", "password": PASSWORD}
    assert (await page.request.post(f"{server.url}/api/v1/session", data=login)).ok
    await page.goto(server.url)
    await button(page, "Invite bob").click()
    await expect(page.get_by_role("dialog").get_by_label("Live")).to_have_count(0)
    await submit(page, "Invite", {})
    await expect(page.get_by_text("Waiting for bob…")).to_be_visible()
    await page.screenshot(path="/tmp/finding_a.png", full_page=True)  # SHOT
    await button(page.get_by_role("region", name="Playing by correspondence"), "Watch").click()
    await expect(page.get_by_role("heading", name="7-point match")).to_be_visible()
