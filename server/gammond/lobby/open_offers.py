"""The offers that are out: in memory, in the database if they last, and in the lobby's news."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from gammond.accounts.bans import Bans
from gammond.lobby.pairing import WAITS_FOR
from gammond.lobby.post import Post
from gammond.lobby.presence import Presence
from gammond.lobby.roster import Roster
from gammond.model.accounts import Account, Kind
from gammond.model.events import LobbyNews, OfferClosed, OfferPosted
from gammond.model.facts import AccountChanged
from gammond.model.views import Availability, Offer
from gammond.rules.rating import LIVE_POOL, pool_of
from gammond.rules.terms import Terms
from gammond.runtime.bus import Bus
from gammond.store import offers
from gammond.store.database import Database
from gammond.store.errors import DatabaseUnavailable
from gammond.store.ratings import rating_in_pool


class OpenOffers:
    """A public offer is listed while it could be taken: a live one, while its owner is free."""

    def __init__(
        self, database: Database, roster: Roster, bans: Bans, post: Post, bus: Bus
    ) -> None:
        self._database = database
        self._roster = roster
        self._bans = bans
        self._post = post
        self._offers: dict[str, Offer] = {}
        self._by_owner: defaultdict[int, dict[str, Offer]] = defaultdict(dict)
        self._owners: dict[int, Account] = {}
        self._listed: set[str] = set()
        self._writing = asyncio.Lock()  # a link may be removed and posted again under its id
        bus.subscribe(AccountChanged, self._account_changed)

    def __contains__(self, offer_id: str) -> bool:
        return offer_id in self._offers

    async def load(self) -> None:
        for offer, owner in await offers.all_offers(self._database):
            self.put_up(offer._replace(rating=await self.rating_for(owner, offer.terms)), owner)

    async def rating_for(self, account: Account, terms: Terms) -> float:
        """The one that a match on these terms would move."""
        if (pool := pool_of(terms)) == LIVE_POOL:
            return account.rating
        return await rating_in_pool(self._database, account.id, pool)

    async def rate_again(self, owner_id: int, pool: str) -> None:
        """The owner's rating in a pool other than the live one has moved."""
        rating = await rating_in_pool(self._database, owner_id, pool)
        for offer in self.of(owner_id):
            if pool_of(offer.terms) == pool:
                rated = offer._replace(rating=rating)
                self._offers[offer.id] = self._by_owner[owner_id][offer.id] = rated

    def get(self, offer_id: str) -> Offer | None:
        offer = self._offers.get(offer_id)
        return self._current(offer) if offer and self._stands(offer) else None

    def listed(self) -> Iterator[Offer]:
        """Oldest first."""
        for offer in list(self._offers.values()):
            if offer.id in self._listed and self._stands(offer):
                yield self._current(offer)

    def of(self, owner_id: int) -> list[Offer]:
        """Oldest first."""
        return [self._current(offer) for offer in self._by_owner.get(owner_id, {}).values()]

    def owner_of(self, offer: Offer) -> Account:
        return self._owners[offer.owner_id]

    async def add(self, offer: Offer, owner: Account) -> Offer:
        if offer.expires_at:
            async with self._writing:
                await offers.add_offer(self._database, offer)
        self.put_up(offer, owner)
        return self._current(offer)

    async def remove(self, offer: Offer) -> bool:
        """Whether it was still out."""
        if offer.id not in self._offers:
            return False
        owner = self.take_down(offer)
        try:
            await self.erase(offer)
        except Exception:
            self.put_up(offer, owner)
            raise
        return True

    async def erase(self, offer: Offer) -> None:
        """From the database only."""
        if offer.expires_at:
            async with self._writing:
                await offers.remove_offer(self._database, offer.id)

    def put_up(self, offer: Offer, owner: Account) -> None:
        """In memory only."""
        self._offers[offer.id] = self._by_owner[owner.id][offer.id] = offer
        self._owners[owner.id] = owner
        self._keep(offer)
        self.review(owner.id)
        if offer.id not in self._listed:
            self._post.send_to(owner.id, LobbyNews([OfferPosted(self._current(offer))]))

    async def put_back(self, offer: Offer, owner: Account) -> None:
        """After a match has failed to begin. Its owner may have been deleted meanwhile."""
        is_stored = True
        with suppress(DatabaseUnavailable):
            is_stored = not offer.expires_at or await offers.has_offer(self._database, offer.id)
        if is_stored:
            self.put_up(offer, owner)

    def take_down(self, offer: Offer) -> Account:
        """In memory only. Returns the owner, with whom it can be put up again."""
        owner, closed = self.owner_of(offer), OfferClosed(self._current(offer))
        del self._offers[offer.id], self._by_owner[owner.id][offer.id]
        if not self._by_owner[owner.id]:
            del self._by_owner[owner.id], self._owners[owner.id]
        self._keep(offer)
        if offer.id in self._listed:
            self._listed.remove(offer.id)
            self._post.announce(closed)
        else:
            self._post.send_to(owner.id, LobbyNews([closed]))
        return owner

    def review(self, owner_id: int) -> None:
        """The owner has come, gone, sat down or got up."""
        for offer in self.of(owner_id):
            can_be_taken = offer.terms.correspondence or offer.owner_is is Availability.FREE
            if can_be_taken and not offer.private and offer.id not in self._listed:
                self._listed.add(offer.id)
                self._post.announce(OfferPosted(offer))
            elif not can_be_taken and offer.id in self._listed:
                self._listed.remove(offer.id)
                self._post.announce(OfferClosed(offer))

    async def expire(self) -> None:
        for offer in [each for each in self._offers.values() if _has_expired(each)]:
            await self.remove(offer)

    def _keep(self, changed: Offer) -> None:
        if changed.expires_at is None:
            own = self._by_owner.get(changed.owner_id, {}).values()
            self._post.keep(changed.owner_id, offers=[o for o in own if o.expires_at is None])

    def _stands(self, offer: Offer) -> bool:
        return not (_has_expired(offer) or self._bans.on(offer.owner_id))

    def _current(self, offer: Offer) -> Offer:
        owner, user = self.owner_of(offer), self._roster.with_id(offer.owner_id)
        owner_is = Availability.ABSENT
        if user and user.devices and user.can_play(offer.terms) and _expects_table(user, offer):
            owner_is = Availability.FREE if user.can_sit_down else Availability.PLAYING
        rating = owner.rating if pool_of(offer.terms) == LIVE_POOL else offer.rating
        return offer._replace(
            name=owner.name, rating=rating, is_bot=owner.is_bot, owner_is=owner_is
        )

    def _account_changed(self, change: AccountChanged) -> None:
        if change.fields.get("kind") is Kind.DELETED:
            for offer in self.of(change.user_id):
                self.take_down(offer)
        elif owner := self._owners.get(change.user_id):
            self._owners[owner.id] = change.applied_to(owner)


def _expects_table(user: Presence, offer: Offer) -> bool:
    """An offer from an earlier login must not give a FIBS client a board out of the blue."""
    if offer.expires_at is None or (offer.expires_at - WAITS_FOR).timestamp() >= user.logged_in_at:
        return True
    link_of_json_client = offer.private and user.arrival.reconnects
    return offer.terms.correspondence or user.keeps_several or link_of_json_client


def _has_expired(offer: Offer) -> bool:
    return offer.expires_at is not None and offer.expires_at <= datetime.now(UTC)
