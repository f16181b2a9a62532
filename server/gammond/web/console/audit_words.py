"""The audit log in the reader's language. It is stored in English, as the orders wrote it."""

import re
from datetime import UTC, datetime

from gammond.runtime.languages import N_
from gammond.runtime.wording import Duration

ACTS = {
    "adjudicate": N_("Award a match"),
    "alert": N_("Send an alert"),
    "announce": N_("Announcement"),
    "backup": N_("Back up now"),
    "backups": N_("Schedule of backups"),
    "ban": N_("Ban"),
    "clearname": N_("Remove a display name"),
    "delete": N_("Delete account"),
    "evidence": N_("Read the evidence"),
    "export": N_("Export data"),
    "grant": N_("Give a role"),
    "invitecode": N_("New invitation"),
    "invitelist": N_("Invite a list of members"),
    "kick": N_("Kick"),
    "mark": N_("Mark an account"),
    "mute": N_("Mute"),
    "note": N_("Write a note"),
    "refund": N_("Take back wins"),
    "registration": N_("Registration"),
    "reset": N_("Reset the password"),
    "resetfactor": N_("Remove the second factor"),
    "resolve": N_("Close the report"),
    "revoke": N_("Take the role away"),
    "revokecode": N_("Revoke an invitation"),
    "setmotd": N_("Message of the day"),
    "shutdown": N_("Shutdown"),
    "siteaccent": N_("Accent colour"),
    "sitelogo": N_("Logo"),
    "sitename": N_("The site's name"),
    "sitepage": N_("Pages"),
    "stafffactor": N_("Second factor"),
    "unban": N_("Lift the ban"),
    "unmark": N_("Unmark"),
    "unmute": N_("Unmute"),
    "unnote": N_("Remove a note"),
    "void": N_("Void the match"),
}

_UNTIL = r"until (?P<time>\d{4}-\d\d-\d\d \d\d:\d\d) UTC"
_DETAILS = [
    ("adjudicate", r"lost match (?P<match>\d+)", N_("Lost match {match}")),
    ("void", r"match (?P<match>\d+)", N_("Match {match}")),
    ("void", r"win in match (?P<match>\d+)", N_("The win in match {match}")),
    ("evidence resolve", r"report #(?P<report>\d+)", N_("Report #{report}")),
    ("unnote", r"note (?P<note>#\d+)", "{note}"),
    ("mute ban", _UNTIL, N_("Until {time}")),
    ("ban", rf"(?P<network>\S+) {_UNTIL}", N_("{network}, until {time}")),
    ("ban unban", "a network", N_("A network")),
    ("grant", "administrator", N_("Administrator")),
    ("grant", "moderator", N_("Moderator")),
    ("refund", "won while marked", N_("Won while marked")),
    ("invitecode", rf"(?P<uses>\d+) uses? {_UNTIL}", N_("Uses: {uses}, until {time}")),
    (
        "invitelist",
        r"Being mailed: (?P<mailed>\d+)\D+(?P<links>\d+)\D+(?P<known>\d+)\.",
        N_(
            "Being mailed: {mailed}. Links to hand out: {links}. "
            "Already members or invited: {known}."
        ),
    ),
    ("registration", "open", N_("Anyone, and guests may play")),
    ("registration", "invitation", N_("People with an invitation")),
    ("registration", "closed", N_("Nobody new")),
    ("registration setmotd siteaccent sitelogo sitename", "default$", N_("The default")),
    ("sitelogo", "a new picture", N_("A new picture")),
    ("sitepage", r"(?P<page>\w+): (?P<size>\d+) characters?", N_("/{page}, characters: {size}")),
    ("stafffactor", "on", N_("Require it of the staff")),
    ("stafffactor", "off", N_("Stop requiring it")),
    ("backups", r"(?P<hours>\d+) (?P<kept>\d+)", N_("Hours between: {hours}. Kept: {kept}.")),
    ("shutdown", "cancelled", N_("Cancelled")),
    ("shutdown", r"in (?P<wait>.+)", N_("In {wait}")),
]
"""The orders, how they begin a detail, and its wording. What a person typed follows a colon."""
_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "s": 1}


def read_detail(action: str, detail: str) -> tuple[str, dict[str, object], str]:
    """The server's part as a marked text and its values, and then the rest.

    >>> read_detail("void", "win in match 7: A test.")
    ('The win in match {match}', {'match': '7'}, 'A test.')
    >>> read_detail("kick", "match 7")
    ('', {}, 'match 7')
    """
    for orders, pattern, wording in _DETAILS:
        if action in orders.split() and (found := re.match(f"{pattern}(?:: |$)", detail)):
            values = {name: _value(name, text) for name, text in found.groupdict().items()}
            return wording, values, detail[found.end() :]
    return "", {}, detail


def _value(name: str, text: str) -> object:
    if name == "time":
        return datetime.fromisoformat(text).replace(tzinfo=UTC)
    if name == "wait":
        parts = re.findall(r"(\d+) (day|hour|minute|s)", text)
        return Duration(sum(int(count) * _UNITS[unit] for count, unit in parts))
    return text
