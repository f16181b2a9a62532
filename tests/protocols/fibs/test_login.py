"""Registering, logging in and out, and what bots were seen to do meanwhile."""

import re

import pytest

from gammond.model.accounts import Role
from tests.support import text_client
from tests.support.server import PASSWORD

HIDE, SHOW = b"\xff\xfb\x01", b"\xff\xfc\x01"


async def answer(client, line, prompt):
    """The bytes between a line and the next prompt."""
    start = len(client.raw)
    await client.send(line)
    await client.until(lambda: client.raw[start:].endswith(prompt))
    return client.raw[start:]


@pytest.fixture
async def visitor(server):
    client = await text_client.connect(server)
    await client.prompted("login: ")
    return client


@pytest.fixture
async def account(server):
    return await server.parts.login.register("alice", PASSWORD, "127.0.0.1")


async def test_the_banner_has_no_negotiation_and_ends_in_the_prompt(visitor):
    assert visitor.raw.endswith(b"\r\nlogin: ")
    assert visitor.raw.count(b"login:") == 1
    assert b"One account per person only!" in visitor.raw
    assert b"\xff" not in visitor.raw
    assert not any(re.match(r"[\d>]", line) for line in visitor.heard)


async def test_registration_byte_for_byte(visitor):
    welcome = await answer(visitor, "guest", b"> ")
    assert welcome.startswith(b"\r\nWelcome to FIBS. You just logged in as guest.\r\n")
    assert welcome.endswith(b"\r\nONE USERNAME PER PERSON ONLY!!!\r\n> ")
    assert (
        await answer(visitor, "name alice", b"password: ")
        == (
            HIDE  # Gibbon strips a code only at the start of a read, and needs the bare prompts
            + b"Your name will be alice\r\n"
            b"Type in no password and hit Enter/Return if you want to change it now.\r\n"
            b"Please give your password: "
        )
    )
    assert await answer(visitor, PASSWORD, b"password: ") == (b"\r\nPlease retype your password: ")
    assert await answer(visitor, PASSWORD, b"> ") == (
        SHOW + b"\r\nYou are registered.\r\nType 'help beginner' to get started.\r\n> "
    )


async def test_registration_says_what_is_wrong_and_asks_again(visitor, account):
    await answer(visitor, "guest", b"> ")
    for line, reply, prompt in [
        (
            "name b0b",
            "** Your name may only contain letters and the underscore character _ .",
            "> ",
        ),
        ("name " + "b" * 21, "** Please use a name with at most 20 characters.", "> "),
        (
            "name ALICE",
            "** Please use another name. 'ALICE' is already used by someone else.",
            "> ",
        ),
        ("who", "** Type 'name' and the name that you want, or 'bye' to leave.", "> "),
        ("name bob", "Your name will be bob", "your password: "),
        ("", "** No password given. Please choose a new name", "> "),
        ("name bob", "Your name will be bob", "your password: "),
        ("short", "Minimal password length is 8 characters.", "give your password: "),
        ("with:colon", "Your password may not contain ':'", "give your password: "),
        (PASSWORD, "", "retype your password: "),
        ("another one", "** The two passwords were not identical.", "them again. Password: "),
        (PASSWORD, "", "retype your password: "),
        (PASSWORD, "You are registered.", "> "),
    ]:
        assert reply.encode() in await answer(visitor, line, prompt.encode())


async def test_clip_login(server, visitor, account):
    bob = await text_client.register(server, "bob")
    greeting = await answer(visitor, f"login My_Client 1008 ALICE {PASSWORD}", b"\r\n6\r\n")
    assert re.match(  # the news of bob's arrival may follow
        r"\r\n1 alice \d{10} -\r\n"
        r"2 alice 1 1 0 0 0 0 1 1 0 0 0 0 1 1500\.00 0 0 0 1 0 UTC\r\n"
        r"3\r\n([+|].*\r\n)+4\r\n"
        r"5 alice - - 0 0 1500\.00 0 0 \d{10} 127\.0\.0\.1 My_Client -\r\n"
        r"5 bob - - 0 0 1500\.00 0 \d+ \d{10} hidden - -\r\n6\r\n",
        greeting.decode(),
    )
    await bob.expect("logs in")
    await bob.prompted("> ")
    assert bob.raw.endswith(b"> \r\nalice just registered and logs in.\r\n> ")


async def test_telnet_login_hides_the_password(visitor, account):
    assert await answer(visitor, "alice", b"password: ") == HIDE + b"password: "
    assert b"Wrong name or password" in await answer(visitor, "guess", b"\r\nlogin: ")
    await answer(visitor, "alice", b"password: ")
    greeting = await answer(visitor, PASSWORD, b"+\r\n> ")
    assert greeting.startswith(SHOW + b"\r\n** User alice authenticated.\r\n** Last login: ")
    assert re.search(rb"login: \w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}  from -\r\n", greeting)


async def test_autologin_has_no_prompt(visitor, account):
    await answer(visitor, f"connect alice {PASSWORD}", b"+\r\n")
    assert await answer(visitor, "back", b"\r\n") == b"** You're not away.\r\n"
    assert b"> " not in visitor.raw


async def test_a_failed_login_repeats_the_prompt_and_the_third_closes(visitor, account):
    assert await answer(visitor, "login bot 1008 alice guess", b"login: ") == b"\r\nlogin: "
    assert await answer(visitor, "connect nobody guess", b"login: ") == b"\r\nlogin: "
    await visitor.send("login bot 1008 alice")
    await visitor.closed()
    assert visitor.raw.endswith(b"** Too many failed logins.\r\n")


@pytest.mark.parametrize("end", ["\r\n", "\n", "\n\r", "\r\0"])
async def test_a_hasty_bot_sends_everything_at_once_and_its_login_twice(server, account, end):
    bot = await text_client.connect(server)
    login = f"login bot 1008 alice {PASSWORD}"
    commands = [login, "tog ready ", login, "toggle r", "show savedcount alice", "show watchers"]
    await bot.write("".join(command + end for command in commands).encode())
    await bot.expect("^6$")
    assert await bot.lines() == [
        "** You're now ready to invite or join someone.",
        "** Unknown command: 'login'",
        "** You're now refusing to play with someone.",
        "alice has no saved games.",
        "Watching players: none.",
    ]
    assert PASSWORD.encode() not in bot.raw
    assert b"\xff" not in bot.raw


async def test_a_second_login_closes_the_first(server, account):
    first = await text_client.login(server, "alice")
    second = await text_client.login(server, "alice")
    await first.closed()
    assert "another connection" in first.heard[-1]
    assert second.heard[second.heard.index("login: ") + 1].startswith("1 alice ")
    assert await second.lines() == ["** Warning: You are already logged in."]


async def test_a_password_is_changed_and_never_echoed_or_repeated(server, account):
    alice = await text_client.login(server, "alice")
    for line, reply in [
        ("password", "** usage: password <old password>:<new password>:<new password>"),
        (f"password {PASSWORD}:new-secret", "** Please give your new password twice."),
        ("password wrong:new-secret:new-secret", "** Sorry. Old password not correct."),
        (f"password{PASSWORD}:new-secret:new-secret", "** Unknown command: '...:'"),
        (f"password {PASSWORD}:new-secret:new-secret", "Password changed."),
        ("!!", "** There is no command to repeat."),
    ]:
        assert await alice.ask(line) == [reply]
    assert await server.parts.login.authenticate("alice", "new-secret", "127.0.0.1")


async def test_the_websocket_speaks_the_same_bytes_whatever_the_frames(server, account):
    alice = await text_client.connect(server, websocket=True)
    for frame in ("login web 1008 al", f"ice {PASSWORD}\r".encode(), "\nback\nqu", "it\n"):
        await alice.write(frame)
    await alice.closed()
    assert alice.heard[-2:] == ["** You're not away.", " " * 29 + "Goodbye."]


@pytest.mark.parametrize(
    ("version", "line"), [(1008, "12 alice hush"), (1009, "20 alice hush"), (9999, "20 alice hush")]
)
async def test_an_alert_suits_the_version_of_clip(stage, version, line):
    await stage.enter("alice", "bob", version=version)
    await stage.server.change_account("alice", role=Role.ADMINISTRATOR)
    await stage.play(f"""
        alice > alert bob hush
        alice < 16 bob hush
        bob   < {line}
    """)


@pytest.mark.single
async def test_a_stopping_server_warns_in_the_words_that_bots_know(stage):
    await stage.start()
    alice = stage.clients["alice"]
    await stage.server.parts.close()
    await alice.closed()
    assert await alice.expect("ATTENTION") == "*** ATTENTION ! FIBS will shut down in 0 seconds."
    assert "** The server has stopped the match. The game was saved." in alice.heard
