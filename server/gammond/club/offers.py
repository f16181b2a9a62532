"""Open offers: a call for a match that anyone suitable may take. One for each member."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING

from gammond.club.events import OfferClosed, OfferPosted
from gammond.club.member import Member
from gammond.club.proposal import Proposal
from gammond.club.views import Offer
from gammond.model.refusals import Reason, Refusal
from gammond.rules.errors import InvalidTerms

if TYPE_CHECKING:
    from gammond.club.club import Club


class Offers:
    def __init__(self, club: Club) -> None:
        self._club = club
        self._open: dict[Member, Offer] = {}

    def public(self) -> list[Offer]:
        """Oldest first."""
        return [offer for offer in self._open.values() if not offer.private]

    def find(self, offer_id: str) -> Offer:
        return self._find(lambda offer: offer.id == offer_id)[1]

    async def seek(
        self,
        member: Member,
        proposal: Proposal,
        min_rating: float | None = None,
        max_rating: float | None = None,
    ) -> Offer | None:
        """Post an offer. Returns None if it met a compatible one, so that the match has begun."""
        if min_rating is not None and max_rating is not None and min_rating > max_rating:
            raise InvalidTerms("A rating range goes from the lower rating to the higher.")
        offer = self._draft(member, proposal)._replace(min_rating=min_rating, max_rating=max_rating)
        while owner := next((o for o in self._open if self._fits(o, member, offer)), None):
            try:
                await self._start(owner, member)
            except Refusal:
                if not member.is_free:
                    raise
            else:
                return None
        return self._post(member, offer)

    def challenge(self, member: Member, proposal: Proposal, offer_id: str | None = None) -> Offer:
        """Post a private offer. Posting the same id after a reconnect keeps a link alive."""
        offer = self._draft(member, proposal)._replace(private=True)
        self.forget(member)
        if offer_id and all(other.id != offer_id for other in self._open.values()):
            offer = offer._replace(id=offer_id)
        return self._post(member, offer)

    async def accept(self, member: Member, offer_id: str) -> None:
        await self._accept(member, *self._find(lambda offer: offer.id == offer_id))

    async def accept_from(self, member: Member, name: str) -> None:
        wanted = name.lower()
        await self._accept(
            member, *self._find(lambda o: o.name.lower() == wanted and not o.private)
        )

    def forget(self, member: Member) -> bool:
        """Whether there was an offer to take back."""
        offer = self._open.pop(member, None)
        if offer and not offer.private:
            self._club.news.announce(OfferClosed(offer))
        return offer is not None

    def _draft(self, member: Member, proposal: Proposal) -> Offer:
        club = self._club
        club.limits.invitations.spend(club.limits.unless_trusted(member.arrival.address, member.id))
        if not member.is_free:
            raise Refusal(Reason.ALREADY_PLAYING)
        terms = proposal.terms(member)
        club.pairing.check_record(member, terms)
        return Offer(secrets.token_hex(8), member.name, member.account.rating, terms)

    def _post(self, member: Member, offer: Offer) -> Offer:
        self.forget(member)
        self._open[member] = offer
        if not offer.private:
            self._club.news.announce(OfferPosted(offer))
        return offer

    def _find(self, wanted: Callable[[Offer], bool]) -> tuple[Member, Offer]:
        for owner, offer in self._open.items():
            if wanted(offer):
                return owner, offer
        raise Refusal(Reason.NO_SUCH_OFFER)

    def _fits(self, owner: Member, member: Member, wish: Offer) -> bool:
        offer = self._open[owner]
        if offer.private or offer.terms != wish.terms or not wish.admits(owner.account.rating):
            return False
        try:
            self._check(owner, offer, member)
        except Refusal:
            return False
        return True

    def _check(self, owner: Member, offer: Offer, member: Member) -> None:
        club = self._club
        club.pairing.check_seats(member, owner)
        club.pairing.check_record(member, offer.terms)
        if member.name in owner.gagged or owner.name in member.gagged:
            raise Refusal(Reason.OPPONENT_NOT_READY, owner.name)
        if offer.terms.rated and member.account.is_guest:
            raise Refusal(Reason.GUEST_UNRATED, member.name)
        if not offer.admits(member.account.rating):
            raise Refusal(Reason.OUT_OF_RANGE)
        # Neither has been warned, so an offer never replaces a saved match.
        if (saved := club.saved.between(owner, member)) and not saved.settled:
            raise Refusal(Reason.SAVED_MATCH_WAITS, owner.name)

    async def _accept(self, member: Member, owner: Member, offer: Offer) -> None:
        self._check(owner, offer, member)
        await self._start(owner, member)

    async def _start(self, owner: Member, member: Member) -> None:
        offer = self._open[owner]
        self.forget(owner)  # before any wait, so that nobody else takes it too
        try:
            await self._club.pairing.start(owner, member, offer.terms)
        except Refusal:
            if owner.is_free and not member.is_free and owner not in self._open:
                self._post(owner, offer)  # the taker sat down elsewhere first
            raise
