"""One log on standard error, for the server and the libraries under it."""

import logging
import sys

import structlog
from structlog.typing import Processor

from gammond.settings import Settings


def configure_logging(settings: Settings) -> None:
    """Tracebacks never show local variables, which may hold a password or a seed."""
    as_text = settings.log_format == "text" or (
        settings.log_format == "auto" and sys.stderr.isatty()
    )
    shared: list[Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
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
    # Any stranger can make uvicorn warn of a malformed request, as often as they like.
    logging.getLogger("uvicorn").setLevel(logging.ERROR)
    # The pool logs a traceback for each connection that an outage breaks; the writer says it once.
    logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)
