"""Roles, and looking after other people's accounts."""

from typing import Literal

from pydantic_core import to_json

from gammond.club.codes import hash_code, new_code
from gammond.club.deletion import delete_account
from gammond.club.moderation.desk import Desk, with_reason
from gammond.club.moderation.orders import Answer, order
from gammond.club.moderation.times import in_words
from gammond.model.refusals import Reason, Refusal
from gammond.rules.actions import Departure
from gammond.store import accounts, tokens
from gammond.store.accounts import Account, Kind, Role


@order(Role.ADMINISTRATOR)
async def grant(
    desk: Desk, name: str, role: Literal["administrator", "moderator"] = "administrator"
) -> Answer:
    """Make a player an administrator or a moderator."""
    subject = await _registered(desk, name)
    await desk.change(subject, role, role=Role(role))
    desk.tell(subject, f"Your role is now {role}.")
    return Answer(f"The role of {subject.name} is now {role}.")


@order(Role.ADMINISTRATOR)
async def revoke(desk: Desk, name: str) -> Answer:
    """Take a player's role away."""
    subject = await _registered(desk, name)
    await desk.change(subject, role=Role.PLAYER)
    desk.tell(subject, "You are now an ordinary player.")
    return Answer(f"{subject.name} is now an ordinary player.")


@order(Role.MODERATOR)
async def staff(desk: Desk) -> Answer:
    """List the administrators and moderators."""
    members = await accounts.staff(desk.club.database)
    lines = "\n".join(f"{each.name}: {each.role}" for each in members)
    rows = [{"name": each.name, "role": each.role} for each in members]
    return Answer(lines or "Nobody has a role.", {"staff": rows})


@order(Role.MODERATOR)
async def inspect(desk: Desk, name: str) -> Answer:
    """Show a player's role, mute and ban and, to an administrator, their last address."""
    account = await desk.club.accounts.named(name)
    ban = desk.club.moderation.bans.on(account.id)
    muted_until = account.muted_until if account.muted_seconds else None
    address = account.last_address if desk.holds(Role.ADMINISTRATOR) else None
    lines = [
        f"{account.name}: {account.kind}, {account.role}, since {in_words(account.created_at)}"
    ]
    if address:
        lines.append(f"Last address: {address}")
    if muted_until:
        lines.append(f"Muted until {in_words(muted_until)}.")
    if ban:
        lines.append(with_reason(f"Banned until {in_words(ban.ends_at)}.", ban.reason))
    facts = {"name": account.name, "role": account.role, "address": address}
    sanctions = {"muted_until": muted_until, "banned_until": ban.ends_at if ban else None}
    return Answer("\n".join(lines), facts | sanctions)


@order(Role.ADMINISTRATOR)
async def reset(desk: Desk, name: str) -> Answer:
    """Cancel a player's password and logins, and get a recovery code to pass on to them."""
    subject, code = await _registered(desk, name), new_code()
    async with desk.recording(subject) as transaction:
        await tokens.replace_secrets(transaction, subject.id, None, hash_code(code))
    await desk.club.door.remove(subject.id, Departure.REMOVED, "Your password has been reset.")
    return Answer(f"Recovery code for {subject.name}: {code}", {"code": code})


@order(None)
async def export(desk: Desk, name: str) -> Answer:
    """Print what is stored about a player, as JSON."""
    subject = await desk.subject(name)
    await desk.record(subject)
    return Answer(to_json(await desk.club.accounts.export(subject), indent=2).decode())


@order(None)
async def delete(desk: Desk, name: str) -> Answer:
    """Delete a player's account for good. It loses its unfinished matches."""
    subject = await desk.subject(name)
    new_name = await delete_account(desk.club, subject, actor_id=None)
    return Answer(f"{subject.name} is deleted, and appears in old matches as {new_name}.")


async def _registered(desk: Desk, name: str) -> Account:
    subject = await desk.subject(name)
    if subject.kind is not Kind.REGISTERED:
        raise Refusal(Reason.NOT_REGISTERED, subject.name)
    return subject
