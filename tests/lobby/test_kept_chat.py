"""Conversations, table chat and shouts can be read again, by the right people."""

from datetime import timedelta

from sqlalchemy import update

from gammond.model.events import Channel
from gammond.store import chat
from gammond.store.maintenance.check import check_database
from gammond.store.tables.base import now
from gammond.store.tables.company import chat_lines
from tests.support import correspondence
from tests.support import text_client as text
from tests.support.databases import problems
from tests.support.json_play import seated_pair
from tests.support.server import PASSWORD


async def read(client, request, **fields):
    return [line["text"] for line in (await client.ask(request, **fields))["lines"]]


async def unread(client):
    return [(c["name"], c["unread"]) for c in (await client.ask("conversations"))["conversations"]]


async def test_conversations_outlast_a_restart_and_are_read_on_every_device(
    start_server, database_url
):
    server = await start_server(database_url=database_url)
    alice, bob, carol = [await server.register(name) for name in ("alice", "bob", "carol")]
    await bob.ask("tell", name="alice", text="One")
    await alice.ask("message", name="bob", text="Two")
    await alice.ask("tell", name="carol", text="Aside")
    await alice.ask("logout")
    await bob.ask("message", name="alice", text="Three")
    await carol.ask("shout", text="Last words")
    await server.stop()

    server = await start_server(database_url=database_url)
    desk, phone = [await server.login("alice", alongside=True) for _ in range(2)]
    await desk.expect("message", text="Three")
    assert await unread(phone) == [("bob", 2), ("carol", 0)]
    assert await read(phone, "conversation", name="Bob") == ["One", "Two", "Three"]
    await phone.ask("mark_read", name="bob")
    await desk.expect("conversation_read", name="bob")
    assert await unread(desk) == [("bob", 0), ("carol", 0)]
    assert await unread(await server.login("bob")) == [("alice", 1)]
    assert await read(await server.login("carol"), "conversation", name="bob") == []
    assert await read(desk, "chat_log") == ["Last words"]


async def test_a_text_client_reads_what_it_is_sent_and_gets_old_chat_only_by_asking(server):
    bob = await server.register("bob")
    await (await server.register("alice")).ask("logout")
    await bob.ask("message", name="alice", text="Stored")
    await bob.ask("shout", text="Early")
    await server.parts.chat_log.flush()
    alice = await text.login(server, "alice", mode="telnet")
    await alice.expect("^Message from bob: Stored$")
    await bob.ask("tell", name="alice", text="Live")
    await alice.expect("Live")

    [listed] = [line for line in await alice.ask("messages") if "Early" not in line]
    assert listed.startswith("** With bob: 0 unread")
    lines = await alice.ask("messages bob")
    assert [line.partition(" UTC ")[2] for line in lines] == ["<bob> Stored", "<bob> Live"]
    assert (await alice.ask("chatlog"))[0].endswith(" UTC <bob> Early")
    assert await alice.ask("chatlog 99") == ["** There is no such match."]
    assert await alice.ask("chatlog x") == ["** usage: chatlog [match number]"]


async def test_players_never_read_whispers_nor_watchers_what_is_said(server_on_each_database):
    server = server_on_each_database
    alice, bob = await seated_pair(server)
    carol, dave = await server.register("carol"), await server.register("dave")
    await carol.ask("watch", match=1)
    await alice.ask("say", text="Between us")
    await bob.ask("kibitz", text="For all")
    await carol.ask("whisper", text="A blunder")
    await alice.ask("tell", name="bob", text="Private")

    assert await read(bob, "chat_log", match=1) == ["Between us", "For all"]
    assert await read(dave, "chat_log", match=1) == ["For all", "A blunder"]
    assert (await bob.ask("chat_log", match=1))["lines"][0]["seq"] == bob.state["seq"]
    assert await dave.refusal("say", text="Me too", match=1) == "not_playing"
    assert await dave.refusal("chat_log", match=10**30) == "no_such_match"
    await alice.ask("blind", name="dave")
    assert await dave.refusal("chat_log", match=1) == "blinded"
    await alice.ask("concede", match=1)
    assert await read(alice, "chat_log", match=1) == ["Between us", "For all"]
    assert await carol.refusal("chat_log", match=1) == "not_playing"

    database, minute = server.parts.database, timedelta(minutes=1)
    pair = server.session_of("alice").id, server.session_of("bob").id
    between = await chat.said_between(database, *pair, now(), minute)
    assert [line.text for line in between] == ["Between us", "For all", "Private"]
    in_match = await chat.said_in_match(database, 1, now(), minute)
    assert [line.text for line in in_match] == ["Between us", "For all", "A blunder"]
    assert await chat.said_between(database, *pair, now() + 5 * minute, minute) == []

    assert (await check_database(database, lambda *_: None)).problems == []
    await database.execute(update(chat_lines).filter_by(channel="whisper").values(channel="say"))
    assert (await check_database(database, lambda *_: None)).problems == [
        "Chat line 3: only a player of its match can have said it."
    ]


async def test_only_the_latest_lines_are_kept_and_not_for_ever(
    server_on_each_database, monkeypatch
):
    server = server_on_each_database
    monkeypatch.setattr(chat, "MOST_LINES", 2)
    alice, bob = await seated_pair(server)
    await alice.ask("kibitz", text="Hello")
    for number, (one, other) in enumerate([(alice, bob), (bob, alice), (alice, bob)]):
        await one.ask("tell", name=other.name, text=f"{number}")
        await one.ask("shout", text=f"{number}")
    assert await read(bob, "conversation", name="alice") == ["1", "2"]
    assert await read(bob, "chat_log") == ["1", "2"]

    async def age(span):
        await server.parts.database.execute(update(chat_lines).values(sent_at=now() - span))
        await server.parts.chat_log.forget_old()

    await age(chat.KEPT_FOR[Channel.SHOUT])
    assert (await read(bob, "chat_log"), await unread(bob)) == ([], [("alice", 1)])
    await age(chat.KEPT_FOR[Channel.TELL])
    assert (await unread(bob), await read(bob, "chat_log", match=1)) == ([], ["Hello"])


async def test_chat_and_relations_are_exported_and_deleted(server_on_each_database):
    server = server_on_each_database
    alice, bob = await seated_pair(server)
    await alice.ask("kibitz", text="Hello")
    await alice.ask("tell", name="bob", text="Mine")
    await bob.ask("tell", name="alice", text="His")
    await bob.ask("kibitz", text="Stays")
    await alice.ask("follow", name="bob")
    await bob.ask("ignore", name="alice")

    data = (await alice.ask("export_account"))["data"]
    assert [(e["to"], e["text"]) for e in data["chat_sent"]] == [(None, "Hello"), ("bob", "Mine")]
    assert [(e["from"], e["text"]) for e in data["chat_received"]] == [("bob", "His")]
    assert [(e["kind"], e["name"]) for e in data["relations"]] == [("follows", "bob")]

    await alice.ask("shout", text="Not yet stored")
    await alice.ask("delete_account", password=PASSWORD)
    assert (await unread(bob), (await bob.ask("contacts"))["ignored"]) == ([], [])
    left = await server.parts.database.execute(chat_lines.select())
    assert [row.text for row in left] == ["Stays"]
    assert await problems(server) == []


async def test_a_correspondence_match_has_its_chat_whoever_is_there(server_on_each_database):
    server = server_on_each_database
    alice = await server.register("alice")
    await (await server.register("bob")).ask("logout")
    match = await correspondence.start(server)
    carol, dave = await server.register("carol"), await server.register("dave")
    for watcher in (carol, dave):
        await watcher.ask("watch", match=match)
    assert (await alice.ask("say", text="Between us", match=match))["heard"] == 0
    stored = await server.parts.database.execute(chat_lines.select())
    assert [row.text for row in stored] == ["Between us"]
    await alice.ask("kibitz", text="For all", match=match)
    await carol.ask("whisper", text="A blunder")
    assert [each["text"] for each in await dave.unread("chat")] == ["For all", "A blunder"]
    assert await alice.unread("chat") == []

    bob = await text.login(server, "bob")
    await alice.ask("say", text="There you are", match=match)
    await bob.expect(rf"^\*\* In match {match}: <alice> There you are$")
    shown = [line.partition(" UTC <alice> ")[2] for line in await bob.ask(f"open {match}")]
    assert [each for each in shown if each] == ["Between us", "For all", "There you are"]
    assert await bob.ask("kibitz Hello") == ["19 Hello", "** It is kept with the match."]
    await alice.expect("chat", text="Hello", match=match)
    assert "A blunder" not in "".join(bob.heard)


async def test_chat_goes_on_while_the_database_is_away_and_is_stored_later(proxy, start_server):
    server = await start_server(database_url=proxy.url, lock_timeout_seconds=2)
    alice, bob = await seated_pair(server)
    proxy.go_away()
    await bob.expect("notice", topic="paused")
    await alice.ask("kibitz", text="Still there?")
    await bob.expect("chat", text="Still there?")
    assert await bob.refusal("chat_log", match=1) == "unavailable"
    proxy.come_back()
    await bob.expect("notice", topic="unpaused")
    assert await read(bob, "chat_log", match=1) == ["Still there?"]
