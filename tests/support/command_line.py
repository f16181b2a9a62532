"""Running the `gammond` command as a user would."""

import os
import pty
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from tests.support.server import GAMMOND, environment


def gammond(*arguments, stdin=""):
    command = [*GAMMOND, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(), input=stdin, capture_output=True, encoding="utf-8"
    )


def gammond_on_a_terminal(*arguments, stdin=""):
    """Like `gammond`, but the result's `stderr` is what a terminal was sent."""
    screen, terminal = pty.openpty()
    with ThreadPoolExecutor() as pool:
        shown = pool.submit(_read_to_the_end, screen)  # a full terminal would block the command
        with os.fdopen(terminal, "wb") as stderr:
            result = subprocess.run(
                [*GAMMOND, *map(str, arguments)],
                env=environment() | {"TERM": "xterm"},
                input=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                encoding="utf-8",
            )
    result.stderr = shown.result()
    return result


def _read_to_the_end(screen):
    shown = b""
    with suppress(OSError):  # how Linux ends a terminal's output
        while chunk := os.read(screen, 65536):
            shown += chunk
    os.close(screen)
    return shown.decode()
