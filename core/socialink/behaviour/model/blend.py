"""Fitting the three members fold by fold, and blending them on the rows that each fit did not see.

A target is a matrix: one column for numbers, or a 0/1 column for each class.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from threadpoolctl import ThreadpoolController

from socialink.behaviour.model.boosting import Boosting
from socialink.behaviour.model.clusters import Clusters
from socialink.behaviour.model.network import Network
from socialink.behaviour.model.scaling import Scaler, plausible_range
from socialink.progress import Item, Progress, Result
from socialink.stats import FOLDS, stratified_folds

MEMBERS = ("boosting", "network", "kmeans")

_thread_pools = cache(ThreadpoolController)


def map_single_threaded(
    doing: str, work: Callable[[Item], Result], items: Iterable[Item], progress: Progress
) -> list[Result]:
    """`progress.map`, with BLAS held to one thread so that its sums keep one order."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        return progress.map(doing, work, items)


def content_order(*matrices: np.ndarray) -> np.ndarray:
    """An order of the rows that depends only on what they hold."""
    return np.lexsort(np.column_stack(matrices).T)


def deal_folds(target: np.ndarray, groups: np.ndarray | None, seed: int) -> np.ndarray:
    """A fold for each row. Classes are spread evenly, and rows of one group stay together."""
    group = np.arange(len(target)) if groups is None else pd.factorize(groups)[0]
    first_rows = np.unique(group, return_index=True)[1]
    return stratified_folds(target[first_rows].argmax(axis=1), seed)[group]


class Trio:
    """The three members, fitted to the same rows. Each keeps its stages, from which a blend picks one."""

    def __init__(self, values: np.ndarray, target: np.ndarray, seed: int, progress: Progress) -> None:
        self._scale = Scaler(values)
        is_number = target.shape[1] == 1
        self._centre = float(target.mean()) if is_number else 0.0
        self._unit = float(target.std() or 1.0) if is_number else 1.0
        self._range = plausible_range(target) if is_number else (0, 1)
        inputs, standard = self._scale(values), (target - self._centre) / self._unit
        self._members = [member(inputs, standard, seed, progress) for member in (Boosting, Network, Clusters)]

    def predict(self, values: np.ndarray, stages: Sequence[int] | None = None) -> list[np.ndarray]:
        """For each member, stage × row × output: at every stage, or at its own one of `stages`."""
        inputs = self._scale(values)
        standard = [
            member.predict(inputs, member.stages if stages is None else range(stages[at], stages[at] + 1))
            for at, member in enumerate(self._members)
        ]
        return [(each * self._unit + self._centre).clip(*self._range) for each in standard]


def blend_weights(predictions: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Weights, none negative and summing to 1, that minimise the squared error of the members' blend."""
    errors = (predictions - target).reshape(len(predictions), -1).T
    errors = errors / (np.linalg.norm(errors) or 1.0)
    # The error is homogeneous in the weights, so a soft constraint on their sum gives the exact direction.
    weights = nnls(np.vstack([errors, np.ones(len(predictions))]), np.append(np.zeros(len(errors)), 1))[0]
    return weights / weights.sum()


@dataclass(frozen=True, eq=False)
class Blend:
    """A fitted combined model: the mean of its folds' trios, at the chosen stages and weights."""

    trios: Sequence[Trio]
    stages: Sequence[int]
    weights: np.ndarray
    # The training target, and the blend's prediction of each row by the trio that did not see it.
    target: np.ndarray
    out_of_fold: np.ndarray

    def members(self, values: np.ndarray) -> np.ndarray:
        """Member × row × output."""
        return np.mean([np.concatenate(trio.predict(values, self.stages)) for trio in self.trios], axis=0)

    def predict(self, values: np.ndarray) -> np.ndarray:
        return np.tensordot(self.weights, self.members(values), 1)


def _blend(
    trios: Sequence[Trio], values: np.ndarray, target: np.ndarray, unseen: Sequence[np.ndarray]
) -> Blend:
    """Choose stages and weights, where `unseen[i]` marks the rows that `trios[i]` was not fitted to."""
    by_fold = [trio.predict(values[rows]) for trio, rows in zip(trios, unseen, strict=True)]
    truth = np.concatenate([target[rows] for rows in unseen])
    staged = [np.concatenate(folds, axis=1) for folds in zip(*by_fold, strict=True)]
    stages = [int(np.square(member - truth).sum(axis=(1, 2)).argmin()) for member in staged]
    chosen = np.array([member[stage] for member, stage in zip(staged, stages, strict=True)])
    weights = blend_weights(chosen, truth)
    return Blend(trios, stages, weights, truth, np.tensordot(weights, chosen, 1))


def _fit_without(
    left_out: Sequence[tuple[int, ...]],
    values: np.ndarray,
    target: np.ndarray,
    folds: np.ndarray,
    seed: int,
    progress: Progress,
) -> list[Trio]:
    def fit(number: int) -> Trio:
        rows = ~np.isin(folds, left_out[number])
        return Trio(values[rows], target[rows], seed + number, progress)

    return map_single_threaded("Fitting the models", fit, range(len(left_out)), progress)


def fit_blend(
    values: np.ndarray, target: np.ndarray, folds: np.ndarray, seed: int, progress: Progress
) -> Blend:
    numbers = range(folds.max() + 1)
    trios = _fit_without([(fold,) for fold in numbers], values, target, folds, seed, progress)
    return _blend(trios, values, target, [folds == fold for fold in numbers])


def fit_nested(
    values: np.ndarray, target: np.ndarray, folds: np.ndarray, seed: int, progress: Progress
) -> list[Blend]:
    """For each fold, a blend whose members, stages and weights owe nothing to that fold.

    The trio fitted without folds i and j is the inner model j of outer fold i, and the inner model i of
    outer fold j. So nested five-fold validation takes ten fits, where the usual way takes thirty.
    """
    pairs = list(combinations(range(FOLDS), 2))
    trios = dict(zip(pairs, _fit_without(pairs, values, target, folds, seed, progress), strict=True))

    def without(outer: int) -> Blend:
        inner = [fold for fold in range(FOLDS) if fold != outer]
        own = [trios[min(outer, fold), max(outer, fold)] for fold in inner]
        return _blend(own, values, target, [folds == fold for fold in inner])

    return map_single_threaded("Weighing the models", without, range(FOLDS), progress)
