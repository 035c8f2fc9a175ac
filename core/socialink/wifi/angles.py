"""The three angles of MA-STS for every pair that met: order, overlap and spread."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numba import njit

from socialink.arrays import batch_cuts, run_starts, sorted_rows
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.ties import sweep
from socialink.ties.pairs import Pairs
from socialink.ties.prefetch import prefetch
from socialink.ties.visits import find_visits
from socialink.wifi.cleaning import stays_as_checkins
from socialink.wifi.overlaps import Overlaps, index_overlaps
from socialink.wifi.parameters import ClosenessParameters
from socialink.wifi.stays import Stays

ANGLES = ("order", "overlap", "spread")
MAX_COMPARISONS = 100_000_000_000
# Work is counted in overlaps looked at; an arrival costs about ten. A batch takes some 10 ms.
_ARRIVAL_COST = 10
_BATCH_WORK = 5_000_000
_STRIDE = 1024
_ONE, _HALF, _LOW = np.uint64(1), np.uint64(32), np.uint64(2**32 - 1)


def whole_seconds(parameters: ClosenessParameters) -> tuple[int, int]:
    """The tolerance and the least overlap. Rounding first keeps 4.1 min at 246 s."""
    tolerance, least = (round(minutes * 60, 6) for minutes in (parameters.tolerance, parameters.min_overlap))
    return math.floor(tolerance), max(1, math.ceil(least))


def totals(stays: Stays) -> np.ndarray:
    """What each angle is a share of: a row for each student, of stays, seconds and distinct places."""
    student, count = stays.column("student"), len(stays.students)
    visitor, place = sorted_rows(student.astype(np.int32), stays.column("place").astype(np.int32))
    first_visit = run_starts(visitor, place)
    seconds = np.bincount(student, stays.column("end") - stays.column("start"), count)
    return np.column_stack([np.diff(stays.first_row), seconds, np.bincount(visitor, first_visit, count)])


@njit(nogil=True, cache=True)
def longest_chains(start: np.ndarray, mine: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """The longest common subsequence of each pair, from the start times of its matching stays.

    Pair k has the matches `start[k]:start[k + 1]`, nearly in order of time. `mine` and `theirs` are
    overwritten. This is Hunt and Szymanski's method: a longest increasing run among the matches alone.
    """
    lengths = np.zeros(len(start) - 1, np.int64)
    for pair in range(len(lengths)):
        first, last = start[pair], start[pair + 1]
        for match in range(first + 1, last):
            my_time, their_time, to = mine[match], theirs[match], match
            # Their latest first, so that one stay of mine cannot be used twice.
            while to > first and (
                mine[to - 1] > my_time or (mine[to - 1] == my_time and theirs[to - 1] < their_time)
            ):
                mine[to], theirs[to] = mine[to - 1], theirs[to - 1]
                to -= 1
            mine[to], theirs[to] = my_time, their_time
        # theirs[first + k] becomes the earliest end of a chain of k + 1 matches.
        top = first
        for match in range(first, last):
            their_time, to = theirs[match], top
            while to > first and theirs[to - 1] >= their_time:
                to -= 1
            theirs[to] = their_time
            top += to == top
        lengths[pair] = top - first
    return lengths


@njit(nogil=True, cache=True)
def _tally(
    first: int,
    last: int,
    room: int,
    least: int,
    arrivals: sweep.Meetings,
    chains: np.ndarray,
    student_start: np.ndarray,
    overlaps: Overlaps,
    sizes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, int]:
    """Rows of a, b and meetings, and rows of the angles, for students `first:last` with those after them."""
    student, start, end, searches = overlaps
    numbers, angles = np.empty((3, room), np.int32), np.empty((3, room))
    # For each partner of the student in hand. Two counts share a word, which halves the memory traffic.
    time_tally = np.zeros(len(sizes), np.uint64)  # Meetings, then seconds.
    place_tally = np.zeros(len(sizes), np.uint64)  # The latest place, then places.
    matches = np.zeros(len(sizes), np.uint64)
    partners = np.empty(len(sizes) + 1, np.uint32)
    shared, found = np.empty(_STRIDE, np.uint32), np.empty(_STRIDE, np.uint32)
    pairs = arrival = 0
    for me in range(first, last):
        met = np.uint64(0)
        for row in range(student_start[me], student_start[me + 1]):
            search, coming = searches[row], searches[min(row + 2, len(searches) - 1)]
            for side in (3, 5):
                for ahead in range(coming[side], min(coming[side + 1], coming[side] + 96), 16):
                    prefetch(student, ahead)
                    prefetch(start, ahead)
                    prefetch(end, ahead)
            my_start, my_end, here = search[0], search[1], (np.uint64(search[2]) + _ONE) << _HALF
            for side in (3, 5):
                for low in range(search[side], search[side + 1], _STRIDE):
                    rows = slice(low, min(low + _STRIDE, search[side + 1]))
                    who, starts, ends = student[rows], start[rows], end[rows]
                    # Three passes without branches: no test here can be predicted, and the first is SIMD.
                    for each in range(len(who)):
                        begin = max(my_start, starts[each])
                        seconds = np.uint32(max(min(my_end, ends[each]), begin) - begin)
                        wanted = (seconds >= np.uint32(least)) & (who[each] > np.uint32(me))
                        shared[each] = seconds if wanted else np.uint32(0)
                    count = np.uint64(0)
                    for each in range(len(who)):
                        found[count] = each
                        count += np.uint64(shared[each] > 0)
                    for each in range(count):
                        partner = partners[met] = who[found[each]]
                        places = place_tally[partner]
                        met += np.uint64(places == 0)
                        place_tally[partner] = here + (places & _LOW) + np.uint64(places < here)
                        time_tally[partner] += (_ONE << _HALF) + shared[found[each]]
        while arrival < len(arrivals.a) and arrivals.a[arrival] == me:
            partner = partners[met] = np.uint32(arrivals.b[arrival])
            met += np.uint64(place_tally[partner] == 0)
            matches[partner] = chains[arrival]
            # Arrivals that also overlap have been counted.
            for match in range(arrivals.start[arrival], arrivals.start[arrival + 1]):
                mine, theirs = arrivals.mine[match], arrivals.theirs[match]
                brief = min(end[mine], end[theirs]) < np.int64(max(start[mine], start[theirs])) + least
                time_tally[partner] += np.uint64(brief) << _HALF
            arrival += 1
        for partner in partners[:met]:
            numbers[0, pairs], numbers[1, pairs], numbers[2, pairs] = (
                me,
                partner,
                time_tally[partner] >> _HALF,
            )
            for angle, common in enumerate(
                (matches[partner], time_tally[partner] & _LOW, place_tally[partner] & _LOW)
            ):
                angles[angle, pairs] = 2.0 * common / max(sizes[me, angle] + sizes[partner, angle], 1.0)
            matches[partner] = time_tally[partner] = place_tally[partner] = 0
            pairs += 1
    return numbers, angles, pairs


def sweep_angles(
    stays: Stays,
    parameters: ClosenessParameters,
    receive: Callable[[Pairs], object],
    progress: Progress = SILENT,
) -> None:
    """Hand `receive` every pair that met, from all cores, in batches of `a`, `b`, `meetings` and the angles.

    `meetings` counts the pairs of stays that start together, overlap long enough, or both.
    """
    students = len(stays.students)
    sweep.check_student_count(students)
    tolerance, least = whole_seconds(parameters)
    visits = progress.reuse(find_visits, progress.reuse(stays_as_checkins, stays), 0.0)
    steps: list[Callable] = [
        lambda: index_overlaps(visits, stays.column("end"), least),
        lambda: sweep.find_reach(visits, tolerance),
        lambda: totals(stays),
    ]
    overlaps, reach, sizes = progress.map("Indexing stays", lambda step: step(), steps)
    near = sweep.visits_seen(visits, reach)
    searches = overlaps.searches
    scanned = searches[:, 4] - searches[:, 3] + (searches[:, 6] - searches[:, 5])
    around = np.add.reduceat(scanned, visits.student_start[:-1], dtype=np.int64)
    work = around + _ARRIVAL_COST * near
    if work.sum() > MAX_COMPARISONS:
        raise InputError(
            f"This would take {work.sum():,} comparisons of stays, and the limit is {MAX_COMPARISONS:,}. "
            "Choose fewer days or a shorter tolerance."
        )
    partners = np.minimum(near + around, students - 1 - np.arange(students))
    cuts = [0, *batch_cuts(work.cumsum() - work, _BATCH_WORK).tolist(), students]

    def batch(span: tuple[int, int]) -> None:
        first, last = span
        arrivals = sweep.meetings_in(visits, reach, first, last, int(near[first:last].sum()))
        mine = visits.time[arrivals.mine]
        chains = longest_chains(arrivals.start, mine, mine + arrivals.delta)
        room = int(partners[first:last].sum())
        numbers, angles, count = _tally(
            first, last, room, least, arrivals, chains, visits.student_start, overlaps, sizes
        )
        receive(
            dict(zip(("a", "b", "meetings", *ANGLES), [*numbers[:, :count], *angles[:, :count]], strict=True))
        )

    progress.map("Comparing trajectories", batch, pairwise(cuts))
