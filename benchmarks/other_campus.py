"""A second campus simulator, built on other assumptions than the app's own, to test the evidence method.

Friendship is a network with invitations, not closed circles; lags are normal, not exponential; each student
has tastes over all places; and lessons are swiped at the doors of shared buildings.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.tables import DAY, CheckIns, StudentList, Survey

_MONDAY = 20_150 * DAY
_CANTEENS, _OTHERS, _BUILDINGS = 6, 14, 4


@dataclass(frozen=True)
class OtherCampus:
    students: int = 1500
    days: int = 20
    seed: int = 0
    class_size: int = 30
    friends: float = 4.0
    # The share of trips on which a student invites friends, and the spread of their swipes in seconds.
    invites: float = 0.06
    lag: float = 45.0
    # The spread of a class at meals, and of its release from day to day.
    wave: float = 300.0
    bell: float = 0.0
    # This many classes file in to meals in a line, twenty times as tightly as the rest.
    lined_up: int = 0
    # The share of lessons swiped into, how many of the five a day are electives, and the spread at the door.
    doors: float = 0.0
    electives: int = 0
    door_spread: float = 30.0
    # The spread around a student's own breakfast time; and whether roommates share it, day by day.
    habit: float = 600.0
    roommates: bool = False
    # The share of meals with a swipe at the gate a minute before the till.
    gates: float = 0.0
    resolution: int = 1

    def _friendships(self, rng: np.random.Generator, school_class: np.ndarray) -> np.ndarray:
        """Mostly neighbours on a ring of classmates, which makes triangles; some anyone at all."""
        ring = np.argsort(school_class, kind="stable")
        seat = rng.integers(0, self.students, int(self.students * self.friends * 0.7))
        a, b = ring[seat], ring[(seat + rng.integers(1, 5, len(seat))) % self.students]
        b = np.where(rng.random(len(b)) < 0.15, rng.integers(0, self.students, len(b)), b)
        return np.unique(np.sort(np.c_[a, b][a != b], axis=1), axis=0)

    def dataset(self) -> Dataset:
        rng = np.random.default_rng(self.seed)
        size, shape = self.students, (self.days, self.students)
        school_class = rng.permutation(size) // self.class_size
        friends = self._friendships(rng, school_class)
        closeness = rng.beta(2, 2, len(friends))
        activity = rng.beta(4, 1.6, size)
        weekday = np.arange(self.days) % 7
        school_day = (weekday < 5)[:, None]
        rows, outings = [], np.zeros(size, int)

        def by_taste(places: int) -> np.ndarray:
            taste = rng.dirichlet(3 * rng.dirichlet(np.full(places, 4.0)), size).cumsum(axis=1)
            return (rng.random(shape)[..., None] > taste[:, :-1]).sum(axis=2)

        def weekly(group: np.ndarray, choices: np.ndarray) -> np.ndarray:
            return rng.choice(choices, (7, size))[weekday][:, group]

        def record(goes: np.ndarray, clock: np.ndarray, place: np.ndarray) -> None:
            day, student = np.nonzero(goes)
            rows.append((student, _MONDAY + day * DAY + clock[goes].astype(int), place[goes]))

        def trip(share: float, clock: np.ndarray, place: np.ndarray, gates: float = 0) -> None:
            goes = rng.random(shape) < share * activity * np.where(school_day, 1, 0.6)
            invites = goes & (rng.random(shape) < self.invites)
            joined = np.zeros(shape, bool)
            for host, guest in (friends.T, friends.T[::-1]):
                accepts = rng.random((self.days, len(host))) < closeness * activity[guest]
                day, tie = np.nonzero(invites[:, host] & ~invites[:, guest] & accepts)
                goes[day, guest[tie]] = joined[day, guest[tie]] = joined[day, host[tie]] = True
                clock[day, guest[tie]] = clock[day, host[tie]] + rng.normal(0, self.lag, len(day))
                place[day, guest[tie]] = place[day, host[tie]]
            outings[:] += joined.sum(axis=0)
            record(goes, clock, place)
            record(goes & (rng.random(shape) < gates), clock - rng.normal(60, 10, shape), place + 100)

        sleeper = np.arange(size) // 4 if self.roommates else np.arange(size)
        alarm = rng.normal(7.4 * 3600, 900, size) + self.roommates * rng.normal(0, 600, shape)
        canteen = by_taste(_CANTEENS)[:, sleeper]
        trip(0.7, alarm[:, sleeper] + rng.normal(0, self.habit, shape), canteen, self.gates)
        for hour in (11.5, 17.5):
            release = hour * 3600 + weekly(school_class, np.arange(4) * 900)
            release += rng.normal(0, self.bell, shape)[:, school_class]
            trail = rng.gamma(3, self.wave / 3**0.5, shape)
            wave = release + trail / np.where(school_class < self.lined_up, 20, 1)
            clock = np.where(school_day, wave, rng.normal((hour + 0.7) * 3600, 2400, shape))
            nearest = weekly(school_class, np.arange(_CANTEENS))
            place = np.where(school_day & (rng.random(shape) < 0.5), nearest, by_taste(_CANTEENS))
            trip(0.95, clock, place, self.gates)
        for hour in (15, 20):
            trip(0.45, rng.normal(hour * 3600, 3600, shape), _CANTEENS + by_taste(_OTHERS))
        for lesson, hour in enumerate((8.2, 9.2, 10.2, 13.5, 14.5)):
            group = rng.permutation(size) // 20 if lesson < self.electives else school_class
            clock = hour * 3600 + rng.normal(0, 120, shape)[:, group] + rng.normal(0, self.door_spread, shape)
            building = weekly(group, 50 + np.arange(_BUILDINGS))
            record(school_day & (rng.random(shape) < self.doors), clock, building)

        student, time, place = map(np.concatenate, zip(*rows, strict=True))
        log = pd.DataFrame({"student": student, "time": time - time % self.resolution, "place": place})
        return Dataset(
            checkins=CheckIns(log),
            students=StudentList(
                pd.DataFrame({"student": np.arange(size), "class": school_class, "outings": outings})
            ),
            survey=Survey(pd.DataFrame(friends, columns=["student_a", "student_b"])),
            simulated=True,
        )
