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

from socialink.arrays import batch_cuts
from socialink.data.reading import limits
from socialink.errors import InputError
from socialink.progress import SILENT, Progress, Result
from socialink.ties.prefetch import prefetch
from socialink.ties.visits import Visits

MAX_STUDENTS = limits.STUDENTS
MAX_MEETINGS = 20_000_000_000
# Small enough to stay in the processor's cache, and to finish in a few milliseconds.
BATCH_VISITS_SEEN = 300_000
_NEVER = -(2**62)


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

    def only(self, chosen: np.ndarray) -> "Meetings":
        """The meetings of the pairs for which `chosen` is true."""
        rows, start = (
            np.repeat(chosen, self.counts),
            np.append(0, self.counts[chosen].cumsum()).astype(np.int32),
        )
        return Meetings(
            self.a[chosen], self.b[chosen], start, self.mine[rows], self.theirs[rows], self.delta[rows]
        )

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
    student: np.ndarray,
    time: np.ndarray,
    by_student: np.ndarray,
    student_start: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    a, b, start = np.empty(room, np.int32), np.empty(room + 1, np.int32), np.empty(room + 1, np.int32)
    mine, theirs, delta = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int32)
    # Indexes are unsigned throughout, which spares numba its test for negative ones.
    one = np.uint32(1)
    found, partners = np.empty(room + 1, np.uint32), np.empty(room + 1, np.uint32)
    apart, visit_of = np.empty(room + 1, np.int32), np.empty(room + 1, np.uint32)
    # Over the other students: first their number of meetings, then where the next one goes.
    cursor = np.zeros(len(student_start), np.uint32)
    opening, latest = np.empty(len(cursor), np.uint32), np.empty(len(cursor), np.int64)
    pairs = meetings = 0
    for me in range(first, last):
        own = by_student[student_start[me] : student_start[me + 1]]
        lows, highs, times = low[own], high[own], time[own]
        count = np.uint64(0)
        for turn in range(len(own)):
            ahead = min(turn + 4, len(own) - 1)
            for other in range(lows[ahead], min(highs[ahead] + 7, lows[ahead] + 128), 8):
                prefetch(student, other)
                prefetch(time, other)
            now = times[turn]
            for other in range(np.uint64(lows[turn]), np.uint64(highs[turn])):
                partner = student[other]
                found[count], partners[count], visit_of[count] = other, partner, turn
                apart[count] = time[other] - now
                count += np.uint64(partner > me)
        first_pair = pairs
        for each in range(count):
            b[np.uint64(pairs)] = partners[each]
            pairs += cursor[partners[each]] == 0
            cursor[partners[each]] += one
        for pair in range(np.uint64(first_pair), np.uint64(pairs)):
            whom = np.uint32(b[pair])
            a[pair], start[pair], opening[whom], latest[whom] = me, meetings, meetings, _NEVER
            meetings += cursor[whom]
            cursor[whom] = opening[whom]
        for each in range(count):
            whom, visit = partners[each], own[visit_of[each]]
            slot, when = cursor[whom], times[visit_of[each]] + max(apart[each], 0)
            cursor[whom] += one
            # Meetings arrive in the order of my visits, which is nearly always their own.
            if when <= latest[whom]:
                while slot > opening[whom] and (when, abs(apart[each]), visit) < (
                    time[mine[slot - 1]] + max(delta[slot - 1], 0),
                    abs(delta[slot - 1]),
                    mine[slot - 1],
                ):
                    mine[slot], theirs[slot], delta[slot] = mine[slot - 1], theirs[slot - 1], delta[slot - 1]
                    slot = np.uint32(slot - 1)
            else:
                latest[whom] = when
            mine[slot], theirs[slot], delta[slot] = visit, found[each], apart[each]
        for pair in range(np.uint64(first_pair), np.uint64(pairs)):
            cursor[np.uint32(b[pair])] = 0
    start[pairs] = meetings
    return a[:pairs], b[:pairs], start[: pairs + 1], mine[:meetings], theirs[:meetings], delta[:meetings]


def meetings_in(visits: Visits, reach: Reach, first: int, last: int, room: int) -> Meetings:
    """The meetings of students `first:last` with later ones. `room` is at least their visits' total reach."""
    arrays = visits.student, visits.time, visits.by_student, visits.student_start, reach.low, reach.high
    return Meetings(*_gather(first, last, room, *arrays))


def visits_seen(visits: Visits, reach: Reach) -> np.ndarray:
    """For each student, the total reach of their visits."""
    return np.bincount(visits.student, reach.high - reach.low, len(visits.students)).astype(np.int64)


def check_student_count(count: int) -> None:
    if count > MAX_STUDENTS:
        raise InputError(
            f"The log has {count:,} students; ties can be found for up to {MAX_STUDENTS:,}. "
            "Check that the right column was read as the student."
        )


def check_limits(visits: Visits, seen: np.ndarray) -> None:
    """Refuse a log with too many students or meetings. `seen` is from `visits_seen`."""
    check_student_count(len(visits.students))
    if (total := (seen.sum() - len(visits)) // 2) > MAX_MEETINGS:
        raise InputError(
            f"This would compare {total:,} meetings, and the limit is {MAX_MEETINGS:,}. "
            "Choose a shorter meeting window or fewer days."
        )


def sweep(
    visits: Visits,
    score: Callable[[Meetings], Result],
    progress: Progress = SILENT,
    *,
    doing: str = "Finding meetings",
) -> list[Result]:
    """Call `score` on batches of meetings, on all cores, and return its results in the order of students.

    Each pair that met is in exactly one batch, and batches do not depend on the number of threads.
    """
    reach = progress.reuse(find_reach, visits, visits.window)
    seen = visits_seen(visits, reach)
    check_limits(visits, seen)

    def batch(span: tuple[int, int]) -> Result:
        first, last = span
        return score(meetings_in(visits, reach, first, last, int(seen[first:last].sum())))

    cuts = batch_cuts(seen.cumsum() - seen, BATCH_VISITS_SEEN)
    return progress.map(doing, batch, pairwise([0, *cuts.tolist(), len(seen)]))
