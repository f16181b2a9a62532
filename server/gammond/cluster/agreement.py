"""Noticing settings that differ between processes.

It only warns, or no setting could be changed by starting the processes again one by one.
"""

import structlog

from gammond.cluster.messages import Configured
from gammond.cluster.node import Node
from gammond.cluster.peer import Peer
from gammond.model.layout import Layout, NodeId
from gammond.runtime.settings import Settings

log = structlog.get_logger()

# Every other setting must agree, and so must one that is added.
_OF_ONE_PROCESS = {
    *("role", "standby", "database_url", "backup_dir"),
    *("host", "telnet_port", "http_port", "tls_port", "tls_cert", "tls_key"),
    *("trusted_proxies", "proxy_protocol_from"),
    *("nats_url", "nats_credentials", "nats_ca", "nats_cert", "nats_key"),
    *("engine_workers", "analyse_here", "max_connections"),
    *("log_level", "log_format", "metrics_token"),
}


def site_wide(settings: Settings) -> dict[str, str]:
    """By flag, in words that may be logged."""
    values = {name: value for name, value in settings if name not in _OF_ONE_PROCESS}
    values["registration"] = settings.who_may_join
    values["smtp_url"] = settings.smtp_url and "set"  # it has a password
    return {f"--{name.replace('_', '-')}": _in_words(value) for name, value in values.items()}


def _in_words(value: object) -> str:
    if isinstance(value, tuple):
        value = ",".join(sorted(map(str, value))) or None
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # as a default is written
    return "not set" if value is None else str(value)


class Agreement:
    def __init__(self, node: Node, settings: Settings) -> None:
        self._node = node
        self._ours = site_wide(settings)
        self._differences: dict[NodeId, list[str]] = {}
        node.on(Configured, self._compare)
        node.on_layout(self._layout_changed)

    @property
    def differing(self) -> set[str]:
        """The flags in which any living process differs from this one."""
        return set().union(*self._differences.values())

    def _layout_changed(self, before: Layout) -> None:
        for gone in self._differences.keys() - self._node.peers.keys():
            del self._differences[gone]
        for peer in self._node.peers.values():
            if not before.has(peer.id):
                peer.tell(Configured(self._ours))

    def _compare(self, peer: Peer, configured: Configured) -> None:
        theirs = self._ours | dict(configured.settings)  # another release may lack some
        self._differences[peer.id] = [
            flag for flag, ours in self._ours.items() if theirs[flag] != ours
        ]
        for flag in self._differences[peer.id]:
            log.warning(
                "a setting differs from another process's; give them all the same",
                setting=flag,
                here=self._ours[flag],
                there=theirs[flag],
                role=peer.role.value,
                node=peer.id,
            )
