import gc
import json

import pytest
from websockets.frames import CloseCode, Opcode
from websockets.server import ServerProtocol

from gammond.web.http_wire import HttpWire
from gammond.web.websocket import MOST_EXTRA_FRAMES, WebSocketWire
from tests.support.raw import UPGRADE, eventually, frame, raw, raw_websocket

FIRST_FRAGMENT = frame(Opcode.TEXT, b"{", final=False)


async def test_a_message_may_come_a_byte_a_fragment_with_pings_between(server):
    client = await raw_websocket(server)
    client.write(FIRST_FRAGMENT)
    for byte in b'"type": "ping", "id": 7':
        client.write(frame(Opcode.CONT, bytes([byte]), final=False) + frame(Opcode.PING))
    client.write(frame(Opcode.CONT, b"}"))
    await client.through(b'{"type":"ok","id":7}')


@pytest.mark.parametrize(
    ("start", "more", "times", "code"),
    [
        (FIRST_FRAGMENT, frame(Opcode.CONT, bytes(30_000), final=False), 3, 1009),
        (FIRST_FRAGMENT, frame(Opcode.CONT, final=False), MOST_EXTRA_FRAMES, 1008),
        (b"", frame(Opcode.PING), MOST_EXTRA_FRAMES + 1, 1008),
    ],
    ids=["large fragments", "empty fragments", "pings"],
)
async def test_endless_frames_close_the_connection(server, start, more, times, code):
    client = await raw_websocket(server)
    client.write(start + more * times)
    assert CloseCode(code).to_bytes(2) in (await client.rest()).rpartition(b"\x88")[2]
    await eventually(lambda: server.parts.limits.connections == 0)


async def test_a_burst_of_commands_is_answered_in_order(server):
    client = await raw_websocket(server)
    requests = [json.dumps({"type": "ping", "id": number}).encode() for number in range(1000)]
    client.write(b"".join(frame(Opcode.TEXT, request) for request in requests))
    for number in range(1000):
        answer = await client.through(b'"id":%d}' % number)
        assert answer.count(b'"id"') == 1


@pytest.mark.parametrize(
    "handshake",
    [UPGRADE.format("/other"), UPGRADE.format("/ws").replace("13", "8"), "POST" + UPGRADE[3:]],
    ids=["path", "version", "method"],
)
async def test_a_bad_handshake_is_hung_up_on(server, handshake):
    client = await raw(server, server.http_port)
    client.write(handshake.format("/ws").encode())
    assert b" 101 " not in await client.rest()
    assert server.parts.limits.connections == server.parts.limits.http_connections.count == 0


async def test_a_dropped_websocket_is_freed_without_the_garbage_collector(server):
    def parts():
        kinds = (HttpWire, WebSocketWire, ServerProtocol)
        return sum(type(each) in kinds for each in gc.get_objects())

    gc.collect()
    gc.disable()
    server.stack.callback(gc.enable)
    before = parts()
    client = await raw_websocket(server)
    assert parts() > before
    client.writer.transport.abort()
    await eventually(lambda: parts() <= before)


async def test_a_crowd_that_comes_and_goes_at_once_is_served_in_full(server):
    limits = server.parts.limits
    crowd = [await raw(server, server.http_port) for _ in range(20)]
    for client in crowd:
        client.write(UPGRADE.format("/ws").encode())
    for client in crowd:
        await client.through(b'"hello"')
    for client in crowd:
        client.write(frame(Opcode.TEXT, b'{"type": "ping", "id": 7}'))
    for client in crowd:
        await client.through(b'{"type":"ok","id":7}')
    for client in crowd:
        client.writer.write_eof()
    await eventually(lambda: limits.connections == limits.http_connections.count == 0)
