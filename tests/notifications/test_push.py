"""Web push, to a service on loopback that decrypts what it gets."""

import asyncio
import socket

import aiohttp
import pytest

from gammond.model.notifications import Subscription
from gammond.model.refusals import Refusal
from gammond.notifications.failures import Undelivered
from gammond.notifications.push import Push
from gammond.runtime.settings import Settings
from tests.support.notifications import Device, all_sent, leave
from tests.support.raw import eventually
from tests.support.server import PASSWORD

REFUSED = [
    "https://example.org/x",
    "http://fcm.googleapis.com/x",
    "https://fcm.googleapis.com:8443/x",
    "https://fcm.googleapis.com.example.org/x",
    "https://fcm.googleapis.com@example.org/x",
    "https://example.org/.push.apple.com/x",
    "https://example.org\\.push.apple.com/x",
    "https://example.org#.push.apple.com/x",
    "https://notpush.apple.com/x",
    "https://fcm.googleapis.com/x\r\nHost: example.org",
    "",
]
ACCEPTED = [
    "https://fcm.googleapis.com/fcm/send/a:b-c",
    "https://updates.push.services.mozilla.com/wpush/v2/a",
    "https://web.push.apple.com/a",
    "https://wns2-par02p.notify.windows.com/w/?token=a%2bb",
]


async def test_the_list_of_services_is_kept_without_a_look_up_or_a_connection(monkeypatch):
    def forbidden(*arguments, **options):
        pytest.fail(f"the network was used: {arguments}")

    keys = Device("").subscription["keys"]
    push = Push(Settings().push_services, "mailto:club@example.org")
    with monkeypatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", forbidden)
        patch.setattr(socket.socket, "connect", forbidden)
        patch.setattr(asyncio.get_running_loop(), "getaddrinfo", forbidden)
        patch.setattr(aiohttp, "request", forbidden)
        for endpoint in REFUSED:
            with pytest.raises(Refusal, match="does not use that push service"):
                push.checked(Subscription(endpoint, **keys))
            with pytest.raises(Undelivered, match="--push-services"):  # one that was stored before
                await push.send(endpoint, keys, {})
        for endpoint in ACCEPTED:
            assert push.checked(Subscription(endpoint, **keys)).endpoint == endpoint


async def test_each_device_gets_its_own_whatever_the_others_do(start, pushes, database_url):
    server = await start(database_url=database_url)
    alice, bob = await server.register("alice"), await server.register("bob")
    well, gone, ill, moved = [await pushes.subscribe(alice) for _ in range(4)]
    elsewhere = pushes.new_device()
    gone.status, ill.status = 410, 503
    moved.status, moved.headers = 307, {"Location": elsewhere.subscription["endpoint"]}
    await leave(alice)
    await bob.ask("message", name="alice", text="hello")

    pushed = await well.next()
    assert (pushed["title"], pushed["body"]) == ("gammond", "bob has left you a message.")
    await eventually(lambda: ill.tries > 1 and moved.tries > 1)
    ill.status, moved.status = 201, 404
    assert await ill.next() == pushed
    await all_sent(server)
    assert (well.tries, gone.tries, elsewhere.tries) == (1, 1, 0)
    assert (await (await server.login("alice")).ask("notifications"))["devices"] == 2
    counts = (await server.parts.deliveries())["push"]
    assert (counts.sent, counts.failed >= 2) == (2, True)


async def test_the_key_outlasts_a_restart(start):
    server = await start()
    key = (await (await server.register("alice")).ask("notifications"))["push_key"]
    await server.stop()
    assert (await (await (await start()).login("alice")).ask("notifications"))["push_key"] == key


async def test_subscriptions_are_checked_counted_and_forgotten(server, pushes):
    async def devices(client):
        return (await client.ask("notifications"))["devices"]

    alice, bob = await server.register("alice"), await server.register("bob")
    good = pushes.new_device().subscription
    for keys in ({"p256dh": "AAAA"}, {"auth": "AAAA"}, {"auth": "é"}):
        bad = good | {"keys": good["keys"] | keys}
        assert await alice.refusal("push_subscribe", **bad) == "bad_push_keys"
    unlisted = good | {"endpoint": good["endpoint"].replace("http:", "https:")}
    assert await alice.refusal("push_subscribe", **unlisted) == "push_service_refused"

    for _ in range(11):
        last = (await pushes.subscribe(alice)).subscription
    await alice.ask("push_subscribe", **last)
    await bob.ask("push_unsubscribe", endpoint=last["endpoint"])
    assert await devices(alice) == 10
    await bob.ask("push_subscribe", **last)  # he has logged in with her browser
    assert (await devices(alice), await devices(bob)) == (9, 1)
    await bob.ask("push_unsubscribe")
    await alice.ask("password", old=PASSWORD, new="a-new-password")
    assert (await devices(alice), await devices(bob)) == (0, 0)
