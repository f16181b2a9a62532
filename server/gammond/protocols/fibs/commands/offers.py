"""Open offers and challenge links."""

import re

from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Offer, Wanted
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.terms import describe_terms, parse_length, parse_proposal
from gammond.protocols.fibs.wording import a_match

_RANGE = re.compile(r"([0-9]{3,4})?-([0-9]{3,4})?")
_CODE = re.compile(r"\S*#challenge=([\w-]+)|([0-9a-f]{16})")
_USUAL_LENGTH = 5
_PEOPLE = "people"


@command("seek", "[LENGTH|unlimited] [TERMS] [people] [LOW-HIGH] | NAME | CODE")
async def seek(connection: TextConnection, arguments: str) -> Reply:
    """Offer a match to anyone, or see and take the open offers.

    seek                    list the open offers
    seek 5                  offer a 5 point match, or take a like offer at once
    seek 3 fast 1400-1700   with terms ('help terms') and a range of ratings
    seek 5 people           not to bots
    seek 7 correspondence   it stays for 14 days, whether or not you are here
    seek bob                take bob's offer
    seek CODE               take the offer with that code, or that challenge link
    """
    lobby, me = connection.services.lobby, connection.me.key
    words = arguments.split()
    if not words:
        rows = [f"  {o.name:20} {o.rating:7.2f}  {_coded(o)}" for o in await lobby.offers(me)]
        heading = "Open offers. Type 'seek' and a name to take one."
        return [heading, *rows] if rows else "There are no open offers. Type 'seek 5' to make one."
    if len(words) == 1 and (offer := await _offer_named(connection, words[0])):
        await lobby.accept_offer(me, offer.id)
        return f"** You take the offer from {offer.name}." if offer.terms.correspondence else None
    terms = [word for word in words if word.lower() != _PEOPLE]
    people_only = terms != words
    ratings = _RANGE.fullmatch(terms[-1]) if terms else None
    low, high = (float(n) if n else None for n in ratings.groups()) if ratings else (None, None)
    proposal = _proposal(terms[:-1] if ratings else terms)
    offer = await lobby.seek(me, proposal, Wanted(low, high, people_only))
    if offer is None:
        return "** A like offer was open." if proposal.asked.get("correspondence") else None
    undo = f"unseek {offer.id}" if offer.expires_at else "unseek"
    return f"** You offer {_offered(offer)}. Type '{undo}' to take it back."


@command("challenge", "[LENGTH|unlimited] [TERMS]", repeatable=False)
async def challenge(connection: TextConnection, arguments: str) -> Reply:
    """Get a link with which a friend can play you, or list your links.

    A link works once, within 14 days. 'unseek CODE' takes it back.
    """
    lobby, me = connection.services.lobby, connection.me.key
    page = (connection.services.settings.public_url or "").rstrip("/") + "/#challenge="
    if not arguments:
        links = [each for each in (await lobby.outstanding(me)).offers if each.private]
        rows = [f"  {page}{each.id}  {_offered(each)}" for each in links]
        return ["Your links:", *rows] if rows else "You have no links. 'challenge 5' makes one."
    offer = await lobby.challenge(me, _proposal(arguments.split()))
    return [
        f"** Your link for {_offered(offer)}: {page}{offer.id}",
        f"** Over telnet, your friend uses 'seek {offer.id}'.",
    ]


@command("unseek", "[CODE]")
async def unseek(connection: TextConnection, arguments: str) -> Reply:
    """Take back your open offer and your invitation.

    With a code, take back that correspondence offer or link.
    """
    if arguments:
        await connection.services.lobby.withdraw(connection.me.key, None, _code(arguments) or "")
        return "** You take that offer back."
    await connection.services.lobby.withdraw_live(connection.me.key)
    return "** You are no longer asking for a match."


async def _offer_named(connection: TextConnection, word: str) -> Offer | None:
    """None if the word is neither a code nor a player. A player's live offer comes first."""
    services = connection.services
    if code := _code(word):
        return await services.lobby.offer(code)
    if parse_length(word) is not None:
        return None
    theirs = [each for each in await services.lobby.offers() if each.name.lower() == word.lower()]
    if not theirs and services.directory.status_of(word):
        raise Refusal(Reason.NO_SUCH_OFFER)
    return min(theirs, key=lambda offer: offer.terms.correspondence, default=None)


def _code(word: str) -> str | None:
    found = _CODE.fullmatch(word)
    return (found[1] or found[2]) if found else None


def _proposal(words: list[str]) -> Proposal:
    length = parse_length(words[0]) if words else None
    return parse_proposal(_USUAL_LENGTH if length is None else length, words[length is not None :])


def _coded(offer: Offer) -> str:
    """Its owner may have several like it."""
    return f"{_offered(offer)} (code {offer.id})" if offer.expires_at else _offered(offer)


def _offered(offer: Offer) -> str:
    low, high = (f"{limit:g}" if limit else "" for limit in (offer.min_rating, offer.max_rating))
    ratings = f", for ratings {low}-{high}" if low or high else ""
    people = ", for people only" if offer.people_only else ""
    return f"{a_match(offer.terms)}, {describe_terms(offer.terms)}{ratings}{people}"
