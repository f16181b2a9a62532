"""A real mail server and a push service on loopback, which keep what they get."""

import asyncio
import base64
import email
import email.policy
import json
import os
import re
from contextlib import asynccontextmanager

import http_ece
from aiohttp import web
from aiosmtpd.smtp import SMTP
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid

from tests.support.json_client import PATIENCE_SECONDS
from tests.support.ports import free_port
from tests.support.raw import eventually


class Mails:
    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.unread = []
        self.refused = set()

    async def start(self, ssl=None, **options):
        self._listener = await asyncio.get_running_loop().create_server(
            lambda: SMTP(self, hostname="mail.test", **options), "127.0.0.1", self.port, ssl=ssl
        )

    def stop(self):
        self._listener.close()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.refused:
            return "450 Not now"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        assert envelope.rcpt_tos == [message["To"]]
        self.unread.append(message)
        return "250 OK"

    async def next(self):
        await eventually(lambda: self.unread)
        return self.unread.pop(0)

    async def link(self):
        return re.search(r"http\S+", (await self.next()).get_content())[0]

    async def code(self):
        return (await self.link()).partition("code=")[2]

    async def confirm(self, client, **fields):
        await client.ask("notifications", email=f"{client.name}@example.org", **fields)
        await client.ask("confirm_email", code=await self.code())


class Device:
    def __init__(self, endpoint):
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": _text(point), "auth": _text(self.auth)}
        self.subscription = {"endpoint": endpoint, "keys": keys}
        self.server_key = None
        self.status, self.headers, self.tries = 201, {}, 0
        self.answering = asyncio.Event()
        self.answering.set()
        self.unread = []

    async def next(self):
        await eventually(lambda: self.unread)
        return self.unread.pop(0)


class Pushes:
    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.devices = []

    def new_device(self):
        self.devices.append(Device(f"{self.url}/{len(self.devices)}"))
        return self.devices[-1]

    async def subscribe(self, client):
        device = self.new_device()
        device.server_key = (await client.ask("push_subscribe", **device.subscription))["push_key"]
        return device

    async def receive(self, request):
        device, body = self.devices[int(request.match_info["device"])], await request.read()
        device.tries += 1
        await device.answering.wait()
        if device.status == 201:
            proof = request.headers["Authorization"]
            claims = json.loads(base64.urlsafe_b64decode(proof.split(".")[1] + "=="))
            assert Vapid.verify(proof)
            assert proof.endswith(f",k={device.server_key}")
            assert claims["aud"] == self.url
            assert int(request.headers["TTL"]) > 0
            assert len(body) <= 4096
            coding = request.headers["Content-Encoding"]
            text = http_ece.decrypt(
                body, private_key=device.key, auth_secret=device.auth, version=coding
            )
            device.unread.append(json.loads(text))
        return web.Response(status=device.status, headers=device.headers)


@asynccontextmanager
async def mail_server(**options):
    mails = Mails()
    await mails.start(**options)
    try:
        yield mails
    finally:
        mails.stop()


@asynccontextmanager
async def push_service():
    pushes, app = Pushes(), web.Application()
    app.router.add_route("*", "/{device}", pushes.receive)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", pushes.port).start()
    try:
        yield pushes
    finally:
        await runner.cleanup()


def settings_for(mails, pushes):
    return {"smtp_url": mails.url, "push_services": pushes.url, "notify_after_seconds": 0}


async def leave(client):
    await client.ask("logout")
    await client.closed()


async def all_sent(server):
    """Wait until nothing is due."""
    deliveries = server.parts.deliveries
    async with asyncio.timeout(PATIENCE_SECONDS):
        while any(each.waiting for each in (await deliveries()).values()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def _text(key):
    return base64.urlsafe_b64encode(key).decode().rstrip("=")
