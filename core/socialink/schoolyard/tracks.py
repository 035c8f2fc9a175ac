"""Positions as tracks in metres, and where each child was at a given moment."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numba import njit

from socialink.data.tables import Positions
from socialink.errors import InputError

_EQUATOR_RADIUS = 6_378_137.0
_ECCENTRICITY_SQUARED = 6.69437999014e-3
# Seconds. Fractional times since 1970 are not exact, so moments this close are the same moment.
TIME_TOLERANCE = 1e-4


def _units(positions: Positions) -> list[str]:
    pairs = [["x", "y"], ["longitude", "latitude"]]
    filled = [pair for pair in pairs if positions.frame.reindex(columns=pair).notna().all(axis=1).any()]
    if not filled:
        raise InputError("The positions hold no fix: they need x and y, or latitude and longitude.")
    complete = [pair for pair in filled if positions.frame[pair].notna().all(axis=None)]
    if len(filled) > 1 and not complete:
        raise InputError("Some positions are x and y, others latitude and longitude. Import one kind only.")
    return (complete or filled)[0]


@dataclass(frozen=True)
class Ground:
    """Converts between the positions' own units and metres east and north.

    `origin` is a (longitude, latitude) on the WGS 84 ellipsoid, or None when the positions are in metres.
    """

    origin: tuple[float, float] | None = None

    @classmethod
    def of(cls, positions: Positions) -> Self:
        units = _units(positions)
        if units[0] == "x":
            return cls()
        longitude, latitude = positions.frame[units].quantile(0.5, interpolation="lower")
        return cls((longitude, latitude))

    def _metres_per_degree(self) -> np.ndarray:
        assert self.origin is not None
        latitude = np.radians(self.origin[1])
        squash = 1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2
        radii = np.array([np.cos(latitude), (1 - _ECCENTRICITY_SQUARED) / squash]) / np.sqrt(squash)
        return np.radians(_EQUATOR_RADIUS * radii)

    def to_metres(self, points: np.ndarray) -> np.ndarray:
        if self.origin is None:
            return points
        return ((points - self.origin + 180) % 360 - 180) * self._metres_per_degree()

    def from_metres(self, points: np.ndarray) -> np.ndarray:
        return points if self.origin is None else points / self._metres_per_degree() + self.origin


@njit(nogil=True, cache=True)
def _medians(values: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    medians = np.full(len(starts), np.nan)
    for row in range(len(starts)):
        if stops[row] > starts[row]:
            medians[row] = np.median(values[starts[row] : stops[row]])
    return medians


@dataclass(frozen=True, eq=False)
class Tracks:
    """Fixes sorted by child, then time. Child `n` has the rows `starts[n]:starts[n + 1]`."""

    children: pd.Index
    starts: np.ndarray
    time: np.ndarray
    points: np.ndarray
    ground: Ground

    @classmethod
    def of(cls, positions: Positions, ground: Ground | None = None) -> Self:
        """Tracks in metres. Repeated fixes count once, and empty ones not at all."""
        ground = ground or Ground.of(positions)
        units = ["x", "y"] if ground.origin is None else ["longitude", "latitude"]
        fixes = np.column_stack([positions.codes("student"), positions.frame[["time", *units]].to_numpy()])
        fixes = fixes[np.isfinite(fixes).all(axis=1)]
        fixes = fixes[np.lexsort(fixes.T[::-1])]
        fixes = fixes[np.diff(fixes, axis=0, prepend=np.nan).any(axis=1)]
        tracked, starts = np.unique(fixes[:, 0].astype(int), return_index=True)
        children = positions.names("student")[tracked]
        time, points = fixes[:, 1].copy(), ground.to_metres(fixes[:, 2:].copy())
        return cls(children, np.append(starts, len(fixes)), time, points, ground)

    def __len__(self) -> int:
        return len(self.time)

    def rows(self, child: int) -> slice:
        return slice(self.starts[child], self.starts[child + 1])

    def owners(self) -> np.ndarray:
        """The position in `children` of each fix's child."""
        return np.repeat(np.arange(len(self.children)), np.diff(self.starts))

    def points_of(self, children: pd.Index) -> np.ndarray:
        return self.points[np.repeat(self.children.isin(children), np.diff(self.starts))]

    def paces(self) -> np.ndarray:
        """Each child's usual seconds between fixes; empty for a child with one fix."""
        gaps = pd.Series(np.diff(self.time))
        owners = self.owners()
        usual = gaps.where((gaps > TIME_TOLERANCE) & (np.diff(owners) == 0)).groupby(owners[1:]).median()
        return usual.reindex(range(len(self.children))).to_numpy()

    def seconds(self) -> np.ndarray:
        """How long each fix stands for: until the next, or the usual pace if the track breaks off."""
        owners = self.owners()
        pace = np.nan_to_num(self.paces(), nan=1.0)[owners]
        gaps = np.diff(self.time, append=np.inf)
        return np.where((np.diff(owners, append=-1) == 0) & (gaps <= 5 * pace), gaps, pace)

    def tracked_seconds(self) -> pd.Series:
        """Each child's total of `seconds`."""
        return pd.Series(np.bincount(self.owners(), self.seconds()), self.children)

    def median_at(self, child: int, moments: np.ndarray, window: float) -> np.ndarray:
        """The median fix within half a window of each moment; empty where there is none."""
        rows = self.rows(child)
        reach = window / 2 + TIME_TOLERANCE
        starts = np.searchsorted(self.time[rows], moments - reach, "left")
        stops = np.searchsorted(self.time[rows], moments + reach, "right")
        return np.column_stack([_medians(axis.copy(), starts, stops) for axis in self.points[rows].T])

    def interpolated_at(self, child: int, moments: np.ndarray, longest_gap: float = np.inf) -> np.ndarray:
        """Points along the track; with `longest_gap`, empty beyond its ends and inside longer gaps."""
        rows = self.rows(child)
        time = self.time[rows]
        points = np.column_stack([np.interp(moments, time, axis) for axis in self.points[rows].T])
        if longest_gap < np.inf:
            padded = np.concatenate([[-np.inf], time, [np.inf]])
            before = padded[np.searchsorted(padded, moments + TIME_TOLERANCE, "right") - 1]
            after = padded[np.searchsorted(padded, moments - TIME_TOLERANCE, "left")]
            points[after - before > longest_gap] = np.nan
        return points
