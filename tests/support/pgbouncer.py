"""A real PgBouncer on loopback, in front of a test's database."""

import asyncio
import os
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.ports import free_port
from tests.support.programs import require_program


@asynccontextmanager
async def pooled(url, *, password=None, **settings):
    """Gives the database's URL through the pooler, with any password just as it was given."""
    target, port = urlsplit(url), free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings |= {
            "listen_addr": "127.0.0.1",
            "listen_port": port,
            "unix_socket_dir": "",
            "auth_type": "scram-sha-256" if password else "trust",
            "auth_file": folder / "users",
        }
        _write_files(folder, target, password, settings)
        process = await asyncio.create_subprocess_exec(
            require_program("pgbouncer"),
            *(["--user=nobody"] if os.geteuid() == 0 else []),  # it refuses to run as root
            folder / "pgbouncer.ini",
            stderr=asyncio.subprocess.PIPE,
        )
        await process.stderr.readuntil(b"process up")
        log = asyncio.create_task(process.stderr.read())  # a full pipe would block it
        try:
            login = f"{target.username}:{password}" if password else target.username
            yield f"postgresql://{login}@127.0.0.1:{port}{target.path}"
        finally:
            process.kill()
            await asyncio.gather(log, process.wait())


def _write_files(folder, target, password, settings):
    upstream = f"host={target.hostname} port={target.port} user={target.username}"
    if target.password:
        upstream += f" password={target.password}"
    lines = ["[databases]", f"* = {upstream}", "[pgbouncer]"]
    lines += [f"{key} = {value}" for key, value in settings.items()]
    (folder / "pgbouncer.ini").write_text("\n".join(lines))
    (folder / "users").write_text(f'"{target.username}" "{password or ""}"\n')
    folder.chmod(0o755)
