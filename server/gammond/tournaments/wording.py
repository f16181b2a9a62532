"""The words for formats, rounds and rulings, which the pages and the text protocol share."""

from gammond.model.pairings import Format, Slot, Stage
from gammond.model.tournaments import Act, LogLine, TournamentView
from gammond.runtime.languages import N_, _
from gammond.runtime.wording import duration

FORMATS = {
    Format.KNOCKOUT: N_("Knockout"),
    Format.CONSOLATION: N_("Knockout with consolation"),
    Format.DOUBLE: N_("Double elimination"),
    Format.SWISS: N_("Swiss"),
    Format.LEAGUE: N_("League"),
}
EXPLANATIONS = {
    Format.KNOCKOUT: N_("One loss and you are out."),
    Format.CONSOLATION: N_("Who loses before the final plays on for third place."),
    Format.DOUBLE: N_("Two losses and you are out."),
    Format.SWISS: N_("Everyone plays each round, against someone of like score."),
    Format.LEAGUE: N_("Everyone meets everyone."),
}
_SHARED = N_("Players who go out in the same round share a place.")
TIE_BREAKS = {
    Format.KNOCKOUT: _SHARED,
    Format.CONSOLATION: _SHARED,
    Format.DOUBLE: _SHARED,
    Format.SWISS: N_(
        "A win or a bye is a point. Ties are broken by the matches among the tied, if they have "
        "all met, and then by the opponents' points less the lowest (Buchholz)."
    ),
    Format.LEAGUE: N_(
        "A win is a point. Ties are broken by the points of the opponents beaten, and then by "
        "the matches among the tied. Who withdraws loses every match, even those played."
    ),
}
_LAST_ROUNDS = {0: N_("Final"), 1: N_("Semi-finals"), 2: N_("Quarter-finals")}
_ROUNDS = {
    Stage.MAIN: N_("Round {number}"),
    Stage.CONSOLATION: N_("Consolation round {number}"),
    Stage.LOWER: N_("Lower round {number}"),
}
_LOG = {
    Act.START: N_("{by} started the tournament."),
    Act.ADD: N_("{by} added {player}."),
    Act.REMOVE: N_("{by} removed {player}."),
    Act.EXTEND: N_("{by} gave {time} more ({round}, table {table})."),
    Act.AWARD: N_("{by} awarded the match to {player} ({round}, table {table})."),
    Act.RESULT: N_("{by} entered a win over the board for {player} ({round}, table {table})."),
    Act.REPLAY: N_("{by} had a match replayed ({round}, table {table})."),
    Act.PAUSE: N_("{by} paused the tournament."),
    Act.RESUME: N_("{by} let the tournament go on."),
    Act.CANCEL: N_("{by} cancelled the tournament."),
    Act.WITHDRAW: N_("{player} withdrew."),
    Act.TOO_FEW: N_("The tournament was called off, with fewer than two entrants."),
    Act.VOID: N_("A match was made void, and is played again ({round}, table {table})."),
}
_MORE_TIME = N_("{by} gave {player} {time} more on the clock ({round}, table {table}).")
_WITHOUT_A_DIRECTOR = {
    Act.RESUME: N_("The tournament goes on without its director."),
    Act.CANCEL: N_("The tournament was cancelled, since its director is gone."),
}


def round_name(view: TournamentView, slot: Slot) -> str:
    if slot.stage is Stage.FINAL:
        return _("Final") if slot.round == 1 else _("Deciding final")
    if view.tournament.heading.plan.format.is_knockout and slot.stage is Stage.MAIN:
        for rounds_left, name in _LAST_ROUNDS.items():
            if Slot(Stage.MAIN, slot.round + rounds_left + 1, 1) not in view.lengths:
                return _(name)
    return _(_ROUNDS[slot.stage], number=slot.round)


def log_sentence(view: TournamentView, line: LogLine) -> str:
    sentences = _LOG if line.actor_id else _LOG | _WITHOUT_A_DIRECTOR
    return _(
        _MORE_TIME if line.act is Act.EXTEND and line.subject_id else sentences[line.act],
        by=view.name(line.actor_id),
        player=view.name(line.subject_id),
        time=duration(line.seconds or 0),
        round=line.slot and round_name(view, line.slot),
        table=line.slot and line.slot.table,
    )
