"""One short match, which bob wins 4-1, in each format."""

from pathlib import Path

FILES = Path(__file__).parents[1] / "formats" / "files"
MAT, SGF, OLDMOVES = (
    (FILES / f"short.{suffix}").read_text(encoding="utf-8") for suffix in ("mat", "sgf", "oldmoves")
)
SCORE = (1, 4)


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)
