"""Stored matches for whoever asks: finding, exporting and importing them."""

import asyncio
import io
import zipfile
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable
from typing import NamedTuple, TypeVar, TypeVarTuple

from gammond.archive.fair_dice import MatchDice, dice_of
from gammond.archive.file_worker import FileWorker
from gammond.archive.replays import Pay, Replays
from gammond.formats.reading import MAX_FILE_BYTES, MatchFileError, zips
from gammond.formats.sheets import NotExportable, is_exportable, require_usual_start
from gammond.formats.writing import Format, write_match
from gammond.model.accounts import Account, Kind
from gammond.model.refusals import Reason, Refusal
from gammond.rules.journal import MatchLog
from gammond.store import accounts, history, imports, matches
from gammond.store.database import Database
from gammond.store.history import MatchFilter
from gammond.store.matches import MatchSummary

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

_BROWSERS_AT_ONCE = 2
_MATCHES_PER_READ = 100
_BUSY_PAUSE_SECONDS = 0.5


class Imported(NamedTuple):
    match: MatchSummary
    is_new: bool
    """False if the owner had the match already."""
    warnings: tuple[str, ...]


class Library:
    """Needs only the database, so that commands can use it beside a running server."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.replays = Replays(database)
        self.reader = self.replays.short
        self.importer = FileWorker("imports")  # apart, so that an upload keeps no reader waiting
        self.browsing = asyncio.Semaphore(_BROWSERS_AT_ONCE)
        """Held for a list or a profile, so that a crowd takes little of the loop and the pool."""
        self._zipping = asyncio.Lock()

    async def close(self) -> None:
        await self.replays.close()
        await self.importer.close()

    async def player(self, name: str) -> Account:
        account = await accounts.find_account(self.database, name)
        if account is None or account.kind is Kind.DELETED:
            raise Refusal(Reason.UNKNOWN_USER, name[:40])
        return account

    async def find(self, match_id: int, viewer_id: int | None) -> MatchSummary:
        """A match that the viewer may see. Another's private import seems not to exist."""
        match = await matches.find_match(self.database, match_id)
        if match is None or not match.is_visible_to(viewer_id):
            raise Refusal(Reason.NO_SUCH_MATCH)
        return match

    async def read(
        self,
        match: MatchSummary,
        function: Callable[[MatchLog, *Arguments], T],
        *args: *Arguments,
        pay: Pay | None = None,
    ) -> T:
        """What a module-level function makes of the whole match, worked out in another process.

        The result is unpickled on the event loop, so a large one should be text or bytes.
        """
        result: T = await self.replays.read(match, function, args, pay)
        return result

    async def export(self, match: MatchSummary, to: Format, *, pay: Pay | None = None) -> bytes:
        require_exportable(match, to)
        return await self.read(match, write_match, to, False, pay=pay)

    async def dice(self, match_id: int, *, pay: Pay | None = None) -> MatchDice:
        """Of a match that was played here."""
        match = await self.find(match_id, None)
        if not match.player_ids:
            raise Refusal(Reason.NO_SUCH_MATCH)
        return await self.read(match, dice_of, pay=pay)

    async def all_of(self, user_id: int, wanted: MatchFilter) -> AsyncIterator[MatchSummary]:
        """A player's matches, newest first."""
        before = None
        while True:
            page, before = await history.matches_of(
                self.database, user_id, wanted, before=before, limit=_MATCHES_PER_READ
            )
            for match in page:
                yield match
            if before is None:
                return

    async def belonging_to(self, user_id: int) -> AsyncIterator[MatchSummary]:
        """All that a player has played, and then all that they have imported."""
        async for match in self.all_of(user_id, history.EVERY_MATCH):
            yield match
        before = None
        while True:
            page, before = await imports.imports_of(self.database, user_id, before=before)
            for match in page:
                yield match
            if before is None:
                return

    async def zip(
        self,
        listed: AsyncIterable[MatchSummary],
        to: Format,
        *,
        pay: Pay | None = None,
        others: Iterable[tuple[str, bytes]] = (),
    ) -> AsyncIterator[bytes]:
        """A zip file in pieces, with only one match in memory at a time.

        `others` are the names and contents of more files.
        """
        pipe = _Pipe()
        archive = zipfile.ZipFile(pipe, "w")
        for name, content in others:
            await asyncio.to_thread(archive.writestr, name, content, zipfile.ZIP_DEFLATED)
        async for match in listed:
            form = to if is_exportable(match.terms) else Format.JSON
            entry = zipfile.ZipInfo(file_name(match, form), match.started_at.timetuple()[:6])
            entry.external_attr = 0o644 << 16
            content = await self._export_patiently(match, form, pay)
            await asyncio.to_thread(archive.writestr, entry, content, zipfile.ZIP_DEFLATED)
            yield pipe.drain()
        await asyncio.to_thread(archive.close)
        yield pipe.drain()

    async def add(
        self, owner: Account, data: bytes, *, share: bool = False, charset: str | None = None
    ) -> Imported:
        """Import a match file. Sharing a match that is there already shares that one."""
        owner.require_registered()
        async with self.importer.turn():
            prepared = await self.importer.call(imports.prepare, data, charset)
            if isinstance(prepared, MatchFileError):
                raise Refusal(Reason.BAD_FILE, str(prepared))
            match_id, is_new = await imports.add_import(self.database, owner.id, prepared)
            if share:
                await imports.set_shared(self.database, owner.id, match_id, True)
            return Imported(await self.find(match_id, owner.id), is_new, prepared.warnings)

    async def unpack(self, owner: Account, data: bytes) -> list[zips.Member]:
        """The files of a zip archive, each to be given to `add`."""
        owner.require_registered()
        members = await self.importer.run(zips.unpack, data, MAX_FILE_BYTES)
        if isinstance(members, MatchFileError):
            raise Refusal(Reason.BAD_FILE, str(members))
        return members

    async def _export_patiently(self, match: MatchSummary, to: Format, pay: Pay | None) -> bytes:
        """A download that has begun cannot be refused, so it waits for room and allowance.

        All downloads together take one place in the reader's queue, so that they cannot fill it.
        """
        while True:
            try:
                async with self._zipping:
                    return await self.export(match, to, pay=pay)
            except Refusal as refusal:
                if refusal.reason not in (Reason.BUSY, Reason.RATE_LIMITED):
                    raise
            await asyncio.sleep(_BUSY_PAUSE_SECONDS)


def require_exportable(match: MatchSummary, to: Format) -> None:
    if to is not Format.JSON:
        try:
            require_usual_start(match.terms)
        except NotExportable as error:
            raise Refusal(Reason.BAD_FILE, str(error)) from None


def file_name(match: MatchSummary, to: Format) -> str:
    """Safe in a header and on any disk: the names in an imported file are left out."""
    players = "-vs-".join(match.players) if match.owner_id is None else "imported"
    plain = "".join(c for c in players if c.isascii() and (c.isalnum() or c in "_-"))
    return f"{match.id}-{plain}.{to}"


class _Pipe(io.RawIOBase):
    """A file that cannot seek, which makes `zipfile` write straight through."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: object) -> int:
        assert isinstance(data, bytes)
        self._written += data
        return len(data)

    def flush(self) -> None:
        """An abandoned zip file flushes as it is collected, perhaps after this has been closed."""

    def drain(self) -> bytes:
        written = bytes(self._written)
        self._written.clear()
        return written
