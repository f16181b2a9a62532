"""Checking that the dice in a match record follow from its seeds, and are those played."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from gammond.formats.reading.record import replay_record
from gammond.formats.reading.text import quoted
from gammond.formats.reading.transcript import MatchFileError
from gammond.formats.record import GameRecord, MatchRecord
from gammond.rules import dice


class Verification(NamedTuple):
    checked: dict[int, int]
    """How many rolls were recomputed, by game number."""
    unchecked: dict[int, str]
    """Why a game cannot be checked, by game number."""
    problems: list[str]

    @property
    def passed(self) -> bool:
        """Whether nothing is wrong, and at least one roll was there to be checked."""
        return not self.problems and any(self.checked.values())


def verify_record(
    record: MatchRecord, commitments: Collection[str] = (), nonces: Collection[str] = ()
) -> Verification:
    """Check every game. `commitments` and `nonces` are any that a player noted during play."""
    verification = Verification({}, {}, [])
    try:
        played = replay_record(record)
    except MatchFileError as error:
        return Verification({}, {}, [str(error)])
    if [game.number for game in record.games] != [game.number for game in played.games]:
        return Verification({}, {}, ["The record's games are not those that its actions start."])
    is_committed = any(game.dice.commitment for game in played.games)
    for stated, game in zip(record.games, played.games, strict=True):
        problems = list(_differences(stated, game))
        if not is_committed:
            verification.unchecked[game.number] = "it was played without committed dice"
        elif game.result is None and stated.dice.seed is None:
            verification.unchecked[game.number] = "its seed is secret until it ends"
        else:
            problems += _seed_problems(stated)
            if not problems:
                verification.checked[game.number] = len(game.dice.rolls)
        verification.problems.extend(f"Game {game.number}: {problem}" for problem in problems)
    committed = [game.dice.commitment.lower() for game in played.games if game.dice.commitment]
    if len(set(committed)) < len(committed):
        verification.problems.append("Two games share a seed, so the second was known in advance.")
    if (record.score, record.winner) != (played.score, played.winner):
        verification.problems.append("The score or the winner does not follow from the actions.")
    verification.problems.extend(_missing(played, verification, commitments, nonces))
    return verification


def _differences(stated: GameRecord, played: GameRecord) -> Iterator[str]:
    """The rules have accepted `played`, so its nonces came in time and never changed."""
    if stated.dice.commitment != played.dice.commitment:
        yield "the commitment is not the one that the game started with."
    if (stated.score, stated.result) != (played.score, played.result):
        yield "its score or its result does not follow from the actions."
    if len(stated.dice.rolls) != len(played.dice.rolls):
        yield f"it lists {len(stated.dice.rolls)} rolls, not the {len(played.dice.rolls)} played."
    for index, (listed, rolled) in enumerate(
        zip(stated.dice.rolls, played.dice.rolls, strict=False)
    ):
        if listed.dice != rolled.dice:
            yield f"roll {index} is {_shown(listed.dice)}, but {_shown(rolled.dice)} was played."
            break
        if listed.nonces != rolled.nonces:
            yield f"roll {index} lists other nonces than the players had given."
            break
    for written, action in zip(stated.actions, played.actions, strict=False):
        if written.dice != action.dice:
            yield f"action {action.number} shows other dice than were rolled."
            break


def _seed_problems(game: GameRecord) -> Iterator[str]:
    if game.dice.seed is None:
        yield "the game has ended, but its seed is missing."
        return
    seed = bytes.fromhex(game.dice.seed)
    if dice.commitment(seed) != (game.dice.commitment or "").lower():
        yield "the seed does not match the commitment."
        return
    for index, roll in enumerate(game.dice.rolls):
        if (due := dice.roll(seed, index, roll.nonces)) != roll.dice:
            yield f"roll {index} is {_shown(roll.dice)}, but seed and nonces give {_shown(due)}."
            return


def _missing(
    played: MatchRecord,
    verification: Verification,
    commitments: Collection[str],
    nonces: Collection[str],
) -> Iterator[str]:
    """What a player noted must belong to a game that was checked."""
    noted = [("commitment", value.strip().lower()) for value in commitments]
    for kind, value in noted + [("nonce", value.strip()) for value in nonces]:
        games = {g.number for g in played.games for a in g.actions if getattr(a, kind) == value}
        if not games:
            yield f"No game has the {kind} {quoted(value)}."
        elif games <= verification.unchecked.keys():
            yield f"The {kind} {quoted(value)} is of game {min(games)}, which is not checked."


def _shown(roll: tuple[int, int]) -> str:
    return f"{roll[0]}-{roll[1]}"
