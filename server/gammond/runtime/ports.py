"""Listening sockets."""

import socket
from contextlib import ExitStack

from gammond.runtime.errors import OperatorError

BACKLOG = 4096  # room for everyone who reconnects after a restart


class CannotListen(OperatorError):
    """The message is one line that names the address and the cause."""


def bind(stack: ExitStack, hosts: str, port: int, flag: str) -> list[socket.socket]:
    """One socket for each address of `hosts`, all on one port; `stack` closes them."""
    sockets = []
    for host in hosts.replace(",", " ").split():
        try:
            found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise CannotListen(f"cannot listen on {host!r} (--host): {error}") from None
        for family, address in dict.fromkeys((entry[0], entry[4]) for entry in found):
            # asyncio turns Nagle's delay off only for a socket that names its protocol.
            listener = stack.enter_context(socket.socket(family, proto=socket.IPPROTO_TCP))
            try:
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
                if family == socket.AF_INET6:
                    listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, True)
                listener.bind((address[0], port, *address[2:]))
                listener.listen(BACKLOG)
            except OSError as error:
                where = f"{host} port {port} ({flag})"
                raise CannotListen(f"cannot listen on {where}: {error.strerror}") from None
            port = listener.getsockname()[1]
            sockets.append(listener)
    if not sockets:
        raise CannotListen("cannot listen: --host names no address")
    return sockets
