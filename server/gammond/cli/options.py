"""Flags made from the settings model, so that each setting is declared once."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from gammond.runtime.settings import Settings, load_settings


def with_settings(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command a flag for each named setting, or for all, in place of its `settings`."""
    fields = {name: Settings.model_fields[name] for name in names or Settings.model_fields}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        def run(**arguments: Any) -> None:
            settings = load_settings(**{name: arguments.pop(name) for name in fields})
            command(settings=settings, **arguments)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "settings"]
        parameters = own + [_flag(name, field) for name, field in fields.items()]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        run.__name__, run.__doc__ = command.__name__, command.__doc__
        return run

    return decorate


def _flag(name: str, field: FieldInfo) -> inspect.Parameter:
    """Values stay text here: the settings model checks them, wherever they come from."""
    flag = name.replace("_", "-")
    text = (field.description or "").replace("`", "")
    if get_origin(field.annotation) is Literal:
        text += f" One of {', '.join(get_args(field.annotation))}."
    kind: Any
    if field.annotation is bool:
        declaration = f"--{flag}/--no-{flag}" if field.default else f"--{flag}"
        kind = Annotated[bool | None, typer.Option(declaration, help=text, show_default=False)]
    else:
        has_default = isinstance(field.default, int | float | str)
        shown = str(field.default) if has_default else False
        kind = Annotated[
            str | None, typer.Option(f"--{flag}", help=text, metavar="VALUE", show_default=shown)
        ]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
