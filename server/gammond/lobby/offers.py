"""Open offers: a call for a match that anyone suitable may take. One for each user."""

import secrets
from collections.abc import Callable

from gammond.lobby.pairing import Pairing
from gammond.lobby.post import Post
from gammond.lobby.presence import Presence
from gammond.lobby.roster import Roster
from gammond.model.events import OfferClosed, OfferPosted
from gammond.model.facts import PlayersSeated
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Offer
from gammond.rules.errors import InvalidTerms
from gammond.runtime.bus import Bus


class Offers:
    def __init__(self, roster: Roster, pairing: Pairing, post: Post, bus: Bus) -> None:
        self._roster = roster
        self._pairing = pairing
        self._post = post
        self._open: dict[Presence, Offer] = {}
        bus.subscribe(PlayersSeated, self._seated)

    def public(self) -> list[Offer]:
        """Oldest first."""
        return [offer for offer in self._open.values() if not offer.private]

    def find(self, offer_id: str) -> Offer:
        return self._find(lambda offer: offer.id == offer_id)[1]

    async def seek(
        self,
        user: Presence,
        proposal: Proposal,
        min_rating: float | None = None,
        max_rating: float | None = None,
    ) -> Offer | None:
        """Post an offer. Returns None if it met a compatible one, so that the match has begun."""
        if min_rating is not None and max_rating is not None and min_rating > max_rating:
            raise InvalidTerms("A rating range goes from the lower rating to the higher.")
        offer = self._draft(user, proposal)._replace(min_rating=min_rating, max_rating=max_rating)
        while owner := next((o for o in self._open if self._fits(o, user, offer)), None):
            try:
                await self._start(owner, user)
            except Refusal:
                if not user.is_free:
                    raise
            else:
                return None
        return self._put_up(user, offer)

    def challenge(self, user: Presence, proposal: Proposal, offer_id: str | None = None) -> Offer:
        """Post a private offer. Posting the same id after a reconnect keeps a link alive."""
        offer = self._draft(user, proposal)._replace(private=True)
        self.forget(user)
        if offer_id and all(other.id != offer_id for other in self._open.values()):
            offer = offer._replace(id=offer_id)
        return self._put_up(user, offer)

    async def accept(self, user: Presence, offer_id: str) -> None:
        await self._accept(user, *self._find(lambda offer: offer.id == offer_id))

    async def accept_from(self, user: Presence, name: str) -> None:
        wanted = name.lower()
        await self._accept(user, *self._find(lambda o: o.name.lower() == wanted and not o.private))

    def forget(self, user: Presence) -> bool:
        """Whether there was an offer to take back."""
        offer = self._open.pop(user, None)
        if offer and not offer.private:
            self._post.announce(OfferClosed(offer))
        return offer is not None

    def _seated(self, seated: PlayersSeated) -> None:
        for user in self._roster.among(seated.info.player_ids):
            if not user.is_free:
                self.forget(user)

    def _draft(self, user: Presence, proposal: Proposal) -> Offer:
        if not user.is_free:
            raise Refusal(Reason.ALREADY_PLAYING)
        terms = proposal.terms(user.account)
        self._pairing.check_record(user, terms)
        return Offer(secrets.token_hex(8), user.name, user.account.rating, terms)

    def _put_up(self, user: Presence, offer: Offer) -> Offer:
        self.forget(user)
        self._open[user] = offer
        if not offer.private:
            self._post.announce(OfferPosted(offer))
        return offer

    def _find(self, wanted: Callable[[Offer], bool]) -> tuple[Presence, Offer]:
        for owner, offer in self._open.items():
            if wanted(offer):
                return owner, offer
        raise Refusal(Reason.NO_SUCH_OFFER)

    def _fits(self, owner: Presence, user: Presence, wish: Offer) -> bool:
        offer = self._open[owner]
        if offer.private or offer.terms != wish.terms or not wish.admits(owner.account.rating):
            return False
        try:
            self._check(owner, offer, user)
        except Refusal:
            return False
        return True

    def _check(self, owner: Presence, offer: Offer, user: Presence) -> None:
        self._pairing.check_seats(user, owner)
        self._pairing.check_record(user, offer.terms)
        if user.name in owner.gagged or owner.name in user.gagged:
            raise Refusal(Reason.OPPONENT_NOT_READY, owner.name)
        if offer.terms.rated and user.account.is_guest:
            raise Refusal(Reason.GUEST_UNRATED, user.name)
        if not offer.admits(user.account.rating):
            raise Refusal(Reason.OUT_OF_RANGE)
        # Neither has been warned, so an offer never replaces a saved match.
        if (saved := owner.saved_with(user)) and not saved.settled:
            raise Refusal(Reason.SAVED_MATCH_WAITS, owner.name)

    async def _accept(self, user: Presence, owner: Presence, offer: Offer) -> None:
        self._check(owner, offer, user)
        await self._start(owner, user)

    async def _start(self, owner: Presence, user: Presence) -> None:
        offer = self._open[owner]
        self.forget(owner)  # before any wait, so that nobody else takes it too
        try:
            await self._pairing.start(owner, user, offer.terms)
        except Refusal:
            if owner.is_free and not user.is_free and owner not in self._open:
                self._put_up(owner, offer)  # the taker sat down elsewhere first
            raise
