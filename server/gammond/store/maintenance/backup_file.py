"""The backup format: gzipped JSON lines, the same for every kind of database.

The first line is a `Header`, and each further line holds rows of one table. The header's count of
rows and gzip's checksum show whether a file is whole. Every version must stay readable.
"""

import gzip
import json
import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from datetime import datetime
from io import BufferedIOBase
from typing import Any, Literal

from pydantic import BaseModel

from gammond.store.errors import StoreError
from gammond.store.maintenance.contents import Batch, Contents, Progress
from gammond.store.tables.base import now

VERSION = 1
_LONGEST_HEADER = 65_536
_DECODERS = {"bytes": bytes.fromhex, "time": datetime.fromisoformat}


class Header(BaseModel):
    format: Literal["gammond-backup"]
    version: int
    revision: str
    rows: int
    counters: dict[str, int]
    made_at: datetime


async def write_backup(contents: Contents, file: BufferedIOBase, progress: Progress) -> None:
    header = Header(
        format="gammond-backup",
        version=VERSION,
        revision=contents.revision,
        rows=contents.row_count,
        counters=contents.counters,
        made_at=now(),
    )
    written = 0
    with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) as packed:
        packed.write(f"{header.model_dump_json()}\n".encode())
        async for batch in contents.batches:
            packed.write(f"{_encode(batch)}\n".encode())
            written += len(batch.rows)
            progress(written, contents.row_count)


def read_backup(file: BufferedIOBase) -> Contents:
    """This, or else reading the batches to their end, raises `StoreError` for a bad file."""
    packed = gzip.GzipFile(mode="rb", fileobj=file)
    with _complaining("the file is not a gammond backup, or is cut off"):
        header = Header.model_validate_json(packed.readline(_LONGEST_HEADER))
    if header.version > VERSION:
        raise StoreError("the backup is from a newer release; upgrade gammond")
    return Contents(header.revision, header.rows, header.counters, _batches(packed, header.rows))


async def _batches(packed: gzip.GzipFile, expected: int) -> AsyncIterator[Batch]:
    with _complaining("the backup is cut off or damaged"):
        for line in packed:
            batch = _decode(line)
            expected -= len(batch.rows)
            yield batch
        if expected:
            raise EOFError


@contextmanager
def _complaining(message: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error, ValueError, LookupError, TypeError):
        raise StoreError(message) from None


def _encode(batch: Batch) -> str:
    """`types` names the columns whose values JSON can hold only as text."""
    types: dict[str, str] = {}

    def plain(column: str, value: object) -> object:
        if isinstance(value, bytes):
            types[column] = "bytes"
            return value.hex()
        if isinstance(value, datetime):
            types[column] = "time"
            return value.isoformat()
        return value

    rows = [list(map(plain, batch.columns, row)) for row in batch.rows]
    line = {"table": batch.table, "columns": batch.columns, "types": types, "rows": rows}
    return json.dumps(line, separators=(",", ":"))


def _decode(line: bytes) -> Batch:
    fields: dict[str, Any] = json.loads(line)
    columns, rows = fields["columns"], fields["rows"]
    if any(len(row) != len(columns) for row in rows):
        raise ValueError
    for column, kind in dict(fields["types"]).items():
        index, decode = columns.index(column), _DECODERS[kind]
        for row in rows:
            if row[index] is not None:
                row[index] = decode(row[index])
    return Batch(str(fields["table"]), columns, rows)
