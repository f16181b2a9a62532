"""About the server."""

import textwrap
import time
from datetime import UTC, datetime, timedelta
from importlib.metadata import version as installed_version

from gammond.model.site import SitePage
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.greeting import motd_lines
from gammond.protocols.fibs.wording import counted, local_time

_CLEAR_SCREEN = "\x1b[H\x1b[2J"
_VERSION = f"gammond {installed_version('gammond')}"


@command("about", "[rules|privacy]", in_fibs=True)
async def about(connection: TextConnection, arguments: str) -> Reply:
    """Say what this server is, or show the club's rules or its privacy page."""
    url, pages = connection.services.settings.public_url, connection.services.house_rules.site.pages
    if (wanted := arguments.lower()) in (SitePage.RULES, SitePage.PRIVACY):
        return _page_lines(pages.get(SitePage(wanted), "")) or "** This site has no such page."
    return [
        *_page_lines(pages.get(SitePage.ABOUT, "")),
        f"This is {_VERSION}, a free backgammon server that speaks the language of FIBS.",
        "Every move is stored before you hear of it, and anyone can check the dice.",
        *([f"You can play in a browser too, at {url}"] if url else []),
        *(f"See also 'about {page}'." for page in pages if page is not SitePage.ABOUT),
    ]


def _page_lines(markdown: str) -> list[str]:
    """Behind a bar, so that none can pass for a numbered message."""
    wrapped = (textwrap.wrap(line, 76) or [""] for line in markdown.splitlines())
    return [f"| {line}".rstrip() for lines in wrapped for line in lines]


@command("version", in_fibs=True)
async def version(connection: TextConnection, arguments: str) -> Reply:
    """Show the server's version."""
    line = f"** Version {_VERSION}, with CLIP 1008 and 1009"  # RepBot waits for this start
    return connection.habits.remark(line)


@command("motd", in_fibs=True)
async def motd(connection: TextConnection, arguments: str) -> Reply:
    """Show the message of the day."""
    return motd_lines(connection)


@command("time", aliases=("date",), in_fibs=True)
async def show_time(connection: TextConnection, arguments: str) -> Reply:
    """Show the time in your time zone, and in UTC."""
    now = datetime.now(UTC)
    return f"{local_time(now, connection.me):%A, %B %d %H:%M:%S %Z}   ( {now.ctime()} UTC )"


@command("stat", in_fibs=True)
async def stat(connection: TextConnection, arguments: str) -> Reply:
    """Show how busy the server is."""
    services = connection.services
    matches = counted(await services.lobby.count_live_matches(), "match", "matches")
    return (
        f"Up for {timedelta(seconds=int(time.time() - services.lifecycle.started_at))}, "
        f"with {counted(len(services.directory), 'user')} and {matches} in play."
    )


@command("average", in_fibs=True)
async def average(connection: TextConnection, arguments: str) -> Reply:
    """Show how many users there have been since the server started."""
    directory = connection.services.directory
    now, usual, most = len(directory), directory.average, directory.peak
    return f"Users: {now} now, {usual:.1f} on average, {most} at most."


@command("cls", in_fibs=True)
async def clear_screen(connection: TextConnection, arguments: str) -> Reply:
    """Clear the screen."""
    connection.say("Done." if connection.is_clip else _CLEAR_SCREEN)
    return None


@command("erase", in_fibs=True)
async def erase(connection: TextConnection, arguments: str) -> Reply:
    """Say when accounts are erased."""
    return "Registered accounts do not expire. To erase yours, see 'help deleteaccount'."


@command("panic", in_fibs=True)
async def panic(connection: TextConnection, arguments: str) -> Reply:
    """Make sure that your match is saved."""
    return "No need to panic: every roll and move is stored before you hear of it."
