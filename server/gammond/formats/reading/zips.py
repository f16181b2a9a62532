"""The match files in a zip archive, unpacked within limits."""

import io
import zlib
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from gammond.formats.reading.text import MAX_TAG, shortened
from gammond.formats.reading.transcript import MatchFileError
from gammond.runtime.sentences import Sentence

MAX_FILES = 1000
MAX_UNPACKED_BYTES = 50 * 1024 * 1024
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_ENCRYPTED = 1


class Member(NamedTuple):
    name: str
    content: bytes | MatchFileError


def unpack(data: bytes, most_bytes: int) -> list[Member] | MatchFileError:
    """Each file, up to just past `most_bytes`. For a worker, which returns a refusal."""
    try:
        archive = ZipFile(io.BytesIO(data))
    except _DAMAGE:
        return MatchFileError(Sentence("This is not a zip archive, or it is cut off."))
    entries = [entry for entry in archive.infolist() if _is_visible_file(entry)]
    if not entries:
        return MatchFileError(Sentence("The zip archive holds no files."))
    if len(entries) > MAX_FILES:
        return MatchFileError(
            Sentence("The zip archive holds over {most} files; split it.", most=MAX_FILES)
        )
    # zipfile never gives more of a file than the size that the archive declares.
    if sum(min(entry.file_size, most_bytes + 1) for entry in entries) > MAX_UNPACKED_BYTES:
        return MatchFileError(
            Sentence("The zip archive unpacks to over the limit of 50 MB; split it.")
        )
    return [
        Member(shortened(entry.filename, MAX_TAG), _read(archive, entry, most_bytes + 1))
        for entry in entries
    ]


def _is_visible_file(entry: ZipInfo) -> bool:
    """macOS adds a hidden "._" file for each real one."""
    is_folder = entry.filename.endswith("/")
    return not is_folder and not PurePosixPath(entry.filename).name.startswith(".")


def _read(archive: ZipFile, entry: ZipInfo, size: int) -> bytes | MatchFileError:
    if entry.flag_bits & _ENCRYPTED:
        return MatchFileError(Sentence("The file is protected by a password."))
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile unpacks others unbounded
        return MatchFileError(
            Sentence("The file is packed in an unusual way; use zip's default method.")
        )
    try:
        with archive.open(entry) as file:
            return file.read(size)
    except _DAMAGE:
        return MatchFileError(Sentence("The file is damaged in the zip archive."))
