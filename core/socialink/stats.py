"""Folds and false discovery rates, without the slow imports of scikit-learn and `scipy.stats`."""

import numpy as np

FOLDS = 5


def stratified_folds(classes: np.ndarray, seed: int) -> np.ndarray:
    """A fold number for each row, at random but with every class spread evenly."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    return shuffled[classes[shuffled].argsort(kind="stable")].argsort() % FOLDS


def false_discovery_rates(p_value: np.ndarray, tests: float) -> np.ndarray:
    """Benjamini and Hochberg's q-values among `tests` tests, of which those not listed have p = 1."""
    order = np.argsort(p_value)[::-1]
    q_value = np.empty(len(order))
    q_value[order] = np.minimum.accumulate(p_value[order] * tests / np.arange(len(order), 0, -1))
    return np.minimum(q_value, 1)
