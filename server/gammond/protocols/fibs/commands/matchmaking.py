"""Finding a match, and settling a saved one."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from gammond.club import play
from gammond.club.views import Invitation, Offer
from gammond.model.refusals import Reason, Refusal
from gammond.protocols.fibs.announcements import consent_request
from gammond.protocols.fibs.command_table import Reply, Wordings, command, split_word
from gammond.protocols.fibs.narration import waiting_for_next_game
from gammond.protocols.fibs.terms import describe_terms, parse_length, parse_proposal
from gammond.protocols.fibs.wording import a_match
from gammond.rules.errors import Fault

if TYPE_CHECKING:
    from gammond.protocols.fibs.connection import TextConnection

_RANGE = re.compile(r"([0-9]{3,4})?-([0-9]{3,4})?")
_USUAL_LENGTH = 5
_JOIN_WHO = "** Error: Join who?"
_INVITING: Wordings = {
    Reason.NOT_ONLINE: "** There is no one called {name}",  # a bot depends on the missing stop
    Reason.YOURSELF: "** You can't invite yourself.",
    Reason.NO_SAVED_MATCH: "** There's no saved match with {name}. Please give a match length.",
}


@command("invite", "NAME [LENGTH|unlimited] [TERMS]", in_fibs=True, refusals=_INVITING)
async def invite(connection: TextConnection, arguments: str) -> Reply:
    """Invite a player to a match.

    invite bob 5                a match to 5 points
    invite bob unlimited        games without end
    invite bob 7 clock=120+12   with other terms: see 'help terms'
    invite bob                  resume your saved match
    """
    if not arguments:
        return "** invite who?"
    name, *words = arguments.split()
    proposal = None
    if words:
        length = parse_length(words[0])
        if length is None:
            return "** The second argument to 'invite' has to be a number or the word 'unlimited'"
        proposal = parse_proposal(length, words[1:])
    club = connection.club
    connection.hold_events()
    return _sent(await club.invitations.invite(connection.me, club.roster.complete(name), proposal))


@command("rematch", refusals=_INVITING)
async def rematch(connection: TextConnection, arguments: str) -> Reply:
    """Invite your last opponent to the same terms."""
    connection.hold_events()
    return _sent(await connection.club.invitations.rematch(connection.me))


@command(
    "join",
    "[NAME [yes]]",
    in_fibs=True,
    refusals={
        Reason.NOT_ONLINE: "** Error: can't find player {name}",
        Reason.OPPONENT_PLAYING: "** Error: {name} is already playing with someone else.",
        Reason.ALREADY_PLAYING: "** You can't play two games at once",
        Reason.YOURSELF: "** You can't join yourself.",
        Fault.ALREADY_READY: waiting_for_next_game("{opponent}"),
        Fault.GAME_IN_PLAY: _JOIN_WHO,
    },
)
async def join(connection: TextConnection, arguments: str) -> Reply:
    """Accept an invitation or, between games, go on to the next.

    Add 'yes' to accept terms that FIBS lacks, or to take a player's open offer.
    """
    club, member = connection.club, connection.me
    typed, rest = split_word(arguments)
    name, consent = typed and club.roster.complete(typed), rest.lower() == "yes"
    table = member.newest_table
    if table and (not name or (name in table.info.players and not table.match.game_in_play)):
        await play.next_game(member, table)
        return None
    if not name:
        return _JOIN_WHO
    invitation = next((i for i in club.invitations.received_by(member) if i.inviter == name), None)
    if invitation and invitation.needs_consent and not consent:
        return consent_request(invitation)
    if consent and not invitation and any(offer.name == name for offer in club.offers.public()):
        await club.offers.accept_from(member, name)
    else:
        await club.invitations.join(member, name, consent=consent)
    return None


@command("decline", "NAME [TEXT]", repeatable=False)
async def decline(connection: TextConnection, arguments: str) -> Reply:
    """Turn an invitation down."""
    name, text = split_word(arguments)
    if not name:
        return "** Decline whose invitation?"
    club = connection.club
    declined = club.invitations.decline(connection.me, club.roster.complete(name), text)
    return f"** You decline the invitation from {declined.inviter}."


@command("seek", "[LENGTH|unlimited] [TERMS] [LOW-HIGH] | NAME")
async def seek(connection: TextConnection, arguments: str) -> Reply:
    """Offer a match to anyone, or see and take the open offers.

    seek                    list the open offers
    seek 5                  offer a 5 point match, or take a like offer at once
    seek 3 fast 1400-1700   with terms ('help terms') and a range of ratings
    seek bob                take bob's offer
    """
    club, member = connection.club, connection.me
    words = arguments.split()
    if not words:
        rows = [f"  {o.name:20} {o.rating:7.2f}  {_offered(o)}" for o in club.offers.public()]
        heading = "Open offers. Type 'seek' and a name to take one."
        return [heading, *rows] if rows else "There are no open offers. Type 'seek 5' to make one."
    length = parse_length(words[0])
    if length is None and len(words) == 1 and (owner := club.roster.get(words[0])):
        await club.offers.accept_from(member, owner.name)
        return None
    ratings = _RANGE.fullmatch(words[-1])
    low, high = (float(n) if n else None for n in ratings.groups()) if ratings else (None, None)
    terms = words[length is not None : -1 if ratings else None]
    proposal = parse_proposal(_USUAL_LENGTH if length is None else length, terms)
    offer = await club.offers.seek(member, proposal, low, high)
    return offer and f"** You offer {_offered(offer)}. Type 'unseek' to take it back."


@command("unseek")
async def unseek(connection: TextConnection, arguments: str) -> Reply:
    """Take back your open offer and your invitation."""
    club, member = connection.club, connection.me
    if not any([club.invitations.withdraw(member), club.offers.forget(member)]):
        raise Refusal(Reason.NO_INVITATION)
    return "** You are no longer asking for a match."


@command("concede", "NAME", repeatable=False)
async def concede(connection: TextConnection, arguments: str) -> Reply:
    """Lose your saved match with a player, without resuming it."""
    if not arguments:
        return "** Concede to whom? Type 'show saved' to see your saved matches."
    await connection.club.saved.concede(connection.me, arguments)
    return None


def _sent(invitation: Invitation | None) -> Reply:
    """Without an invitation the match has begun, and its first lines are the reply."""
    if invitation is None:
        return None
    wish = "resume a saved match" if invitation.resumes else a_match(invitation.terms)
    lines = [f"** You invited {invitation.invitee} to {wish}."]
    if invitation.needs_consent:
        lines.append(f"** The terms are: {describe_terms(invitation.terms)}.")
    return lines


def _offered(offer: Offer) -> str:
    low, high = (f"{limit:g}" if limit else "" for limit in (offer.min_rating, offer.max_rating))
    ratings = f", for ratings {low}-{high}" if low or high else ""
    return f"{a_match(offer.terms)}, {describe_terms(offer.terms)}{ratings}"
