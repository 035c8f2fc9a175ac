"""The three angles of MA-STS for every pair that met: order, overlap and spread."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numba import njit

from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.ties import sweep
from socialink.ties.shortlist import Pairs
from socialink.ties.sorting import sorted_rows
from socialink.ties.visits import find_visits
from socialink.wifi.cleaning import stays_as_checkins
from socialink.wifi.overlaps import index_overlaps
from socialink.wifi.parameters import ClosenessParameters
from socialink.wifi.stays import Stays

ANGLES = ("order", "overlap", "spread")
MAX_COMPARISONS = 100_000_000_000
# Work is counted in overlaps looked at; an arrival costs about ten. A batch takes some 10 ms.
_ARRIVAL_COST = 10
_BATCH_WORK = 5_000_000
# What is tallied for each partner of the student in hand.
_MATCHES, _SECONDS, _PLACES, _MEETINGS, _LAST_PLACE = range(5)


def whole_seconds(parameters: ClosenessParameters) -> tuple[int, int]:
    """The tolerance and the least overlap. Rounding first keeps 4.1 min at 246 s."""
    tolerance, least = (round(minutes * 60, 6) for minutes in (parameters.tolerance, parameters.min_overlap))
    return math.floor(tolerance), max(1, math.ceil(least))


def totals(stays: Stays) -> np.ndarray:
    """What each angle is a share of: a row for each student, of stays, seconds and distinct places."""
    student, count = stays.column("student"), len(stays.students)
    visitor, place = sorted_rows(student.astype(np.int32), stays.column("place").astype(np.int32))
    first_visit = np.append(True, (np.diff(visitor) != 0) | (np.diff(place) != 0))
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
    own_stays: np.ndarray,
    student_start: np.ndarray,
    place: np.ndarray,
    stays: np.ndarray,
    ranges: np.ndarray,
    sizes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, int]:
    """Rows of a, b and meetings, and rows of the angles, for students `first:last` with those after them."""
    numbers, angles = np.empty((3, room), np.int32), np.empty((3, room))
    tally = np.zeros((len(sizes), 5), np.uint32)
    partners = np.empty(len(sizes) + 1, np.uint32)
    found = np.empty((1024, 2), np.uint32)
    pairs = arrival = 0
    for me in range(first, last):
        met = 0
        while arrival < len(arrivals.a) and arrivals.a[arrival] == me:
            partner = partners[met] = np.uint32(arrivals.b[arrival])
            tally[partner, _MATCHES] = chains[arrival]
            # Arrivals that also overlap are counted with the overlaps.
            for match in range(arrivals.start[arrival], arrivals.start[arrival + 1]):
                mine, theirs = arrivals.mine[match], arrivals.theirs[match]
                begin = np.int64(max(stays[mine, 1], stays[theirs, 1]))
                tally[partner, _MEETINGS] += min(stays[mine, 2], stays[theirs, 2]) < begin + least
            tally[partner, _LAST_PLACE] = 1
            met += 1
            arrival += 1
        for stay in own_stays[student_start[me] : student_start[me + 1]]:
            start, end, here = np.int64(stays[stay, 1]), np.int64(stays[stay, 2]), place[stay] + 2
            for side in (0, 2):
                for low in range(ranges[stay, side], ranges[stay, side + 1], len(found)):
                    # Two passes without branches, since neither test can be predicted.
                    count = np.uint64(0)
                    for other in range(
                        np.uint64(low), np.uint64(min(low + len(found), ranges[stay, side + 1]))
                    ):
                        shared = min(end, np.int64(stays[other, 2])) - max(start, np.int64(stays[other, 1]))
                        found[count, 0], found[count, 1] = stays[other, 0], shared
                        count += np.uint64((shared >= least) & (stays[other, 0] > me))
                    for each in range(count):
                        partner = partners[np.uint64(met)] = found[each, 0]
                        met += tally[partner, _LAST_PLACE] == 0
                        tally[partner, _SECONDS] += found[each, 1]
                        tally[partner, _PLACES] += tally[partner, _LAST_PLACE] != here
                        tally[partner, _MEETINGS] += 1
                        tally[partner, _LAST_PLACE] = here
        for partner in partners[:met]:
            numbers[0, pairs], numbers[1, pairs], numbers[2, pairs] = me, partner, tally[partner, _MEETINGS]
            for angle in range(3):
                angles[angle, pairs] = (
                    2.0 * tally[partner, angle] / max(sizes[me, angle] + sizes[partner, angle], 1.0)
                )
            for column in range(5):
                tally[partner, column] = 0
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
    if students > sweep.MAX_STUDENTS:
        raise InputError(f"The log has {students:,} students; the limit is {sweep.MAX_STUDENTS:,}.")
    tolerance, least = whole_seconds(parameters)
    visits = progress.reuse(find_visits, progress.reuse(stays_as_checkins, stays), 0.0)
    steps: list[Callable] = [
        lambda: index_overlaps(visits, stays.column("end"), least),
        lambda: sweep.find_reach(visits, tolerance),
        lambda: sorted_rows(visits.student, np.arange(len(visits), dtype=np.int32))[1],
        lambda: totals(stays),
    ]
    overlaps, reach, by_place, sizes = progress.map("Indexing stays", lambda step: step(), steps)
    ranges = overlaps.ranges
    near = np.bincount(visits.student, reach.high - reach.low, students).astype(np.int64)
    around = np.bincount(visits.student, ranges[:, 1] - ranges[:, 0] + ranges[:, 3] - ranges[:, 2], students)
    work = around + _ARRIVAL_COST * near
    if work.sum() > MAX_COMPARISONS:
        raise InputError(
            f"This would take {work.sum():,.0f} comparisons of stays, and the limit is {MAX_COMPARISONS:,}. "
            "Choose fewer days or a shorter tolerance."
        )
    partners = np.minimum(near + around.astype(np.int64), students - 1 - np.arange(students))
    cuts = [0, *(np.flatnonzero(np.diff((work.cumsum() - work) // _BATCH_WORK)) + 1).tolist(), students]
    index = by_place, visits.student_start, visits.place, *overlaps, sizes

    def batch(span: tuple[int, int]) -> None:
        first, last = span
        arrivals = sweep.meetings_in(
            visits, reach, tolerance, first, last, int(near[first:last].sum()), False
        )
        mine = visits.time[arrivals.mine]
        chains = longest_chains(arrivals.start, mine, mine + arrivals.delta)
        room = int(partners[first:last].sum())
        numbers, angles, count = _tally(first, last, room, least, arrivals, chains, *index)
        receive(
            dict(zip(("a", "b", "meetings", *ANGLES), [*numbers[:, :count], *angles[:, :count]], strict=True))
        )

    progress.map("Comparing trajectories", batch, pairwise(cuts))
