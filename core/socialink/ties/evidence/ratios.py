"""Likelihood ratios of going together, on a grid of the kinds of friendship."""

import numpy as np
from numba import njit

# On what share of visits two friends go together, and how often one comes along when the other is out with
# someone else.
RATES = np.array([0.004, 0.012, 0.035, 0.1, 0.3])
JOINS = np.array([0.0, 0.25, 0.6])


@njit(nogil=True, cache=True)
def log_ratios(start: np.ndarray, ratio: np.ndarray, out: np.ndarray, joins: np.ndarray) -> np.ndarray:
    """Pairs × joins × RATES: Σ ln(1 − join · out + ((1 − join) · rate + join · out) · ratio)."""
    grid = len(joins) * len(RATES)
    join = np.array([joins[kind // len(RATES)] for kind in range(grid)])
    rate = np.array([RATES[kind % len(RATES)] * (1 - join[kind]) for kind in range(grid)])
    sums, product = np.zeros((len(start) - 1, grid), np.float32), np.ones(grid)
    for pair in range(len(sums)):
        for each in range(start[pair], start[pair + 1]):
            for kind in range(grid):
                product[kind] *= 1 + rate[kind] * ratio[each] + join[kind] * out[each] * (ratio[each] - 1)
            # One logarithm serves many factors, but not so many that their product overflows.
            if each + 1 == start[pair + 1] or (each - start[pair]) % 24 == 23:
                for kind in range(grid):
                    sums[pair, kind] += np.log(product[kind])
                    product[kind] = 1
    return sums


def by_rate(start: np.ndarray, ratio: np.ndarray) -> np.ndarray:
    """Pairs × RATES: Σ ln(1 + rate · ratio), for two who keep no other company."""
    return log_ratios(start, ratio, ratio, JOINS[:1])


def logistic(log_odds: np.ndarray) -> np.ndarray:
    # Not SciPy's `expit`, which `ties` would otherwise never have to load.
    return np.exp(-np.logaddexp(0, -log_odds))


def mixed(log_ratio: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of pairs × kinds: the log ratio averaged over kinds, and each kind's posterior probability."""
    log_ratio = np.ascontiguousarray(log_ratio.T)
    top = log_ratio.max(axis=0)
    weight = np.exp(log_ratio - top) * (prior / prior.sum()).astype(np.float32).reshape(-1, 1)
    total = weight.sum(axis=0)
    return top + np.log(total), (weight / total).T
