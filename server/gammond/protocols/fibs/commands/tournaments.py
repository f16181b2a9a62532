"""Entering tournaments, and following them."""

import re
from collections.abc import Iterator

from gammond.model.pairings import Decision, Pairing
from gammond.model.tournaments import Listed, TournamentStatus, TournamentView
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.terms import describe_terms
from gammond.protocols.fibs.wording import long_date, match_name
from gammond.runtime.wording import duration
from gammond.tournaments.bulletin import UNDER_WAY
from gammond.tournaments.wording import FORMATS, TIE_BREAKS, round_name

_ARGUMENTS = re.compile(
    r"(?:(?P<verb>enter|withdraw|standings|pairings) +)?#?(?P<id>[0-9]{1,18})(?: +(?P<key>\S+))?",
    re.IGNORECASE,
)
_USAGE = "[enter|withdraw|standings|pairings] NUMBER [KEY]"


@command("tournaments", "[finished]")
async def tournaments(connection: TextConnection, arguments: str) -> Reply:
    """List the tournaments that are open or running, or the finished ones."""
    if arguments.lower() not in ("", "finished"):
        return "** usage: tournaments [finished]"
    statuses = [TournamentStatus.FINISHED] if arguments else UNDER_WAY
    listed = await connection.services.bulletin.listed(statuses, connection.me.account)
    if not listed:
        return "There are no such tournaments. They are set up on the web site."
    return [*map(_summary, listed), "Type 'tournament NUMBER' to read more of one."]


@command("tournament", _USAGE, aliases=("tourney",))
async def tournament(connection: TextConnection, arguments: str) -> Reply:
    """Read about a tournament, enter it or withdraw, or follow it.

    'tournament 7' describes it, and 'tournament enter 7' enters you. One
    that is by link only also needs the KEY at the end of its link.
    When your opponent is there you get an ordinary invitation: 'join' it,
    or you forfeit. To withdraw after the start forfeits what is left.
    """
    given = _ARGUMENTS.fullmatch(arguments)
    if given is None:
        return f"** usage: tournament {_USAGE}"
    services, account = connection.services, connection.me.account
    number, verb = int(given["id"]), (given["verb"] or "").lower()
    view = await services.bulletin.view(number, account, given["key"])
    name = view.tournament.heading.plan.name
    if verb == "enter":
        terms = view.tournament.heading.plan.terms
        connection.me.arrival.require_variant(terms)
        await services.tournaments.enter(number, account, given["key"])
        reminder = " Type 'variants on' each time that you log in." if terms.is_variant else ""
        return f"** You have entered '{name}'.{reminder}"
    if verb == "withdraw":
        await services.tournaments.withdraw(number, account)
        return f"** You have withdrawn from '{name}'."
    if verb == "pairings":
        return list(_pairings(view)) or "Nobody is playing or waiting to play."
    return list(_standings(view) if verb else _description(view, connection))


def _summary(listed: Listed) -> str:
    heading, plan = listed.heading, listed.heading.plan
    state = "paused" if heading.paused else heading.status
    if listed.champions:
        state = f"won by {', '.join(listed.champions)}"
    return (
        f"#{heading.id} '{plan.name}' ({FORMATS[plan.format]}, {listed.entrants} entered, {state})"
    )


def _description(view: TournamentView, connection: TextConnection) -> Iterator[str]:
    heading, plan = view.tournament.heading, view.tournament.heading.plan
    yield _summary(view.listed)
    yield f" Director: {heading.director}"
    yield f" First round: {match_name(plan.terms)}, {describe_terms(plan.terms)}"
    if not plan.terms.correspondence:
        yield f" Time to turn up: {duration(plan.wait_seconds)}"
    if heading.status is TournamentStatus.OPEN:
        if heading.starts_at:
            yield f" Starts: {long_date(heading.starts_at, connection.me)}"
        yield f"Type 'tournament enter {heading.id}' to enter."
    else:
        yield f"Type 'tournament standings {heading.id}' or 'tournament pairings {heading.id}'."


def _standings(view: TournamentView) -> Iterator[str]:
    entrants, plan = view.tournament.entrants, view.tournament.heading.plan
    if not view.layout.standings:
        yield f"Entered in '{plan.name}':"
        yield from (f" {each.name:20} {each.rating:7.2f}" for each in entrants.values())
        return
    yield f"Standings of '{plan.name}':"
    yield " place name                  won lost" + ("" if plan.format.is_bracket else " tie-break")
    for each in view.layout.standings:
        entrant = entrants[each.entrant]
        tie_break = "" if each.tie_break is None else f" {each.tie_break:9}"
        gone = " withdrawn" if entrant.withdrawn else ""
        yield f" {each.place:5} {entrant.name:20} {each.wins:4} {each.losses:4}{tie_break}{gone}"
    yield TIE_BREAKS[plan.format]


def _pairings(view: TournamentView) -> Iterator[str]:
    """Each player's latest."""
    made = [each for each in view.layout.pairings if each.slot in view.tournament.meetings]
    latest = {pairing.slot for pairing in {e: p for p in made for e in p.entrants}.values()}
    for pairing in made:
        if pairing.slot in latest:
            yield f" {round_name(view, pairing.slot)}: {_state(view, pairing)}"


def _state(view: TournamentView, pairing: Pairing) -> str:
    first, second = map(view.name, pairing.players)
    if pairing.decision is Decision.BYE:
        return f"{first} has a bye."
    if pairing.decision and pairing.winner is None:
        return f"{first} and {second} both forfeited."
    if pairing.decision:
        return f"{view.name(pairing.winner)} beat {view.name(pairing.loser)}."
    if score := view.score(pairing):
        return f"{first} {score[0]}, {second} {score[1]}, in play."
    return f"{first} is to play {second}."
