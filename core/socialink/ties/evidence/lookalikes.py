"""Shared routines that look like a tie, such as roommates' breakfasts, weighed against a real one."""

from itertools import combinations_with_replacement

import numpy as np

from socialink.ties.evidence.lags import Lags
from socialink.ties.evidence.ratios import RATES, by_rate, mixed
from socialink.ties.evidence.routines import PARTS_OF_DAY

# Every choice of one or two parts of the day, as choices × parts.
_CONFINED = np.array(
    [np.isin(range(PARTS_OF_DAY), two) for two in combinations_with_replacement(range(PARTS_OF_DAY), 2)],
    np.float32,
)
_ALL_DAY = np.ones((1, PARTS_OF_DAY), np.float32)
# The share of ties that keep to one or two parts of the day, such as friends who only lunch together.
_CONFINED_TIES = 0.2


def weigh_lookalikes(
    pair: np.ndarray,
    part: np.ndarray,
    lag: np.ndarray,
    chance: np.ndarray,
    chances_to_meet: np.ndarray,
    lags: Lags,
    rates: np.ndarray,
) -> dict[str, np.ndarray]:
    """Log likelihood ratios for each pair, against a tie that shows all day, of three other accounts.

    `tie` also allows for one that keeps to a part or two of the day, if the two arrive sharply together.
    `routine` keeps to a part or two with arrivals minutes apart, and `crowd` is looser still, but all day.
    The first four arguments have an entry per encounter; `chances_to_meet` is pairs × parts of the day.
    """
    segment = pair * PARTS_OF_DAY + part
    order = np.argsort(segment, kind="stable")
    start = np.searchsorted(segment[order], np.arange(chances_to_meet.size + 1))
    lag, chance, cost = lag[order], chance[order], chances_to_meet[:, :, None] * RATES.astype(np.float32)

    def by_part(shape: np.ndarray) -> np.ndarray:
        return by_rate(start, shape[lag] / chance).reshape(cost.shape) - cost

    def over(choices: np.ndarray, shapes: list[np.ndarray], of_rate: np.ndarray) -> np.ndarray:
        grid = np.hstack([choices @ by_part(shape) for shape in shapes])
        prior = np.tile(of_rate, grid.shape[1])
        return mixed(grid.reshape(len(grid), len(prior)), prior)[0]

    # Within a part of the day, rates run higher than those learnt for the whole of it.
    any_rate = rates + 1 / len(rates)
    plain = over(_ALL_DAY, [lags.tight], rates)
    sharp = over(_CONFINED, [lags.sharp], any_rate) - plain
    return {
        "tie": np.logaddexp(np.log(1 - _CONFINED_TIES), np.log(_CONFINED_TIES) + sharp),
        "routine": over(_CONFINED, lags.routines, any_rate) - plain,
        "crowd": over(_ALL_DAY, lags.crowds, rates) - plain,
    }
