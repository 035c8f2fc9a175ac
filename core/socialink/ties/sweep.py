"""The one sweep over meetings that every check-in method shares.

Students are taken one at a time, and their meetings handed to a scorer in small batches of whole pairs,
so neither all meetings nor all pairs are ever in memory.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit

from socialink.errors import InputError
from socialink.progress import SILENT, Progress, Result
from socialink.ties.visits import Visits

MAX_STUDENTS = 1_000_000
MAX_MEETINGS = 20_000_000_000
# Small enough to stay in the processor's cache, and to finish in a few milliseconds.
BATCH_VISITS_SEEN = 300_000


class Meetings(NamedTuple):
    """Every meeting of some pairs. All arrays are int32.

    Pair k is students `a[k]` < `b[k]`, and its meetings are `start[k]:start[k + 1]`, ordered by time, then
    |delta|, then place. A meeting is a's visit `mine` and b's visit `theirs`, as positions in `Visits`;
    `delta` is their time minus mine, in seconds. Its time and cell are those of visit max(mine, theirs).
    """

    a: np.ndarray
    b: np.ndarray
    start: np.ndarray
    mine: np.ndarray
    theirs: np.ndarray
    delta: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        return np.diff(self.start)

    def pairs(self, **columns: np.ndarray) -> dict[str, np.ndarray]:
        """`a`, `b`, the number of `meetings` and `columns`, ready for a `Shortlist`."""
        return {"a": self.a, "b": self.b, "meetings": self.counts, **columns}


@dataclass(frozen=True, eq=False)
class Reach:
    """For each visit, the visits `low:high` at its place within the window, itself included."""

    low: np.ndarray
    high: np.ndarray


@njit(nogil=True, cache=True)
def _reach(place: np.ndarray, time: np.ndarray, window: int) -> tuple[np.ndarray, np.ndarray]:
    low, high = np.empty(len(time), np.int32), np.empty(len(time), np.int32)
    first = last = 0
    for visit in range(len(time)):
        while place[first] != place[visit] or time[first] < time[visit] - window:
            first += 1
        while last < len(time) and place[last] == place[visit] and time[last] <= time[visit] + window:
            last += 1
        low[visit], high[visit] = first, last
    return low, high


def find_reach(visits: Visits, window: int, progress: Progress = SILENT) -> Reach:
    """The neighbours of each visit within `window` seconds."""
    progress.report("Counting meetings")
    return Reach(*_reach(visits.place, visits.time, window))


@njit(nogil=True, cache=True)
def _gather(
    first: int,
    last: int,
    room: int,
    both_ways: bool,
    window: int,
    student: np.ndarray,
    time: np.ndarray,
    by_student: np.ndarray,
    student_start: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    a, b, start = np.empty(room, np.int32), np.empty(room + 1, np.int32), np.empty(room + 1, np.int32)
    mine, theirs, delta = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int32)
    found = np.empty(room + 1, np.int32)
    # Over the other students: first their number of meetings, then where the next one goes.
    cursor = np.zeros(len(student_start), np.int32)
    pairs = meetings = start[0] = 0
    for me in range(first, last):
        own = by_student[student_start[me] : student_start[me + 1]]
        ends = np.empty(len(own), np.int64)
        least = 0 if both_ways else me
        count = 0
        for turn in range(len(own)):
            for other in range(low[own[turn]], high[own[turn]]):
                found[count] = other
                count += (student[other] >= least) & (student[other] != me)
            ends[turn] = count
        first_pair = pairs
        for each in range(count):
            partner = student[found[each]]
            b[pairs] = partner
            pairs += cursor[partner] == 0
            cursor[partner] += 1
        for pair in range(first_pair, pairs):
            a[pair], start[pair] = me, meetings
            meetings += cursor[b[pair]]
            cursor[b[pair]] = start[pair]
        start[pairs] = meetings
        begin = 0
        for turn in range(len(own)):
            visit = own[turn]
            now = time[visit]
            for each in range(begin, ends[turn]):
                other = found[each]
                slot = cursor[student[other]]
                cursor[student[other]] += 1
                mine[slot], theirs[slot], delta[slot] = visit, other, time[other] - now
            begin = ends[turn]
        for pair in range(first_pair, pairs):
            cursor[b[pair]] = 0
            # Meetings arrive in the order of my visits, which is nearly their own.
            for slot in range(start[pair] + 1, start[pair + 1]):
                visit, other, apart = mine[slot], theirs[slot], delta[slot]
                key = (time[visit] + max(apart, 0), abs(apart), visit)
                to = slot
                while to > start[pair] and key < (
                    time[mine[to - 1]] + max(delta[to - 1], 0),
                    abs(delta[to - 1]),
                    mine[to - 1],
                ):
                    mine[to], theirs[to], delta[to] = mine[to - 1], theirs[to - 1], delta[to - 1]
                    to -= 1
                mine[to], theirs[to], delta[to] = visit, other, apart
    return a[:pairs], b[:pairs], start[: pairs + 1], mine[:meetings], theirs[:meetings], delta[:meetings]


def _meetings(
    visits: Visits, reach: Reach, window: int, first: int, last: int, room: int, both: bool
) -> Meetings:
    arrays = visits.student, visits.time, visits.by_student, visits.student_start, reach.low, reach.high
    return Meetings(*_gather(first, last, room, both, window, *arrays))


def meetings_of(
    visits: Visits, student: int, window: int | None = None, progress: Progress = SILENT
) -> Meetings:
    """One student's meetings with everyone else. Here `a` is always that student."""
    window = visits.window if window is None else window
    reach = progress.reuse(find_reach, visits, window)
    own = visits.by_student[visits.student_start[student] : visits.student_start[student + 1]]
    room = int((reach.high[own] - reach.low[own]).sum())
    return _meetings(visits, reach, window, student, student + 1, room, True)


def sweep(
    visits: Visits,
    score: Callable[[Meetings], Result],
    progress: Progress = SILENT,
    *,
    window: int | None = None,
    both_ways: bool = False,
    doing: str = "Finding meetings",
) -> list[Result]:
    """Call `score` on batches of meetings, on all cores, and return its results in the order of students.

    Each pair that met is in exactly one batch, and batches do not depend on the number of threads. `window`
    (seconds) replaces γ, to see near misses too. With `both_ways`, each pair comes twice, once with each
    student as `a`, so a batch holds all the pairs of its students.
    """
    window = visits.window if window is None else window
    if len(visits.students) > MAX_STUDENTS:
        raise InputError(
            f"The log has {len(visits.students):,} students; ties can be found for up to {MAX_STUDENTS:,}. "
            "Check that the right column was read as the student."
        )
    reach = progress.reuse(find_reach, visits, window)
    seen = np.bincount(visits.student, reach.high - reach.low, len(visits.students)).astype(np.int64)
    if (total := (seen.sum() - len(visits)) // 2) > MAX_MEETINGS:
        raise InputError(
            f"This would compare {total:,} meetings, and the limit is {MAX_MEETINGS:,}. "
            "Choose a shorter meeting window or fewer days."
        )
    before = np.append(0, seen.cumsum())
    cuts = [0, *(np.flatnonzero(np.diff(before[:-1] // BATCH_VISITS_SEEN)) + 1).tolist(), len(seen)]

    def work(batch: tuple[int, int]) -> Result:
        first, last = batch
        room = int(before[last] - before[first])
        return score(_meetings(visits, reach, window, first, last, room, both_ways))

    return progress.map(doing, work, pairwise(cuts))
