"""deploy/Caddyfile in a real Caddy, before a real server, with a certificate of Caddy's own."""

import subprocess

import httpx
import pytest
from websockets.asyncio.client import connect

from tests.support.caddy import caddy
from tests.support.json_client import JsonClient
from tests.support.json_play import play_until, start_match
from tests.support.ports import free_port
from tests.support.programs import require_program
from tests.support.server import PASSWORD
from tests.support.text_client import TextClient

CLIENT = "127.0.0.9"  # not the address from which Caddy connects
FORGED = {"X-Forwarded-For": "192.0.2.1"}


@pytest.fixture
async def site(start_server, pytestconfig, tmp_path):
    """The server, Caddy's port, and a context that trusts Caddy."""
    server, port = await start_server(trusted_proxies="127.0.0.1/32"), free_port()
    caddyfile = pytestconfig.rootpath / "deploy/Caddyfile"
    async with caddy(caddyfile, tmp_path, port, server.http_port) as context:
        yield server, port, context


async def test_a_browser_logs_in_and_plays_on_both_websockets_from_its_true_address(site):
    server, port, context = site
    origin = f"https://127.0.0.1:{port}"
    async with httpx.AsyncClient(verify=context, trust_env=False) as browser:
        request = {"action": "register", "name": "alice", "password": PASSWORD}
        answer = await browser.post(f"{origin}/api/v1/session", json=request)
    assert "Secure" in answer.headers["set-cookie"]

    options = {"ssl": context, "local_addr": (CLIENT, 0)}
    headers = FORGED | {"Cookie": f"gammond_token={answer.cookies['gammond_token']}"}
    alice = await JsonClient.connect(
        f"wss://127.0.0.1:{port}/ws", origin=origin, additional_headers=headers, **options
    )
    server.stack.push_async_callback(alice.close)
    await alice.enter("login")
    bob = await server.register("bob")
    await start_match(alice, bob)
    await play_until(alice, bob, lambda state: state["seq"] > 10)

    text_url = f"wss://127.0.0.1:{port}/fibs"
    async with connect(text_url, proxy=None, additional_headers=FORGED, **options) as socket:
        carol = TextClient(socket, socket.send, socket.transport.abort)
        await carol.send("guest", "name carol", PASSWORD, PASSWORD, "tell alice hello")
        await alice.expect(text="hello")
        addresses = {member.name: member.arrival.address for member in server.parts.sessions}
    assert addresses == {"alice": CLIENT, "bob": "127.0.0.1", "carol": CLIENT}


async def test_metrics_are_not_exposed(site):
    _, port, context = site
    async with httpx.AsyncClient(verify=context, trust_env=False) as client:
        for path in ("/metrics", "/metrics/", "/metrics?a", "//metrics", "/%6detrics"):
            answer = await client.get(f"https://127.0.0.1:{port}{path}")
            assert (answer.status_code, answer.text) == (404, "")


def test_a_final_slash_is_refused_rather_than_serving_one_path(pytestconfig, tmp_path):
    adapt = [
        require_program("caddy"),
        "adapt",
        "--config",
        pytestconfig.rootpath / "deploy/Caddyfile",
    ]
    for url, is_taken in (("https://example.org", True), ("https://example.org/", False)):
        environment = {"HOME": str(tmp_path), "GAMMOND_PUBLIC_URL": url}
        result = subprocess.run(adapt, env=environment, capture_output=True, text=True)
        assert (result.returncode == 0) is is_taken, result.stderr
