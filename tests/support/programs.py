"""Finding the system programs that some tests need."""

import os
import shutil

import pytest

from tests.support.postgres import program_folders


def require_program(name: str) -> str:
    """Return a program's path. Without the program a test is skipped, but fails in CI."""
    # Debian keeps gnubg, PgBouncer and Postgres's server programs off some PATHs.
    folders = [*os.get_exec_path(), "/usr/games", "/usr/sbin", *program_folders()]
    path = shutil.which(name, path=os.pathsep.join(folders))
    if path is None:
        reason = f"{name} is not installed"
        if os.environ.get("CI"):
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)
    return path
