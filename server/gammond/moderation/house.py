"""Orders that concern everyone: alerts, the message of the day, registration and shutdown."""

import re
from typing import Annotated, Literal

from pydantic import Field

from gammond.accounts.codes import hash_code, new_code
from gammond.model.accounts import Role
from gammond.model.events import Channel, Chat, Notice, Topic
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import MAX_TEXT, printable, spoken
from gammond.moderation.context import Context
from gammond.moderation.orders import Answer, order
from gammond.moderation.times import end_of, in_words
from gammond.runtime import wording
from gammond.runtime.sentences import Sentence
from gammond.store import house_rules

_REGISTRATION = {
    # Translators: this and the next two follow "Registration:".
    "open": Sentence("open"),
    "invitation": Sentence("invitation"),
    "closed": Sentence("closed"),
}


@order(Role.ADMINISTRATOR)
async def alert(context: Context, name: str, text: str) -> Answer:
    """Send one player a line that no gag stops."""
    listener, line = await context.logged_in(name), spoken(text)
    await context.record(listener, line)
    context.send(listener, Chat(Channel.ALERT, context.actor_name, line))
    return Answer(
        Sentence("You alerted {name}.", name=listener.name), {"to": listener.name, "text": line}
    )


@order(Role.ADMINISTRATOR)
async def announce(context: Context, text: str) -> Answer:
    """Send an alert to everyone who is logged in."""
    context.require_server()
    line = spoken(text)
    await context.record(None, line)
    context.tell_everyone(Chat(Channel.ALERT, context.actor_name, line))
    return Answer(Sentence("You alerted everyone."))


@order(Role.ADMINISTRATOR)
async def setmotd(
    context: Context, text: Annotated[str, Field(max_length=MAX_TEXT)] = ""
) -> Answer:
    r"""Set the message of the day; \n starts a new line. With no text, restore the default."""
    lines = [printable(line) for line in re.split(r"\n|\\n", text)]
    await set_rule(context, "motd", "\n".join(lines).strip() or None)
    return Answer(
        Sentence("The message of the day is set."), {"motd": context.powers.house_rules.motd}
    )


@order(Role.ADMINISTRATOR)
async def registration(
    context: Context, mode: Literal["open", "invitation", "closed", "default"] | None = None
) -> Answer:
    """Show or set who may register: open, invitation, closed, or default (the setting).

    Guests are let in only while it is open.
    """
    if mode:
        await set_rule(context, "registration", None if mode == "default" else mode)
    now = context.powers.house_rules.registration
    return Answer(Sentence("Registration: {mode}.", mode=_REGISTRATION[now]), {"registration": now})


@order(Role.MODERATOR)
async def invitecode(
    context: Context, uses: Annotated[int, Field(ge=1, le=10_000)] = 1, duration: str = "7d"
) -> Answer:
    """Get a code with which people can register while registration is by invitation."""
    code, expires_at = new_code(), end_of(duration)
    terms = wording.plural(
        uses, "1 use until {end}", "{number} uses until {end}", end=in_words(expires_at)
    )
    async with context.recording(None, terms, _label(hash_code(code))) as transaction:
        await house_rules.add_invitation(transaction, hash_code(code), uses, expires_at)
    text = Sentence.counted(
        "Invitation code, for {number} use until {until:%Y-%m-%d %H:%M} UTC: {code}",
        "Invitation code, for {number} uses until {until:%Y-%m-%d %H:%M} UTC: {code}",
        uses,
        until=expires_at,
        code=code,
    )
    return Answer(text, {"code": code, "until": expires_at})


@order(Role.MODERATOR)
async def invitecodes(context: Context) -> Answer:
    """List the invitation codes that still work, by the labels that the audit log gives them."""
    rows = [
        {"label": _label(digest), "uses_left": uses_left, "until": until}
        for digest, uses_left, until in await house_rules.usable_invitations(
            context.powers.database
        )
    ]
    lines = "\n".join(
        "{label}: uses left: {uses_left}, until {until:%Y-%m-%d %H:%M} UTC".format_map(row)
        for row in rows
    )
    return Answer(lines or "No invitation code is valid.", {"codes": rows})


@order(Role.MODERATOR)
async def revokecode(context: Context, code: str) -> Answer:
    """Make an invitation code useless. Give the code, or its label from `invitecodes`."""
    usable = await house_rules.usable_invitations(context.powers.database)
    digest = next((each.hash for each in usable if _label(each.hash) == code), hash_code(code))
    async with context.recording(None, _label(digest)) as transaction:
        if not await house_rules.revoke_invitation(transaction, digest):
            raise Refusal(Reason.BAD_INVITATION_CODE)
    return Answer(Sentence("The code is revoked."))


@order(Role.ADMINISTRATOR)
async def shutdown(
    context: Context, seconds: Annotated[int, Field(ge=0, le=86_400)] | Literal["cancel"] = 60
) -> Answer:
    """Warn everyone, then save every match and stop the server. `shutdown cancel` calls it off."""
    context.require_server()
    countdown = context.powers.countdown
    if seconds != "cancel":
        await context.record(None, f"in {wording.duration(seconds)}")
        countdown.start(seconds)
        return Answer(Sentence("The server stops in {wait}.", wait=wording.Duration(seconds)))
    if not countdown.running:
        raise Refusal(Reason.NO_SHUTDOWN)
    await context.record(None, "cancelled")
    countdown.cancel()
    context.tell_everyone(Notice(Topic.SHUTDOWN_CANCELLED, Phrase.SHUTDOWN_CANCELLED()))
    return Answer(Sentence("You cancelled the shutdown."))


def _label(code_hash: bytes) -> str:
    """Names a code, which is itself not stored."""
    return code_hash.hex()[:8]


async def set_rule(context: Context, name: str, value: str | None) -> None:
    async with context.recording(None, printable(value or "default")) as transaction:
        await house_rules.set_rule(transaction, name, value)
    await context.powers.house_rules.load()
