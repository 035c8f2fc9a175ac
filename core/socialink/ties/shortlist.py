"""Keeping the strongest pairs of a sweep without holding them all."""

import threading

import numpy as np
import pandas as pd
from numba import njit

from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.ties.pairs import Pairs, join, ranked, ranking, take

PER_STUDENT = 10
OVERALL = 10_000
MAX_ALL_PAIRS = 60_000_000

# Ids of students whose pairs with each other are all wanted, such as those who answered a survey.
Among = tuple[str, ...]
# A student's floor is sampled when this many of their pairs have been kept, and once more at the end.
_STEPS_AT = (1.0, 1.3, 1.8, 2.6, 4.0)


@njit(nogil=True, cache=True)
def _skyband(
    a: np.ndarray, b: np.ndarray, x: np.ndarray, y: np.ndarray, students: int, each: int, overall: int
) -> tuple[np.ndarray, np.ndarray]:
    """Of ranked pairs, those that too few earlier ones match on `y`; and floors to turn away later pairs.

    A floor (x, y, pair) says that enough pairs match or beat it on both scores. The last is everyone's.
    """
    keep = np.zeros(len(a), np.bool_)
    steps = len(_STEPS_AT)
    floors = np.full((steps + 1, students + 1, 3), -np.inf)
    # One min-heap of the best y so far for each student, then one for everyone.
    heaps = np.full(students * each + overall, -np.inf)
    kept = np.zeros(students + 1, np.int64)
    for row in range(len(a)):
        for owner in (np.int64(a[row]), np.int64(b[row]), students):
            base, size = owner * each, overall if owner == students else each
            if y[row] <= heaps[base]:
                continue
            keep[row] = True
            at = 0
            while 2 * at + 1 < size:
                child = 2 * at + 1
                child += child + 1 < size and heaps[base + child + 1] < heaps[base + child]
                if heaps[base + child] >= y[row]:
                    break
                heaps[base + at] = heaps[base + child]
                at = child
            heaps[base + at] = y[row]
            kept[owner] += 1
            for step in range(steps + 1):
                if step == steps or kept[owner] <= _STEPS_AT[step] * size:
                    floors[step, owner, 0], floors[step, owner, 1] = x[row], heaps[base]
                    floors[step, owner, 2] = a[row] * float(students) + b[row]
    return keep, floors


@njit(nogil=True, cache=True)
def _above(a: np.ndarray, b: np.ndarray, x: np.ndarray, y: np.ndarray, floors: np.ndarray) -> np.ndarray:
    above = np.zeros(len(a), np.bool_)
    students = floors.shape[1] - 1
    for row in range(len(a)):
        for owner in (np.int64(a[row]), np.int64(b[row]), students):
            for step in range(len(floors)):
                low_x, low_y = floors[step, owner, 0], floors[step, owner, 1]
                if (x[row] <= low_x) & (y[row] <= low_y) and (
                    x[row] < low_x
                    or y[row] < low_y
                    or a[row] * float(students) + b[row] > floors[step, owner, 2]
                ):
                    break
            else:
                above[row] = True
                break
    return above


class Shortlist:
    """Collects scored pairs from many threads and keeps each student's 10 best and the 10,000 best overall.

    With two `scores`, it keeps every pair that is among those best for some non-negative mix of the two:
    the pairs that too few others beat on both. It also keeps pairs whose `always` column is true, and pairs
    with both ids in `among`. The result does not depend on the order of the offers.
    """

    def __init__(
        self, students: pd.Index, *scores: str, everything: bool = False, always: str = "", among: Among = ()
    ) -> None:
        self._students, self._scores = len(students), scores
        self._everything, self._always = everything, always
        self._among = students.isin(among) if len(among) else None
        self._floors = np.full((1, len(students) + 1, 3), -np.inf)
        self._batches: list[Pairs] = []
        # Pairs taken in since the last pruning, and how many call for the next.
        self._held, self._room = 0, 5 * OVERALL
        self._lock, self._pruning = threading.Lock(), threading.Lock()

    def _points(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        x, y = (pairs[self._scores[end]].astype(np.float64, copy=False) for end in (0, -1))
        return pairs["a"], pairs["b"], x, y

    def _wanted(self, pairs: Pairs) -> np.ndarray:
        wanted = pairs[self._always] if self._always else np.zeros(len(pairs["a"]), bool)
        return wanted if self._among is None else wanted | self._among[pairs["a"]] & self._among[pairs["b"]]

    def has_room_for(self, pairs: Pairs) -> np.ndarray:
        """Which pairs could still be kept with these scores."""
        if self._everything:
            return np.ones(len(pairs["a"]), bool)
        return _above(*self._points(pairs), self._floors) | self._wanted(pairs)

    def offer(self, pairs: Pairs) -> None:
        """Add pairs, each of which is offered only once. Scores must be finite."""
        pairs = take(pairs, np.flatnonzero(self.has_room_for(pairs)))
        with self._lock:
            self._batches.append(pairs)
            self._held += len(pairs["a"])
            if self._everything and self._held > MAX_ALL_PAIRS:
                raise InputError(
                    f"More than {MAX_ALL_PAIRS:,} pairs met, too many to list. "
                    "Keep only the strongest, or choose a shorter meeting window or fewer days."
                )
        if not self._everything and self._held > self._room:
            self._make_room()

    def _make_room(self) -> None:
        # Other threads go on offering meanwhile, and wait here only if they fill the room again.
        with self._pruning:
            with self._lock:
                if self._held <= self._room:
                    return
                batches, self._batches, self._held = self._batches, [], 0
            kept = self._pruned(batches)
            with self._lock:
                self._batches.append(kept)
                self._room = len(kept["a"]) + 5 * OVERALL

    def _pruned(self, batches: list[Pairs]) -> Pairs:
        pairs = join(batches)
        order = ranking(pairs, *self._scores)
        a, b, x, y = (values[order] for values in self._points(pairs))
        keep, self._floors = _skyband(a, b, x, y, self._students, PER_STUDENT, OVERALL)
        return take(pairs, order[keep | self._wanted(pairs)[order]])

    def pairs(self, progress: Progress = SILENT, *, in_order: bool = True) -> Pairs:
        """What was kept, best first if `in_order`. Call it after at least one offer, which may be empty."""
        if not self._everything:
            kept = self._pruned(self._batches)
        elif in_order:
            kept = ranked(join(self._batches), *self._scores, progress=progress)
        else:
            kept = join(self._batches)
        self._batches = [kept]
        return dict(kept)


def strongest(pairs: Pairs, students: pd.Index, *scores: str, among: Among = ()) -> Pairs:
    """Each student's 10 best pairs and the 10,000 best overall, ranked by `scores`."""
    order = ranking(pairs, *scores)
    shortlist = Shortlist(students, "rank", among=among)
    shortlist.offer({"a": pairs["a"][order], "b": pairs["b"][order], "rank": -np.arange(len(order))})
    return take(pairs, order[-shortlist.pairs()["rank"]])
