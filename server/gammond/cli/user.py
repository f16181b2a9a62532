"""`gammond user`: a command for each of the staff's orders."""

import asyncio
import inspect
from base64 import b64encode
from pathlib import Path
from typing import Annotated

import typer
from pydantic.fields import FieldInfo

from gammond.cli.options import with_settings
from gammond.moderation.orders import FILE, FREE_TEXT, Order
from gammond.moderation.staff import ORDERS
from gammond.runtime.logs import configure_logging
from gammond.runtime.settings import Settings

user = typer.Typer(
    help="Moderate and look after accounts, whether or not the server is running.",
    no_args_is_help=True,
)


def _declare(order: Order) -> None:
    def give(settings: Settings, **given: str | list[str] | Path | None) -> None:
        from gammond.cli.errands import run_errand  # the other commands start faster without it

        configure_logging(settings.model_copy(update={"log_level": "error"}))
        arguments = {name: _as_text(value) for name, value in given.items() if value is not None}
        print(asyncio.run(run_errand(settings, order.name, arguments)))

    parameters = [_argument(*field) for field in order.arguments.model_fields.items()]
    vars(give)["__signature__"] = inspect.Signature(parameters)
    user.command(order.name, help=order.help)(with_settings("database_url")(give))


def _as_text(value: str | list[str] | Path) -> str:
    if isinstance(value, Path):
        return b64encode(value.read_bytes()).decode()
    return " ".join(value) if isinstance(value, list) else value


def _argument(name: str, field: FieldInfo) -> inspect.Parameter:
    """Values stay text here: the order checks them, wherever they come from."""
    kind = list[str] | None if name in FREE_TEXT else Path | None if name == FILE else str | None
    shown = not field.is_required() and field.default and str(field.default)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if field.is_required() else None,
        annotation=Annotated[
            kind, typer.Argument(show_default=shown or False, exists=True, dir_okay=False)
        ],
    )


for each in ORDERS.values():
    _declare(each)
