"""Inviting a whole list of members."""

import asyncio

from gammond.accounts.codes import hash_code, new_code
from gammond.model.accounts import Role
from gammond.model.refusals import Reason, Refusal
from gammond.moderation.context import Context
from gammond.moderation.member_list import read_people
from gammond.moderation.orders import Answer, file_content, order
from gammond.moderation.times import end_of, in_words
from gammond.notifications.wording import invitation_link
from gammond.runtime.languages import languages
from gammond.store import house_rules, invitation_mails

_COUNTS = "Being mailed: {mailed}. Links to hand out: {links}. Already members or invited: {known}."


@order(Role.ADMINISTRATOR)
async def invitelist(
    context: Context, file: str, duration: str = "14d", language: str = "en"
) -> Answer:
    """Invite each person in a CSV file, by mail or else with a link to hand out.

    The file has a column headed Name, one headed Email, or both. The language is that of the
    mails, as a code such as de.
    """
    context.require_server()  # which knows the site's address, and whether it can send mail
    database, notifications = context.powers.database, context.powers.notifications
    if context.powers.house_rules.registration == "closed":
        raise Refusal(Reason.REGISTRATION_CLOSED)
    if language not in languages():
        raise Refusal(Reason.BAD_REQUEST, f"language: it is one of {', '.join(languages())}")
    expires_at = end_of(duration)
    listed = await asyncio.to_thread(read_people, file_content(file))
    taken = await invitation_mails.known_addresses(database, [each.address for each in listed])
    known = [each for each in listed if each.address.lower() in taken]
    new = [each for each in listed if each.address.lower() not in taken]
    mailed = [each for each in new if each.address and notifications.addresses.available]
    codes = [(each, new_code()) for each in new if each not in mailed]

    counts = _COUNTS.format(mailed=len(mailed), links=len(codes), known=len(known))
    async with context.recording(None, counts) as transaction:
        if mailed:
            await invitation_mails.set_language(transaction, language)
        for person in mailed:
            await invitation_mails.add(transaction, person.address, expires_at)
        for _, code in codes:
            await house_rules.add_invitation(transaction, hash_code(code), 1, expires_at)

    links = [
        {"name": name, "email": address, "link": invitation_link(notifications.site, code)}
        for (name, address), code in codes
    ]
    lines = [counts, f"Each invitation works once, until {in_words(expires_at)}."]
    lines += [" ".join(filter(None, each.values())) for each in links]
    data = {
        "mailed": [each.address for each in mailed],
        "links": links,
        "known": [each.address for each in known],
        "until": expires_at,
    }
    return Answer("\n".join(lines), data)


@order(Role.ADMINISTRATOR)
async def unsentinvites(context: Context) -> Answer:
    """List the addresses that the mail server has not yet taken an invitation for."""
    addresses = await invitation_mails.waiting(context.powers.database)
    return Answer("\n".join(addresses) or "No invitation waits.", {"addresses": addresses})
