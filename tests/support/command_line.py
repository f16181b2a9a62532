"""Running the `gammond` command as a user would."""

import subprocess

from tests.support.server import GAMMOND, environment


def gammond(*arguments, stdin=""):
    command = [*GAMMOND, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(), input=stdin, capture_output=True, encoding="utf-8"
    )
