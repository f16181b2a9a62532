"""From a file's bytes to plain text."""

import codecs
import re

from ftfy import guess_bytes

from gammond.formats.reading.text import quoted
from gammond.formats.reading.transcript import MatchFileError
from gammond.runtime.sentences import Sentence

_DECLARED_BY_HABIT = (None, "utf-8", "ascii")
"""Programs write these whatever the bytes are, and they are the first guess anyway."""
_NOT_CHARSETS = (
    "idna",
    "punycode",
    "raw-unicode-escape",
    "unicode-escape",
    "undefined",
    "utf-8-variants",
)
"""Codecs made for other things, some of which would take minutes over a large file."""
_MAX_MALFORMED = 1000
_MALFORMED = re.compile(rb"\xed[\xa0-\xbf]|\xc0\x80")
"""Java's departures from UTF-8. ftfy reads them, but copies the rest of the file for each."""
_LINE_END = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000\f\v]")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]|[\ufeff\u200b\x1a\0\ud800-\udfff]")
"""Terminal colours from a captured session, marks that editors leave, and halves of characters."""


def decode(data: bytes, charset: str | None = None) -> str:
    """The text of a file, with plain line ends and plain spaces; raises `MatchFileError`."""
    codec = codec_named(charset) if charset else None
    if codec in _DECLARED_BY_HABIT and len(_MALFORMED.findall(data)) > _MAX_MALFORMED:
        raise MatchFileError(
            Sentence(
                "The file has over {most} malformed characters; declare its charset.",
                most=_MAX_MALFORMED,
            )
        )
    try:
        text = guess_bytes(data)[0] if codec in _DECLARED_BY_HABIT else data.decode(str(codec))
    except UnicodeDecodeError as error:
        raise MatchFileError(
            Sentence(
                "Byte {byte} is not {charset} text: the file is cut off, or is in another charset.",
                byte=error.start + 1,
                charset=codec or error.encoding,
            )
        ) from None
    return _LINE_END.sub("\n", _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text)))


def codec_named(charset: str) -> str:
    """Python's name for a charset; raises `MatchFileError` if there is no such charset."""
    try:
        codec = codecs.lookup(charset).name
        "a".encode(codec)  # refuses base64, zlib and the like
    except (LookupError, ValueError):
        codec = "undefined"
    if codec in _NOT_CHARSETS:
        raise MatchFileError(
            Sentence("{text} is not a known charset, as windows-1251 is.", text=quoted(charset))
        )
    return codec
