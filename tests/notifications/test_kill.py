"""A server that is killed loses no notification, wherever it was in sending it."""

from gammond.rules.terms import DAY
from tests.support.correspondence import listed, take_turn
from tests.support.databases import problems_in
from tests.support.notifications import leave, settings_for
from tests.support.raw import eventually
from tests.support.server import spawned

TERMS = {"length": 1, "correspondence": True, "clock": {"delay": DAY, "reserve": 3600}}


async def test_what_was_confirmed_before_a_kill_is_told_after_it(mails, pushes, database_url):
    settings = settings_for(mails, pushes) | {"database_url": database_url}
    async with spawned(**settings) as server:
        alice, bob = await server.register("alice"), await server.register("bob")
        for _ in range(2):
            await bob.ask("invite", name="alice", **TERMS)
            await alice.ask("join", name="bob")
        played, conceded = (each["match"] for each in (await alice.ask("inbox"))["matches"])
        while (await listed(alice, played))["your_turn"]:
            await take_turn(alice, played)
        await mails.confirm(alice)
        device = await pushes.subscribe(alice)
        await leave(alice)
        mails.stop()
        device.answering.clear()
        device.status = 503

        await bob.ask("message", name="alice", text="hello")
        await eventually(lambda: device.tries)  # this one is on its way when the server dies
        await bob.ask("invite", name="alice", **TERMS)
        await bob.ask("concede", match=conceded)
        while (await listed(bob, played))["your_turn"]:
            await take_turn(bob, played)
        await server.kill()

    device.answering.set()
    await mails.start()
    async with spawned(**settings):
        device.status = 201
        expected = [
            "bob has left you a message.",
            "bob challenges you to a match.",
            "You won your match against bob.",
            "It is your turn against bob.",
        ]
        assert (await device.next())["body"].splitlines() == expected
        paragraphs = (await mails.next()).get_content().replace("\r", "").split("\n\n")[:-1]
        assert [each.splitlines()[0] for each in paragraphs] == expected
    assert await problems_in(database_url) == []
