"""Running the `gammond` command as a user would."""

import subprocess
import sys


def gammond(*arguments, stdin=""):
    command = [sys.executable, "-m", "gammond", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
