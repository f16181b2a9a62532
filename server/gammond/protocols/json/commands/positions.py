"""Studying one position: its analysis, its rollouts, and playing it out."""

from typing_extensions import TypedDict

from gammond.analysis.rollouts import RolloutOrder, RolloutReport
from gammond.engine.positions import Effort, PositionAnalysis, Rolls
from gammond.protocols.json import shapes
from gammond.protocols.json.command_table import command
from gammond.protocols.json.commands.matchmaking import Sent
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request
from gammond.study.playing_out import STRONGEST_BOT


class OfPosition(Request):
    xgid: str


class AnalysePosition(OfPosition):
    effort: Effort = Effort.QUICK
    play: str | None = None


class PlayOut(OfPosition):
    name: str = STRONGEST_BOT


class StartRollout(Request, RolloutOrder):
    pass


class ListRollouts(Request):
    xgid: str | None = None


class CancelRollout(Request):
    rollout: int


class Analysed(TypedDict):
    analysis: PositionAnalysis


class RollsValued(TypedDict):
    rolls: Rolls


class OneRollout(TypedDict):
    rollout: RolloutReport


class OwnRollouts(TypedDict):
    rollouts: list[RolloutReport]


@command("position", AnalysePosition)
async def position(connection: JsonConnection, request: AnalysePosition) -> Analysed:
    """The ranked plays of a position or, with no dice, its cube decision."""
    analysis = await connection.services.positions.analyse(
        connection.address, request.xgid, request.effort, request.play
    )
    return {"analysis": analysis}


@command("position_rolls", OfPosition)
async def position_rolls(connection: JsonConnection, request: OfPosition) -> RollsValued:
    """How each of the 21 rolls fares."""
    return {"rolls": await connection.services.positions.rolls(connection.address, request.xgid)}


@command("play_out", PlayOut)
async def play_out(connection: JsonConnection, request: PlayOut) -> Sent:
    """Invite a house bot to an unrated match from a position. You take the side to decide."""
    sent = await connection.services.playing_out.invite(
        connection.me.key, connection.address, request.xgid, request.name
    )
    return {"invitation": sent and shapes.invitation_json(sent)}


@command("rollout", StartRollout)
async def rollout(connection: JsonConnection, request: StartRollout) -> OneRollout:
    """Queue a rollout of some plays, or of a cube decision."""
    rollouts, account = connection.services.rollouts, connection.me.account
    return {"rollout": await rollouts.start(account, connection.address, request)}


@command("rollouts", ListRollouts)
async def list_rollouts(connection: JsonConnection, request: ListRollouts) -> OwnRollouts:
    """Your latest ten rollouts, with their progress and results."""
    rollouts = connection.services.rollouts
    return {"rollouts": await rollouts.latest(connection.me.id, connection.address, request.xgid)}


@command("cancel_rollout", CancelRollout)
async def cancel_rollout(connection: JsonConnection, request: CancelRollout) -> OneRollout:
    """Stop a rollout, and keep its result so far."""
    return {"rollout": await connection.services.rollouts.cancel(connection.me.id, request.rollout)}
