"""Ports for programs that cannot pick their own."""

import socket


def free_port() -> int:
    """A loopback port that nothing is listening on just now."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port
