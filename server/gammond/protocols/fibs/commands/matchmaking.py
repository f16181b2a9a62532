"""Finding a match, and settling a saved one."""

from gammond.model import commands
from gammond.model.refusals import Reason
from gammond.model.views import Invitation, Which
from gammond.protocols.fibs import stored_invitations
from gammond.protocols.fibs.announcements import consent_request, invitation_receipt
from gammond.protocols.fibs.command_table import command, is_number, split_word
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.narration import waiting_for_next_game
from gammond.protocols.fibs.refusals import Wordings
from gammond.protocols.fibs.terms import describe_terms, parse_length, parse_proposal
from gammond.rules.errors import Fault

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
    invite bob 5 correspondence over days; bob need not be here
    invite bob                  resume your saved match
    """
    if not arguments:
        return "** invite who?"
    typed, *words = arguments.split()
    lobby, name = connection.services.lobby, connection.services.directory.complete(typed)
    connection.hold_events()
    if not words:
        return _sent(await lobby.ask_to_resume(connection.me.key, name))
    length = parse_length(words[0])
    if length is None:
        return "** The second argument to 'invite' has to be a number or the word 'unlimited'"
    proposal = parse_proposal(length, words[1:])
    if proposal.asked.get("correspondence"):
        name = typed  # an absent player's whole name may be the start of a present one's
    return _sent(await lobby.invite(connection.me.key, name, proposal))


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

    Add 'yes' to accept terms that FIBS lacks, a correspondence match or
    an open offer.
    """
    services, member = connection.services, connection.me
    typed, rest = split_word(arguments)
    name, consent = typed and services.directory.complete(typed), rest.lower() == "yes"
    table = member.newest_table
    if consent and await _means_stored(connection, typed):
        await services.lobby.join(member.key, typed, Which(correspondence=True), consent=True)
        return None
    if table and (not name or (name in table.info.players and not table.match.game_in_play)):
        await connection.play(commands.NextGame())
        return None
    if not name:
        return _JOIN_WHO
    live = await services.lobby.invitations(member.key, live_only=True)
    invitation = next((each for each in live if each.inviter == name), None)
    if invitation and invitation.needs_consent and not consent:
        return consent_request(invitation)
    if not invitation and await _means_stored(connection, typed):
        return stored_invitations.how_to_answer(typed)
    offers = await services.lobby.offers() if consent and not invitation else []
    if offer := next((o for o in offers if o.name == name and not o.terms.correspondence), None):
        await services.lobby.accept_offer(member.key, offer.id)
    else:
        await services.lobby.join(member.key, name, Which(correspondence=False), consent=consent)
    return None


@command("decline", "NAME [TEXT]", repeatable=False)
async def decline(connection: TextConnection, arguments: str) -> Reply:
    """Turn an invitation down."""
    name, text = split_word(arguments)
    if not name:
        return "** Decline whose invitation?"
    services = connection.services
    if not await _means_stored(connection, name):
        name = services.directory.complete(name)
    declined = await services.lobby.decline(connection.me.key, name, Which(), text)
    return f"** You decline the invitation from {declined.inviter}."


@command("concede", "NAME|MATCH", repeatable=False)
async def concede(connection: TextConnection, arguments: str) -> Reply:
    """Lose your saved match with a player, or a correspondence match by number."""
    if not arguments:
        return "** Concede to whom? Type 'show saved' to see your saved matches."
    if is_number(arguments):
        await connection.play(commands.Concede(), int(arguments))
    else:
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


async def _means_stored(connection: TextConnection, name: str) -> bool:
    """Whether that player has invited the user to correspondence matches, and to no live one."""
    received = await connection.services.lobby.invitations(connection.me.key)
    theirs = [each for each in received if each.inviter.lower() == name.lower()]
    return bool(theirs) and all(each.terms.correspondence for each in theirs)


def _sent(invitation: Invitation | None) -> Reply:
    """Without an invitation the match has begun, and its first lines are the reply."""
    if invitation is None:
        return None
    lines = [invitation_receipt(invitation)]
    if invitation.needs_consent:
        lines.append(f"** The terms are: {describe_terms(invitation.terms)}.")
    return lines
