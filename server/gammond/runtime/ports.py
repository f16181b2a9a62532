"""Listening sockets."""

import errno
import socket
from contextlib import ExitStack

from gammond.runtime.errors import OperatorError

BACKLOG = 4096  # room for everyone who reconnects after a restart
_NO_IPV6 = errno.EAFNOSUPPORT, errno.EPROTONOSUPPORT, errno.EADDRNOTAVAIL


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
        has_ipv4 = any(entry[0] == socket.AF_INET for entry in found)
        for family, address in dict.fromkeys((entry[0], entry[4]) for entry in found):
            try:
                listener = _listen(stack, family, (address[0], port, *address[2:]))
            except OSError as error:
                cause = error.strerror
                if family == socket.AF_INET6 and error.errno in _NO_IPV6:
                    if has_ipv4:  # a name such as localhost
                        continue
                    cause = "this machine has no IPv6, or not that address; take it out of --host"
                where = f"{host} port {port} ({flag})"
                raise CannotListen(f"cannot listen on {where}: {cause}") from None
            port = listener.getsockname()[1]
            sockets.append(listener)
    if not sockets:
        raise CannotListen("cannot listen: --host names no address")
    return sockets


def _listen(stack: ExitStack, family: int, address: tuple[object, ...]) -> socket.socket:
    # asyncio turns Nagle's delay off only for a socket that names its protocol.
    listener = stack.enter_context(socket.socket(family, proto=socket.IPPROTO_TCP))
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
    if family == socket.AF_INET6:
        listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, True)
    listener.bind(address)
    listener.listen(BACKLOG)
    return listener
