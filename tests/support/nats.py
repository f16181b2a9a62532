"""A throwaway NATS server for tests and benchmarks."""

import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Self

from tests.support.ports import free_port


class NatsServer:
    """On a free loopback port, which it keeps through `kill` and `start`."""

    def __init__(self, configuration: str = "") -> None:
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="gammond-nats-"))
        (self._folder / "nats.conf").write_text(f"listen: 127.0.0.1:{self.port}\n{configuration}\n")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
        shutil.rmtree(self._folder)

    @property
    def url(self) -> str:
        return f"nats://127.0.0.1:{self.port}"

    def start(self) -> None:
        """Returns once it answers."""
        self.process = subprocess.Popen(
            ["nats-server", "--config", self._folder / "nats.conf"],
            env={"PATH": os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])},
            stderr=subprocess.PIPE,
            text=True,
        )
        assert self.process.stderr
        log = ""
        for line in self.process.stderr:
            log += line
            if "Server is ready" in line:  # it would die of a closed pipe, and wait on a full one
                threading.Thread(target=self.process.communicate, daemon=True).start()
                return
        raise RuntimeError(f"nats-server did not start: {log}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
