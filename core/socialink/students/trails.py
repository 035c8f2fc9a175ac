"""Each student's visits in order, and the times at which two students' trails touch."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from socialink.progress import SILENT, Progress
from socialink.ties.visits import Visits


@dataclass(frozen=True, eq=False)
class Trails:
    """Visits sorted by student, then time. Student s has the rows `start[s]:start[s + 1]`."""

    start: np.ndarray
    time: np.ndarray
    local: np.ndarray
    place: np.ndarray

    def of(self, student: int) -> slice:
        return slice(self.start[student], self.start[student + 1])


class Touches(NamedTuple):
    """A row per visit (`mine`, a row of `Trails`) of a pair's first student at which the second was near."""

    pair: np.ndarray
    mine: np.ndarray
    lag: np.ndarray


def find_trails(visits: Visits, progress: Progress = SILENT) -> Trails:
    progress.report("Following each student")
    time = visits.time[visits.by_student]
    local = time if visits.local is visits.time else visits.local[visits.by_student]
    return Trails(visits.student_start, time, local, visits.place[visits.by_student])


@njit(nogil=True, cache=True)
def _touches(
    a: np.ndarray, b: np.ndarray, start: np.ndarray, time: np.ndarray, place: np.ndarray, window: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    room = (start[a + 1] - start[a]).sum()
    pair, mine, lag = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int32)
    found = 0
    for row in range(len(a)):
        first, end = start[b[row]], start[b[row] + 1]
        for visit in range(start[a[row]], start[a[row] + 1]):
            while first < end and time[first] < time[visit] - window:
                first += 1
            nearest, other = window + 1, first
            while other < end and time[other] <= time[visit] + window:
                if place[other] == place[visit]:
                    nearest = min(nearest, abs(time[other] - time[visit]))
                other += 1
            if nearest <= window:
                pair[found], mine[found], lag[found] = row, visit, nearest
                found += 1
    return pair[:found], mine[:found], lag[:found]


def find_touches(trails: Trails, a: np.ndarray, b: np.ndarray, window: int) -> Touches:
    """For each pair, a's visits with one of b's at that place within `window` seconds, and the least lag."""
    a, b = (np.array(end, np.int64) for end in (a, b))
    return Touches(*_touches(a, b, trails.start, trails.time, trails.place, window))
