"""How far apart in time two students swipe when they come together, against when they do not."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from socialink.ties.visits import Visits

# However short γ is, the model looks this far, so that there are near misses to compare with.
_SHORTEST_WINDOW = 300
_CLOCK_STEPS = (5, 10, 20, 30, 60, 300, 600, 900, 1800, 3600)
_SCALES = 7


def clock_step(local: np.ndarray) -> int:
    """The coarsest step in seconds, such as 60, to which a tenth or more of the times were rounded."""
    seconds = np.bincount(local % 3600, minlength=3600)
    step = 1
    for coarser in _CLOCK_STEPS:
        on_step, on_coarser = seconds[::step].sum(), seconds[::coarser].sum()
        by_chance = on_step * step / coarser
        # Past a minute, lessons that start on the hour would pass for rounding.
        wanted = 0.1 if coarser <= 60 else 0.9
        if on_coarser - by_chance > max(wanted * (on_step - by_chance), 4 * by_chance**0.5):
            step = coarser
    return step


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
        step = clock_step(visits.local)
        close = max(visits.window, _SHORTEST_WINDOW) // step
        return cls(step, close, max(2 * close, 3), np.full(_SCALES, 1 / _SCALES))

    def _bell(self, scale: float, limit: int) -> np.ndarray:
        lag = np.arange(self.wide + 2)
        height = np.exp(-0.5 * (lag / max(scale, 0.4)) ** 2) * (lag <= limit)
        return height * (2 * self.wide + 1) / (2 * height.sum() - height[0])

    @cached_property
    def _bells(self) -> np.ndarray:
        return np.array([self._bell(self.close / 2**halves, self.close) for halves in range(1, _SCALES + 1)])

    @cached_property
    def tight(self) -> np.ndarray:
        """For each lag, how many times likelier it is for companions than for even arrivals."""
        return (self.shares[:, None] * self._bells).sum(axis=0).astype(np.float32)

    @cached_property
    def loose(self) -> np.ndarray:
        """The same for two who only share a routine, such as roommates who rise at about the same time."""
        return self._bell(0.8 * self.close, self.wide).astype(np.float32)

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
