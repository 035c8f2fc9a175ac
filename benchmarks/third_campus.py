"""A third campus simulator, for testing the evidence method: cliques that eat together.

Unlike the other two, a clique has one rate for all its outings, which may be rare or nearly every meal; it
meets at its own time and place; lags have a long tail; and a class may keep one meal time all term.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.tables import DAY, CheckIns, StudentList, Survey

_MONDAY = 20_150 * DAY
# Hour, spread in seconds, share who go, first place, number of places, and whether it follows a lesson.
_TRIPS = (
    (7.5, 1200, 0.5, 0, 5, False),
    (12.0, 1200, 0.85, 0, 5, True),
    (18.0, 1500, 0.75, 0, 5, True),
    (15.5, 7000, 0.35, 5, 8, False),
    (20.5, 3000, 0.4, 13, 8, False),
)


@dataclass(frozen=True)
class ThirdCampus:
    students: int = 600
    days: int = 40
    seed: int = 0
    class_size: int = 40
    largest_clique: int = 6
    # The typical share of trips made together, and the spread of friends' swipes in seconds.
    together: float = 0.12
    lag: float = 60.0
    # The spread of a class at meals, and the share of meals that it takes at its nearest canteen.
    wave: float = 300.0
    nearest: float = 0.6
    lunch_only: bool = False

    def dataset(self) -> Dataset:
        rng = np.random.default_rng(self.seed)
        size, shape = self.students, (self.days, self.students)
        school_class = np.arange(size) // self.class_size
        queue = np.argsort(np.where(rng.random(size) < 0.2, rng.choice(school_class, size), school_class))
        sizes = rng.integers(1, self.largest_clique + 1, size)
        clique = np.empty(size, int)
        clique[queue] = np.repeat(np.arange(size), sizes)[:size]
        leader = np.unique(clique, return_index=True)[1][clique]
        rate = np.minimum(self.together * rng.lognormal(-0.3, 0.8, size), 0.95)
        activity = rng.beta(3, 1.3, size)
        school_day = (np.arange(self.days) % 7 < 5)[:, None]
        rows, outings = [], np.zeros(size, int)
        for hour, spread, share, first, places, released in _TRIPS[1:2] if self.lunch_only else _TRIPS:
            clock = hour * 3600 + rng.normal(0, spread / 2, size) + rng.normal(0, spread, shape)
            anywhere = rng.integers(places, size=shape)
            place = np.where(rng.random(shape) < 0.5, rng.integers(places, size=size), anywhere)
            if released:
                release = hour * 3600 + 900 * rng.integers(-2, 2, size)[school_class]
                clock = np.where(school_day, release + rng.normal(0, self.wave, shape), clock)
                follows = school_day & (rng.random(shape) < self.nearest)
                place = np.where(follows, rng.integers(places, size=size)[school_class], place)
            joins = (rng.random(shape) < rate)[:, clique] & (rng.random(shape) < 0.8)
            clock = np.where(joins, clock[:, leader] + self.lag * rng.standard_t(4, shape) / 2, clock)
            place = np.where(joins, place[:, leader], place)
            goes = rng.random(shape) < np.where(joins, 1, share) * activity
            day, student = np.nonzero(joins & goes)
            _, party, sizes = np.unique(day * size + clique[student], return_inverse=True, return_counts=True)
            outings += np.bincount(student[sizes[party] > 1], minlength=size)
            day, student = np.nonzero(goes)
            rows.append((student, _MONDAY + day * DAY + clock[goes].astype(int), first + place[goes]))

        log = dict(
            zip(("student", "time", "place"), map(np.concatenate, zip(*rows, strict=True)), strict=True)
        )
        cliques = (np.flatnonzero(clique == each) for each in np.unique(clique))
        friends = [pair for members in cliques for pair in combinations(members, 2)]
        return Dataset(
            checkins=CheckIns(pd.DataFrame(log)),
            students=StudentList(
                pd.DataFrame({"student": np.arange(size), "class": school_class, "outings": outings})
            ),
            survey=Survey(pd.DataFrame(friends, columns=["student_a", "student_b"])),
            simulated=True,
        )
