"""Roles, and looking after other people's accounts."""

from typing import Literal

from pydantic_core import to_json

from gammond.accounts.codes import hash_code, new_code
from gammond.accounts.house_rules import SETUP_CODE
from gammond.model.accounts import Account, Kind, Role
from gammond.model.phrases import ROLE_NAMES, Phrase, with_reason
from gammond.model.refusals import Reason, Refusal
from gammond.moderation.context import Context
from gammond.moderation.orders import Answer, Text, order
from gammond.moderation.times import in_words
from gammond.runtime.sentences import Sentence
from gammond.store import accounts, house_rules, tokens


@order(Role.ADMINISTRATOR, asks_password=True)
async def grant(
    context: Context, name: str, role: Literal["administrator", "moderator"] = "administrator"
) -> Answer:
    """Make a player an administrator or a moderator."""
    subject = await _registered(context, name)
    await context.change(subject, role, role=Role(role))
    if role == "administrator":
        async with context.powers.database.transaction() as transaction:
            await house_rules.set_rule(transaction, SETUP_CODE, None)
    context.tell(subject, Phrase.ROLE_GRANTED(role=role))
    if context.powers.house_rules.staff_need_second_factor and not subject.second_factor:
        context.tell(subject, Phrase.SECOND_FACTOR_REQUIRED())
    return Answer(
        Sentence("The role of {name} is now {role}.", name=subject.name, role=ROLE_NAMES[role])
    )


@order(Role.ADMINISTRATOR, asks_password=True)
async def revoke(context: Context, name: str) -> Answer:
    """Take a player's role away."""
    subject = await _registered(context, name)
    await context.change(subject, role=Role.PLAYER)
    context.tell(subject, Phrase.ROLE_REVOKED())
    return Answer(Sentence("{name} is now an ordinary player.", name=subject.name))


@order(Role.MODERATOR)
async def staff(context: Context) -> Answer:
    """List the administrators and moderators."""
    members = await accounts.staff(context.powers.database)
    lines = "\n".join(f"{each.name}: {each.role}" for each in members)
    rows = [{"name": each.name, "role": each.role} for each in members]
    return Answer(lines or "Nobody has a role.", {"staff": rows})


@order(Role.MODERATOR)
async def inspect(context: Context, name: str) -> Answer:
    """Show a player's role, mute, ban and mark and, to an administrator, their last address."""
    account = await context.powers.accounts.named(name)
    ban = context.powers.bans.on(account.id)
    muted_until = account.muted_until if account.muted_seconds else None
    address = account.last_address if context.holds(Role.ADMINISTRATOR) else None
    lines = [
        f"{account.name}: {account.kind}, {account.role}, since {in_words(account.created_at)}"
    ]
    if address:
        lines.append(f"Last address: {address}")
    if muted_until:
        lines.append(f"Muted until {in_words(muted_until)}.")
    if ban:
        lines.append(with_reason(f"Banned until {in_words(ban.ends_at)}.", ban.reason))
    if account.marked_at:
        lines.append(f"Marked since {in_words(account.marked_at)}.")
    facts = {"name": account.name, "role": account.role, "address": address}
    sanctions = {"muted_until": muted_until, "banned_until": ban.ends_at if ban else None}
    return Answer("\n".join(lines), facts | sanctions | {"marked_at": account.marked_at})


@order(Role.ADMINISTRATOR, asks_password=True)
async def reset(context: Context, name: str) -> Answer:
    """Cancel a player's password and logins, and get a recovery code to pass on to them."""
    subject, code = await _registered(context, name), new_code()
    async with context.recording(subject) as transaction:
        await tokens.replace_secrets(transaction, subject.id, None, hash_code(code))
    await context.powers.lobby.remove(subject.id, Phrase.PASSWORD_RESET())
    return Answer(
        Sentence("Recovery code for {name}: {code}", name=subject.name, code=code), {"code": code}
    )


@order(Role.MODERATOR)
async def clearname(context: Context, name: str, reason: Text = "") -> Answer:
    """Remove a player's display name. While muted, they cannot choose another."""
    subject = await _registered(context, name)
    await context.change(subject, reason, display_name=None)
    context.tell(subject, Phrase.DISPLAY_NAME_CLEARED())
    return Answer(Sentence("{name} has no display name now.", name=subject.name))


@order(None)
async def export(context: Context, name: str) -> Answer:
    """Print what is stored about a player, as JSON."""
    subject = await context.subject(name)
    await context.record(subject)
    return Answer(to_json(await context.powers.personal_data.export(subject), indent=2).decode())


@order(None)
async def delete(context: Context, name: str) -> Answer:
    """Delete a player's account for good. It loses its unfinished matches."""
    subject = await context.subject(name)
    new_name = await context.powers.personal_data.delete(subject, actor_id=None)
    return Answer(f"{subject.name} is deleted, and appears in old matches as {new_name}.")


async def _registered(context: Context, name: str) -> Account:
    subject = await context.subject(name)
    if subject.kind is not Kind.REGISTERED:
        raise Refusal(Reason.NOT_REGISTERED, subject.name)
    return subject
