"""The words for formats, rounds and rulings, which the pages and the text protocol share."""

from gammond.model.pairings import Format, Slot, Stage
from gammond.model.tournaments import Act, LogLine, TournamentView
from gammond.runtime.wording import duration

FORMATS = {
    Format.KNOCKOUT: "Knockout",
    Format.CONSOLATION: "Knockout with consolation",
    Format.DOUBLE: "Double elimination",
    Format.SWISS: "Swiss",
    Format.LEAGUE: "League",
}
EXPLANATIONS = {
    Format.KNOCKOUT: "One loss and you are out.",
    Format.CONSOLATION: "Who loses before the final plays on for third place.",
    Format.DOUBLE: "Two losses and you are out.",
    Format.SWISS: "Everyone plays each round, against someone of like score.",
    Format.LEAGUE: "Everyone meets everyone.",
}
_SHARED = "Players who go out in the same round share a place."
TIE_BREAKS = {
    Format.KNOCKOUT: _SHARED,
    Format.CONSOLATION: _SHARED,
    Format.DOUBLE: _SHARED,
    Format.SWISS: (
        "A win or a bye is a point. Ties are broken by the matches among the tied, if they have "
        "all met, and then by the opponents' points less the lowest (Buchholz)."
    ),
    Format.LEAGUE: (
        "A win is a point. Ties are broken by the points of the opponents beaten, and then by "
        "the matches among the tied. Who withdraws loses every match, even those played."
    ),
}
_LAST_ROUNDS = {0: "Final", 1: "Semi-finals", 2: "Quarter-finals"}
_ROUNDS = {
    Stage.MAIN: "Round {number}",
    Stage.CONSOLATION: "Consolation round {number}",
    Stage.LOWER: "Lower round {number}",
}
_LOG = {
    Act.START: "{by} started the tournament.",
    Act.ADD: "{by} added {player}.",
    Act.REMOVE: "{by} removed {player}.",
    Act.EXTEND: "{by} gave {time} more ({round}, table {table}).",
    Act.AWARD: "{by} awarded the match to {player} ({round}, table {table}).",
    Act.RESULT: "{by} entered a win over the board for {player} ({round}, table {table}).",
    Act.REPLAY: "{by} had a match replayed ({round}, table {table}).",
    Act.PAUSE: "{by} paused the tournament.",
    Act.RESUME: "{by} let the tournament go on.",
    Act.CANCEL: "{by} cancelled the tournament.",
    Act.WITHDRAW: "{player} withdrew.",
    Act.TOO_FEW: "The tournament was called off, with fewer than two entrants.",
    Act.VOID: "A match was made void, and is played again ({round}, table {table}).",
}
_WITHOUT_A_DIRECTOR = {
    Act.RESUME: "The tournament goes on without its director.",
    Act.CANCEL: "The tournament was cancelled, since its director is gone.",
}


def round_name(view: TournamentView, slot: Slot) -> str:
    if slot.stage is Stage.FINAL:
        return "Final" if slot.round == 1 else "Deciding final"
    ends_in_a_final = view.tournament.heading.plan.format in (Format.KNOCKOUT, Format.CONSOLATION)
    if ends_in_a_final and slot.stage is Stage.MAIN:
        for rounds_left, name in _LAST_ROUNDS.items():
            if Slot(Stage.MAIN, slot.round + rounds_left + 1, 1) not in view.lengths:
                return name
    return _ROUNDS[slot.stage].format(number=slot.round)


def log_sentence(view: TournamentView, line: LogLine) -> str:
    sentences = _LOG if line.actor_id else _LOG | _WITHOUT_A_DIRECTOR
    return sentences[line.act].format(
        by=view.name(line.actor_id),
        player=view.name(line.subject_id),
        time=duration(line.seconds or 0),
        round=line.slot and round_name(view, line.slot),
        table=line.slot and line.slot.table,
    )
