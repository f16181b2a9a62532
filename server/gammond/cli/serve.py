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
    if settings.standby:
        print("gammond is standing by.", flush=True)
    async with running(settings) as server:
        for number in _STOP_SIGNALS:
            loop.add_signal_handler(number, server.parts.lifecycle.stop_requested.set)
        if server.certificate:
            loop.add_signal_handler(signal.SIGHUP, server.certificate.reload)
        server.parts.tasks.supervise(collect_garbage)
        setup_code = await server.parts.services.first_run.new_code()
        print(_directions(settings, server, setup_code), flush=True)
        log.info("serving", database=str(server.parts.database))
        await server.until_stopped()
    log.info("stopped")


def _directions(settings: Settings, server: "Server", setup_code: str | None) -> str:
    host = settings.local_host
    site = f"[{host}]" if ":" in host else host
    url = settings.browser_url(server.http_port)
    registration = server.parts.house_rules.registration
    optional = " (optional)" if registration == "open" else ""
    socket_url = url.replace("http", "ws", 1)
    return "\n".join(
        [
            "gammond is ready.",
            f"  Browser    {url}/",
            f"  Telnet     telnet {host} {server.telnet_port}",
            *([f"  TLS        {site}:{server.tls_port}"] if server.tls_port else []),
            f"  Websocket  {socket_url}/ws (JSON), {socket_url}/fibs (text)",
            *([f"  No bots    {server.why_no_bots}"] if server.why_no_bots else []),
            *([f"  Set up     {url}/setup?code={setup_code}{optional}"] if setup_code else []),
            *([_ANYONE_MAY_JOIN] if settings.private and registration == "open" else []),
            f"  Database   {server.parts.database}",
        ]
    )


def _raise_open_file_limit() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # macOS refuses its own "unlimited"
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
