"""What curl, uptime monitors, proxies and browsers with many cookies send."""

import json

import pytest

from tests.support.json_client import JsonClient
from tests.support.raw import UPGRADE, raw
from tests.support.server import PASSWORD

H2C = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
GUEST = '{"action": "guest"}'


async def test_head_gives_the_headers_of_get(server):
    await server.register("alice")
    pages = ["/", "/healthz", "/readyz", "/players", "/static/theme.js", "/matches/7"]
    for path in [*pages, "/api/v1/users/alice", "/api/v1/users/alice/matches.zip"]:
        head, get = await server.http.head(path), await server.http.get(path)
        assert (head.status_code, head.content) == (get.status_code, b"")
        for name in ("content-type", "content-length", "content-security-policy"):
            assert head.headers.get(name) == get.headers.get(name)
    assert (await server.http.head("/api/v1/tokens")).status_code == 405


async def test_a_redirect_keeps_the_scheme_that_the_client_used(server):
    answer = await server.http.post("/api/v1/tokens/?a=b", headers={"Host": "example.org"})
    assert (answer.status_code, answer.headers["location"]) == (307, "/api/v1/tokens?a=b")


async def test_an_upgrade_to_http2_is_declined_and_the_body_read(server):
    head = f"POST /api/v1/session HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n{H2C}"
    sized = f"{head}Content-Length: {len(GUEST)}\r\n"
    chunked = f"{head}Transfer-Encoding: chunked\r\n\r\n{len(GUEST):x}\r\n{GUEST}\r\n0\r\n\r\n"
    client = await raw(server, server.http_port)
    client.write(f"{sized}\r\n{GUEST}{chunked}{sized}Expect: 100-continue\r\n\r\n".encode())
    answers = await client.through(b"100 Continue")
    client.write(GUEST.encode())
    answers += await client.through(b"}")
    assert answers.count(b'"guest":true') == 3


@pytest.mark.parametrize(
    ("headers", "secure"),
    [
        ({"Host": "example.org:8080", "Origin": "http://example.org:8080"}, False),
        ({"Host": "192.0.2.1:8080"}, False),
        ({"Host": "inside:8080", "Origin": "https://example.org"}, True),
        ({"Host": "example.org"}, True),
    ],
)
async def test_the_cookie_is_secure_only_over_https(start_server, headers, secure):
    server = await start_server(public_url="https://example.org/")
    answer = await server.http.post("/api/v1/session", json=json.loads(GUEST), headers=headers)
    assert ("Secure" in answer.headers["set-cookie"]) is secure


async def test_long_headers_do_not_break_a_websocket(server):
    request = {"action": "register", "name": "alice", "password": PASSWORD}
    token = (await server.http.post("/api/v1/session", json=request)).cookies["gammond_token"]
    headers = {"Cookie": f"a={'x' * 9000}; gammond_token={token}; b=c", "Referer": "x" * 9000}
    alice = await JsonClient.connect(
        f"ws://127.0.0.1:{server.http_port}/ws", origin=server.url, additional_headers=headers
    )
    server.stack.push_async_callback(alice.close)
    await alice.enter("login")

    for header, status in (("Cookie", b" 101 "), ("X-Forwarded-For", b" 431 ")):
        client = await raw(server, server.http_port)
        client.write(f"{UPGRADE.format('/fibs')[:-2]}{header}: {'x' * 9000}\r\n\r\n".encode())
        assert status in await client.through(b"\r\n")
