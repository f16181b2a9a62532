"""Studying one position: its analysis, its rollouts, and playing it out."""

import re
from collections.abc import Iterator

from gammond.analysis.rollouts import RolloutOrder, RolloutReport
from gammond.engine.position_text import analysis_lines, findings_lines
from gammond.engine.positions import Effort
from gammond.engine.rollout import USUAL_TRIALS
from gammond.engine.skills import ROSTER
from gammond.protocols.fibs.command_table import command, split_word
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.study.playing_out import STRONGEST_BOT

_OWN_ROLLOUT = re.compile(r"(?P<cancel>cancel +)?#?(?P<number>[0-9]{1,18})", re.I)
_NEW_ROLLOUT = re.compile(
    r"(?P<full>full +)?(?:(?P<trials>[0-9]{1,9}) +)?(?P<id>\S+) *(?P<plays>.*)", re.I
)


@command("position", "[deep] ID")
async def position(connection: TextConnection, arguments: str) -> Reply:
    """Show the best plays of a position or, with no dice, its cube decision.

    ID is an XGID or a GNU Backgammon id. 'deep' looks a roll further.
    """
    if not arguments:
        return "** Give an XGID or a GNU Backgammon id, as in 'position 4HPwATDgc/ABMA'."
    word, rest = split_word(arguments)
    effort, text = (Effort.DEEP, rest) if word.lower() == "deep" else (Effort.QUICK, arguments)
    analysis = await connection.services.positions.analyse(connection.address, text, effort)
    return analysis_lines(analysis)


@command("playout", "[BOT] ID")
async def play_out(connection: TextConnection, arguments: str) -> Reply:
    """Play a position out against a house bot, unrated.

    You take the side that must decide. ID is an XGID or a GNU Backgammon id.
    """
    if not arguments:
        return "** Give an XGID or a GNU Backgammon id, as in 'playout 4HPwATDgc/ABMA'."
    word, rest = split_word(arguments)
    named = any(word.lower() == each.name.lower() for each in ROSTER)
    bot, text = (word, rest) if named else (STRONGEST_BOT, arguments)
    connection.hold_events()
    await connection.services.playing_out.invite(connection.me.key, connection.address, text, bot)
    return f"** You invited {bot} to play the position out."


@command("rollout", "[[full] [TRIALS] ID [PLAY, ...]|[cancel] NUMBER]")
async def rollout(connection: TextConnection, arguments: str) -> Reply:
    """Roll out plays or a cube decision; list, show or cancel your rollouts.

    rollout ID                        the best three plays, or the cube
    rollout full 72 ID 24/13, 24/18 13/8   these plays, 72 whole games each
    rollout                           list yours
    rollout 7                         show one
    rollout cancel 7                  stop one
    """
    rollouts, me = connection.services.rollouts, connection.me
    if own := _OWN_ROLLOUT.fullmatch(arguments):
        act = rollouts.cancel if own["cancel"] else rollouts.find
        return _in_full(await act(me.id, int(own["number"])))
    if new := _NEW_ROLLOUT.fullmatch(arguments):
        order = RolloutOrder(
            xgid=new["id"],
            plays=[play for play in new["plays"].split(",") if play.strip()],
            trials=int(new["trials"] or USUAL_TRIALS),
            truncated=not new["full"],
        )
        started = await rollouts.start(me.account, connection.address, order)
        return f"Rollout {started.id} is queued. Type 'rollout {started.id}' to follow it."
    listed = await rollouts.latest(me.id, connection.address, None)
    return [line for each in listed for line in _heading(each)] or "You have no rollouts."


def _heading(report: RolloutReport) -> Iterator[str]:
    kind = "truncated" if report.truncated else "full"
    done = f"{report.trials_done}/{report.trials}"
    yield f"Rollout {report.id}, {kind}: {report.state}, {done} trials"
    yield f"  {report.xgid}"


def _in_full(report: RolloutReport) -> Iterator[str]:
    yield from _heading(report)
    if report.result:
        yield from findings_lines(report.result)
    if report.withheld:
        yield "  The result is withheld while the position stands in an unfinished match."
    if report.error:
        yield f"  {report.error}"
