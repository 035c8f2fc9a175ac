"""Bringing predictors to one scale, with their gaps and slips."""

from collections.abc import Sequence

import numpy as np


def plausible_range(target: np.ndarray) -> tuple[float, float]:
    """Many rows show where a scale ends; a few show only whether it goes under zero."""
    if len(target) >= 100:
        return target.min(), target.max()
    return 0 if target.min() >= 0 else -np.inf, np.inf


def sane_limits(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column, the bounds past which a value is a slip or a code, like 9999, and no measurement."""
    low, high = _quantiles(values, [0.05, 0.95])
    reach = np.where(high > low, 12 * (high - low), np.inf)
    return low - reach, high + reach


def _quantiles(values: np.ndarray, shares: Sequence[float]) -> np.ndarray:
    gaps = np.isnan(values)
    quantile = np.nanquantile if gaps.any() else np.quantile
    return quantile(np.where(gaps.all(axis=0), 0, values), shares, axis=0, method="nearest")


class Scaler:
    """Standardises columns. A gap or a wild value becomes the median, beside a 0/1 flag.

    A long-tailed count also gets its square root: a first visit tells more than a hundredth.
    """

    def __init__(self, values: np.ndarray) -> None:
        self._low, self._high = sane_limits(values)
        self._flagged = self._gaps(values).any(axis=0)
        least, self._median, upper, high = _quantiles(values, [0, 0.5, 0.75, 0.95])
        self._skewed = (
            (least >= 0)
            & (least < upper)
            & (upper < high)
            & (high - self._median > 2.5 * (self._median - least))
        )
        filled = self._filled(values)
        self._mean, spread = filled.mean(axis=0), filled.std(axis=0)
        # A floor under the spread keeps a rare flag from becoming a huge number.
        span = np.ptp(filled, axis=0)
        self._spread = np.where(span > 0, np.maximum(spread, span / 8), np.inf)

    def _gaps(self, values: np.ndarray) -> np.ndarray:
        return ~((values >= self._low) & (values <= self._high))

    def _filled(self, values: np.ndarray) -> np.ndarray:
        gaps = self._gaps(values)
        filled = np.where(gaps, self._median, values)
        return np.hstack([filled, gaps[:, self._flagged], np.sqrt(filled[:, self._skewed].clip(0))])

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return ((self._filled(values) - self._mean) / self._spread).clip(-30, 30).astype(np.float32)
