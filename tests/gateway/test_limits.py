"""Each limit, through a real server, from addresses that a trusted proxy names."""

import asyncio
import socket

import pytest
from websockets.frames import Opcode

from gammond.accounts.limits import Rate
from gammond.model.refusals import Refusal
from tests.support import text_client
from tests.support.json_client import Refused
from tests.support.json_play import play_until, start_match
from tests.support.raw import eventually, frame, raw, raw_websocket
from tests.support.server import PASSWORD
from tests.support.staff import coming_from

HERE, THERE = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def limited(start_server):
    async def start(**limits):
        return await start_server(
            **{"trusted_networks": "198.51.100.0/24", "trusted_proxies": "127.0.0.1/32"} | limits
        )

    return start


async def outcome(server, address, kind, **fields):
    """`ok`, or the code of the refusal, for one request on a new connection."""
    client = await server.connect(additional_headers=coming_from(address))
    try:
        return (await client.ask(kind, **fields))["type"]
    except Refused as refused:
        return refused.code


async def greeting(server, address):
    client = await server.connect(additional_headers=coming_from(address))
    first = await client.expect()
    return first.get("code", first["type"])


def test_a_rate_allows_a_burst_and_then_its_pace(monkeypatch):
    now = 1000
    monkeypatch.setattr("gammond.accounts.limits.time.monotonic", lambda: now)
    rate = Rate("tries", 3, 60)
    for _ in range(3):
        rate.spend("alice")
    with pytest.raises(Refusal, match=r"Too many tries\. Try again in 20 s\."):
        rate.spend("alice")
    rate.spend("bob")
    now += 20
    rate.prune()
    rate.spend("alice")
    with pytest.raises(Refusal):
        rate.spend("alice")


async def test_pacing_waits_instead_of_refusing_but_never_for_long(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    rate = Rate("refusals", 2, 4)
    with monkeypatch.context() as patch:
        patch.setattr("gammond.accounts.limits.time.monotonic", lambda: 1000)
        patch.setattr("gammond.accounts.limits.asyncio.sleep", sleep)
        for key in ["alice"] * 6 + ["bob"] + [None] * 6:
            await rate.pace(key)
    assert waits == [2, 4, 5, 5]


@pytest.mark.single
async def test_connections_in_all(limited):
    server = await limited(max_connections=2)
    first, _ = await server.register("alice"), await text_client.register(server, "bob")
    assert await greeting(server, "198.51.100.1") == "server_full"
    assert b"The server is full" in await (await raw(server, server.telnet_port)).rest()
    await first.drop()
    await eventually(lambda: server.parts.connections == 1)
    assert await greeting(server, HERE) == "hello"


@pytest.mark.parametrize(
    ("first", "second", "answer"),
    [
        (HERE, HERE, "too_many_connections"),
        (HERE, f"::ffff:{HERE}", "too_many_connections"),
        (HERE, THERE, "hello"),
        ("2001:db8:0:1::1", "2001:db8:0:1:ffff::2", "too_many_connections"),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", "hello"),
        ("198.51.100.1", "198.51.100.1", "hello"),
    ],
)
@pytest.mark.both_arrangements
async def test_connections_from_one_address(limited, first, second, answer):
    server = await limited(max_connections_per_address=1)
    assert await greeting(server, first) == "hello"
    assert await greeting(server, second) == answer


async def test_typing_slowly_buys_no_time_to_log_in(limited):
    server = await limited(login_seconds=1)
    alice, silent = await server.register("alice"), await server.connect()
    trickler = await raw(server, server.telnet_port)
    ended = asyncio.create_task(trickler.rest())
    while not (await asyncio.wait([ended], timeout=0.3))[0]:
        trickler.write(b"a")
    assert b"Connection timed out." in ended.result()
    await silent.expect("bye", why="timed_out")
    await alice.ask("ping")


async def test_idle_time(limited):
    server = await limited(idle_seconds=1)
    busy, idle = await server.register("alice"), await server.register("bob")
    dismissed = asyncio.create_task(idle.expect("bye", why="timed_out"))
    while not (await asyncio.wait([dismissed], timeout=0.1))[0]:
        await busy.ask("ping")
    await dismissed
    await busy.ask("ping")


@pytest.mark.both_arrangements
async def test_registrations_and_guests(limited):
    server = await limited(registrations_per_hour=1, guests_per_hour=2)
    tries = [(HERE, "alice"), (HERE, "bob"), (THERE, "bob")]
    outcomes = [await outcome(server, at, "register", name=n, password=PASSWORD) for at, n in tries]
    assert outcomes == ["ok", "rate_limited", "ok"]
    outcomes = [await outcome(server, at, "guest") for at in (HERE, HERE, HERE, THERE)]
    assert outcomes == ["ok", "ok", "rate_limited", "ok"]


@pytest.mark.both_arrangements
async def test_logins(limited):
    server = await limited(logins_per_minute=2)
    await server.register("alice")
    login = {"name": "alice", "password": PASSWORD}
    outcomes = [await outcome(server, at, "login", **login) for at in (HERE, HERE, HERE, THERE)]
    assert outcomes == ["ok", "ok", "rate_limited", "ok"]


@pytest.mark.both_arrangements
async def test_guesses_sent_at_once_get_no_further_than_guesses_sent_in_turn(limited):
    server = await limited(failed_logins_per_hour=3)
    await server.register("alice")
    guesses = [outcome(server, HERE, "login", name="alice", password="wrong") for _ in range(10)]
    assert sorted(await asyncio.gather(*guesses)) == ["bad_login"] * 3 + ["rate_limited"] * 7
    assert await outcome(server, HERE, "login", name="alice", password=PASSWORD) == "rate_limited"
    assert await outcome(server, THERE, "login", name="alice", password=PASSWORD) == "ok"


@pytest.mark.both_arrangements
async def test_guesses_at_one_account_do_not_lock_its_owner_out(limited):
    server = await limited(failed_logins_per_account_per_hour=2)
    await server.register("alice")
    guess = {"name": "alice", "password": "wrong"}
    outcomes = [await outcome(server, HERE, "login", **guess) for _ in range(3)]
    assert outcomes == ["bad_login", "bad_login", "rate_limited"]
    assert await outcome(server, THERE, "login", name="alice", password=PASSWORD) == "ok"


async def test_commands_are_limited_but_legal_play_is_not(limited):
    server = await limited(commands_per_minute=6)
    alice, bob = await server.register("alice"), await server.register("bob")
    await start_match(alice, bob)
    await play_until(alice, bob, lambda state: state["seq"] > 30)
    stranger = await server.connect()
    for _ in range(6):
        await stranger.ask("ping")
    assert await stranger.refusal("ping") == "rate_limited"


@pytest.mark.parametrize(
    ("limit", "kind", "fields", "code"),
    [
        ("chat_per_minute", "shout", {"text": "hello"}, "rate_limited"),
        ("chat_per_minute", "tell", {"name": "bob", "text": "hello"}, "rate_limited"),
        ("invitations_per_minute", "invite", {"name": "bob", "length": 3}, "rate_limited"),
        ("invitations_per_minute", "seek", {"length": 3}, "rate_limited"),
        ("max_stored_messages", "message", {"name": "carol", "text": "hello"}, "mailbox_full"),
    ],
)
@pytest.mark.both_arrangements
async def test_what_a_player_sends_to_others(limited, limit, kind, fields, code):
    server = await limited(**{limit: 2})
    alice, _, carol = [await server.register(name) for name in ("alice", "bob", "carol")]
    await carol.ask("logout")
    await eventually(lambda: len(server.parts.directory) == 2)
    await alice.ask(kind, **fields)
    await alice.ask(kind, **fields)
    assert await alice.refusal(kind, **fields) == code
    assert await (await server.login("alice")).refusal(kind, **fields) == code


@pytest.mark.parametrize("protocol", ["telnet", "websocket"])
async def test_a_client_that_never_reads_is_dropped(start_server, protocol):
    server = await start_server(outbox_bytes=4096)
    alice = await server.register("alice")
    if protocol == "telnet":
        deaf = await raw(server, server.telnet_port)
        deaf.write(f"guest\r\nname bob\r\n{PASSWORD}\r\n{PASSWORD}\r\n".encode())
    else:
        deaf = await raw_websocket(server)
        request = f'{{"type": "register", "name": "bob", "password": "{PASSWORD}"}}'
        deaf.write(frame(Opcode.TEXT, request.encode()))
    deaf.writer.transport.pause_reading()
    deaf.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    await eventually(lambda: server.session_of("bob"))
    bob = server.session_of("bob")
    while not bob.client.closed:
        bob.client.write(b" " * 100_000)
        await alice.ask("ping")
    await eventually(lambda: server.parts.connections == 1)


async def test_an_over_long_line_is_refused_and_the_next_is_heard(server):
    alice = await text_client.register(server, "alice")
    await alice.write(b"x" * 60_000 + b"\r\n")
    await alice.expect("at most 4096 bytes")
    assert await alice.ask("whoami") != []
