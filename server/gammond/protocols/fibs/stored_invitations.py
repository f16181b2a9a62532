"""The lines about invitations to correspondence matches.

They use none of FIBS's words for an invitation, on which its clients and bots would join.
"""

from collections.abc import Iterator

from gammond.model.events import Closure, InvitationClosed
from gammond.model.views import Invitation
from gammond.protocols.fibs.terms import describe_terms
from gammond.protocols.fibs.wording import counted
from gammond.rules.terms import Terms

_FOR_INVITER = {
    Closure.ACCEPTED: "** {invitee} accepts your correspondence challenge.",
    Closure.DECLINED: "** {invitee} turns down your correspondence challenge.",
    Closure.EXPIRED: "** Your correspondence challenge to {invitee} has expired.",
}
_FOR_INVITEE = {
    Closure.ACCEPTED: "** You accept the correspondence challenge from {inviter}.",
    Closure.WITHDRAWN: "** {inviter} takes back a correspondence challenge.",
    Closure.EXPIRED: "** The correspondence challenge from {inviter} has expired.",
}


def summary(terms: Terms) -> str:
    length = "unlimited" if terms.unlimited else counted(terms.length, "point")
    return ", ".join(filter(None, (length, describe_terms(terms))))


def received(invitation: Invitation) -> Iterator[str]:
    yield f"** A challenge from {invitation.inviter}: {summary(invitation.terms)}."
    yield how_to_answer(invitation.inviter)


def how_to_answer(inviter: str) -> str:
    return f"** To play it by correspondence, use 'invitations accept {inviter}'."


def receipt(invitation: Invitation) -> str:
    return f"** Your challenge waits for {invitation.invitee}: {summary(invitation.terms)}."


def waiting(count: int) -> str:
    challenges = counted(count, "correspondence challenge")
    return f"** You have {challenges} to answer. See 'invitations'."


def closed(event: InvitationClosed, reader: str) -> Iterator[str]:
    invitation = event.invitation
    wordings = _FOR_INVITER if reader == invitation.inviter else _FOR_INVITEE
    if wording := wordings.get(event.why):
        yield wording.format(inviter=invitation.inviter, invitee=invitation.invitee)
