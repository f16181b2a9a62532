"""Kinds of visitor, and the groups of them that may use something."""

from gammond.model.names import generated_name
from tests.support.staff import appoint

VISITORS = ("stranger", "guest", "player", "moderator", "administrator")

ANYONE = VISITORS
STRANGERS = VISITORS[:1]
MEMBERS = VISITORS[1:]
REGISTERED = VISITORS[2:]
STAFF = VISITORS[3:]
ADMINISTRATORS = VISITORS[4:]

BARS = ("not_logged_in", "already_logged_in", "needs_account", "forbidden")
STAFF_ORDERS = {
    STAFF: """kick mute unmute ban unban bans inspect staff reports resolve adjudicate void
        invitecode revokecode audit clearname invitecodes evidence findplayer note unnote notes
        activity suspects fairplay mark unmark""",
    ADMINISTRATORS: """grant revoke reset alert announce setmotd registration shutdown
        health backup backups stafffactor resetfactor
        sitename siteaccent sitelogo sitepage invitelist unsentinvites""",
}


def by_name(*tables):
    """From names under their groups to each name's group."""
    pairs = [
        (name, group)
        for table in tables
        for group, names in table.items()
        for name in names.split()
    ]
    assert len(dict(pairs)) == len(pairs), "a name is listed twice"
    return dict(pairs)


def barred_with(visitor, group):
    """The error code that `visitor` must get; None if they are in the group."""
    if visitor in group:
        return None
    if group == STRANGERS:
        return "already_logged_in"
    if visitor == "stranger":
        return "not_logged_in"
    return "needs_account" if group == REGISTERED else "forbidden"


async def arrive(server, visitor):
    """A JSON client of that kind."""
    if visitor in STAFF:
        return await appoint(server, generated_name(""), visitor)
    if visitor == "player":
        return await server.register(generated_name(""))
    client = await server.connect()
    if visitor == "guest":
        await client.enter("guest")
    return client
