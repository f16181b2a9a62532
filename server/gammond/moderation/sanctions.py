"""Kicking, muting and banning."""

from gammond.accounts.bans import parse_network
from gammond.model.accounts import Account, Role
from gammond.model.bans import Ban, Target
from gammond.model.phrases import Phrase, with_reason
from gammond.model.refusals import Reason, Refusal
from gammond.moderation.context import Context
from gammond.moderation.orders import Answer, Text, order
from gammond.moderation.times import end_of, in_words
from gammond.runtime.sentences import Sentence
from gammond.store import accounts
from gammond.store.bans import set_ban


@order(Role.MODERATOR)
async def kick(context: Context, name: str, reason: Text = "") -> Answer:
    """Log a player out. A match in play is saved, as if they had left it."""
    subject = await context.subject(name)
    await context.logged_in(subject.name)
    await context.record(subject, reason)
    await context.powers.lobby.remove(subject.id, Phrase.KICKED().because(reason))
    return Answer(Sentence("You kicked {name}.", name=subject.name))


@order(Role.MODERATOR)
async def mute(context: Context, name: str, duration: str, reason: Text = "") -> Answer:
    """Stop a player from writing to others for a time, such as 30m, 12h or 7d."""
    subject, ends_at = await context.subject(name), end_of(duration)
    until = f"until {in_words(ends_at)}"
    await context.change(subject, until, reason, muted_until=ends_at)
    context.tell(subject, Phrase.MUTED(until=ends_at).because(reason))
    return Answer(
        Sentence(
            "{name} is muted until {until:%Y-%m-%d %H:%M} UTC.", name=subject.name, until=ends_at
        ),
        {"until": ends_at},
    )


@order(Role.MODERATOR)
async def unmute(context: Context, name: str) -> Answer:
    """Let a muted player write again."""
    subject = await context.subject(name)
    if not subject.muted_seconds:
        raise Refusal(Reason.NO_SANCTION, subject.name)
    await context.change(subject, muted_until=None)
    context.tell(subject, Phrase.UNMUTED())
    return Answer(Sentence("{name} is no longer muted.", name=subject.name))


@order(Role.MODERATOR)
async def ban(context: Context, target: str, duration: str, reason: Text = "") -> Answer:
    """Keep a player out for a time, such as 12h, 7d or 1y.

    An administrator may also ban an address or a network, such as 203.0.113.0/24.
    """
    subject, key = await _resolve(context, target)
    verdict = Ban(end_of(duration), reason)
    until = f"until {in_words(verdict.ends_at)}"
    async with context.recording(
        subject, until if subject else f"{key} {until}", reason
    ) as transaction:
        await set_ban(transaction, key, verdict)
    context.powers.bans.update({key: verdict})
    lobby, farewell = context.powers.lobby, Phrase.BANNED(until=verdict.ends_at).because(reason)
    for account, addresses in await lobby.logged_in():
        if any(context.powers.bans.against(account, address) for address in addresses):
            await lobby.remove(account.id, farewell)
    banned = subject.name if subject else key
    return Answer(
        Sentence(
            "{name} is banned until {until:%Y-%m-%d %H:%M} UTC.", name=banned, until=verdict.ends_at
        ),
        {"until": verdict.ends_at},
    )


@order(Role.MODERATOR)
async def unban(context: Context, target: str) -> Answer:
    """Lift the ban on a player or, as an administrator, on a network."""
    subject, key = await _resolve(context, target)
    banned = subject.name if subject else str(key)
    if not context.powers.bans.on(key):
        raise Refusal(Reason.NO_SANCTION, banned)
    async with context.recording(subject, "" if subject else banned) as transaction:
        await set_ban(transaction, key, None)
    context.powers.bans.update({key: None})
    return Answer(Sentence("{name} is no longer banned.", name=banned))


@order(Role.MODERATOR)
async def bans(context: Context) -> Answer:
    """List the bans in force. Only administrators see those on networks."""
    in_force = context.powers.bans.in_force()
    user_ids = [target for target in in_force if isinstance(target, int)]
    names = await accounts.names_of(context.powers.database, user_ids)
    listed = {
        names[target] if isinstance(target, int) else str(target): verdict
        for target, verdict in in_force.items()
        if isinstance(target, int) or context.holds(Role.ADMINISTRATOR)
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


async def _resolve(context: Context, target: str) -> tuple[Account | None, Target]:
    if not set(target) & set(".:/"):
        subject = await context.subject(target)
        return subject, subject.id
    context.require(Role.ADMINISTRATOR)  # moderators see no addresses
    return None, parse_network(target)
