"""A real HAProxy and a real Caddy, with the files in deploy/, before two servers.

The balancers cannot tell a gateway from a server of its own, so two of those stand in.
"""

import asyncio
import subprocess
from contextlib import asynccontextmanager

import httpx
import pytest

from tests.support.caddy import caddy
from tests.support.json_client import PATIENCE_SECONDS, JsonClient
from tests.support.ports import free_port
from tests.support.programs import require_program
from tests.support.raw import raw
from tests.support.server import PASSWORD

CLIENT = "127.0.0.9"  # not the address from which the balancers connect
BEHIND = {"trusted_proxies": "127.0.0.1", "proxy_protocol_from": "127.0.0.1"}


@pytest.fixture
async def gateways(start_server, tmp_path):
    return [
        await start_server(database_url=f"sqlite:///{tmp_path / name}", site_name=name, **BEHIND)
        for name in ("gateway-1", "gateway-2")
    ]


@asynccontextmanager
async def haproxy(text, folder, gateways):
    """Gives its port and its log."""
    port, config = free_port(), folder / "haproxy.cfg"
    text = text.replace("bind :4321", f"bind 127.0.0.1:{port}").replace("maxconn 24000", "")
    text = text.replace("inter 2s", "inter 200ms").replace(" resolvers system init-addr none", "")
    for number, gateway in enumerate(gateways, 1):
        ours = f"127.0.0.1:{gateway.telnet_port} check port {gateway.http_port}"
        text = text.replace(f"gateway-{number}:4321 check port 8080", ours)
    config.write_text(text)
    process = await asyncio.create_subprocess_exec(
        *(require_program("haproxy"), "-n", "100", "-f", config),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    try:
        await _until_it_listens(port)
        yield port, process.stdout
    finally:
        process.kill()
        await process.communicate()


async def _until_it_listens(port):
    while True:
        try:
            _, writer = await asyncio.open_connection("127.0.0.1", port)
            return writer.transport.abort()
        except ConnectionRefusedError:
            await asyncio.sleep(0.02)


def test_both_files_are_valid_as_they_are(pytestconfig, tmp_path):
    deploy = pytestconfig.rootpath / "deploy"
    subprocess.run([require_program("haproxy"), "-c", "-f", deploy / "haproxy.cfg"], check=True)
    subprocess.run(
        [require_program("caddy"), "validate", "--config", deploy / "Caddyfile"],
        env={"HOME": tmp_path, "UPSTREAM": "127.0.0.1:1 127.0.0.1:2", "BALANCE": "gateways"},
        check=True,
    )


@pytest.mark.parametrize("version", ["send-proxy", "send-proxy-v2"])
async def test_haproxy_shares_out_players_by_their_own_addresses(
    gateways, version, pytestconfig, tmp_path
):
    first, second = gateways
    text = (pytestconfig.rootpath / "deploy/haproxy.cfg").read_text()
    async with haproxy(text.replace("send-proxy-v2", version), tmp_path, gateways) as (port, log):

        async def join(name):
            client = await raw(second, port, local_addr=(CLIENT, 0))
            await client.through(b"login: ")
            client.write(
                f"guest\r\nname {name}\r\n{PASSWORD}\r\n{PASSWORD}\r\nnonsense\r\n".encode()
            )
            await client.through(b"'nonsense'")
            return client

        clients = [await join(name) for name in ("alice", "bob", "carol", "dave")]
        for gateway in gateways:
            assert {session.arrival.address for session in gateway.parts.sessions} == {CLIENT}

        first.parts.lifecycle.has_database = False
        await asyncio.wait_for(log.readuntil(b"gateway-1 is DOWN"), PATIENCE_SECONDS)
        for name in ("erin", "frank"):
            await join(name)
            assert second.session_of(name)
        for client in clients:
            client.write(b"onwards\r\n")
            await client.through(b"'onwards'")


async def test_caddy_shares_out_visitors_and_passes_over_a_gateway_that_has_gone(
    gateways, pytestconfig, tmp_path
):
    (first, second), port = gateways, free_port()
    caddyfile, upstreams = (
        pytestconfig.rootpath / "deploy/Caddyfile",
        [g.http_port for g in gateways],
    )
    async with caddy(caddyfile, tmp_path, port, *upstreams, BALANCE="gateways") as context:
        for name in ("alice", "bob"):
            client = await JsonClient.connect(
                f"wss://127.0.0.1:{port}/ws",
                ssl=context,
                local_addr=(CLIENT, 0),
                additional_headers={"X-Forwarded-For": "192.0.2.1"},
            )
            second.stack.push_async_callback(client.close)
            await client.enter("register", name=name, password=PASSWORD)
        for gateway in gateways:
            assert [session.arrival.address for session in gateway.parts.sessions] == [CLIENT]

        await first.stop()
        url = f"https://127.0.0.1:{port}"
        async with httpx.AsyncClient(base_url=url, verify=context, trust_env=False) as browser:
            for _ in range(4):
                assert "gateway-2" in (await browser.get("/")).text
            for path in ("/metrics", "//metrics"):
                assert (await browser.get(url + path)).status_code == 404
