"""Where the server stands between its start and its stop."""

import asyncio
import time


class Lifecycle:
    def __init__(self) -> None:
        self.started_at = time.time()
        self.serving = False
        """False also where `gammond user` stands in for a stopped server."""
        self.has_database = True
        self.has_broker = True
        self.closing = False
        self.stop_requested = asyncio.Event()

    @property
    def is_ready(self) -> bool:
        """Whether a move made now would be committed."""
        return self.serving and self.has_database and self.has_broker and not self.closing
