"""Answers that a browser saves as a file."""


def as_download(name: str) -> dict[str, str]:
    """The headers. `name` must need no escaping."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}
