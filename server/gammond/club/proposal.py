"""From what an inviter asks for, and both players' toggles, to the terms of a match."""

from typing import Any, NamedTuple

from gammond.club.member import Member
from gammond.model.refusals import Reason, Refusal
from gammond.rules.terms import MAX_AUTO_DOUBLES, UNLIMITED, Terms, TimeControl, can_be_rated


class Proposal(NamedTuple):
    """What is None is settled as FIBS would settle it."""

    length: int
    rated: bool | None = None
    crawford: bool | None = None
    cube: bool = True
    jacoby: bool = False
    redoubles: int | None = None
    auto_doubles: int | None = None
    clock: TimeControl | None = None

    @classmethod
    def of(cls, terms: Terms) -> "Proposal":
        return cls(*(getattr(terms, name) for name in cls._fields))

    def terms(self, *players: Member) -> Terms:
        """Raises `InvalidTerms` or `Refusal`."""
        guest = next((player for player in players if player.account.is_guest), None)
        if self.rated and guest:
            raise Refusal(Reason.GUEST_UNRATED, guest.name)
        toggles = [player.preferences for player in players]
        for_money = self.length == UNLIMITED and self.cube
        usual: dict[str, Any] = {
            "rated": can_be_rated(self.length) and guest is None,
            "crawford": any(each.crawford for each in toggles),
            "redoubles": min(each.redoubles for each in toggles) if for_money else 0,
            "auto_doubles": MAX_AUTO_DOUBLES * (for_money and all(t.autodouble for t in toggles)),
        }
        asked = {name: value for name, value in self._asdict().items() if value is not None}
        return Terms(**(usual | asked))

    def is_plain(self, *players: Member) -> bool:
        """Whether an invitation that named only the length would come to the same terms."""
        return self.terms(*players) == Proposal(self.length).terms(*players)
