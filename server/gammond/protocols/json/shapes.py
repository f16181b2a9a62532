"""The lobby's values as JSON."""

from gammond.gateway.session import Session
from gammond.model.accounts import Kind, is_provisional
from gammond.model.views import Invitation, Offer, SavedMatch, Status, TableInfo
from gammond.protocols.json import wire
from gammond.rules.match import Match
from gammond.rules.rating import RatingCalculation
from gammond.rules.terms import AGREED_TERMS, Terms


def terms_json(terms: Terms) -> wire.Terms:
    return {term.name: getattr(terms, term.name) for term in AGREED_TERMS}


def status_json(status: Status) -> wire.Player:
    """What anyone may see; the address is left out."""
    return {
        "name": status.name,
        "display_name": status.display_name,
        "rating": status.rating,
        "provisional": is_provisional(status.kind, status.experience),
        "experience": status.experience,
        "guest": status.kind is Kind.GUEST,
        "bot": status.is_bot,
        "house_bot": status.kind is Kind.HOUSE_BOT,
        "ready": status.ready,
        "away": status.away,
        "opponent": status.opponent,
        "watching": status.watching,
        "client": status.client_name,
    }


def account_json(session: Session) -> wire.You:
    account = session.account
    return {
        **status_json(session.listing.status),
        "role": account.withheld_role or account.role,
        "email": account.email,
        "second_factor": account.second_factor,
    }


def live_match_json(info: TableInfo, score: tuple[int, int]) -> wire.LiveMatch:
    terms = terms_json(info.terms)
    return {"match": info.id, "players": info.players, "terms": terms, "score": score}


def saved_json(saved: SavedMatch) -> wire.SavedMatch:
    info = saved.info
    return {
        "match": info.id,
        "players": info.players,
        "terms": terms_json(info.terms),
        "score": saved.score,
        "why": saved.why,
        "blamed": saved.blamed,
        "clock_runs": saved.clock_runs,
        "expires_at": saved.expires_at,
    }


def invitation_json(invitation: Invitation) -> wire.Invitation:
    resumes, replaces = invitation.resumes, invitation.replaces
    return {
        "id": invitation.id,
        "from": invitation.inviter,
        "to": invitation.invitee,
        "terms": terms_json(invitation.terms),
        "resumes": resumes.info.id if resumes else None,
        "replaces": replaces.info.id if replaces else None,
        "expires_at": invitation.expires_at,
    }


def offer_json(offer: Offer) -> wire.Offer:
    return {
        "id": offer.id,
        "name": offer.name,
        "rating": offer.rating,
        "terms": terms_json(offer.terms),
        "min_rating": offer.min_rating,
        "max_rating": offer.max_rating,
        "private": offer.private,
        "people_only": offer.people_only,
        "bot": offer.is_bot,
        "owner_is": offer.owner_is,
        "expires_at": offer.expires_at,
    }


def ratings_json(match: Match, rating: RatingCalculation | None) -> list[wire.RatingChange] | None:
    """By seat."""
    if rating is None or match.outcome is None:
        return None
    changes = [rating.winner, rating.loser]
    return [
        {"before": change.before.rating, "after": change.after.rating}
        for change in (changes if match.outcome.winner == 0 else reversed(changes))
    ]
