"""One short match, which bob wins 4-1, in each format."""

import io
import zipfile
from pathlib import Path

FILES = Path(__file__).parents[1] / "formats" / "files"
MAT, SGF, OLDMOVES = (
    (FILES / f"short.{suffix}").read_text(encoding="utf-8") for suffix in ("mat", "sgf", "oldmoves")
)
SCORE = (1, 4)


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A zip archive of contents by name."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
