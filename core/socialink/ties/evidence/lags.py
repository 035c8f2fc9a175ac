"""How far apart in time two students swipe when they come together, against when they do not."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from socialink.ties.evidence.clocks import clock_step
from socialink.ties.visits import Visits

# However short γ is, the model looks this far, so that there are near misses to compare with.
_SHORTEST_WINDOW = 300
_SCALES = 7
# Spreads of lags: the widest that only walking together gives, and the narrowest that a routine gives.
_SHARP_SECONDS, _ROUTINE_SECONDS = 80, 105
# The spread of a class that trails in after a lesson, day after day: in the shortest window, where cohorts
# already explain its peak, and in one twice as long or more, where they do not.
_CLASS_SECONDS = 450, 280


@dataclass(frozen=True, eq=False)
class Lags:
    """The spread of companions' lags, as a mix of bell curves. Lags are counted in ticks of `step` seconds.

    Companions are at most `close` ticks apart. Arrivals up to `wide` ticks apart are compared with them.
    """

    step: int
    close: int
    wide: int
    shares: np.ndarray

    @classmethod
    def first_guess(cls, visits: Visits) -> Self:
        step = clock_step(visits)
        close = max(visits.window, _SHORTEST_WINDOW) // step
        return cls(step, close, max(2 * close, 3), np.full(_SCALES, 1 / _SCALES))

    def _bell(self, scale: float, limit: int) -> np.ndarray:
        lag = np.arange(self.wide + 2)
        height = np.exp(-0.5 * (lag / max(scale, 0.4)) ** 2) * (lag <= limit)
        return height * (2 * self.wide + 1) / (2 * height.sum() - height[0])

    @property
    def _scales(self) -> np.ndarray:
        return self.close / 2.0 ** (np.arange(_SCALES) + 0.5)

    @cached_property
    def _bells(self) -> np.ndarray:
        return np.array([self._bell(scale, self.wide) for scale in self._scales])

    @cached_property
    def tight(self) -> np.ndarray:
        """For each lag, how many times likelier it is for companions than for even arrivals."""
        return (self.shares[:, None] * self._bells).sum(axis=0).astype(np.float32)

    @cached_property
    def crowds(self) -> list[np.ndarray]:
        """The same, at two widths, for two who only move with the same crowd."""
        of_class = np.interp(self.close * self.step / _SHORTEST_WINDOW, (1, 2), _CLASS_SECONDS)
        widths = float(of_class) / self.step, 2 * self.close
        return [self._bell(width, self.wide).astype(np.float32) for width in widths]

    @cached_property
    def sharp(self) -> np.ndarray:
        """The same for companions who arrive closer together than any routine would bring them."""
        shares = self.shares * (self._scales <= max(_SHARP_SECONDS / self.step, self._scales[-1]))
        return (shares @ self._bells / shares.sum()).astype(np.float32)

    @cached_property
    def routines(self) -> list[np.ndarray]:
        """The same, at several widths, for two who share a routine, such as roommates who rise together."""
        widths = np.geomspace(_ROUTINE_SECONDS / self.step, max(self.close, 1), 3)
        return [self._bell(width, self.wide).astype(np.float32) for width in widths]

    @cached_property
    def wave(self) -> np.ndarray:
        """The same for two of a class that trails in after a lesson."""
        return self._bell(0.5 * self.close, self.wide).astype(np.float32)

    @property
    def reach(self) -> int:
        """The longest lag, in ticks, that still speaks for company."""
        return int(np.count_nonzero(self.tight > 0.5)) - 1

    @property
    def usual_seconds(self) -> int:
        """Nine in ten companions swipe at most this far apart."""
        mass = self.tight.cumsum() - self.tight[0] / 2
        return max(int(np.searchsorted(mass, 0.9 * mass[-1])), 1) * self.step

    def fitted(self, counts: np.ndarray) -> Self:
        """The mix that best explains `counts` of companions' lags, held to an even mix when they are few."""
        shares = self.shares
        for _ in range(30):
            parts = shares[:, None] * self._bells
            shares = (parts * counts / (parts.sum(axis=0) + 1e-12)).sum(axis=1) + 2
            shares /= shares.sum()
        return replace(self, shares=shares)
