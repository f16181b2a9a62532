"""From what an inviter asks for, and both players' toggles, to the terms of a match."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gammond.model.accounts import Account, Kind
from gammond.model.refusals import Reason, Refusal
from gammond.rules.terms import (
    AGREED_TERMS,
    MAX_AUTO_DOUBLES,
    UNLIMITED,
    USUAL_CORRESPONDENCE_CLOCK,
    Terms,
    can_be_rated,
)
from gammond.rules.variants.names import Variant


class Proposal(NamedTuple):
    asked: Mapping[str, Any]
    """Fields of `Terms`, `length` among them. The rest are settled as FIBS would settle them."""

    @classmethod
    def of(cls, terms: Terms) -> "Proposal":
        return cls({term.name: getattr(terms, term.name) for term in AGREED_TERMS})

    def terms(self, *players: Account) -> Terms:
        """Raises `InvalidTerms` or `Refusal`."""
        asked = self.asked
        for player in players if asked.get("rated") else ():
            player.require_rated_play()
        # Between people it would keep any position from being analysed, for as long as they liked.
        if asked.get("setup") and all(player.kind is not Kind.HOUSE_BOT for player in players):
            raise Refusal(Reason.ONLY_HOUSE_BOTS)
        toggles = [player.preferences for player in players]
        cube = asked.get("cube", asked.get("variant", Variant.STANDARD).has_cube)
        for_money = asked["length"] == UNLIMITED and cube
        usual: dict[str, Any] = {
            "rated": can_be_rated(asked["length"]) and all(p.may_play_rated for p in players),
            "cube": cube,
            "crawford": any(each.crawford for each in toggles),
            "redoubles": min(each.redoubles for each in toggles) if for_money else 0,
            "auto_doubles": MAX_AUTO_DOUBLES * (for_money and all(t.autodouble for t in toggles)),
            "clock": USUAL_CORRESPONDENCE_CLOCK if asked.get("correspondence") else None,
        }
        return Terms(**{**usual, **asked})

    def is_plain(self, *players: Account) -> bool:
        """Whether an invitation that named only the length would come to the same terms."""
        return self.terms(*players) == Proposal({"length": self.asked["length"]}).terms(*players)
