import asyncio
import socket
import struct

import pytest
from fastapi import APIRouter, Response

from gammond.web import health
from gammond.web.guard import MOST_LARGE_BODIES
from gammond.web.http_wire import MAX_HEADER_BYTES
from tests.support.raw import eventually, raw

GET = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
POST = b"POST /api/v1/tokens HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"


async def served(server):
    client = await raw(server, server.http_port)
    client.write(GET)
    await client.through(b"ok\n")
    return client


@pytest.mark.parametrize(
    ("limit", "status", "code"),
    [
        ("max_connections_per_address", b" 429 ", b"too_many_connections"),
        ("max_connections", b" 503 ", b"server_full"),
    ],
)
async def test_http_connections_are_counted(start_server, limit, status, code):
    server = await start_server(trusted_networks="", **{limit: 2})
    first, _ = await served(server), await served(server)
    answer = await (await raw(server, server.http_port)).rest()
    assert status in answer
    assert code in answer
    first.writer.close()
    await eventually(lambda: server.parts.limits.http_connections.count == 1)
    await served(server)


async def test_a_proxy_may_hold_many_connections(start_server):
    server = await start_server(
        trusted_networks="", trusted_proxies="127.0.0.1/32", max_connections_per_address=1
    )
    await served(server), await served(server)
    assert server.parts.limits.http_connections.count == 2


async def test_slow_requests_are_ended_but_a_websocket_is_not(start_server):
    server = await start_server(request_seconds=0.5)
    alice = await server.register("alice")
    starts = [b"", b"GET / HTTP/1.1\r\nX: ", POST + b"Content-Length: 9999\r\n\r\n", GET + b"GET /"]

    async def trickle(start):
        client = await raw(server, server.http_port)
        client.write(start)
        answer = asyncio.create_task(client.rest())
        while not (await asyncio.wait([answer], timeout=0.2))[0]:
            client.write(b"a" if start else b"")
        return answer.result()

    for answer in await asyncio.gather(*map(trickle, starts)):
        assert b" 408 " in answer
    await alice.ask("ping")
    await eventually(lambda: server.parts.limits.http_connections.count == 0)


async def test_a_slow_answer_is_not_held_against_the_client(start_server):
    server = await start_server(request_seconds=0.3, trusted_networks="")
    credentials = {"name": "alice", "password": "whatever"}
    async with server.parts.login.passwords.turn("127.0.0.1"):
        asking = asyncio.create_task(server.http.post("/api/v1/tokens", json=credentials))
        assert not (await asyncio.wait([asking], timeout=0.7))[0]
    assert (await asking).status_code == 401


async def test_a_client_that_gave_up_before_it_was_accepted_is_no_error(server, caplog):
    with socket.create_connection(("127.0.0.1", server.http_port)) as impatient:
        impatient.sendall(GET)
        impatient.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    await served(server)
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []
    assert server.parts.limits.http_connections.count == 1


async def test_a_client_that_reads_no_answers_is_dropped(start_server, monkeypatch):
    more_than_the_kernel_holds = Response(bytes(20_000_000))
    router = APIRouter()
    router.add_api_route("/large", lambda: more_than_the_kernel_holds)
    monkeypatch.setattr(health, "router", router)
    server = await start_server(request_seconds=0.5)
    connections = server.parts.limits.http_connections
    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", server.http_port))
        await eventually(lambda: connections.count == 1)
        deaf.sendall(b"GET /large HTTP/1.1\r\nHost: x\r\n\r\n" * 2)
        await eventually(lambda: connections.count == 0)


@pytest.mark.parametrize(
    ("start", "more"),
    [
        (b"GET /", b"a"),
        (b"GET / HTTP/1.1\r\nX: ", b"a"),
        (b"GET / HTTP/1.1\r\n", b"X: a\r\n"),
        (CHUNKED + b"0\r\n", b"Trailer: a\r\n"),
        (CHUNKED, b"1\r\na\r\n"),
    ],
    ids=["address", "one header", "many headers", "trailers", "tiny chunks"],
)
async def test_endless_headers_are_refused(server, start, more):
    client = await raw(server, server.http_port)
    client.write(start + more * (MAX_HEADER_BYTES * 5 // 4 // len(more)))
    assert b" 431 " in await client.rest()


async def test_a_few_requests_may_be_sent_at_once_but_not_hundreds(server):
    client = await raw(server, server.http_port)
    client.write(GET * 20)
    for _ in range(20):
        await client.through(b"ok\n")
    client.write(GET * 500)
    assert b" 429 " in await client.rest()


async def test_a_large_body_is_refused_however_it_is_sent(start_server):
    server = await start_server(max_body_bytes=1000)
    for request in (
        POST + b"Content-Length: 1001\r\n\r\n",
        POST + b"Content-Length: " + b"0" * 5000 + b"1001\r\n\r\n",
        CHUNKED + b"3e9\r\n" + b" " * 1001,
    ):
        client = await raw(server, server.http_port)
        client.write(request)
        answer = await client.through(b"}")
        assert b" 413 " in answer
        assert b"at most 1000 bytes" in answer
    body = b'{"name": "a", "password": "b"}'.ljust(1000)
    headers = {"content-type": "application/json"}
    at_the_limit = await server.http.post("/api/v1/tokens", content=body, headers=headers)
    assert at_the_limit.status_code == 401


async def test_large_bodies_share_a_bounded_memory_and_small_ones_get_by(start_server):
    server = await start_server(max_body_bytes=8000)
    clients = [await raw(server, server.http_port) for _ in range(MOST_LARGE_BODIES + 2)]
    for client in clients:
        client.write(POST + b"Content-Length: 8000\r\n\r\n" + b" " * 7999)
    assert b" 503 " in await clients[-1].through(b"busy")
    small = await server.http.post("/api/v1/tokens", json={"name": "a", "password": "b"})
    assert small.status_code == 401
    for client in clients:
        client.writer.close()
    await eventually(lambda: server.parts.limits.http_connections.count == 1)
    large = await server.http.post("/api/v1/tokens", json={"name": "a", "password": "b" * 7000})
    assert large.status_code == 401


async def test_requests_are_limited_for_each_address(start_server):
    server = await start_server(
        trusted_networks="", trusted_proxies="127.0.0.1/32", http_requests_per_minute=3
    )

    async def statuses(address, path, times, **options):
        headers = {"X-Forwarded-For": address}
        ask = server.http.request
        return [
            (await ask("GET", path, headers=headers, **options)).status_code for _ in range(times)
        ]

    assert await statuses("192.0.2.1", "/healthz", 4) == [200, 200, 200, 429]
    assert await statuses("192.0.2.2", "/static/favicon.svg", 10) == [200] * 10
    assert await statuses("192.0.2.2", "/healthz", 3) == [200, 200, 429]
    assert await statuses("192.0.2.3", "/healthz", 2, content=bytes(130 * 1024)) == [200, 429]
    refused = await server.http.get("/healthz", headers={"X-Forwarded-For": "192.0.2.1"})
    assert refused.json()["code"] == "rate_limited"
    assert 0 < int(refused.headers["retry-after"]) <= 20
