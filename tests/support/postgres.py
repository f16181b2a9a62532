"""A throwaway Postgres server for tests and benchmarks."""

import os
import pwd
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path
from typing import Literal, Self

from tests.support.ports import free_port

StopMode = Literal["smart", "fast", "immediate"]

_USER = "postgres"


def program_folders() -> list[str]:
    """Return Debian's folders of Postgres server programs, newest release first."""
    folders = Path("/usr/lib/postgresql").glob("*/bin")
    return [str(f) for f in sorted(folders, key=lambda f: float(f.parent.name), reverse=True)]


class PostgresCluster:
    """A cluster in a temporary folder, listening on a free loopback port.

    Use it as a context manager, or call `start` and in the end `close`.
    The port and the data survive `stop` and `restart`, also without `fsync`,
    which only matters to timings and to a power cut.
    """

    def __init__(self, *, fsync: bool = True, max_connections: int = 100) -> None:
        self.port = free_port()
        self._fsync = fsync
        self._max_connections = max_connections
        self._folder = Path(tempfile.mkdtemp(prefix="gammond-postgres-"))
        self._data = self._folder / "data"
        self._log = self._folder / "server.log"
        # Postgres refuses to run as root.
        self._owner = pwd.getpwnam(_USER) if os.geteuid() == 0 else None
        if self._owner:
            os.chown(self._folder, self._owner.pw_uid, self._owner.pw_gid)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def url(self) -> str:
        """The URL of the maintenance database, from which others can be created."""
        return self._url("postgres")

    @property
    def pid(self) -> int:
        """Of the process from which all the others are forked."""
        return int((self._data / "postmaster.pid").read_text().split()[0])

    def start(self) -> None:
        """Start the server, creating the cluster the first time, and wait until it answers."""
        if not self._data.exists():
            self._initialize()
        self._run("pg_ctl", "start", "--wait", f"--log={self._log}")

    def stop(self, mode: StopMode = "fast") -> None:
        """Stop the server. "immediate" acts like a crash: the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def restart(self, mode: StopMode = "fast") -> None:
        self.stop(mode)
        self.start()

    def create_database(self) -> str:
        """Create an empty database and return its URL."""
        name = f"gammond_{uuid.uuid4().hex}"
        self._run("createdb", f"--maintenance-db={self.url}", name)
        return self._url(name)

    def close(self) -> None:
        """Stop the server if it is running, and delete the cluster."""
        try:
            if (self._data / "postmaster.pid").exists():
                self.stop("immediate")
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _url(self, database: str) -> str:
        return f"postgresql://{_USER}@127.0.0.1:{self.port}/{database}"

    def _initialize(self) -> None:
        options = "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        self._run("initdb", f"--username={_USER}", *options)
        with (self._data / "postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\n"
                f"port = {self.port}\n"
                f"fsync = {self._fsync}\n"
                f"max_connections = {self._max_connections}\n"
                f"unix_socket_directories = ''\n"
            )

    def _run(self, program: str, *arguments: str) -> None:
        path = os.pathsep.join([*program_folders(), *os.get_exec_path()])
        result = subprocess.run(
            [program, *arguments],
            env={"PATH": path, "PGDATA": str(self._data), "LC_ALL": "C"},
            cwd=self._folder,
            user=self._owner and self._owner.pw_uid,
            group=self._owner and self._owner.pw_gid,
            capture_output=True,
            text=True,
        )
        if result.returncode:
            log = self._log.read_text() if self._log.exists() else ""
            raise RuntimeError(f"{program} failed: {result.stderr}{log[-2000:]}")
