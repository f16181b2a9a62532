"""One log on standard error, for the server and the libraries under it."""

import logging
import sys
import traceback

import structlog
from structlog.typing import ExcInfo, Processor

from gammond.runtime.settings import Settings


def configure_logging(settings: Settings) -> None:
    as_text = settings.log_format == "text" or (
        settings.log_format == "auto" and sys.stderr.isatty()
    )
    shared: list[Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.ExceptionRenderer(_without_values),
    ]
    renderer: Processor = structlog.processors.JSONRenderer()
    if as_text:
        renderer = structlog.dev.ConsoleRenderer(
            exception_formatter=structlog.dev.plain_traceback, repr_native_str=True
        )
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(renderer, foreign_pre_chain=shared))
    # Below this level the libraries log frames and statements, secrets included.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("gammond").setLevel(level)
    logging.captureWarnings(True)
    sys.excepthook = lambda *exc_info: structlog.get_logger().critical("crashed", exc_info=exc_info)
    # Any stranger can make uvicorn warn of a malformed request, as often as they like.
    logging.getLogger("uvicorn").setLevel(logging.ERROR)
    # The pool logs a traceback for each connection that an outage breaks; the writer says it once.
    logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)


def _without_values(exc_info: ExcInfo) -> str:
    """A traceback with no local variables, and only the first line of each error.

    Further lines are where Postgres quotes a refused row and pydantic its input.
    """
    error: BaseException | None = exc_info[1]
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "\nIt led to:\n".join(
        "".join(traceback.format_tb(each.__traceback__))
        + f"{type(each).__name__}: {each}".partition("\n")[0]
        for each in reversed(chain)
    )
