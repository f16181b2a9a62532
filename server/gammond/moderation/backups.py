"""Backups that the server makes of itself, of which it keeps the latest few."""

import asyncio
import os
import re
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import structlog
from platformdirs import user_data_path

from gammond.accounts.house_rules import HouseRules
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.runtime.settings import Settings
from gammond.runtime.tasks import Tasks
from gammond.store.database import Database

log = structlog.get_logger()

_NAME = "gammond-%Y%m%dT%H%M%S.%fZ.backup"
_RETRY_AFTER = timedelta(minutes=15)


class Backup(NamedTuple):
    at: datetime
    name: str
    size: int


class Failure(NamedTuple):
    at: datetime
    cause: str


class Backups:
    """The folder is the only record, and files that are named otherwise are left alone."""

    def __init__(
        self, settings: Settings, database: Database, rules: HouseRules, tasks: Tasks
    ) -> None:
        self._database_url = settings.database_url
        self._rules = rules
        self._tasks = tasks
        folder = settings.backup_dir or _usual_folder(database)
        self.folder = folder.expanduser().absolute()
        self.under_way = False
        self.failure: Failure | None = None
        """Of the latest attempt."""

    def kept(self) -> list[Backup]:
        """Newest first."""
        found = []
        for path in self.folder.glob("gammond-*.backup"):
            with suppress(ValueError, OSError):
                at = datetime.strptime(path.name, _NAME).replace(tzinfo=UTC)
                found.append(Backup(at, path.name, path.stat().st_size))
        return sorted(found, reverse=True)

    def start(self) -> None:
        if self.under_way:
            raise Refusal(Reason.BACKUP_UNDER_WAY)
        self.under_way = True
        self._tasks.spawn(self._make())

    async def start_if_due(self) -> None:
        hours, now = self._rules.backup_hours, datetime.now(UTC)
        if not hours or self.under_way or (self.failure and now < self.failure.at + _RETRY_AFTER):
            return
        if all(now >= each.at + timedelta(hours=hours) for each in self.kept()):
            self.start()

    async def _make(self) -> None:
        """Old ones go only once the new one is whole."""
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            for interrupted in self.folder.glob("gammond-*Z.backup.*.partial"):
                interrupted.unlink()
            await self._write(self.folder / datetime.now(UTC).strftime(_NAME))
            for old in self.kept()[self._rules.backups_kept :]:
                await asyncio.to_thread((self.folder / old.name).unlink)
            self.failure = None
        except OSError as error:
            self.failure = Failure(datetime.now(UTC), printable(str(error)))
            log.error("backup failed", cause=self.failure.cause)
        finally:
            self.under_way = False

    async def _write(self, path: Path) -> None:
        """In a process of its own, since packing every row would hold up play.

        At the usual priority: starved on a busy machine, it would keep its snapshot open for long.
        """
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "gammond", "db", "backup", str(path)),
            env=os.environ | {"GAMMOND_DATABASE_URL": self._database_url},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            _, complaint = await process.communicate()
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
        if process.returncode:
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise ChildProcessError(last_line or f"it ended with status {process.returncode}")


def _usual_folder(database: Database) -> Path:
    """One for each database, or two servers would count and delete each other's backups."""
    if database.file:
        return Path(f"{database.file}.backups")
    place = str(database).removeprefix("postgresql://").rpartition("@")[2]
    return user_data_path("gammond") / "backups" / re.sub(r"[^\w.]", "-", place)
