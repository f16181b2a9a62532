"""Finding a match, and settling a saved one."""

from pydantic import Field
from typing_extensions import TypedDict

from gammond.model import commands
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Wanted, Which
from gammond.protocols.json import shapes, wire
from gammond.protocols.json.command_table import Access, command
from gammond.protocols.json.commands.lobby import Named
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request
from gammond.protocols.json.terms import WithTerms

_OFFERS_LISTED = 200


class Invite(WithTerms):
    name: str


class Join(Named):
    """By default the player's live invitation, or else their oldest."""

    invitation: int | None = None
    correspondence: bool | None = None

    def which(self) -> Which:
        return Which(self.invitation, self.correspondence)


class Decline(Join):
    text: str = ""


class Withdraw(Request):
    invitation: int | None = None
    offer: str | None = None


class Seek(WithTerms):
    min_rating: float | None = None
    max_rating: float | None = None
    people_only: bool = False


class Challenge(WithTerms):
    offer: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]{16,64}$")


class OwnMatch(Request):
    """A match in play or saved: by id, or else the saved one with a player, or else the newest."""

    match: int | None = None
    name: str | None = None


class AnOffer(Request):
    offer: str


class Sent(TypedDict):
    invitation: wire.Invitation | None
    """Null if the match has begun."""


class Posted(TypedDict):
    offer: wire.Offer | None
    """Null if the match has begun."""


class OpenOffers(TypedDict):
    offers: list[wire.Offer]


class Outstanding(TypedDict):
    received: list[wire.Invitation]
    sent: list[wire.Invitation]
    offers: list[wire.Offer]


class SavedMatches(TypedDict):
    saved: list[wire.SavedMatch]


@command("invite", Invite)
async def invite(connection: JsonConnection, request: Invite) -> Sent:
    """Invite a player to a new match."""
    sent = await connection.services.lobby.invite(
        connection.me.key, request.name, request.proposal()
    )
    return {"invitation": sent and shapes.invitation_json(sent)}


@command("resume", Named)
async def resume(connection: JsonConnection, request: Named) -> Sent:
    """Invite a player to resume your saved match."""
    sent = await connection.services.lobby.ask_to_resume(connection.me.key, request.name)
    return {"invitation": sent and shapes.invitation_json(sent)}


@command("rematch", Request)
async def rematch(connection: JsonConnection, request: Request) -> Sent:
    """Invite your last opponent to the same terms."""
    sent = await connection.services.lobby.rematch(connection.me.key)
    return {"invitation": sent and shapes.invitation_json(sent)}


@command("join", Join)
async def join(connection: JsonConnection, request: Join) -> None:
    """Accept a player's invitation."""
    await connection.services.lobby.join(
        connection.me.key, request.name, request.which(), consent=True
    )


@command("decline", Decline)
async def decline(connection: JsonConnection, request: Decline) -> None:
    """Turn a player's invitation down."""
    await connection.services.lobby.decline(
        connection.me.key, request.name, request.which(), request.text
    )


@command("withdraw", Withdraw)
async def withdraw(connection: JsonConnection, request: Withdraw) -> None:
    """Take back an invitation or an offer; with no id, all those for a live match."""
    await connection.services.lobby.withdraw(connection.me.key, request.invitation, request.offer)


@command("invitations", Request)
async def invitations(connection: JsonConnection, request: Request) -> Outstanding:
    """The open invitations to you and from you, and your own offers."""
    received, sent, own = await connection.services.lobby.outstanding(connection.me.key)
    return {
        "received": [shapes.invitation_json(each) for each in received],
        "sent": [shapes.invitation_json(each) for each in sent],
        "offers": [shapes.offer_json(each) for each in own],
    }


@command("seek", Seek)
async def seek(connection: JsonConnection, request: Seek) -> Posted:
    """Post an open offer, or pair at once with a compatible one."""
    wanted = Wanted(request.min_rating, request.max_rating, request.people_only)
    offer = await connection.services.lobby.seek(connection.me.key, request.proposal(), wanted)
    return {"offer": offer and shapes.offer_json(offer)}


@command("challenge", Challenge)
async def challenge(connection: JsonConnection, request: Challenge) -> Posted:
    """Post an offer that only someone with its id can see or accept."""
    offer = await connection.services.lobby.challenge(
        connection.me.key, request.proposal(), request.offer
    )
    return {"offer": shapes.offer_json(offer)}


@command("offers", Request, Access.ANYONE)
async def offers(connection: JsonConnection, request: Request) -> OpenOffers:
    """The open offers, oldest first."""
    reader = connection.session.key if connection.session else None
    listed = (await connection.services.lobby.offers(reader))[:_OFFERS_LISTED]
    return {"offers": [shapes.offer_json(offer) for offer in listed]}


@command("offer", AnOffer, Access.ANYONE)
async def offer(connection: JsonConnection, request: AnOffer) -> Posted:
    """One offer, private or not."""
    return {"offer": shapes.offer_json(await connection.services.lobby.offer(request.offer))}


@command("accept_offer", AnOffer)
async def accept_offer(connection: JsonConnection, request: AnOffer) -> None:
    """Play the match that an offer describes."""
    await connection.services.lobby.accept_offer(connection.me.key, request.offer)


@command("saved", Request)
async def saved(connection: JsonConnection, request: Request) -> SavedMatches:
    """Your saved matches."""
    listed = await connection.services.lobby.saved(connection.me.key)
    return {"saved": [shapes.saved_json(each) for each in listed]}


@command("concede", OwnMatch)
async def concede(connection: JsonConnection, request: OwnMatch) -> None:
    """Lose a match now."""
    if request.match is None and request.name is None:
        raise Refusal(Reason.BAD_REQUEST, "give a name or a match")
    await connection.finish(commands.Concede(), request.match, request.name)


@command("end_session", OwnMatch)
async def end_session(connection: JsonConnection, request: OwnMatch) -> None:
    """End an unlimited session between games, with its score standing."""
    await connection.finish(commands.EndSession(), request.match, request.name)
