"""Reading match files: each format is parsed to a transcript, which the rules then replay."""

import re
from collections.abc import Callable

from gammond.formats.reading import mat, oldmoves, record, sgf, xg
from gammond.formats.reading.charsets import decode
from gammond.formats.reading.replay import ReadMatch, replay
from gammond.formats.reading.transcript import MatchFileError
from gammond.runtime.sentences import Sentence

__all__ = ["MAX_FILE_BYTES", "MatchFileError", "ReadMatch", "read_match_file"]

MAX_FILE_BYTES = 2 * 1024 * 1024
_ZIP_MAGIC = b"PK\x03\x04"
_READERS: dict[re.Pattern[str], Callable[[str], ReadMatch]] = {
    mat.MARKER: lambda text: replay(mat.read_mat(text)),
    sgf.MARKER: lambda text: replay(sgf.read_sgf(text)),
    oldmoves.MARKER: lambda text: replay(oldmoves.read_oldmoves(text)),
    record.MARKER: lambda text: ReadMatch(record.read_record(text)),
}


def read_match_file(data: bytes, charset: str | None = None) -> ReadMatch:
    """The match in a `.mat`, `.xg`, SGF, `oldmoves` or JSON file; raises `MatchFileError`.

    `charset` is the one that the file's sender declares, which outranks the file's own.
    Names and tags come back as short printable lines. A JSON record keeps its own id and terms,
    so a caller that stores it must not trust `log.id` or `log.terms.rated`.
    """
    if len(data) > MAX_FILE_BYTES:
        raise MatchFileError(Sentence("The file is over the limit of 2 MB."))
    if data.startswith(_ZIP_MAGIC):
        raise MatchFileError(
            Sentence("This is a zip archive; unpack it first, and give the files in it.")
        )
    if data.startswith(xg.MAGIC):
        return xg.read_xg_file(data)
    text = decode(data, charset)
    # A comment or a name can look like another format, so the earliest sign decides.
    signs = {marker: found.start() for marker in _READERS if (found := marker.search(text))}
    if not signs:
        raise MatchFileError(
            Sentence(
                "This is not a match file: it has no 'N point match' line, and is not SGF, FIBS"
                " oldmoves or a JSON match record."
            )
        )
    marker = min(signs, key=signs.__getitem__)
    if marker is sgf.MARKER and not charset and (declared := sgf.declared_charset(data)):
        text = decode(data, declared)
    return _READERS[marker](text)
