"""Check-ins merged into visits, and how busy each place is at each time of day."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numba import njit

from socialink.arrays import sorted_rows
from socialink.data.tables import DAY, CheckIns
from socialink.errors import InputError
from socialink.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Visits:
    """One entry per visit, sorted by place, then time, then student.

    `student` and `place` (int32) are positions in `students` and `places`; `time` and `local` (int64) are
    seconds. `by_student[student_start[s]:student_start[s + 1]]` lists student s's visits by time, then place.
    """

    students: pd.Index
    places: pd.Index
    # The meeting window γ, in seconds.
    window: int
    student: np.ndarray
    place: np.ndarray
    time: np.ndarray
    local: np.ndarray
    by_student: np.ndarray
    student_start: np.ndarray

    def __len__(self) -> int:
        return len(self.time)


@dataclass(frozen=True, eq=False)
class Cells:
    """Places cut into slots of the day. `of_visit` gives each visit's cell; the rest has one entry a cell."""

    of_visit: np.ndarray
    place: np.ndarray
    slot: np.ndarray
    visits: np.ndarray
    entropy: np.ndarray


@njit(nogil=True, cache=True)
def _starts_visit(
    place: np.ndarray, time: np.ndarray, student: np.ndarray, students: int, window: int
) -> np.ndarray:
    starts = np.empty(len(time), np.bool_)
    last_place = np.full(students, -1, np.int32)
    last_time = np.zeros(students, np.int64)
    for row in range(len(time)):
        who = student[row]
        starts[row] = last_place[who] != place[row] or time[row] - last_time[who] > window
        last_place[who] = place[row]
        last_time[who] = time[row]
    return starts


@njit(nogil=True, cache=True)
def _grouped(order: np.ndarray, group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """`order` stably sorted by `group[order]`, and where each group starts."""
    start = np.zeros(groups + 2, np.int64)
    for each in group:
        start[each + 2] += 1
    for each in range(groups):
        start[each + 2] += start[each + 1]
    result = np.empty_like(order)
    for item in order:
        result[start[group[item] + 1]] = item
        start[group[item] + 1] += 1
    return result, start[:-1]


def find_visits(log: CheckIns, gamma: float, progress: Progress = SILENT) -> Visits:
    """Merge check-ins into visits.

    A check-in at most `gamma` minutes after the same student's previous one at that place continues the
    same visit, whose time is that of its first check-in. Rows with only a date are left out.
    """
    progress.report("Finding visits")
    # Rounding first keeps 4.1 min at 246 s.
    window = math.floor(round(gamma * 60, 6))
    timed = log.timed()
    if not timed.any() and len(log):
        raise InputError(
            "The log gives dates but no times of day, so it cannot show who met. "
            "Import a log with clock times."
        )
    rows = slice(None) if timed.all() else timed
    time, local = (log.frame[column].to_numpy()[rows] for column in ("time", "local"))
    columns = [log.codes("place")[rows].astype(np.int32), time, log.codes("student")[rows].astype(np.int32)]
    offsets = None
    if not np.array_equal(time, local):
        zone, offsets = pd.factorize(local - time, sort=True)
        columns.append(zone.astype(np.int32))
    progress.check()
    columns = sorted_rows(*columns)
    progress.check()
    students = log.names("student")
    starts = _starts_visit(columns[0], columns[1], columns[2], len(students), window)
    place, time, student, *zones = (column[starts] for column in columns)
    del columns
    progress.check()
    by_time = sorted_rows(time, np.arange(len(time), dtype=np.int32))[1]
    progress.check()
    by_student, student_start = _grouped(by_time, student, len(students))
    local = time if offsets is None else time + offsets[zones[0]]
    return Visits(
        students, log.names("place"), window, student, place, time, local, by_student, student_start
    )


@njit(nogil=True, cache=True)
def _cells(
    place: np.ndarray, local: np.ndarray, student: np.ndarray, students: int, slot_of_second: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each visit's cell; and each cell's first visit, visits, and sum of n ln n over its students."""
    of_visit = np.empty(len(place), np.int32)
    first = np.empty(len(place), np.int32)
    cell_of_slot = np.full(slot_of_second[-1] + 1, -1, np.int32)
    cells = 0
    for visit in range(len(place)):
        slot = slot_of_second[local[visit] % DAY]
        if cell_of_slot[slot] < 0 or place[first[cell_of_slot[slot]]] != place[visit]:
            cell_of_slot[slot] = cells
            first[cells] = visit
            cells += 1
        of_visit[visit] = cell_of_slot[slot]
    order, start = _grouped(np.arange(len(place)).astype(np.int32), of_visit, cells)
    repeats = np.zeros(cells)
    seen = np.zeros(students, np.int64)
    for cell in range(cells):
        visitors = student[order[start[cell] : start[cell + 1]]]
        for who in visitors:
            seen[who] += 1
        for who in visitors:
            if seen[who] > 1:
                repeats[cell] += seen[who] * math.log(seen[who])
            seen[who] = 0
    return of_visit, first[:cells], start[1:] - start[:-1], repeats


def find_cells(visits: Visits, p: float, progress: Progress = SILENT) -> Cells:
    """Cut each place into `p`-minute slots of the local day, pooled over days; 1440 gives whole places.

    A cell's entropy is −Σ P ln P, where P is a student's share of its visits: high where many people go.
    """
    progress.report("Measuring how busy places are")
    slot_of_second = (np.arange(DAY) // round(p * 60, 6)).astype(np.int32)
    of_visit, first, count, repeats = _cells(
        visits.place, visits.local, visits.student, len(visits.students), slot_of_second
    )
    entropy = np.maximum(np.log(count) - repeats / count, 0)
    return Cells(of_visit, visits.place[first], slot_of_second[visits.local[first] % DAY], count, entropy)
