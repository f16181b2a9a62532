"""The `gammond` command."""

import pkgutil
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from gammond.model.text import printable
from gammond.runtime.collector import collect_seldom
from gammond.runtime.errors import OperatorError

# Each is imported only when it is needed: together they take a second to load.
_COMMANDS = {
    "serve": "serve:serve",
    "worker": "worker:worker",
    "convert": "convert:convert",
    "verify": "verify:verify",
    "analyse": "analyse:analyse",
    "export": "export:export",
    "import": "import_files:import_files",
    "user": "user:user",
    "db": "db:app",
}


def main() -> None:
    collect_seldom()
    asked = [name for name in sys.argv[1:2] if name in _COMMANDS]
    try:
        application(asked or _COMMANDS)(prog_name="gammond")
    except OperatorError as error:
        sys.exit(f"gammond: {printable(str(error))}")


def application(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_gammond)
    for name in names:
        command = pkgutil.resolve_name(f"gammond.cli.{_COMMANDS[name]}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version  # the commands start faster without it

        print(f"gammond {version('gammond')}")
        raise typer.Exit


def _gammond(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A FIBS-compatible backgammon server."""
