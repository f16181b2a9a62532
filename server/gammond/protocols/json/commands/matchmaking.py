"""Finding a match, and settling a saved one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict, Field

from gammond.club.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.protocols.json import shapes
from gammond.protocols.json.commands.lobby import Named
from gammond.protocols.json.requests import Access, Reply, Request, command
from gammond.rules.terms import TimeControl

if TYPE_CHECKING:
    from gammond.protocols.json.connection import JsonConnection

_OFFERS_LISTED = 200


class Clock(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    reserve: int
    delay: int


class WithTerms(Request):
    length: int
    rated: bool | None = None
    crawford: bool | None = None
    cube: bool = True
    jacoby: bool = False
    redoubles: int | None = None
    auto_doubles: int | None = None
    clock: Clock | None = None

    def proposal(self) -> Proposal:
        asked = Proposal(*(getattr(self, name) for name in Proposal._fields))
        return asked._replace(clock=TimeControl(**dict(self.clock)) if self.clock else None)


class Invite(WithTerms):
    name: str


class Join(Named):
    invitation: int | None = None


class Decline(Named):
    text: str = ""


class Seek(WithTerms):
    min_rating: float | None = None
    max_rating: float | None = None


class Challenge(WithTerms):
    offer: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]{16,64}$")


class AnOffer(Request):
    offer: str


@command("invite", Invite)
async def invite(connection: JsonConnection, request: Invite) -> Reply:
    """Invite a player to a new match."""
    sent = await connection.club.invitations.invite(connection.me, request.name, request.proposal())
    return {"invitation": sent and shapes.invitation_json(sent)}


@command("resume", Named)
async def resume(connection: JsonConnection, request: Named) -> Reply:
    """Invite a player to resume your saved match."""
    sent = await connection.club.invitations.invite(connection.me, request.name, None)
    return {"invitation": sent and shapes.invitation_json(sent)}


@command("rematch", Request)
async def rematch(connection: JsonConnection, request: Request) -> Reply:
    """Invite your last opponent to the same terms."""
    sent = await connection.club.invitations.rematch(connection.me)
    return {"invitation": sent and shapes.invitation_json(sent)}


@command("join", Join)
async def join(connection: JsonConnection, request: Join) -> Reply:
    """Accept a player's invitation."""
    await connection.club.invitations.join(
        connection.me, request.name, consent=True, invitation_id=request.invitation
    )
    return None


@command("decline", Decline)
async def decline(connection: JsonConnection, request: Decline) -> Reply:
    """Turn a player's invitation down."""
    connection.club.invitations.decline(connection.me, request.name, request.text)
    return None


@command("withdraw", Request)
async def withdraw(connection: JsonConnection, request: Request) -> Reply:
    """Take back your invitation and your offer."""
    club, member = connection.club, connection.me
    if not any([club.invitations.withdraw(member), club.offers.forget(member)]):
        raise Refusal(Reason.NO_INVITATION)
    return None


@command("seek", Seek)
async def seek(connection: JsonConnection, request: Seek) -> Reply:
    """Post an open offer, or pair at once with a compatible one."""
    offer = await connection.club.offers.seek(
        connection.me, request.proposal(), request.min_rating, request.max_rating
    )
    return {"offer": offer and shapes.offer_json(offer)}


@command("challenge", Challenge)
async def challenge(connection: JsonConnection, request: Challenge) -> Reply:
    """Post an offer that only someone with its id can see or accept."""
    offer = connection.club.offers.challenge(connection.me, request.proposal(), request.offer)
    return {"offer": shapes.offer_json(offer)}


@command("offers", Request, Access.ANYONE)
async def offers(connection: JsonConnection, request: Request) -> Reply:
    """The open offers, oldest first."""
    listed = connection.club.offers.public()[:_OFFERS_LISTED]
    return {"offers": [shapes.offer_json(offer) for offer in listed]}


@command("offer", AnOffer, Access.ANYONE)
async def offer(connection: JsonConnection, request: AnOffer) -> Reply:
    """One offer, private or not."""
    return {"offer": shapes.offer_json(connection.club.offers.find(request.offer))}


@command("accept_offer", AnOffer)
async def accept_offer(connection: JsonConnection, request: AnOffer) -> Reply:
    """Play the match that an offer describes."""
    await connection.club.offers.accept(connection.me, request.offer)
    return None


@command("saved", Request)
async def saved(connection: JsonConnection, request: Request) -> Reply:
    """Your saved matches."""
    return {"saved": shapes.saved_list_json(connection.club, connection.me)}


@command("concede", Named)
async def concede(connection: JsonConnection, request: Named) -> Reply:
    """Lose your saved match with a player."""
    await connection.club.saved.concede(connection.me, request.name)
    return None
