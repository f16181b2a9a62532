"""Which matches are this process's."""

from gammond.model.layout import shard_of
from gammond.runtime.errors import Outage


class Elsewhere(Outage):
    """The match is another host's, and nothing was done."""


class Share:
    def __init__(self, shards: set[int] | None = None) -> None:
        self.shards = shards
        """None for a single server, which has them all."""

    def __contains__(self, key: int) -> bool:
        return self.shards is None or shard_of(key) in self.shards

    def require(self, key: int) -> None:
        if key not in self:
            raise Elsewhere
