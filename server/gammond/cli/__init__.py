"""The `gammond` command."""

import sys

import typer

from gammond.cli import db
from gammond.cli.analyse import analyse
from gammond.cli.convert import convert
from gammond.cli.errors import CommandError
from gammond.cli.export import export
from gammond.cli.import_files import import_files
from gammond.cli.serve import serve
from gammond.cli.user import user
from gammond.cli.verify import verify
from gammond.cli.worker import worker
from gammond.club.text import printable
from gammond.ports import CannotListen
from gammond.settings import BadSetting
from gammond.store.errors import StoreError

app = typer.Typer(
    help="A FIBS-compatible backgammon server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve, convert, export, verify, analyse, worker):
    app.command()(command)
app.command("import")(import_files)
app.add_typer(user, name="user")
app.add_typer(db.app, name="db")


def main() -> None:
    try:
        app(prog_name="gammond")
    except (CommandError, BadSetting, CannotListen, StoreError) as error:
        sys.exit(f"gammond: {printable(str(error))}")
