"""The leaderboard, and each player's page."""

from datetime import UTC, date, datetime
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, Field, field_validator

from gammond.archive.history import History
from gammond.archive.imports import Imports
from gammond.model.accounts import Account
from gammond.rules.performance import FEWEST_DECISIONS
from gammond.rules.rating import LIVE_POOL, PROVISIONAL_BELOW
from gammond.store.history import MatchFilter, Page, RatingPoint, Result
from gammond.store.matches import MatchSummary
from gammond.store.rankings import ACTIVE_FOR, Board
from gammond.store.tables.base import MAX_ID
from gammond.study.insights import Breakdown
from gammond.web.api.queries import EARLIEST_DAY, IN_TURN, Pool, ThePlayer, find_zone
from gammond.web.archives import TheHistory, TheImports, ThePlayers
from gammond.web.context import TheServices, Viewer
from gammond.web.pages.charts import Chart, Sample
from gammond.web.templating import render_for

router = APIRouter(dependencies=[IN_TURN])

PLAYERS_PER_PAGE = 50


class HistoryForm(BaseModel):
    """The address of a player's page, as its form fills it in."""

    opponent: str | None = Field(None, max_length=100)
    result: Result | None = None
    since: date | None = Field(None, ge=EARLIEST_DAY)
    until: date | None = Field(None, ge=EARLIEST_DAY)
    tz: str | None = None
    before: int | None = Field(None, gt=0, le=MAX_ID)
    imports_before: int | None = Field(None, gt=0, le=MAX_ID)

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_absent(cls, value: object) -> object:
        return (value.strip() or None) if isinstance(value, str) else value

    @property
    def zone(self) -> ZoneInfo:
        """UTC if the browser names no zone that is known here. The form says which it is."""
        return find_zone(self.tz or "") or ZoneInfo("UTC")

    @property
    def filters(self) -> str:
        """As a query string, without the paging."""
        given = self.model_dump(exclude={"tz", "before", "imports_before"}, exclude_none=True)
        return urlencode(given | ({"tz": self.zone.key} if self.since or self.until else {}))


@router.get("/players")
async def leaderboard(
    services: TheServices,
    players: ThePlayers,
    viewer: Viewer,
    name: Annotated[str, Query(max_length=100)] = "",
    page: Annotated[int, Query(gt=0)] = 1,
    board: Board = Board.PEOPLE,
    pool: Pool = LIVE_POOL,
) -> Response:
    name = name.strip()
    found = await players.search(name, PLAYERS_PER_PAGE) if name else []
    if len(found) == 1:
        return RedirectResponse(f"/players/{found[0].name}", HTTPStatus.SEE_OTHER)
    first = (page - 1) * PLAYERS_PER_PAGE + 1
    ranked = await players.ranks(first, first + PLAYERS_PER_PAGE, pool=pool, board=board)
    return render_for(
        viewer,
        "review/players.html",
        ranked=ranked[:PLAYERS_PER_PAGE],
        online={player.id for player in ranked if services.directory.with_id(player.id)},
        page=page,
        board=board,
        active_days=ACTIVE_FOR.days,
        provisional_below=PROVISIONAL_BELOW,
        pool=pool,
        has_next=len(ranked) > PLAYERS_PER_PAGE,
        sought=name,
        found=found,
    )


@router.get("/players/{name}")
async def player(
    account: ThePlayer,
    services: TheServices,
    players: ThePlayers,
    history: TheHistory,
    imports: TheImports,
    viewer: Viewer,
    form: Annotated[HistoryForm, Query()],
) -> HTMLResponse:
    is_own = viewer is not None and viewer.id == account.id
    opponent = await players.find(form.opponent) if form.opponent else None
    rival = opponent or (None if is_own else viewer)
    matches = await _filtered_history(history, account, opponent, form)
    ratings = (await history.ratings(account.id)).items
    performances = await history.performances(account.id)
    prs = [
        Sample(played.pr, played.started_at, played.match_id)
        for played in performances
        if played.decisions >= FEWEST_DECISIONS
    ]
    insights = await services.coaching.insights.of(account.id, viewer.id if viewer else None)
    return render_for(
        viewer,
        "review/player.html",
        profile=await services.lobby.profile(account),
        status=services.directory.status_of(account.name),
        fewest_decisions=FEWEST_DECISIONS,
        career=await history.career(account.id),
        rating_chart=_rating_chart(ratings),
        other_ratings=[
            (each, _rating_chart((await history.ratings(account.id, pool=each.pool)).items))
            for each in await players.ratings_of(account.id)
        ],
        holiday=await services.matches.holiday(account.id),
        pr_chart=Chart.of(prs, low_is_good=True) if prs else None,
        changes=await history.rating_gains(account.id, matches.items),
        prs={sample.match_id: sample.value for sample in prs},
        form=form,
        opponent=opponent,
        matches=matches,
        display_names=await players.display_names(
            {user_id for match in matches.items for user_id in match.player_ids}
        ),
        rival=rival,
        versus=rival and await history.head_to_head(account.id, rival.id),
        is_own=is_own,
        placings=await services.bulletin.placings(account.id),
        imports=is_own and await imports.of(account.id, before=form.imports_before),
        own_names=await _own_names(imports, account) if is_own else {},
        analysis_states=await imports.analysis_states(account.id) if is_own else {},
        insights=insights,
        month_chart=_month_chart(insights),
        most_bytes=services.settings.max_body_bytes,
        most_zip_bytes=services.settings.max_zip_bytes,
    )


async def _own_names(imports: Imports, account: Account) -> dict[str, bool]:
    """The names to choose from, and whether each has been chosen."""
    chosen = await imports.names(account.id)
    folded = {name.casefold() for name in chosen}
    others = [
        name for name in await imports.frequent_names(account.id) if name.casefold() not in folded
    ]
    return dict.fromkeys(chosen, True) | dict.fromkeys(others, False)


async def _filtered_history(
    history: History, account: Account, opponent: Account | None, form: HistoryForm
) -> Page[MatchSummary]:
    if form.opponent and opponent is None:
        return Page([], None)
    wanted = MatchFilter(
        opponent.id if opponent else None, form.result, form.since, form.until, form.zone
    )
    return await history.matches(account.id, wanted, before=form.before)


def _month_chart(insights: Breakdown) -> Chart | None:
    """Once two months have enough decisions for a PR."""
    samples = [
        Sample(rate.pr, datetime.strptime(month, "%Y-%m").replace(tzinfo=UTC))
        for month, rate in insights.months.items()
        if rate.pr is not None and rate.decisions >= FEWEST_DECISIONS
    ]
    return Chart.of(samples, low_is_good=True) if len(samples) > 1 else None


def _rating_chart(newest_first: list[RatingPoint]) -> Chart | None:
    if not newest_first:
        return None
    oldest = newest_first[-1]
    samples = [Sample(point.after, point.at, point.match_id) for point in reversed(newest_first)]
    return Chart.of([Sample(oldest.before, oldest.at, oldest.match_id), *samples])
