"""Practice cards, the daily problem and the tutor."""

from collections.abc import Iterator

from gammond.engine.situation import Plan
from gammond.engine.text import option_lines
from gammond.protocols.fibs.board import PICTURE_STYLE, Viewpoint, draw_board
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.wording import counted
from gammond.rules.game import with_seat
from gammond.store.cards import Deck, Source
from gammond.study.daily import Standing
from gammond.study.examiner import Verdict
from gammond.study.problems import Attempt, Problem

_FILTERS = {
    "checker": {"kind": "play"},
    "cube": {"kind": "cube"},
    **{plan.value: {"plan": plan.value} for plan in Plan},
    **{source.value: {"source": source.value} for source in Source},
}


@command("practice", "[FILTER ...]", aliases=("practise",))
async def practice(connection: TextConnection, arguments: str) -> Reply:
    """Show the next of your practice cards; reply with 'answer'.

    Each error in your analysed matches becomes a card. Until you have any,
    you get the opening rolls. A filter is 'checker' or 'cube'; 'race',
    'prime', 'attack' or 'anchor'; or 'error', 'saved' or 'opening'.
    """
    words = arguments.lower().split()
    if not set(words) <= _FILTERS.keys():
        return f"** The filters are: {', '.join(_FILTERS)}."
    wanted = {name: value for word in words for name, value in _FILTERS[word].items()}
    card, counts = await connection.services.coaching.practice.next(
        Deck(connection.me.id, **wanted)
    )
    connection.lesson.card, connection.lesson.day = card.id if card else None, None
    if card:
        return [*_asking(Problem.of(card.xgid)), f"Cards due: {counts.due}."]
    if counts.next_due:
        return f"No card is due. The next comes back at {counts.next_due:%Y-%m-%d %H:%M} UTC."
    return "You have no such cards. Errors in your analysed matches become cards."


@command("daily")
async def daily(connection: TextConnection, arguments: str) -> Reply:
    """Show the problem of the day; reply with 'answer'.

    Once you have answered, you also see how everyone else did.
    """
    standing = await connection.services.coaching.daily.standing(connection.me.id)
    connection.lesson.card, connection.lesson.day = None, standing.problem.day
    problem = Problem.of(standing.problem.xgid)
    lines = [*_board(problem), *_answers(standing)] if standing.verdict else _asking(problem)
    return [f"The problem of {standing.problem.day}:", *lines]


@command("answer", "PLAY|ACTION")
async def answer(connection: TextConnection, arguments: str) -> Reply:
    """Answer the problem that 'practice' or 'daily' has shown.

    Give a play, as in 'answer 8/5 6/5', or a cube action: 'double',
    'no double', 'take' or 'drop'. Within 0.02 of the best is right.
    """
    coaching, lesson, user_id = connection.services.coaching, connection.lesson, connection.me.id
    attempt = Attempt(notation=arguments or None, cube=arguments)
    if lesson.day:
        return _answers(await coaching.daily.answer(user_id, attempt, lesson.day))
    if lesson.card is None:
        return "** There is nothing to answer. Type 'practice' or 'daily' first."
    card, verdict, due = await coaching.practice.answer(
        user_id, connection.address, lesson.card, attempt
    )
    lesson.card = None
    lines = list(_verdict(verdict, card.match_id))
    if card.note:
        lines.append(f"Your note: {card.note}")
    return [*lines, f"It comes back at {due:%Y-%m-%d %H:%M} UTC. Type 'practice' for the next."]


@command("tutor", "[on|off]")
async def tutor(connection: TextConnection, arguments: str) -> Reply:
    """Have your blunders stopped, in unrated games against a house bot.

    The tutor shows the better choice and lets you try again. Repeat your
    command to go ahead anyway. It stays on until you log out.
    """
    lesson = connection.lesson
    wanted = {"on": True, "off": False, "": not lesson.tutor}.get(arguments.lower())
    if wanted is None:
        return "** usage: tutor [on|off]"
    lesson.tutor = wanted
    if wanted:
        return "** The tutor is on, for unrated games against a house bot."
    return "** The tutor is off."


def _board(problem: Problem) -> Iterator[str]:
    seat = problem.seat
    names = with_seat(("Opponent", "Opponent"), seat, "You")
    yield from draw_board(problem.match, Viewpoint(names, seat, seat), PICTURE_STYLE)
    yield f"   {problem.xgid}"
    if problem.game.crawford:
        yield "This is the Crawford game."
    if problem.match.terms.jacoby:
        yield "The Jacoby rule applies."


def _asking(problem: Problem) -> Iterator[str]:
    yield from _board(problem)
    if dice := problem.game.dice:
        yield f"You are O, to play {dice[0]} {dice[1]}. Type 'answer' and your play."
    else:
        choices = " or ".join(f"'answer {action.words}'" for action in problem.cube_actions)
        yield f"You are O. Type {choices}."


def _verdict(verdict: Verdict, match_id: int | None) -> Iterator[str]:
    given, best = verdict.answer.replace("_", " "), verdict.solution.best
    if not verdict.correct:
        yield f"Wrong: {given} loses {verdict.loss:.3f}. The best is {best}."
    elif verdict.loss:
        yield f"Right: {given} is within {verdict.loss:.3f} of {best}."
    else:
        yield f"Right: {given} is the best."
    yield from option_lines(verdict.solution)
    if match_id:
        yield f"From game {verdict.solution.game} of match {match_id}."


def _answers(standing: Standing) -> Iterator[str]:
    assert standing.verdict is not None
    yield from _verdict(standing.verdict, standing.problem.match_id)
    yield f"Answers from {counted(standing.answered, 'player')}:"
    for given, loss, players in standing.answers:
        share = players / standing.answered
        yield f"  {share:>4.0%}  {given.replace('_', ' '):<28} {loss:.3f}"
