"""A saved match as the lobby is told of it, from its state or from its summary."""

from datetime import UTC, datetime

from gammond.matches.absence import Absence
from gammond.matches.policies import Policies
from gammond.model.views import SavedMatch, TableInfo
from gammond.rules.actions import Departure
from gammond.rules.match import Match
from gammond.store.matches import MatchStatus, MatchSummary


def saved_in(
    info: TableInfo, match: Match, absence: Absence, policies: Policies
) -> SavedMatch | None:
    if match.adjournment is None or absence.since_ms is None:
        return None
    expiry = policies.of(info).expiry(datetime.fromtimestamp(absence.since_ms / 1000, UTC))
    why, blamed = match.adjournment.why, match.adjournment.blamed
    return SavedMatch(info, match.score, why, blamed, None if match.is_settled else expiry)


def saved_as(summary: MatchSummary, policies: Policies) -> SavedMatch:
    info, settled = info_of(summary), summary.status is MatchStatus.SETTLED
    expiry = policies.of(info).expiry(summary.absent_since or summary.changed_at)
    why = summary.saved_why or Departure.SERVER_ERROR
    return SavedMatch(info, summary.score, why, summary.blamed, None if settled else expiry)


def info_of(summary: MatchSummary) -> TableInfo:
    first, second = summary.player_ids
    return TableInfo(
        summary.id,
        summary.players,
        (first, second),
        summary.terms,
        summary.first_o,
        summary.tournament_id,
    )
