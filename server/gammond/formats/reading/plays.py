"""The play that a file means by a roll, where it is written, left blank or wrong."""

from typing import NamedTuple

from gammond.formats.notation import resolve_play
from gammond.formats.reading.endings import Verdict
from gammond.formats.reading.text import quoted
from gammond.formats.reading.transcript import MatchFileError, Note
from gammond.formats.sheets import finishing_play
from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.game import Game
from gammond.rules.plays import greedy_bearoff, legal_plays
from gammond.rules.position import Play
from gammond.runtime.sentences import Sentence


class LastPlay(NamedTuple):
    play: Play | None
    """None if the roll was not played."""
    warning: str | None = None


def play_of(note: Note, game: Game) -> Play:
    """For a roll that the game went on from; raises `IllegalAction` or `MatchFileError`."""
    position = game.position(game.turn)
    if note.segments is None and game.steps_due:
        raise MatchFileError(
            Sentence("The play of {text} is missing.", text=quoted(note.text)), note.line
        )
    if note.is_blank and game.steps_due:
        # Some sites write nothing for a play that they made on the player's behalf.
        first, *others = legal_plays(position, note.dice).values()
        if automatic := greedy_bearoff(position, note.dice) if others else first:
            return automatic
    return resolve_play(note.segments or (), position, note.dice, hits_are_marked=True)


def last_play_of(note: Note, game: Game, verdict: Verdict | None, is_cut: bool) -> LastPlay:
    """A game's last roll may be left unplayed, and before a result it may be played wrongly.

    `is_cut` says that the file stops within the note's line.
    """
    position = game.position(game.turn)
    is_partial = True
    if note.segments is not None:
        try:
            return LastPlay(resolve_play(note.segments, position, note.dice, hits_are_marked=True))
        except IllegalAction as refusal:
            if not verdict and (note.segments or is_cut):
                raise
            is_partial = refusal.fault is Fault.TOO_FEW_STEPS
    roller_won = verdict is not None and verdict.winner == game.turn
    finish = finishing_play(position, note.dice) if roller_won else None
    if not note.segments or (finish and is_partial):
        return LastPlay(finish)
    text = quoted(note.text)
    if finish:
        warning = Sentence(
            "{text} is not a legal play, and is read as the last bear-off.", text=text
        )
    elif is_partial:
        warning = Sentence("{text} is only part of a play, and is left out.", text=text)
    else:
        warning = Sentence("{text} is not a legal play, and is left out.", text=text)
    return LastPlay(finish, warning)
