"""Splitting pairs so that each is judged by a model that never saw its answer."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from socialink.errors import InputError
from socialink.stats import FOLDS

LEAST_OF_EACH = 20
# Fits use at most about this many friends, and as many other pairs, weighted to stand for the rest.
_MOST_OF_EACH = 15_000


@dataclass(frozen=True, eq=False)
class Folds:
    friend: np.ndarray
    fold: np.ndarray
    lot: np.ndarray

    @classmethod
    def of(cls, friend: np.ndarray) -> Self:
        """Deal pairs into folds at random, without looking at their answers."""
        if min(friend.sum(), (~friend).sum()) < LEAST_OF_EACH:
            raise InputError(
                f"Fitting needs at least {LEAST_OF_EACH} pairs of friends who met and {LEAST_OF_EACH} other "
                f"pairs who met. This survey has {friend.sum():,} and {(~friend).sum():,}."
            )
        random = np.random.default_rng(0)
        return cls(friend, random.permutation(len(friend)) % FOLDS, random.random(len(friend)))

    def training(self, held_out: int | None) -> tuple[np.ndarray, np.ndarray]:
        """The rows to fit on, and their weights, when one fold (or none) is held out."""
        rows = np.flatnonzero(self.fold != held_out)
        kind = self.friend[rows].astype(int)
        weight = np.maximum(np.bincount(kind, minlength=2) / _MOST_OF_EACH, 1)[kind]
        drawn = self.lot[rows] * weight < 1
        return rows[drawn], weight[drawn]
