"""Conversations, friends and ignoring follow the account from page to page."""

from playwright.async_api import expect

from tests.support import correspondence
from tests.support.browser import (
    UPRIGHT,
    accessibility_violations,
    button,
    overflow,
    register,
    sit_down,
)

HOSTILE = "<img src=x onerror=alert(1)>"


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


async def test_a_message_is_seen_on_a_phone_and_answered_after_its_writer_has_left(server, page):
    await page.set_viewport_size(UPRIGHT)
    bob = await server.register("bob")
    await bob.ask("shout", text="Anyone for a match?")
    await register(page, server, "alice")
    lobby_chat = page.get_by_role("log", name="Lobby chat")
    await expect(lobby_chat).to_contain_text("bob Anyone for a match?")

    await bob.ask("tell", name="alice", text=HOSTILE)
    await expect(page.locator("#toasts")).to_contain_text(f"bob writes: {HOSTILE}")
    await bob.ask("message", name="alice", text="Tomorrow?")
    await bob.ask("logout")
    await page.reload()
    await expect(button(page, "2 unread messages")).to_be_in_viewport(ratio=1)
    await expect(page.locator("#announcements")).to_contain_text("2 unread messages")
    assert await accessibility_violations(page) == []
    assert (await overflow(page))[0] == 0

    other_tab = await page.context.new_page()
    await other_tab.goto(server.url)
    await expect(button(other_tab, "2 unread messages")).to_be_visible()
    await button(page, "2 unread messages").click()
    lines = page.get_by_role("log", name="Conversation").locator("bdi")
    await expect(lines).to_have_text([HOSTILE, "Tomorrow?"])
    await page.get_by_label("Write to bob").fill("Gladly")
    await page.keyboard.press("Enter")
    await expect(lines).to_have_text([HOSTILE, "Tomorrow?", "Gladly"])
    await expect(other_tab.get_by_role("region", name="Messages")).to_contain_text("You: Gladly")
    await expect(other_tab.locator("#unread")).to_be_hidden()
    assert await accessibility_violations(page) == []

    await page.keyboard.press("Escape")
    await link(lobby_chat, "bob").click()
    await button(page, "Follow").click()
    friends = other_tab.get_by_role("region", name="Friends")
    await expect(friends).to_contain_text("last here")
    bob = await server.login("bob")
    await bob.expect("message", text="Gladly")
    await expect(friends).to_contain_text("online")
    await bob.ask("logout")
    await expect(friends).to_contain_text("last here")

    await page.goto(f"{server.url}/players/bob")
    await link(page, "Message, follow or report").click()
    await expect(button(page, "Report")).to_be_visible()
    await button(page, "Ignore").click()
    await expect(friends).to_be_hidden()
    await expect(lobby_chat).not_to_contain_text("Anyone for a match?")


async def test_the_table_keeps_its_chat_and_old_ignoring_carries_over(server, page):
    await page.set_viewport_size(UPRIGHT)
    bob = await sit_down(page, server)
    carol, dave = await server.register("carol"), await server.register("dave")
    await carol.ask("watch", match=1)
    await carol.ask("whisper", text="She will blunder")
    await bob.ask("say", text="Good luck")
    await carol.ask("tell", name="alice", text="Next, me?")
    await page.evaluate("""() => {
        sessionStorage.clear();
        localStorage.setItem("gammond:ignored:alice", '["long_gone", "dave"]');
    }""")
    await page.reload()

    await expect(button(page, "1 unread message")).to_be_in_viewport(ratio=1)
    await button(page, "Moves and chat").click()
    said = page.get_by_role("log", name="Table chat").locator("bdi")
    await expect(said).to_have_text(["Good luck"])
    assert await accessibility_violations(page) == []
    await link(page.locator("#watchers"), "carol").click()
    await expect(page.get_by_role("dialog", name="carol")).to_be_visible()
    await page.keyboard.press("Escape")

    await expect(page.locator("#ignored")).to_contain_text("dave")
    assert await dave.refusal("message", name="alice", text="Hello") == "gagged_by"

    await bob.ask("concede", match=1)
    await bob.ask("logout")
    await expect(page.get_by_role("region", name="Result")).to_be_visible()
    await page.set_viewport_size({"width": 1280, "height": 760})
    await page.get_by_label("Say something", exact=True).fill("Thanks")
    await page.keyboard.press("Enter")
    await expect(said).to_have_text(["Good luck", "Thanks"])
    await (await server.login("bob")).expect("message", text="Thanks")


async def test_a_correspondence_opponent_who_has_left_is_read_and_answered(server, page, rolls):
    await page.set_viewport_size(UPRIGHT)
    await register(page, server, "alice")
    await page.goto("about:blank")
    bob = await server.register("bob")
    rolls += [(3, 1), (6, 5)]
    match = await correspondence.start(server, "bob", "alice")
    await bob.ask("kibitz", text="Enjoy", match=match)
    await correspondence.take_turn(bob, match)
    await bob.ask("logout")

    await page.goto(f"{server.url}/#match={match}")
    await expect(page.locator("#announcements")).to_contain_text("bob says: Enjoy")
    await page.locator("#open-chat.unread").click()
    await page.get_by_label("Say something", exact=True).fill("You too")
    await page.keyboard.press("Enter")
    said = page.get_by_role("log", name="Table chat").locator("bdi")
    await expect(said).to_have_text(["Enjoy", "You too"])
    kept = await (await server.login("bob")).ask("chat_log", match=match)
    assert [line["text"] for line in kept["lines"]] == ["Enjoy", "You too"]
