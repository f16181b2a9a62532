"""Listing invitations, and answering one among several."""

from collections.abc import Sequence

from gammond.model.views import Invitation, Which
from gammond.protocols.fibs.command_table import command, complete, split_word
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.stored_invitations import summary

_USAGE = "[accept|decline|withdraw NAME [NUMBER] [TEXT]]"


@command("invitations", _USAGE, repeatable=False)
async def invitations(connection: TextConnection, arguments: str) -> Reply:
    """List the invitations to correspondence matches, or answer one.

    invitations                          those to you and from you
    invitations accept bob               the oldest from bob
    invitations decline bob 2 Too long   bob's second, with a reason
    invitations withdraw carol           take back your oldest to carol
    """
    lobby, me = connection.services.lobby, connection.me.key
    outstanding = await lobby.outstanding(me)
    received = _numbered([(each.inviter, each) for each in outstanding.received])
    sent = _numbered([(each.invitee, each) for each in outstanding.sent])
    if not arguments:
        rows = [*_rows("from", received), *_rows("to", sent)]
        heading = "Correspondence challenges. See 'help invitations'."
        return [heading, *rows] if rows else "You have no correspondence challenges."
    word, rest = split_word(arguments)
    name, text = split_word(rest)
    verb, number = complete(word, ("accept", "decline", "withdraw")), "1"
    if not (verb and name):
        return f"** Usage: invitations {_USAGE}"
    if split_word(text)[0].isdecimal():
        number, text = split_word(text)
    listed, wanted = sent if verb == "withdraw" else received, f"{name} {number}".lower()
    invitation = next((each for label, each in listed.items() if label.lower() == wanted), None)
    if invitation is None:
        return "** There is no such challenge. See 'invitations'."
    which = Which(invitation.id, correspondence=True)
    if verb == "accept":
        await lobby.join(me, name, which, consent=True)
        return None
    if verb == "decline":
        await lobby.decline(me, name, which, text)
        return f"** You decline the invitation from {invitation.inviter}."
    await lobby.withdraw(me, invitation.id)
    return f"** You take back your challenge to {invitation.invitee}."


def _numbered(named: Sequence[tuple[str, Invitation]]) -> dict[str, Invitation]:
    """The stored ones, under labels such as `bob 2`."""
    by_name: dict[str, list[Invitation]] = {}
    for name, invitation in named:
        if invitation.terms.correspondence:
            by_name.setdefault(name, []).append(invitation)
    return {
        f"{name} {number}": invitation
        for name, theirs in by_name.items()
        for number, invitation in enumerate(theirs, 1)
    }


def _rows(direction: str, numbered: dict[str, Invitation]) -> list[str]:
    return [
        f"  {direction:4} {label:23} {summary(each.terms)}, until {each.expires_at:%B %d}"
        for label, each in numbered.items()
    ]
