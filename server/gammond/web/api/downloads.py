"""Answers that a browser saves as a file."""

from typing import Any

from fastapi import Response

ZIP = "application/zip"


def answers_with(media_type: str) -> dict[str, Any]:
    """The options of a route whose answer is a file, for the API's reference."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


def as_download(name: str) -> dict[str, str]:
    """The headers. `name` must need no escaping."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}
