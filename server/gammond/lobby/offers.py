"""Offers: a call for a match that anyone suitable, or whoever has its link, may take."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime

from gammond.accounts.relations import Relations
from gammond.lobby.open_offers import OpenOffers
from gammond.lobby.pairing import WAITS_FOR, Pairing
from gammond.lobby.presence import Presence
from gammond.lobby.roster import Roster
from gammond.model.facts import AccountChanged, MilestoneReached, PlayersSeated
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Accepted, Availability, Offer, Wanted
from gammond.rules.errors import InvalidTerms
from gammond.rules.rating import LIVE_POOL, pool_of
from gammond.runtime.bus import Bus
from gammond.runtime.tasks import Tasks

MOST_OFFERS = 20


class Offers:
    """Unless a client keeps several, a live offer replaces the last and ends at any table."""

    def __init__(
        self,
        out: OpenOffers,
        roster: Roster,
        pairing: Pairing,
        relations: Relations,
        tasks: Tasks,
        bus: Bus,
    ) -> None:
        self._out = out
        self._roster = roster
        self._pairing = pairing
        self._relations = relations
        self._tasks = tasks
        bus.subscribe(PlayersSeated, self._seated)
        bus.subscribe(MilestoneReached, self._milestone_reached)
        bus.subscribe(AccountChanged, self._account_changed)

    def public(self, reader: Presence | None) -> list[Offer]:
        """Oldest first."""
        listed, ignores = self._out.listed(), self._relations.ignores
        return [offer for offer in listed if not (reader and ignores(reader.id, offer.owner_id))]

    def of(self, user: Presence) -> list[Offer]:
        return self._out.of(user.id)

    def find(self, offer_id: str) -> Offer:
        offer = self._out.get(offer_id)
        if offer is None:
            raise Refusal(Reason.NO_SUCH_OFFER)
        return offer

    async def seek(self, user: Presence, proposal: Proposal, wanted: Wanted) -> Offer | None:
        """Post an offer. Returns None if it met a compatible one, so that the match has begun."""
        low, high = wanted.min_rating, wanted.max_rating
        if low is not None and high is not None and low > high:
            raise InvalidTerms("A rating range goes from the lower rating to the higher.")
        wish = (await self._draft(user, proposal))._replace(**wanted._asdict())
        for offer in self.public(user):
            if self._fits(offer, user, wish):
                try:
                    await self._start(offer, user)
                except Refusal:
                    self._check_owner(user, wish)  # or else try the next
                else:
                    return None
        if not (wish.terms.correspondence or user.keeps_several):
            wish = wish._replace(expires_at=None)
        return await self._post(user, wish)

    async def challenge(self, user: Presence, proposal: Proposal, offer_id: str | None) -> Offer:
        """Post a private offer, under `offer_id` unless that is someone else's."""
        offer = (await self._draft(user, proposal))._replace(private=True)
        if offer_id:
            await self.withdraw(user, offer_id)
            if offer_id not in self._out:
                offer = offer._replace(id=offer_id)
        return await self._post(user, offer)

    async def accept(self, user: Presence, offer_id: str) -> None:
        rating = await self._out.rating_for(user.account, self.find(offer_id).terms)
        offer = self.find(offer_id)  # it may have gone meanwhile
        self._check(offer, user, rating)
        await self._start(offer, user)

    async def withdraw(self, user: Presence, offer_id: str) -> bool:
        """Whether the user had that offer out."""
        return any([await self._out.remove(o) for o in self.of(user) if o.id == offer_id])

    def arrived(self, user: Presence) -> None:
        self._out.review(user.id)

    def restore(self, user: Presence, unstored: Sequence[Offer]) -> None:
        """Those that an earlier lobby had, unless the user has sat down since."""
        for offer in unstored if user.can_sit_down else ():
            self._out.put_up(offer, user.account)
        self.arrived(user)

    def left(self, user: Presence, *, by_accident: bool) -> None:
        """Links and correspondence offers stay, and so does a stored offer through a reload."""
        for offer in self._live(user):
            if not offer.private and not (by_accident and offer.expires_at):
                self._end(offer)
        self._out.review(user.id)

    def _seated(self, seated: PlayersSeated) -> None:
        for user in self._roster.among(seated.info.player_ids):
            if not (user.is_free or user.plays_only_bots):
                for offer in self._live(user):
                    if not (offer.private and user.keeps_several):
                        self._end(offer)

    def _milestone_reached(self, milestone: MilestoneReached) -> None:
        change = milestone.change
        pool = pool_of(change.info.terms)
        for user_id in change.info.player_ids:
            self._out.review(user_id)
            if change.rating and pool != LIVE_POOL and self._out.of(user_id):
                self._tasks.spawn(self._out.rate_again(user_id, pool))

    def _account_changed(self, change: AccountChanged) -> None:
        for offer in self._out.of(change.user_id) if change.fields.get("marked_at") else ():
            if offer.terms.rated:
                self._end(offer)

    def _live(self, user: Presence) -> list[Offer]:
        return [offer for offer in self.of(user) if not offer.terms.correspondence]

    def _end(self, offer: Offer) -> None:
        self._out.take_down(offer)
        if offer.expires_at:
            self._tasks.spawn(self._out.erase(offer))

    async def _draft(self, user: Presence, proposal: Proposal) -> Offer:
        terms, expiry = proposal.terms(user.account), datetime.now(UTC) + WAITS_FOR
        rating = await self._out.rating_for(user.account, terms)
        offer = Offer(secrets.token_hex(8), user.id, terms, expires_at=expiry, rating=rating)
        self._check_owner(user, offer)
        return offer

    def _check_owner(self, user: Presence, offer: Offer) -> None:
        self._pairing.check_variant(offer.terms, user.id)
        if not offer.terms.correspondence:
            if not user.can_sit_down:
                raise Refusal(Reason.ALREADY_PLAYING)
            self._pairing.check_record(user, offer.terms)

    async def _post(self, user: Presence, offer: Offer) -> Offer:
        for earlier in () if offer.terms.correspondence else self._live(user):
            repeated = earlier.terms == offer.terms and not (earlier.private or offer.private)
            if repeated or not user.keeps_several:
                await self._out.remove(earlier)
        if len(self.of(user)) >= MOST_OFFERS:
            raise Refusal(Reason.TOO_MANY_OFFERS, number=MOST_OFFERS)
        return await self._out.add(offer, user.account)

    def _fits(self, offer: Offer, user: Presence, wish: Offer) -> bool:
        if offer.terms != wish.terms or offer.id not in self._out:
            return False
        try:
            _check_wanted(wish, offer.rating, is_bot=offer.is_bot)
            self._check(offer, user, wish.rating)
        except Refusal:
            return False
        return True

    def _check(self, offer: Offer, user: Presence, rating: float) -> None:
        self._pairing.check_opponent(user.account, self._out.owner_of(offer))
        self._pairing.check_variant(offer.terms, user.id)
        if not offer.terms.correspondence:
            owner = self._roster.require(offer.name)
            if owner.name in user.gagged or offer.owner_is is Availability.ABSENT:
                raise Refusal(Reason.OPPONENT_NOT_READY, owner.name)
            self._pairing.check_seats(user, owner)
            self._pairing.check_record(user, offer.terms)
            # Neither has been warned, so an offer never replaces a saved match.
            if (saved := owner.saved_with(user)) and not saved.settled:
                raise Refusal(Reason.SAVED_MATCH_WAITS, owner.name)
        if offer.terms.rated:
            user.account.require_rated_play()
        _check_wanted(offer, rating, is_bot=user.account.is_bot)

    async def _start(self, offer: Offer, user: Presence) -> None:
        owner = self._roster.with_id(offer.owner_id)
        accepted = Accepted(offer=offer.id) if offer.expires_at else None
        account = self._out.take_down(offer)  # before any wait, so that nobody else takes it too
        try:
            if owner and not offer.terms.correspondence:
                await self._pairing.start(owner, user, offer.terms, accepted)
            else:
                async with self._pairing.both(account.id, user.id) as players:
                    await self._pairing.begin(*players, offer.terms, accepted)
        except Exception:
            if accepted or (owner and owner.is_free and not self._live(owner)):
                await self._out.put_back(offer, account)
            raise


def _check_wanted(offer: Offer, rating: float, *, is_bot: bool) -> None:
    if offer.people_only and is_bot:
        raise Refusal(Reason.PEOPLE_ONLY)
    if not offer.admits(rating):
        raise Refusal(Reason.OUT_OF_RANGE)
