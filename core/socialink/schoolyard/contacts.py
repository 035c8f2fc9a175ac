"""Contacts with each one counted once, and the time that they took."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from socialink.arrays import run_starts, steps_within
from socialink.data.tables import Contacts, pair_positions
from socialink.errors import InputError
from socialink.schoolyard.tracks import TIME_TOLERANCE

MOST_CONTACTS = 10_000_000
# Seconds. Rows further apart than this are separate events, not a sensor's beat.
_SLOWEST_BEAT = 60.0


def check_contact_count(count: float, advice: str) -> None:
    if count > MOST_CONTACTS:
        raise InputError(
            f"That makes more than {MOST_CONTACTS:,} contacts, the most analysed at once. {advice}"
        )


def runs(keys: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pd.DataFrame:
    """Merge each key's touching or overlapping intervals into rows of `key`, `start` and `end`."""
    order = np.lexsort((starts, keys))
    keys, starts = keys[order], starts[order]
    reached = pd.Series(ends[order]).groupby(keys).cummax().to_numpy()
    opens = np.ones(len(keys), bool)
    opens[1:] = (keys[1:] != keys[:-1]) | (starts[1:] > reached[:-1] + TIME_TOLERANCE)
    return pd.DataFrame({"key": keys[opens], "start": starts[opens], "end": reached[np.roll(opens, -1)]})


def _beat(pair: np.ndarray, time: np.ndarray) -> float:
    """How long a row with no duration lasts: the sensors' interval, as seen in pairs' quickest repeats."""
    order = np.lexsort((time, pair))
    gaps = np.diff(time[order])[np.diff(pair[order]) == 0]
    beat = np.quantile(gaps, 0.1, method="lower") if len(gaps) else np.inf
    return float(beat) if beat <= _SLOWEST_BEAT else 1.0


@dataclass(frozen=True, eq=False)
class Touches:
    """Distinct contacts in order of time. `first` < `second` are positions in `children`."""

    children: pd.Index
    first: np.ndarray
    second: np.ndarray
    time: np.ndarray
    duration: np.ndarray

    @classmethod
    def of(cls, contacts: Contacts) -> Self:
        """Mirrored and repeated rows become one contact, the longest; a tag that hears itself makes none."""
        children = contacts.people()
        a, b = pair_positions(contacts.frame, children)
        duration = contacts.frame.reindex(columns=["duration"])["duration"].to_numpy(float)
        return cls._distinct(children, a, b, contacts.frame["time"].to_numpy(), duration)

    @classmethod
    def _distinct(
        cls, children: pd.Index, a: np.ndarray, b: np.ndarray, time: np.ndarray, duration: np.ndarray
    ) -> Self:
        pair = np.minimum(a, b).astype(np.int64) * len(children) + np.maximum(a, b)
        order = np.lexsort((-duration, pair, time))
        order = order[(a != b)[order]]
        order = order[run_starts(pair[order], time[order])]
        pair, time, duration = pair[order], time[order], duration[order]
        if (unknown := ~(np.isfinite(duration) & (duration >= 0))).any():
            duration[unknown] = _beat(pair[unknown], time[unknown])
        first, second = np.divmod(pair, max(len(children), 1))
        return cls(children, first, second, time, duration)

    def __len__(self) -> int:
        return len(self.time)

    def where(self, keep: np.ndarray | slice) -> Self:
        return type(self)(
            self.children, self.first[keep], self.second[keep], self.time[keep], self.duration[keep]
        )

    def rows_between(self, start: float, end: float) -> slice:
        """The contacts that begin from `start` to `end`, both included."""
        return slice(self.time.searchsorted(start), self.time.searchsorted(end, "right"))

    def each_second(self) -> Self:
        """Every contact repeated for each second that it lasted."""
        lengths = np.maximum(np.ceil(self.duration), 1)
        check_contact_count(lengths.sum(), "Turn off one contact per second, or analyse each break apart.")
        repeats = lengths.astype(np.int64)
        row = np.repeat(np.arange(len(self)), repeats)
        later = steps_within(repeats)
        time = self.time[row] + later
        return self._distinct(self.children, self.first[row], self.second[row], time, np.ones(len(row)))

    def episodes(self) -> Self:
        """Each pair's back-to-back rows joined into one contact."""
        joined = runs(self.first * len(self.children) + self.second, self.time, self.time + self.duration)
        joined = joined.sort_values("start", kind="stable")
        first, second = np.divmod(joined["key"].to_numpy(), max(len(self.children), 1))
        start = joined["start"].to_numpy()
        return type(self)(self.children, first, second, start, joined["end"].to_numpy() - start)

    def seconds_in_company(self) -> np.ndarray:
        """For each child, the time spent in at least one contact."""
        starts = np.tile(self.time, 2)
        busy = runs(np.concatenate([self.first, self.second]), starts, starts + np.tile(self.duration, 2))
        return np.bincount(busy["key"], busy["end"] - busy["start"], len(self.children))

    def per_child(self) -> np.ndarray:
        return np.bincount(np.concatenate([self.first, self.second]), minlength=len(self.children))

    def partners(self) -> np.ndarray:
        """How many different children each child met."""
        _, once = np.unique(self.first * len(self.children) + self.second, return_index=True)
        return self.where(once).per_child()
