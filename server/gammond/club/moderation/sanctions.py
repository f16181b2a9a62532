"""Kicking, muting and banning."""

from gammond.club.moderation.bans import parse_network, refusal_for
from gammond.club.moderation.desk import Desk, with_reason
from gammond.club.moderation.orders import Answer, Text, order
from gammond.club.moderation.times import end_of, in_words
from gammond.model.refusals import Reason, Refusal
from gammond.rules.actions import Departure
from gammond.store import accounts
from gammond.store.accounts import Account, Role
from gammond.store.bans import Ban, Target, set_ban


@order(Role.MODERATOR)
async def kick(desk: Desk, name: str, reason: Text = "") -> Answer:
    """Log a player out. A match in play is saved, as if they had left it."""
    subject = await desk.subject(name)
    desk.club.roster.require(subject.name)
    await desk.record(subject, reason)
    farewell = with_reason("A moderator has logged you out.", reason)
    await desk.club.door.remove(subject.id, Departure.REMOVED, farewell)
    return Answer(f"You kicked {subject.name}.")


@order(Role.MODERATOR)
async def mute(desk: Desk, name: str, duration: str, reason: Text = "") -> Answer:
    """Stop a player from writing to others for a time, such as 30m, 12h or 7d."""
    subject, ends_at = await desk.subject(name), end_of(duration)
    until = f"until {in_words(ends_at)}"
    await desk.change(subject, until, reason, muted_until=ends_at)
    if (member := desk.club.roster.with_id(subject.id)) and member.away is not None:
        desk.club.talk.come_back(member)
    desk.tell(subject, f"You are muted {until}.", reason)
    return Answer(f"{subject.name} is muted {until}.", {"until": ends_at})


@order(Role.MODERATOR)
async def unmute(desk: Desk, name: str) -> Answer:
    """Let a muted player write again."""
    subject = await desk.subject(name)
    if not subject.muted_seconds:
        raise Refusal(Reason.NO_SANCTION, subject.name)
    await desk.change(subject, muted_until=None)
    desk.tell(subject, "You are no longer muted.")
    return Answer(f"{subject.name} is no longer muted.")


@order(Role.MODERATOR)
async def ban(desk: Desk, target: str, duration: str, reason: Text = "") -> Answer:
    """Keep a player out for a time, such as 12h, 7d or 1y.

    An administrator may also ban an address or a network, such as 203.0.113.0/24.
    """
    club = desk.club
    subject, key = await _resolve(desk, target)
    verdict = Ban(end_of(duration), reason)
    until = f"until {in_words(verdict.ends_at)}"
    async with desk.recording(
        subject, until if subject else f"{key} {until}", reason
    ) as transaction:
        await set_ban(transaction, key, verdict)
    club.moderation.bans.update({key: verdict})
    for member in club.roster:
        if club.moderation.bans.against(member.account, member.arrival.address):
            await club.door.remove(member.id, Departure.REMOVED, str(refusal_for(verdict)))
    banned = subject.name if subject else key
    return Answer(f"{banned} is banned {until}.", {"until": verdict.ends_at})


@order(Role.MODERATOR)
async def unban(desk: Desk, target: str) -> Answer:
    """Lift the ban on a player or, as an administrator, on a network."""
    subject, key = await _resolve(desk, target)
    banned = subject.name if subject else str(key)
    if not desk.club.moderation.bans.on(key):
        raise Refusal(Reason.NO_SANCTION, banned)
    async with desk.recording(subject, "" if subject else banned) as transaction:
        await set_ban(transaction, key, None)
    desk.club.moderation.bans.update({key: None})
    return Answer(f"{banned} is no longer banned.")


@order(Role.MODERATOR)
async def bans(desk: Desk) -> Answer:
    """List the bans in force. Only administrators see those on networks."""
    in_force = desk.club.moderation.bans.in_force()
    user_ids = [target for target in in_force if isinstance(target, int)]
    names = await accounts.names_of(desk.club.database, user_ids)
    listed = {
        names[target] if isinstance(target, int) else str(target): verdict
        for target, verdict in in_force.items()
        if isinstance(target, int) or desk.holds(Role.ADMINISTRATOR)
    }
    lines = [
        with_reason(f"{target} is banned until {in_words(ends_at)}.", reason)
        for target, (ends_at, reason) in listed.items()
    ]
    rows = [
        {"target": target, "until": ends_at, "reason": reason}
        for target, (ends_at, reason) in listed.items()
    ]
    return Answer("\n".join(lines) or "Nobody is banned.", {"bans": rows})


async def _resolve(desk: Desk, target: str) -> tuple[Account | None, Target]:
    if not set(target) & set(".:/"):
        subject = await desk.subject(target)
        return subject, subject.id
    desk.require(Role.ADMINISTRATOR)  # moderators see no addresses
    return None, parse_network(target)
