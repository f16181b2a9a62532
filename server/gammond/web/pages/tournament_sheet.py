"""A tournament arranged for its page: brackets, cross-tables and rounds."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from gammond.model.pairings import Decision, Format, Pairing, Stage, Standing
from gammond.model.tournaments import Entrant, TournamentView
from gammond.tournaments.wording import round_name


class Side(NamedTuple):
    name: str | None
    display_name: str | None
    points: int | None
    won: bool


class Card(NamedTuple):
    """One pairing."""

    id: str
    round: str
    table: int
    sides: tuple[Side, Side]
    state: str
    """A `Decision`, or one of: empty, to_come, waiting, playing, saved, both_forfeit."""
    match_id: int | None
    deadline: datetime | None


class Round(NamedTuple):
    name: str
    length: int
    cards: Sequence[Card]


class Cell(NamedTuple):
    """A pairing from one player's side."""

    card: Card
    own: Side
    opponent: Side


class Row(NamedTuple):
    standing: Standing
    entrant: Entrant
    cells: Sequence[Sequence[Cell]]
    """For each round of a Swiss, or each opponent in a league."""


class Sheet(NamedTuple):
    stages: dict[Stage, list[Round]]
    rows: Sequence[Row]

    @property
    def cards(self) -> list[Card]:
        return [card for stage in self.stages.values() for each in stage for card in each.cards]


def sheet_of(view: TournamentView) -> Sheet:
    stages: defaultdict[Stage, list[Round]] = defaultdict(list)
    cells: defaultdict[tuple[int, int | None], list[Cell]] = defaultdict(list)
    heading = view.tournament.heading
    is_league = heading.plan.format is Format.LEAGUE
    for (stage, number), group in groupby(view.layout.pairings, lambda each: each.slot[:2]):
        pairings = list(group)
        name = round_name(view, pairings[0].slot)
        cards = [card_of(view, pairing, name) for pairing in pairings]
        stages[stage].append(Round(name, view.lengths[pairings[0].slot], cards))
        for pairing, card in zip(pairings, cards, strict=True):
            for seat, player in enumerate(pairing.players):
                if player is not None:
                    column = pairing.players[1 - seat] if is_league else number
                    cells[player, column].append(Cell(card, card.sides[seat], card.sides[1 - seat]))
    columns: Sequence[int] = ()
    if is_league:
        columns = [standing.entrant for standing in view.layout.standings]
    elif heading.plan.format is Format.SWISS:
        columns = range(1, len(stages.get(Stage.MAIN, ())) + 1)
    entrants = view.tournament.entrants
    rows = [
        Row(each, entrants[each.entrant], [cells[each.entrant, column] for column in columns])
        for each in view.layout.standings
    ]
    return Sheet(dict(stages), rows)


def card_of(view: TournamentView, pairing: Pairing, round_name: str) -> Card:
    meeting, score = view.meeting_at(pairing), view.score(pairing) or (None, None)
    first, second = (
        Side(entrant.name, entrant.display_name, points, player == pairing.winner)
        if (entrant := view.tournament.entrants.get(player or 0))
        else Side(None, None, None, False)
        for player, points in zip(pairing.players, score, strict=True)
    )
    slot, state = pairing.slot, _state(view, pairing)
    return Card(
        str(slot),
        round_name,
        slot.table,
        (first, second),
        state,
        meeting.match_id,
        meeting.deadline,
    )


def _state(view: TournamentView, pairing: Pairing) -> str:
    tournament = view.tournament
    if pairing.decision is Decision.BYE and not pairing.entrants:
        return "empty"
    if pairing.decision:
        return "both_forfeit" if pairing.winner is None else pairing.decision
    if match := tournament.match_of(view.meeting_at(pairing)):
        return Decision.PLAYED if match.is_over else "saved" if match.saved_why else "playing"
    is_called = pairing.slot in tournament.meetings and not tournament.heading.status.is_over
    return "waiting" if is_called else "to_come"
