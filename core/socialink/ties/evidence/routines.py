"""How likely each visit was anyway, going by the crowd and by the student's visits on other days."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from socialink.arrays import batch_cuts, sorted_rows
from socialink.data.tables import DAY
from socialink.progress import Progress
from socialink.ties.evidence.lags import Lags
from socialink.ties.evidence.mixing import shares_by_place
from socialink.ties.sweep import Reach, find_reach
from socialink.ties.visits import Cells, Visits

_VISITS_AT_A_TIME = 100_000
_WAKING_SECONDS = 16 * 3600
# Bounds the work for someone who is at one place at one time of day for years.
_NEAREST = 400
# Fewer people than this, arriving at once, may be friends and are not called a rush.
_SMALLEST_CROWD = 8
# Morning, midday, afternoon, evening and night, for each hour of the day.
_PART_OF_HOUR = np.repeat([4, 0, 1, 2, 3, 4], [4, 6, 4, 3, 3, 4])
PARTS_OF_DAY = 5


@dataclass(frozen=True, eq=False)
class Routines:
    """One float32 per visit. Chances are expected arrivals of that student within the wide window.

    `chance` follows the slow tide of the day. `punctual` is the chance going only by the student's exact
    clock times on other days, and `rush` is how many times denser the crowd is just then than around it.
    Only `by_part` is by student: their visits in each part of the day.
    """

    chance: np.ndarray
    punctual: np.ndarray
    rush: np.ndarray
    by_part: np.ndarray


def part_of_day(local: np.ndarray) -> np.ndarray:
    return _PART_OF_HOUR[local // 3600 % 24]


@njit(nogil=True, cache=True)
def own_habits(
    haunt: np.ndarray, clock: np.ndarray, weekday: np.ndarray, step: int, wide: int, tight: np.ndarray
) -> np.ndarray:
    """For visits sorted by `haunt` (student and place) and clock, five rows on the haunt's other visits.

    How many there are; in this hour; within `wide` ticks; of those, on this weekday; and their tightness.
    """
    found = np.zeros((5, len(haunt)), np.float32)
    tick, hour = clock // step, clock // 3600
    first = first_of_hour = 0
    for row in range(len(haunt)):
        for earlier in range(row - 1, max(first, row - _NEAREST) - 1, -1):
            lag = tick[row] - tick[earlier]
            if lag > wide:
                break
            for each in (row, earlier):
                found[2, each] += 1
                found[3, each] += weekday[row] == weekday[earlier]
                found[4, each] += tight[lag]
        ends = row + 1 == len(haunt) or haunt[row + 1] != haunt[row]
        if ends or hour[row + 1] != hour[row]:
            for each in range(first_of_hour, row + 1):
                found[1, each] = row - first_of_hour
            first_of_hour = row + 1
        if ends:
            for each in range(first, row + 1):
                found[0, each] = row - first
            first = row + 1
    return found


def visits_of(visits: Visits, students: np.ndarray) -> np.ndarray:
    """The visits of `students`, one student after another, each in the order of time."""
    first, sizes = visits.student_start[students], np.diff(visits.student_start)[students]
    return visits.by_student[np.repeat(first - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())]


def count_days(visits: Visits) -> int:
    return int(np.count_nonzero(np.bincount((visits.local - visits.local.min()) // DAY)))


def find_routines(
    visits: Visits, reach: Reach, hours: Cells, lags: Lags, sample: np.ndarray, days: int, progress: Progress
) -> Routines:
    """Predict each visit without looking at it. The mix of predictors is fitted on the `sample` students."""
    activity = (np.diff(visits.student_start) / len(visits)).astype(np.float32)
    of_place = np.bincount(hours.place, hours.visits).astype(np.float32)
    other_days = max(days - 1, 1)
    crowds = (reach.high - reach.low - 1).astype(np.float32)

    def predict(students: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        rows = visits_of(visits, students)
        day, clock = np.divmod(visits.local[rows], DAY)
        haunt = visits.student[rows].astype(np.int64) * len(visits.places) + visits.place[rows]
        haunt, clock, order = sorted_rows(haunt, clock, np.arange(len(rows)))
        rows = rows[order]
        here, this_hour, nearby, weekly, tightness = own_habits(
            haunt, clock, day[order] % 7, lags.step, lags.wide, lags.tight
        )
        student, place = np.divmod(haunt, len(visits.places))
        crowd, busy = crowds[rows], of_place[place]
        predictions = [
            activity[student] * busy * (2 * lags.wide * lags.step / (days * _WAKING_SECONDS)),
            crowd * activity[student],
            crowd * here / np.maximum(busy - 1, 1),
            crowd * this_hour / np.maximum(hours.visits[hours.of_visit[rows]] - 1, 1),
            nearby / other_days,
            weekly / max(days / 7 - 1, 1),
        ]
        return rows, place, np.array(predictions, np.float32), tightness / other_days

    _, place, predictions, _ = predict(sample)
    shares = shares_by_place(predictions, place, len(visits.places))
    chance, punctual = np.empty((2, len(visits)), np.float32)
    by_part = np.zeros((len(activity), PARTS_OF_DAY), np.float32)

    def work(students: np.ndarray) -> None:
        rows, place, predictions, punctual[rows] = predict(students)
        chance[rows] = (predictions * shares[:, place]).sum(axis=0)
        np.add.at(
            by_part.ravel(),
            visits.student[rows] * PARTS_OF_DAY + part_of_day(visits.local[rows]),
            np.float32(1),
        )

    cuts = batch_cuts(visits.student_start[:-1], _VISITS_AT_A_TIME)
    progress.map("Learning routines", work, np.split(np.arange(len(activity)), cuts))

    moment = lags.close // 8
    near = find_reach(visits, moment * lags.step)
    rush = (near.high - near.low - 1).astype(np.float32) / np.maximum(crowds, 1)
    rush *= (2 * lags.wide + 1) / (2 * moment + 1)
    rush[crowds < _SMALLEST_CROWD] = 1
    return Routines(chance, punctual, rush, by_part)
