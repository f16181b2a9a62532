"""The PROXY protocol, by which a TCP balancer says whose connection it is passing on."""

import asyncio
import socket
import struct
from contextlib import suppress

from proxyprotocol import ProxyProtocolIncompleteError
from proxyprotocol.detect import ProxyProtocolDetect
from proxyprotocol.result import ProxyResult, is_ipv4, is_ipv6

HEADER_SECONDS = 3  # the least that the specification advises: time for one lost packet
LONGEST_LINE = 107  # of version 1, by the specification
LONGEST_HEADER = 4096
_SIGNATURE_BYTES = 8
_PARSER = ProxyProtocolDetect()


class BadHeader(Exception):
    """The message never quotes what came instead, which may be a password."""


async def read_client_address(connection: socket.socket) -> str | None:
    """None if the balancer names nobody, as in a health check.

    Raises `BadHeader`, or `EOFError` if it hangs up without a word. What follows the header stays
    in the socket, for telnet or TLS to read.
    """
    try:
        async with asyncio.timeout(HEADER_SECONDS):
            header = await _read_header(connection)
    except TimeoutError:
        raise BadHeader(f"no whole PROXY header came in {HEADER_SECONDS} s") from None
    return str(header.source[0]) if is_ipv4(header) or is_ipv6(header) else None


async def _read_header(connection: socket.socket) -> ProxyResult:
    data = b""
    while True:
        try:
            return _PARSER.unpack(data)
        except ProxyProtocolIncompleteError as incomplete:
            wanted = incomplete.want_read.want_bytes
        except (ValueError, struct.error):
            if _PARSER.is_valid(data[:_SIGNATURE_BYTES]):
                raise BadHeader("the PROXY header is malformed") from None
            raise BadHeader("the connection does not begin with a PROXY header") from None
        longest = LONGEST_HEADER if wanted else LONGEST_LINE
        wanted = wanted or _waiting_of_line(connection)
        if len(data) + wanted > longest:
            raise BadHeader(f"the PROXY header is longer than {longest} bytes")
        more = b""
        with suppress(OSError):
            more = await asyncio.get_running_loop().sock_recv(connection, wanted)
        if not more:
            raise BadHeader("the PROXY header was cut off") if data else EOFError
        data += more


def _waiting_of_line(connection: socket.socket) -> int:
    """How many bytes can be read without passing a line's end; at least one."""
    waiting = b""
    with suppress(OSError):
        waiting = connection.recv(LONGEST_LINE, socket.MSG_PEEK)
    return waiting.find(b"\n") + 1 or len(waiting) or 1
