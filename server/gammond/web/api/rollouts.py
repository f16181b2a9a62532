"""The caller's rollouts."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict

from gammond.analysis.rollouts import RolloutOrder, RolloutReport
from gammond.web.api.queries import IN_TURN
from gammond.web.context import Caller, TheServices, TheVisitor

router = APIRouter(prefix="/rollouts", tags=["positions"])


class NewRollout(RolloutOrder):
    model_config = ConfigDict(extra="forbid")


class RolloutList(BaseModel):
    rollouts: list[RolloutReport]


@router.post("", status_code=HTTPStatus.ACCEPTED)
async def start_rollout(
    order: NewRollout, services: TheServices, caller: Caller, visitor: TheVisitor
) -> RolloutReport:
    """Queue a rollout of some plays, or of a cube decision."""
    return await services.rollouts.start(caller, visitor.address, order)


@router.get("", dependencies=[IN_TURN])
async def list_rollouts(
    services: TheServices,
    caller: Caller,
    visitor: TheVisitor,
    xgid: Annotated[str | None, Query(description="Only those of this position.")] = None,
) -> RolloutList:
    """Your latest ten, newest first."""
    return RolloutList(rollouts=await services.rollouts.latest(caller.id, visitor.address, xgid))


@router.get("/{rollout_id}", dependencies=[IN_TURN])
async def read_rollout(rollout_id: int, services: TheServices, caller: Caller) -> RolloutReport:
    """Its progress, and its result so far."""
    return await services.rollouts.find(caller.id, rollout_id)


@router.delete("/{rollout_id}", dependencies=[IN_TURN])
async def cancel_rollout(rollout_id: int, services: TheServices, caller: Caller) -> RolloutReport:
    """Stop it, and keep the result so far."""
    return await services.rollouts.cancel(caller.id, rollout_id)
