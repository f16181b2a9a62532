"""The one module that touches bgsage. Only worker processes import it.

bgsage checks nothing, so everything is checked here on the way in and on the way out. Its compiled
module is called directly: its Python front deepens every legal play, and reads all its weights from
disk again for each cube decision.
"""

import math
import operator
from functools import lru_cache

import bgbot_cpp
from bgsage.weights import bearoff_db_path, default_weights

from gammond.engine.errors import CannotJudge, EngineFailure
from gammond.engine.situation import MAX_AWAY, Chances, Evaluation, Owner, Plan, Situation, Trials
from gammond.rules.position import BAR, CHECKERS, OFF, Position

_DEPTHS = range(3)
_ROUNDING = 0.001
_OWNERS = {
    Owner.CENTRE: bgbot_cpp.CubeOwner.CENTERED,
    Owner.MOVER: bgbot_cpp.CubeOwner.PLAYER,
    Owner.OPPONENT: bgbot_cpp.CubeOwner.OPPONENT,
}
_PLANS = {
    "purerace": Plan.RACE,
    "racing": Plan.RACE,
    "priming": Plan.PRIME,
    "attacking": Plan.ATTACK,
    "anchoring": Plan.ANCHOR,
}


class Sage:
    """The neural networks and the bearoff database, loaded once."""

    def __init__(self) -> None:
        weights = default_weights()
        networks = bgbot_cpp.create_strategy(
            weights.strategy_type, weights.weight_paths_list, weights.hidden_sizes_list
        )
        self._bearoffs = bgbot_cpp.BearoffDB()
        if not self._bearoffs.load(bearoff_db_path() or ""):
            raise EngineFailure("bgsage's bearoff database is missing.")
        self._strategy = bgbot_cpp.BearoffStrategy(networks, self._bearoffs)
        self._rollouts: dict[tuple[int, int], bgbot_cpp.RolloutStrategy] = {}

    def evaluate(
        self, situation: Situation, depth: int, origin: Position | None = None
    ) -> Evaluation:
        """The mover's prospects before rolling, with the cube used well, `depth` rolls ahead.

        Plays that are to be compared give the position they start from as `origin`, so that the
        same network judges them all.
        """
        _check_stakes(situation)
        if depth not in _DEPTHS:
            raise CannotJudge(f"The engine looks 0 to {_DEPTHS[-1]} rolls ahead, not {depth}.")
        position = situation.position
        board = _board(position)
        if position.mover[OFF] == CHECKERS:
            raise CannotJudge("The mover has no checkers left.")
        if position.opponent[OFF] == CHECKERS:
            won = Chances.certain(position.worst_loss())
            return Evaluation(self.cubeless_equity(situation.flipped(), won), won).flipped()
        answer = bgbot_cpp.cubeful_probs_and_equity_nply(
            board,
            _OWNERS[situation.owner],
            self._strategy,
            depth + 1,  # bgsage counts the evaluation itself as a ply
            cube_value=situation.cube,
            away1=situation.away[0],
            away2=situation.away[1],
            is_crawford=situation.crawford,
            jacoby=situation.jacoby,
            beaver=situation.beavers,
            bearoff_db=self._bearoffs,
            root_board=_board(origin) if origin else (),
        )
        chances = _checked_chances(answer["probs"])
        if situation.cubeless:
            return Evaluation(self.cubeless_equity(situation, chances), chances)
        return Evaluation(_checked_equity(answer["equity"]), chances)

    def roll_out(self, situation: Situation, games: int, turns: int, seed: int) -> Trials:
        """Play at depth 0 for `turns`, or with 0 to the end. Luck is measured and taken out."""
        _check_stakes(situation)
        if CHECKERS in (situation.position.mover[OFF], situation.position.opponent[OFF]):
            equity, chances = self.evaluate(situation, 0)
            return Trials(equity, 0.0, equity, 0.0, chances)
        rollout = self._rollout(games, turns)
        rollout.set_seed(seed)
        answer = rollout.cube_decision(
            _board(situation.position),
            situation.cube,
            _OWNERS[situation.owner],
            away1=situation.away[0],
            away2=situation.away[1],
            is_crawford=situation.crawford,
            jacoby=situation.jacoby,
            beaver=False,  # or a take that should be a beaver comes back doubled
            max_cube_value=int(situation.cubeless),
        )
        rollout.clear_internal_caches()
        keys = "equity_nd", "equity_nd_se", "equity_dt", "equity_dt_se"
        kept, kept_error, taken, taken_error = (_checked_equity(answer[key]) for key in keys)
        # Taking luck out can leave a small chance below 0, which further games even out.
        chances = Chances(*map(_checked_equity, answer["probs"]))
        if situation.cubeless:  # bgsage's cubeful figures are then wrong at a match score
            kept, kept_error = self.cubeless_equity(situation, chances), answer["cubeless_se"]
        return Trials(kept, kept_error, taken, taken_error, chances)

    def _rollout(self, games: int, turns: int) -> bgbot_cpp.RolloutStrategy:
        if (games, turns) not in self._rollouts:
            weights = default_weights()
            rollout = bgbot_cpp.create_rollout(
                weights.strategy_type,
                weights.weight_paths_list,
                weights.hidden_sizes_list,
                n_trials=games,
                truncation_depth=turns,
                n_threads=1,
                ultra_late_threshold=9999,  # from that turn on, it would cut corners
            )
            bgbot_cpp.rollout_set_bearoff_db(rollout, self._bearoffs)
            self._rollouts[games, turns] = rollout
        return self._rollouts[games, turns]

    def cubeless_equity(self, situation: Situation, chances: Chances) -> float:
        """What `chances` are worth to the mover if the cube stays where it is."""
        _check_stakes(situation)
        if situation.for_money:
            return chances.points if situation.gammons_count else 2 * chances.win - 1
        score = _score(situation)
        return _checked_equity(bgbot_cpp.mwc2eq(bgbot_cpp.cubeless_mwc(chances, *score), *score))

    def rescale(self, equity: float, source: Situation, target: Situation) -> float:
        """An equity at the cube of `source`, in units of the cube of `target`."""
        _check_stakes(source)
        _check_stakes(target)
        if source.for_money:
            return equity * source.cube / target.cube
        match_chance = bgbot_cpp.eq2mwc(equity, *_score(source))
        return _checked_equity(bgbot_cpp.mwc2eq(match_chance, *_score(target)))

    def plan(self, position: Position) -> Plan:
        return _PLANS[bgbot_cpp.classify_game_plan(_board(position))]


def _score(situation: Situation) -> tuple[int, int, int, bool]:
    return *situation.away, situation.cube, situation.crawford


@lru_cache(maxsize=16)  # the origin is the same for hundreds of plays
def _board(position: Position) -> tuple[int, ...]:
    """bgsage's board: the opponent's bar, the mover's 24 points, the mover's bar."""
    mover, opponent = position
    if not (len(mover) == len(opponent) == BAR + 1 and sum(mover) == sum(opponent) == CHECKERS):
        raise CannotJudge(f"A side has {CHECKERS} checkers on {BAR + 1} places.")
    own, other = mover[1:BAR], opponent[BAR - 1 : OFF : -1]
    if any(map(operator.mul, own, other)):
        raise CannotJudge("Both players have checkers on one point.")
    return opponent[BAR], *map(operator.sub, own, other), mover[BAR]


def _check_stakes(situation: Situation) -> None:
    away = situation.away
    if situation.cube < 1 or situation.cube.bit_count() != 1:
        raise CannotJudge(f"A cube cannot show {situation.cube}.")
    if situation.crawford and 1 not in away:
        raise CannotJudge("In the Crawford game a player needs one point.")
    if situation.for_money:
        return
    if min(away) < 1 or max(away) > MAX_AWAY:
        raise CannotJudge(f"The engine knows scores from 1-away to {MAX_AWAY}-away.")
    if situation.jacoby or situation.beavers:
        raise CannotJudge("The Jacoby rule and beavers belong to money play.")


def _checked_chances(outputs: list[float]) -> Chances:
    """The networks' outputs are independent, so a gammon may come out likelier than a win."""
    win, win_gammon, win_backgammon, lose_gammon, lose_backgammon = outputs
    if 0 <= win_backgammon <= win_gammon <= win and 0 <= lose_backgammon <= lose_gammon <= 1 - win:
        return Chances(*outputs)
    if not all(-_ROUNDING <= output <= 1 + _ROUNDING for output in outputs):
        raise EngineFailure(f"The engine gave impossible chances: {outputs}.")
    win, win_gammon, win_backgammon, lose_gammon, lose_backgammon = (
        min(max(output, 0.0), 1.0) for output in outputs
    )
    win_gammon, lose_gammon = min(win_gammon, win), min(lose_gammon, 1 - win)
    return Chances(
        win,
        win_gammon,
        min(win_backgammon, win_gammon),
        lose_gammon,
        min(lose_backgammon, lose_gammon),
    )


def _checked_equity(equity: float) -> float:
    if not math.isfinite(equity):
        raise EngineFailure(f"The engine gave an impossible equity: {equity}.")
    return equity
