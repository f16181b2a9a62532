"""A ban, and whom it keeps out."""

from datetime import datetime
from ipaddress import IPv4Network, IPv6Network
from typing import NamedTuple, TypeAlias

Network: TypeAlias = IPv4Network | IPv6Network
Target: TypeAlias = int | Network
"""A user's id, or a network."""


class Ban(NamedTuple):
    ends_at: datetime
    reason: str
