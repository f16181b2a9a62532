"""Ports for programs that cannot pick their own."""

import socket


def free_port() -> int:
    """A loopback port that nothing listens on, and that the system gives nobody else for a while.

    A connection that has just closed keeps it, except from a listener that asks for it by number.
    """
    with (
        socket.create_server(("127.0.0.1", 0)) as probe,
        socket.create_connection(probe.getsockname()),
    ):
        probe.accept()[0].close()
        port: int = probe.getsockname()[1]
        return port
