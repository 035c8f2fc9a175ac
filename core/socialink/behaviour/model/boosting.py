"""Gradient boosting with symmetric trees.

Every node of a level asks the same question, and one tree serves all classes. That suits the small, noisy
tables of a school, and the kernels release the interpreter lock, so that folds run side by side.
"""

from itertools import pairwise

import numba
import numpy as np
from scipy.special import softmax

from socialink.progress import Progress

STAGES = (5, 15, 30, 50, 80, 120, 170, 230, 300)
_TREES_AT_A_TIME = 10
_ROW_SHARE = 0.6
_COLUMN_SHARE = 0.5
# Imaginary rows with no error in each leaf, which pull small leaves towards zero.
SHRINKAGE = 3.0


@numba.njit(nogil=True, cache=True)
def best_split(
    bins: np.ndarray,
    rows: np.ndarray,
    leaf: np.ndarray,
    errors: np.ndarray,
    columns: np.ndarray,
    leaves: int,
    width: int,
) -> tuple[int, int]:
    """The column and bin that, cutting all `leaves` at once, remove the most squared error.

    `bins` is column × row, with values under `width`. `leaf` and `errors` (output × row) follow `rows`.
    """
    best, best_column, best_cut = -1.0, columns[0], 0
    cell = np.empty(len(rows), np.uint32)
    counts = np.empty(leaves * width)
    sums = np.empty(leaves * width)
    gains = np.empty(width)
    for column in columns:
        values = bins[column]
        counts[:] = 0.0
        gains[:] = 0.0
        for i in range(len(rows)):
            cell[i] = leaf[i] * width + values[rows[i]]
            counts[cell[i]] += 1.0
        for start in range(0, leaves * width, width):
            for at in range(start + 1, start + width):
                counts[at] += counts[at - 1]
        for error in errors:
            sums[:] = 0.0
            for i in range(len(rows)):
                sums[cell[i]] += error[i]
            for start in range(0, leaves * width, width):
                below, held = sums[start : start + width], counts[start : start + width]
                for cut in range(1, width):
                    below[cut] += below[cut - 1]
                total, size = below[width - 1], held[width - 1]
                for cut in range(width):
                    left, right = held[cut] + SHRINKAGE, size - held[cut] + SHRINKAGE
                    above = total - below[cut]
                    gains[cut] += (below[cut] * below[cut] * right + above * above * left) / (left * right)
        for cut in range(width):
            if gains[cut] > best:
                best, best_column, best_cut = gains[cut], column, cut
    return best_column, best_cut


@numba.njit(nogil=True, cache=True)
def add_trees(bins: np.ndarray, splits: np.ndarray, values: np.ndarray, scores: np.ndarray) -> None:
    """Add each tree's leaf values (tree × output × leaf) to `scores` (output × row)."""
    leaf = np.empty(bins.shape[1], np.uint8)
    for tree in range(len(splits)):
        leaf[:] = 0
        for level in range(splits.shape[1]):
            column, cut = bins[splits[tree, level, 0]], splits[tree, level, 1]
            for i in range(len(leaf)):
                leaf[i] = 2 * leaf[i] + (column[i] > cut)
        for output in range(len(scores)):
            for i in range(len(leaf)):
                scores[output, i] += values[tree, output, leaf[i]]


@numba.njit(nogil=True, cache=True)
def _grow(
    bins: np.ndarray,
    width: int,
    target: np.ndarray,
    scores: np.ndarray,
    samples: np.ndarray,
    columns: np.ndarray,
    splits: np.ndarray,
    values: np.ndarray,
) -> None:
    """Fill `splits` and `values` with a tree for each row of `samples`, and update `scores`."""
    outputs, size = len(target), samples.shape[1]
    rate, damping = (0.06, SHRINKAGE) if outputs == 1 else (0.12, SHRINKAGE / 6)
    errors, curvature = np.empty((outputs, size)), np.ones((outputs, size))
    leaf = np.empty(size, np.uint32)
    weights = np.empty(values.shape[2])
    for tree in range(len(samples)):
        rows = samples[tree]
        for i in range(size):
            if outputs == 1:
                errors[0, i] = target[0, rows[i]] - scores[0, rows[i]]
                continue
            total = 0.0
            for output in range(outputs):
                errors[output, i] = np.exp(scores[output, rows[i]])
                total += errors[output, i]
            for output in range(outputs):
                share = errors[output, i] / total
                errors[output, i] = target[output, rows[i]] - share
                curvature[output, i] = share * (1 - share)
        leaf[:] = 0
        for level in range(splits.shape[1]):
            column, cut = best_split(bins, rows, leaf, errors, columns[tree, level], 1 << level, width)
            splits[tree, level, 0], splits[tree, level, 1] = column, cut
            for i in range(size):
                leaf[i] = 2 * leaf[i] + (bins[column, rows[i]] > cut)
        for output in range(outputs):
            weights[:] = damping
            for i in range(size):
                values[tree, output, leaf[i]] += errors[output, i]
                weights[leaf[i]] += curvature[output, i]
            for at in range(len(weights)):
                values[tree, output, at] *= rate / weights[at]
        add_trees(bins, splits[tree : tree + 1], values[tree : tree + 1], scores)


class Boosting:
    """Stages add trees. `target` is one standardised column, or one 0/1 column for each class."""

    def __init__(self, inputs: np.ndarray, target: np.ndarray, seed: int, progress: Progress) -> None:
        rows, columns = inputs.shape
        outputs = target.shape[1]
        depth, width = (4, 32) if rows < 1500 else (5, 64)
        quantiles = np.quantile(inputs, np.linspace(0, 1, width), axis=0, method="inverted_cdf")
        levels = [np.unique(column) for column in quantiles.T]
        self._edges = [(each[1:] + each[:-1]) / 2 for each in levels]
        self._start = np.zeros(1) if outputs == 1 else np.log((target.sum(axis=0) + 0.1) / rows)
        self._splits = np.zeros((STAGES[-1], depth, 2), np.int64)
        self._values = np.zeros((STAGES[-1], outputs, 2**depth))

        bins, scores = self._begin(inputs)
        by_output = np.ascontiguousarray(target.T, np.float64)
        random = np.random.default_rng(seed)
        sampled, tried = int(np.ceil(_ROW_SHARE * rows)), int(np.ceil(_COLUMN_SHARE * columns))
        for first in range(0, STAGES[-1], _TREES_AT_A_TIME):
            progress.check()
            trees = slice(first, first + _TREES_AT_A_TIME)
            # Overlapping windows of one shuffle are as good as a shuffle for each tree, and far cheaper.
            starts = random.integers(rows, size=(_TREES_AT_A_TIME, 1))
            samples = np.tile(random.permutation(rows).astype(np.uint32), 2)[starts + np.arange(sampled)]
            candidates = random.random((_TREES_AT_A_TIME, depth, columns)).argsort()[..., :tried].copy()
            _grow(
                bins,
                max(map(len, levels)),
                by_output,
                scores,
                samples,
                candidates,
                self._splits[trees],
                self._values[trees],
            )

    def _begin(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        bins = [edges.searchsorted(column) for edges, column in zip(self._edges, inputs.T, strict=True)]
        return np.array(bins, np.uint8), np.repeat(self._start[:, None], len(inputs), axis=1)

    def predict(self, inputs: np.ndarray, stages: range) -> np.ndarray:
        bins, scores = self._begin(inputs)
        predictions = []
        for first, last in pairwise([0, *(STAGES[stage] for stage in stages)]):
            add_trees(bins, self._splits[first:last], self._values[first:last], scores)
            predictions.append(scores.T.copy() if len(scores) == 1 else softmax(scores.T, axis=1))
        return np.array(predictions)

    stages = range(len(STAGES))
