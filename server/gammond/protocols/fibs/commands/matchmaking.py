"""Finding a match, and settling a saved one."""

import re

from gammond.model import commands
from gammond.model.refusals import Reason
from gammond.model.views import Invitation, Offer
from gammond.protocols.fibs.announcements import consent_request, invitation_receipt
from gammond.protocols.fibs.command_table import command, split_word
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.narration import waiting_for_next_game
from gammond.protocols.fibs.refusals import Wordings
from gammond.protocols.fibs.terms import describe_terms, parse_length, parse_proposal
from gammond.protocols.fibs.wording import a_match
from gammond.rules.errors import Fault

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
    lobby, name = connection.services.lobby, connection.services.directory.complete(name)
    connection.hold_events()
    if not words:
        return _sent(await lobby.ask_to_resume(connection.me.key, name))
    length = parse_length(words[0])
    if length is None:
        return "** The second argument to 'invite' has to be a number or the word 'unlimited'"
    return _sent(await lobby.invite(connection.me.key, name, parse_proposal(length, words[1:])))


@command("rematch", refusals=_INVITING)
async def rematch(connection: TextConnection, arguments: str) -> Reply:
    """Invite your last opponent to the same terms."""
    connection.hold_events()
    return _sent(await connection.services.lobby.rematch(connection.me.key))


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
    services, member = connection.services, connection.me
    typed, rest = split_word(arguments)
    name, consent = typed and services.directory.complete(typed), rest.lower() == "yes"
    table = member.newest_table
    if table and (not name or (name in table.info.players and not table.match.game_in_play)):
        await connection.play(commands.NextGame())
        return None
    if not name:
        return _JOIN_WHO
    invitation = next(
        (i for i in await services.lobby.invitations(member.key) if i.inviter == name), None
    )
    if invitation and invitation.needs_consent and not consent:
        return consent_request(invitation)
    if consent and not invitation and name in [each.name for each in await services.lobby.offers()]:
        await services.lobby.accept_offer_from(member.key, name)
    else:
        await services.lobby.join(member.key, name, consent=consent)
    return None


@command("decline", "NAME [TEXT]", repeatable=False)
async def decline(connection: TextConnection, arguments: str) -> Reply:
    """Turn an invitation down."""
    name, text = split_word(arguments)
    if not name:
        return "** Decline whose invitation?"
    services = connection.services
    declined = await services.lobby.decline(
        connection.me.key, services.directory.complete(name), text
    )
    return f"** You decline the invitation from {declined.inviter}."


@command("seek", "[LENGTH|unlimited] [TERMS] [LOW-HIGH] | NAME")
async def seek(connection: TextConnection, arguments: str) -> Reply:
    """Offer a match to anyone, or see and take the open offers.

    seek                    list the open offers
    seek 5                  offer a 5 point match, or take a like offer at once
    seek 3 fast 1400-1700   with terms ('help terms') and a range of ratings
    seek bob                take bob's offer
    """
    services, member = connection.services, connection.me
    words = arguments.split()
    if not words:
        rows = [
            f"  {o.name:20} {o.rating:7.2f}  {_offered(o)}" for o in await services.lobby.offers()
        ]
        heading = "Open offers. Type 'seek' and a name to take one."
        return [heading, *rows] if rows else "There are no open offers. Type 'seek 5' to make one."
    length = parse_length(words[0])
    if length is None and len(words) == 1 and (owner := services.directory.status_of(words[0])):
        await services.lobby.accept_offer_from(member.key, owner.name)
        return None
    ratings = _RANGE.fullmatch(words[-1])
    low, high = (float(n) if n else None for n in ratings.groups()) if ratings else (None, None)
    terms = words[length is not None : -1 if ratings else None]
    proposal = parse_proposal(_USUAL_LENGTH if length is None else length, terms)
    offer = await services.lobby.seek(member.key, proposal, low, high)
    return offer and f"** You offer {_offered(offer)}. Type 'unseek' to take it back."


@command("unseek")
async def unseek(connection: TextConnection, arguments: str) -> Reply:
    """Take back your open offer and your invitation."""
    await connection.services.lobby.withdraw(connection.me.key)
    return "** You are no longer asking for a match."


@command("concede", "NAME", repeatable=False)
async def concede(connection: TextConnection, arguments: str) -> Reply:
    """Lose your saved match with a player, without resuming it."""
    if not arguments:
        return "** Concede to whom? Type 'show saved' to see your saved matches."
    await connection.finish(commands.Concede(), None, arguments)
    return None


@command(
    "endsession",
    "[NAME]",
    repeatable=False,
    refusals={Fault.GAME_IN_PLAY: "** Finish this game first. A session ends between games."},
)
async def end_session(connection: TextConnection, arguments: str) -> Reply:
    """End an unlimited match between games. Its score stands.

    With a name, end your saved one with that player.
    """
    await connection.finish(commands.EndSession(), None, arguments or None)
    return None


def _sent(invitation: Invitation | None) -> Reply:
    """Without an invitation the match has begun, and its first lines are the reply."""
    if invitation is None:
        return None
    lines = [invitation_receipt(invitation)]
    if invitation.needs_consent:
        lines.append(f"** The terms are: {describe_terms(invitation.terms)}.")
    return lines


def _offered(offer: Offer) -> str:
    low, high = (f"{limit:g}" if limit else "" for limit in (offer.min_rating, offer.max_rating))
    ratings = f", for ratings {low}-{high}" if low or high else ""
    return f"{a_match(offer.terms)}, {describe_terms(offer.terms)}{ratings}"
