"""The events that concern one member, away from the play itself: talk, invitations, notices."""

from collections.abc import Iterator
from typing import TypeAlias, assert_never

from gammond.gateway.session import Session
from gammond.model import events
from gammond.model.events import Channel, Closure, Topic
from gammond.model.names import OPERATOR
from gammond.model.views import Invitation
from gammond.protocols.fibs import results, stored_invitations
from gammond.protocols.fibs.correspondence import holiday_line
from gammond.protocols.fibs.habits import Habits
from gammond.protocols.fibs.terms import describe_terms
from gammond.protocols.fibs.wording import a_match, counted, match_name
from gammond.rules.actions import Departure, Ending

Announcement: TypeAlias = (
    events.Chat
    | events.ChatSent
    | events.Message
    | events.StoredMessages
    | events.ConversationRead
    | events.RelationChanged
    | events.Awaited
    | events.Invited
    | events.InvitationsWait
    | events.InvitationSent
    | events.InvitationClosed
    | events.WatcherChanged
    | events.WatchEnded
    | events.SavedMatchChanged
    | events.HolidayChanged
    | events.Blamed
    | events.Notice
    | events.ShutdownWarning
)

_CLIP_WITH_ALERTS = 1009
_CHANNELS = {
    Channel.TELL: (12, "says"),
    Channel.SAY: (12, "says"),
    Channel.WHISPER: (14, "whispers"),
    Channel.KIBITZ: (15, "kibitzes"),
    Channel.ALERT: (20, "alerts you"),
}


def announce(
    event: Announcement, reader: Session, clip_version: int, habits: Habits
) -> Iterator[str]:
    """`clip_version` is 0 outside CLIP mode."""
    match event:
        case events.Chat(_, sender, text, int(match_id)) if not reader.is_at(match_id):
            yield habits.remark(f"** In match {match_id}: <{sender}> {text}")
        case events.Chat(channel, sender, text):
            if channel is Channel.ALERT and 0 < clip_version < _CLIP_WITH_ALERTS:
                channel = Channel.TELL
            number, verb = _CHANNELS[channel]
            yield f"{number} {sender} {text}" if clip_version else f"{sender} {verb}: {text}"
        case events.Message(sender, text, sent_at):
            numbered = f"9 {sender} {int(sent_at.timestamp())} {text}"
            yield numbered if clip_version else f"Message from {sender}: {text}"
        case events.StoredMessages(messages):
            if not clip_version:
                yield "There are messages for you:"
            for message in messages:
                yield from announce(message, reader, clip_version, habits)
        case events.Awaited(name):
            yield f"{name} is waiting for you to log in."
        case events.Invited(invitation) if invitation.terms.correspondence:
            yield from map(habits.remark, stored_invitations.received(invitation))
        case events.InvitationsWait(invitations):
            yield habits.remark(stored_invitations.waiting(len(invitations)))
        case events.InvitationClosed(invitation) if invitation.terms.correspondence:
            yield from map(habits.remark, stored_invitations.closed(event, reader.name))
            if event.text and invitation.inviter == reader.name:
                said = events.Chat(Channel.TELL, invitation.invitee, event.text)
                yield from announce(said, reader, clip_version, habits)
        case events.Invited(invitation):
            yield from _invitation(invitation)
        case events.InvitationSent(invitation):
            yield invitation_receipt(invitation)
        case events.ChatSent() | events.ConversationRead() | events.RelationChanged():
            pass  # a text connection is its account's only one
        case events.InvitationClosed(invitation, why, text):
            if why is Closure.DECLINED and invitation.inviter == reader.name:
                yield f"** {invitation.invitee} declines your invitation."
                if text:
                    said = events.Chat(Channel.TELL, invitation.invitee, text)
                    yield from announce(said, reader, clip_version, habits)
        case events.WatcherChanged(watcher, watched, watching):
            if watched == reader.name:
                yield f"{watcher} {'is' if watching else 'stops'} watching you."
            else:
                yield f"{watcher} {'starts' if watching else 'stops'} watching {watched}."
        case events.WatchEnded(watched, blinded):
            left = "logs out. You're not watching anymore."
            yield f"{watched} {'bans you from watching.' if blinded else left}"
        case events.SavedMatchChanged():
            yield from map(habits.remark, _saved_match(event, reader))
        case events.HolidayChanged():
            yield habits.remark(holiday_line(event, reader))
        case events.Blamed():
            yield from map(habits.remark, _reminders(event, reader))
        case events.Notice(Topic.TOURNAMENT, words):  # a tell, which every client shows
            told = events.Chat(Channel.TELL, OPERATOR, words.in_english())
            yield from announce(told, reader, clip_version, habits)
        case events.Notice(topic, words):
            text = words.in_english()
            yield habits.remark(f"** {text}") if topic is Topic.ANALYSIS else f"** {text}"
        case events.ShutdownWarning(seconds):
            # Bots log out on these very words.
            yield f"*** ATTENTION ! FIBS will shut down in {counted(seconds, 'second')}."
        case _:
            assert_never(event)


def invitation_receipt(invitation: Invitation) -> str:
    if invitation.terms.correspondence:
        return stored_invitations.receipt(invitation)
    wish = "resume a saved match" if invitation.resumes else a_match(invitation.terms)
    return f"** You invited {invitation.invitee} to {wish}."


def consent_request(invitation: Invitation) -> list[str]:
    """Not in FIBS's words: a bot sends whatever follows `Type '`, and KBackgammon hides it."""
    return [
        f"** The terms are: {describe_terms(invitation.terms)}.",
        f"** To accept them, type 'join {invitation.inviter} yes'.",
    ]


def _invitation(invitation: Invitation) -> Iterator[str]:
    wish = "resume a saved match" if invitation.resumes else f"play {a_match(invitation.terms)}"
    yield f"{invitation.inviter} wants to {wish} with you."
    if invitation.replaces:
        saved = match_name(invitation.replaces.info.terms)
        yield f"WARNING: Don't accept if you want to continue the saved {saved}!"
    if invitation.needs_consent:
        yield from consent_request(invitation)
    else:
        yield f"Type 'join {invitation.inviter}' to accept."


def _reminders(event: events.Blamed, reader: Session) -> Iterator[str]:
    for saved in event.matches:
        opponent = saved.opponent_of(reader.id)
        yield f"** Your {match_name(saved.info.terms)} with {opponent} is waiting for you."
        passed = "1 day has passed" if event.days == 1 else f"{event.days:g} days have passed"
        limit = "your clock runs out" if saved.clock_runs else passed
        yield f"** Type 'invite {opponent}' to resume it. You lose it when {limit}."


def _saved_match(event: events.SavedMatchChanged, reader: Session) -> Iterator[str]:
    """In none of FIBS's words: the reader may be in another match, which these must not end."""
    info, match = event.info, event.match
    seat = info.seat_of(reader.id)
    subject = f"** Your saved {match_name(info.terms)} with {info.players[1 - seat]}"
    if match.outcome is None:
        saved = match.adjournment
        # A player who asks to resume holds nobody up, and the invitation says so.
        if saved and (blamed := saved.blamed) is not None and saved.why is not Departure.WAITING:
            yield f"{subject} is waiting for {'you' if blamed == seat else info.players[blamed]}."
    elif match.outcome.ending is Ending.ENDED:
        yield f"{subject} is ended at {results.final_score(match, seat)}."
    elif match.outcome.winner is None:
        yield f"{subject} is void."
    else:
        won = match.outcome.winner == seat
        yield from results.forfeit_lines(match, info.players)
        yield f"{subject} is {'won' if won else 'lost'}."
        if event.rating:
            change = event.rating.winner if won else event.rating.loser
            yield f"** Your rating is now {change.after.rating:.2f} ({change.points:+.2f})."
