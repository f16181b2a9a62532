"""The schema. A change here needs a migration; a test fails if the two drift apart."""

from gammond.store.tables import (
    accounts,
    analysis,
    cluster,
    company,
    correspondence,
    fair_play,
    finding,
    matches,
    moderation,
    notifications,
    practice,
    rollouts,
    tournaments,
)
from gammond.store.tables.base import metadata

__all__ = [
    "accounts",
    "analysis",
    "cluster",
    "company",
    "correspondence",
    "fair_play",
    "finding",
    "matches",
    "metadata",
    "moderation",
    "notifications",
    "practice",
    "rollouts",
    "tournaments",
]
