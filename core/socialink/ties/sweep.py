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
from socialink.ties.prefetch import prefetch
from socialink.ties.visits import Visits

MAX_STUDENTS = 1_000_000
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
    both_ways: bool,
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
        least = 0 if both_ways else me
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
                count += np.uint64((partner >= least) & (partner != me))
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


def meetings_in(
    visits: Visits, reach: Reach, window: int, first: int, last: int, room: int, both: bool
) -> Meetings:
    """The meetings of students `first:last`. `room` is at least the total reach of their visits."""
    arrays = visits.student, visits.time, visits.by_student, visits.student_start, reach.low, reach.high
    return Meetings(*_gather(first, last, room, both, *arrays))


def meetings_of(
    visits: Visits, student: int, window: int | None = None, progress: Progress = SILENT
) -> Meetings:
    """One student's meetings with everyone else. Here `a` is always that student."""
    window = visits.window if window is None else window
    reach = progress.reuse(find_reach, visits, window)
    own = visits.by_student[visits.student_start[student] : visits.student_start[student + 1]]
    room = int((reach.high[own] - reach.low[own]).sum())
    return meetings_in(visits, reach, window, student, student + 1, room, True)


def batches(visits: Visits, reach: Reach, size: int = 0) -> list[tuple[int, int, int]]:
    """Runs of students (first, last, total reach) that see about `size` visits each, within the limits."""
    if len(visits.students) > MAX_STUDENTS:
        raise InputError(
            f"The log has {len(visits.students):,} students; ties can be found for up to {MAX_STUDENTS:,}. "
            "Check that the right column was read as the student."
        )
    seen = np.bincount(visits.student, reach.high - reach.low, len(visits.students)).astype(np.int64)
    if (total := (seen.sum() - len(visits)) // 2) > MAX_MEETINGS:
        raise InputError(
            f"This would compare {total:,} meetings, and the limit is {MAX_MEETINGS:,}. "
            "Choose a shorter meeting window or fewer days."
        )
    before = np.append(0, seen.cumsum())
    cuts = np.flatnonzero(np.diff(before[:-1] // (size or BATCH_VISITS_SEEN))) + 1
    return [(a, b, int(before[b] - before[a])) for a, b in pairwise([0, *cuts.tolist(), len(seen)])]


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
    reach = progress.reuse(find_reach, visits, window)
    return progress.map(
        doing,
        lambda batch: score(meetings_in(visits, reach, window, *batch, both_ways)),
        batches(visits, reach),
    )
