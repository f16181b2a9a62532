"""Commands that need a password ask a person for it, and hide the answer."""

import pytest

from gammond.protocols.fibs.telnet import HIDE_TYPING, SHOW_TYPING
from tests.support import text_client
from tests.support.server import PASSWORD

NEW = "battery staple"
COMMANDS = ("password", "recoverycode", "deleteaccount")


@pytest.fixture
async def alice(server):
    return await text_client.register(server, "alice")


async def reply_to(client, *lines):
    await client.send(*lines)
    return (await client.lines())[-1]


async def test_a_new_password_is_asked_for_twice(server, alice):
    await alice.send("password")
    prompts = ("Old password: ", "New password: ", "New password again: ")
    for prompt, answer in zip(prompts, (PASSWORD, NEW, NEW), strict=True):
        await alice.prompted(prompt)
        assert alice.raw.endswith(HIDE_TYPING + prompt.encode())
        await alice.send(answer)
    await alice.prompted("> ")

    assert alice.raw.endswith(SHOW_TYPING + b"\r\nPassword changed.\r\n> ")
    assert await server.parts.login.authenticate("alice", NEW, "127.0.0.1")
    assert (await alice.ask("!!"))[-1] == "** There is no command to repeat."


async def test_a_refusal_or_a_cancel_changes_nothing(server, alice):
    for lines, reply in [
        (("password", "wrong", NEW, NEW), "** Sorry. Old password not correct."),
        (("password", PASSWORD, NEW, "other"), "** Please give your new password twice."),
        (("password", PASSWORD, "a:b", "a:b"), "Your password may not contain ':'"),
        (("password", PASSWORD, ""), "** Nothing was changed."),
        (("deleteaccount", "wrong"), "** That is not your password."),
        (("deleteaccount", "\x03back"), "** You're not away."),
    ]:
        assert await reply_to(alice, *lines) == reply
    assert await server.parts.login.authenticate("alice", PASSWORD, "127.0.0.1")


async def test_a_question_outlasts_talk_and_half_an_answer_is_not_shown(server, alice):
    bob = await server.register("bob")
    await alice.write(f"recoverycode\r\n{PASSWORD[:7]}".encode())
    await alice.prompted("Password: ")
    await bob.ask("tell", name="alice", text="hello")
    await alice.expect("bob says: hello")
    await alice.prompted("Password: ")
    await alice.send(PASSWORD[7:])
    await alice.expect("Your recovery code is")
    assert PASSWORD[:7].encode() not in alice.raw

    await alice.send("deleteaccount", PASSWORD)
    await alice.expect("Your account is deleted")


@pytest.mark.parametrize("mode", ["clip", "autologin"])
async def test_a_program_is_not_asked(server, mode):
    alice = await text_client.player(server, "alice", mode)
    for name in COMMANDS:
        [reply] = await alice.ask(name)
        assert reply.startswith(f"** usage: {name} ")
