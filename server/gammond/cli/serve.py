"""`gammond serve`."""

import asyncio
import resource
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import structlog
import uvloop

from gammond.cli.options import with_settings
from gammond.runtime.collector import collect_garbage
from gammond.runtime.logs import configure_logging
from gammond.runtime.settings import Settings

if TYPE_CHECKING:
    from gammond.app import Server

log = structlog.get_logger()

_ANYONE_MAY_JOIN = "  Private    but anyone may register; see --registration invitation"
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@with_settings()
def serve(settings: Settings) -> None:
    """Run the server. Every flag can also be set as GAMMOND_<NAME>."""
    configure_logging(settings)
    _raise_open_file_limit()
    with suppress(asyncio.CancelledError):
        uvloop.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    from gammond.app import running  # the other commands start faster without it

    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None
    for number in _STOP_SIGNALS:
        loop.add_signal_handler(number, task.cancel)
    if settings.tls_port is not None or not sys.stdout.isatty():
        loop.add_signal_handler(signal.SIGHUP, lambda: None)  # a reload must never stop a server
    if settings.standby and not settings.role:  # a lobby says so itself
        print("gammond is standing by.", flush=True)
    async with running(settings) as server:
        for number in _STOP_SIGNALS:
            loop.add_signal_handler(number, server.core.lifecycle.stop_requested.set)
        if certificate := server.ports.certificate:
            loop.add_signal_handler(signal.SIGHUP, certificate.reload)
        server.core.tasks.supervise(collect_garbage)
        print("gammond is ready.", *await _directions(settings, server), sep="\n", flush=True)
        log.info("serving", database=str(server.core.database))
        await server.until_stopped()
    log.info("stopped")


async def _directions(settings: Settings, server: "Server") -> list[str]:
    host, ports = settings.local_host, server.ports
    site = f"[{host}]" if ":" in host else host
    role = [f"  Role       {settings.role}"] if settings.role else []
    database = f"  Database   {server.core.database}"
    if server.gateway is None:
        return [*role, f"  Metrics    http://{site}:{ports.http}/metrics", database]
    setup_code = await server.gateway.services.first_run.new_code() if server.leads else None
    url = settings.browser_url(ports.http)
    registration = server.core.house_rules.registration
    optional = " (optional)" if registration == "open" else ""
    socket_url = url.replace("http", "ws", 1)
    return [
        *role,
        f"  Browser    {url}/",
        f"  Telnet     telnet {host} {ports.telnet}",
        *([f"  TLS        {site}:{ports.tls}"] if ports.tls else []),
        f"  Websocket  {socket_url}/ws (JSON), {socket_url}/fibs (text)",
        *([f"  No bots    {server.why_no_bots}"] if server.why_no_bots else []),
        *([f"  Set up     {url}/setup?code={setup_code}{optional}"] if setup_code else []),
        *([_ANYONE_MAY_JOIN] if settings.private and registration == "open" else []),
        database,
    ]


def _raise_open_file_limit() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # macOS refuses its own "unlimited"
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
