"""The likelihood ratio of "these two go together" against chance, from one student's side."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from socialink.arrays import run_starts
from socialink.data.tables import DAY
from socialink.ties.evidence.cohorts import chances
from socialink.ties.evidence.lags import Lags
from socialink.ties.evidence.lookalikes import weigh_lookalikes
from socialink.ties.evidence.ratios import JOINS, RATES, by_rate, log_ratios, logistic, mixed
from socialink.ties.evidence.routines import part_of_day
from socialink.ties.evidence.scene import Batch, Scene
from socialink.ties.pairs import Pairs
from socialink.ties.sweep import Reach

# Encounters less than this many seconds apart, such as at a gate and then at a till, are one occasion.
OCCASION = 3600
# The test takes the sharp part of chance to be this many times as large as it was estimated to be.
MARGIN = 1.5
_FRIENDS_EACH = 2.0
_TIGHT_ENOUGH = 0.3
_NEGLIGIBLE = 1e-4
# Below these first log-odds a pair is too far from clear for its lookalikes to need weighing.
_PROMISING = -6.0


@dataclass(frozen=True, eq=False)
class Model:
    """What is learnt from a log: companions' lags, the cohorts' shares, and each kind of tie's share."""

    lags: Lags
    near: Reach
    shares: np.ndarray
    kinds: np.ndarray

    @property
    def closed(self) -> float:
        """From 0, where a friend joins another's outing only now and then, to 1, where circles go as one."""
        _, sometimes, mostly = self.kinds.sum(axis=1)
        return float(np.interp(np.log(mostly / sometimes), (-0.5, 0.6), (0, 1)))


@dataclass(frozen=True, eq=False)
class Weighed:
    """`pairs` has the sums for each pair of a batch. `company` is each encounter's probability of being
    company if its pair is a tie, and `kinds` each pair's probability of each kind of tie."""

    pairs: Pairs
    company: np.ndarray
    kinds: np.ndarray


@njit(nogil=True, cache=True)
def first_of_occasion(start: np.ndarray, time: np.ndarray) -> np.ndarray:
    first = np.zeros(len(time), np.bool_)
    for pair in range(len(start) - 1):
        last = time[start[pair]] - OCCASION
        for each in range(start[pair], start[pair + 1]):
            if time[each] - last >= OCCASION:
                first[each], last = True, time[each]
    return first


def first_prior(scene: Scene, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Log-odds of a tie before the log has been weighed: a few friends in class and a few outside."""
    among = np.where(scene.classes.shared(a, b), 30, max(len(scene.sizes), 30))
    return np.log(_FRIENDS_EACH / among)


def weigh(scene: Scene, batch: Batch, model: Model) -> Weighed:
    """Weigh each pair of `batch`.

    Its sums: `ratio`, the log likelihood ratio of a tie; `tie`, `routine` and `crowd`, those of a tie and its
    lookalikes with the test's margin; `timing` and `privacy`, which need no routine; the `meetings` within γ,
    the `company` among them, and the `days` with a close one.
    """
    found, lags, visits = batch.encounters, model.lags, scene.visits
    pairs, turn = len(found.a), found.turn
    pair = np.repeat(np.arange(pairs), np.diff(found.start))
    time, local = visits.time[batch.own][turn], visits.local[batch.own]
    counted = first_of_occasion(found.start, time)
    routine, waves, sharp, sharpest = chances(scene, batch, lags, model.shares)
    # Either student may have followed the other, so both routines count.
    routine = (routine / np.sqrt(scene.routines.chance[batch.own]))[turn]
    slow = routine * np.sqrt(scene.routines.chance[found.theirs]) + waves[turn] + 1e-9
    tight = lags.tight[found.lag]
    ratio, margined = tight / (slow + sharp[turn]), slow + (MARGIN * sharpest)[turn]
    size_a, size_b = scene.sizes[found.a], scene.sizes[found.b]
    cost = (np.sqrt(size_a * size_b)[:, None] * RATES).astype(np.float32)

    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, found.start[:-1])

    close = np.flatnonzero(counted & (tight > 0.01))
    close_start, close_pair, close_ratio = np.searchsorted(close, found.start), pair[close], ratio[close]
    rates, prior = model.kinds.sum(axis=0), first_prior(scene, found.a, found.b)
    alone, of_rate = mixed(by_rate(close_start, close_ratio) - cost, rates)
    odds = (of_rate * RATES).sum(axis=1).astype(np.float32)[pair] * ratio

    # A visit is an outing if some other regular is probably company there, judged on their other encounters.
    elsewhere = (alone + prior)[close_pair] - np.log1p(odds[close])
    regular = (found.rough > found.bars[:, 1])[close_pair]
    vouch = np.minimum(odds[close] * logistic(elsewhere), 1e3) * regular
    outing_odds = np.bincount(turn[close], vouch, len(batch.own))
    outing = outing_odds / (1 + outing_odds)
    by_others = np.maximum(outing_odds[turn[close]] - vouch, 0)
    present, able = tight[close] > _TIGHT_ENOUGH, np.minimum(np.sqrt(size_b / size_a), 1)
    out = (by_others / (1 + by_others) * able[close_pair] * present).astype(np.float32)
    missed = np.bincount(visits.student[batch.own], outing)[found.a]
    missed = np.maximum(missed - np.bincount(close_pair, outing[turn[close]] * present, pairs), 0)
    absent = (np.log1p(-able[:, None] * JOINS) * missed[:, None]).astype(np.float32)
    stays = (1 - JOINS[:, None]).astype(np.float32)
    costs = (stays * cost[:, None] - absent[:, :, None]).reshape(pairs, model.kinds.size)

    log_ratio, kinds = mixed(log_ratios(close_start, close_ratio, out, JOINS) - costs, model.kinds)
    safe = log_ratios(close_start, tight[close] / margined[close], out, JOINS) - costs
    promising = log_ratio > np.maximum(_PROMISING - prior, 0)
    rows = np.flatnonzero(counted & promising[pair])
    by_part = scene.routines.by_part
    lookalikes = weigh_lookalikes(
        (promising.cumsum() - 1)[pair[rows]],
        part_of_day(local)[turn[rows]],
        found.lag[rows],
        margined[rows],
        np.sqrt(by_part[found.a[promising]] * by_part[found.b[promising]]),
        lags,
        rates,
    )
    accounts = np.tile(mixed(safe, model.kinds)[0], (len(lookalikes), 1))
    accounts[:, promising] += np.array(list(lookalikes.values()))

    sparse = np.float32(scene.profiles.sparse)
    company = (1 - sparse) * odds / (1 + odds) + sparse * tight / (1 + tight)
    meets = np.abs(visits.time[found.theirs] - time) <= visits.window
    privacy = np.zeros(pairs, np.float32)
    if sparse > _NEGLIGIBLE:
        crowd = np.maximum(scene.wide.high[batch.own] - scene.wide.low[batch.own] - 1, 1).astype(np.float32)
        visitors = scene.profiles.visitors[visits.place[batch.own]]
        privacy = np.log(total(counted / crowd[turn]) * total(counted / visitors[turn]))
    telling = close[tight[close] > 1]
    day = (local // DAY)[turn[telling]]
    new_day = run_starts(pair[telling], day)
    sums = {
        "a": found.a,
        "b": found.b,
        "ratio": log_ratio,
        **dict(zip(lookalikes, accounts, strict=True)),
        "timing": total(counted * np.log((1 + lags.tight) / 2)[found.lag]),
        "privacy": privacy,
        "meetings": total(meets.astype(np.int32)),
        "days": np.bincount(pair[telling], new_day, pairs),
        "company": total(company * meets),
    }
    return Weighed(sums, company, kinds)
