import asyncio
import random
import socket
import struct

import pytest
from structlog.testing import CapturingLogger

from gammond.protocols.fibs import accepting, proxy_header
from gammond.protocols.fibs.proxy_header import BadHeader, read_client_address
from tests.support.certificates import issue
from tests.support.raw import eventually, raw
from tests.support.server import PASSWORD
from tests.support.staff import operator

BALANCER = "127.0.0.1"
ELSEWHERE = {"local_addr": ("127.0.0.9", 0)}
LOGIN = f"login test 1008 alice {PASSWORD}\r\n".encode()
SIGNATURE = b"\r\n\r\n\0\r\nQUIT\n"


def version_1(address):
    family, ours = ("TCP6", "::1") if ":" in address else ("TCP4", "127.0.0.1")
    return f"PROXY {family} {address} {ours} 50000 4321\r\n".encode()


def version_2(address, extras=b""):
    family, code = (socket.AF_INET6, 0x21) if ":" in address else (socket.AF_INET, 0x11)
    body = socket.inet_pton(family, address) * 2 + struct.pack("!HH", 50000, 4321) + extras
    return SIGNATURE + struct.pack("!BBH", 0x21, code, len(body)) + body


GOOD = [
    (version_1("192.0.2.7"), "192.0.2.7"),
    (version_1("2001:db8::7"), "2001:db8::7"),
    (version_1("::ffff:192.0.2.7"), "192.0.2.7"),
    (version_2("192.0.2.7"), "192.0.2.7"),
    (version_2("2001:db8::7"), "2001:db8::7"),
    (version_2("192.0.2.7", extras=b"\xea\0\4\n\r\n\n"), "192.0.2.7"),
    (b"PROXY UNKNOWN\r\n", BALANCER),
    (SIGNATURE + b"\x20\0\0\0", BALANCER),  # LOCAL
    (SIGNATURE + b"\x21\0\0\0", BALANCER),  # of an unknown family
]
BAD = [
    (LOGIN, "does not begin with a PROXY header"),
    (b"\x16\3\1\2\0\1\0\1\xfc", "does not begin with a PROXY header"),  # TLS
    (b"PROXY TCP4 192.0.2.777 127.0.0.1 1 2\r\n", "malformed"),
    (b"PROXY TCP4 ::1 ::1 1 2\r\n", "malformed"),
    (b"PROXY TCP4 192.0.2.7 127.0.0.1 1 2\n", "malformed"),
    (b"PROXY TCP4 \xff 127.0.0.1 1 2\r\n", "malformed"),
    (SIGNATURE + b"\x31\x11\0\0", "malformed"),
    (SIGNATURE + b"\x21\x11\0\2ab", "malformed"),
    (b"PROXY UNKNOWN " + b"x" * 94, "longer than 107 bytes"),
    (SIGNATURE + b"\x21\x11\x10\0", "longer than 4096 bytes"),
]


@pytest.fixture
def start(start_server):
    return lambda **settings: start_server(proxy_protocol_from=BALANCER, **settings)


@pytest.fixture
def logged(monkeypatch):
    monkeypatch.setattr(accepting, "log", CapturingLogger())
    return accepting.log.calls


async def sending(server, data, port=None, **options):
    client = await raw(server, port or server.telnet_port, **options)
    client.write(data)
    return client


async def alices_address(server, client):
    await client.through(b"1 alice ")
    return server.session_of("alice").arrival.address


async def test_the_header_names_the_player_and_what_follows_it_is_kept(start):
    server = await start()
    await server.register("alice")
    for header, address in GOOD:
        assert await alices_address(server, await sending(server, header + LOGIN)) == address


async def test_the_header_comes_before_the_tls_handshake_which_counts_for_the_player(
    start, tmp_path
):
    files = {"tls_cert": tmp_path / "chain.pem", "tls_key": tmp_path / "key.pem"}
    context = issue(**files)
    server = await start(tls_port=0, max_connections_per_address=1, **files)
    await server.register("alice")
    port = server.app.ports.tls
    await sending(server, version_2("192.0.2.1"), port)
    await eventually(lambda: server.parts.limits.tls_handshakes.count == 1)
    assert await (await sending(server, version_2("192.0.2.1"), port)).rest() == b""

    for header, address in [*GOOD[:2], (version_2("192.0.2.8"), "192.0.2.8")]:
        client = await sending(server, header, port)
        await client.writer.start_tls(context, server_hostname="127.0.0.1")
        client.write(LOGIN)
        assert await alices_address(server, client) == address


async def test_limits_and_bans_are_for_the_player_and_not_the_balancer(start):
    server = await start(trusted_networks="", max_connections_per_address=1)
    await server.register("alice")
    await (await sending(server, version_2("192.0.2.1"))).through(b"login: ")
    assert b"connections" in await (await sending(server, version_2("192.0.2.1"))).rest()

    await operator(server, "ban", target="198.51.100.0/24", duration="1d", reason="spam")
    await (await sending(server, version_2("198.51.100.3") + LOGIN)).through(b"banned")
    await (await sending(server, version_2("192.0.2.2") + LOGIN)).through(b"1 alice ")


async def test_other_peers_are_greeted_at_once_and_their_header_is_only_text(start):
    server = await start()
    await server.register("alice")
    client = await raw(server, server.telnet_port, **ELSEWHERE)
    await client.through(b"login: ")
    client.write(version_1("192.0.2.7") + LOGIN)
    assert await alices_address(server, client) == "127.0.0.9"


async def test_a_proxy_that_is_trusted_for_http_needs_no_header_and_is_not_believed(start_server):
    server = await start_server(trusted_proxies=BALANCER)
    await server.register("alice")
    client = await sending(server, version_1("192.0.2.7") + LOGIN)
    assert await alices_address(server, client) == BALANCER


async def test_a_bad_header_is_refused_with_its_cause_and_never_quoted(start, logged):
    server = await start()
    for data, cause in BAD:
        assert await (await sending(server, data)).rest() == b""
        entry = logged.pop().kwargs
        assert (entry["peer"], cause in entry["cause"]) == (BALANCER, True), (data, entry)
        assert PASSWORD not in str(entry)


async def test_hanging_up_is_logged_only_within_a_header(start, logged):
    server = await start()
    for data in (b"", b"PROXY TCP4 192."):
        client = await sending(server, data)
        client.writer.write_eof()
        assert await client.rest() == b""
    assert [each.kwargs["cause"] for each in logged] == ["the PROXY header was cut off"]


@pytest.mark.single
async def test_awaited_headers_are_limited_in_number_and_time(start, logged, monkeypatch):
    monkeypatch.setattr(proxy_header, "HEADER_SECONDS", 1)
    server = await start(trusted_networks="", max_connections=2, max_connections_per_address=1)
    clients = await asyncio.gather(*(sending(server, b"PROXY ") for _ in range(3)))
    assert [await client.rest() for client in clients] == [b""] * 3
    causes = [each.kwargs["cause"] for each in logged]
    assert causes == ["no whole PROXY header came in 1 s"] * 2  # the third was not waited for
    await (await sending(server, version_2("192.0.2.1"))).through(b"login: ")


async def read_in_pieces(data, size):
    """The address, and what is left in the socket."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.setblocking(False)
        reading = asyncio.create_task(read_client_address(ours))
        for start in range(0, len(data), size):
            theirs.send(data[start : start + size])
            await asyncio.sleep(0)
        theirs.shutdown(socket.SHUT_WR)
        return await reading, ours.recv(4096)


@pytest.mark.parametrize("size", [1, 7, 20])
@pytest.mark.parametrize("version", [version_1, version_2])
async def test_a_header_may_come_in_pieces(version, size):
    assert await read_in_pieces(version("2001:db8::7") + LOGIN, size) == ("2001:db8::7", LOGIN)


async def test_a_damaged_header_is_read_or_refused_and_raises_nothing_else():
    chance, refused = random.Random(1), 0
    for _ in range(500):
        header = bytearray(chance.choice(GOOD)[0])
        header[chance.randrange(len(header))] = chance.choice([0, 3, 10, chance.randrange(256)])
        try:
            await read_in_pieces(header, len(header))
        except BadHeader:
            refused += 1
    assert 0 < refused < 500
