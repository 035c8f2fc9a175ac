"""Who goes where and when on one occasion of every day. Arrays are days × students."""

from dataclasses import dataclass

import numpy as np

from socialink.data.campus.design import Design, Occasion
from socialink.data.campus.population import Population
from socialink.data.tables import HOUR

_JOINS_CIRCLE = 0.75


@dataclass
class Plans:
    goes: np.ndarray
    # Seconds since midnight, and the place's number among those of the occasion's type.
    clock: np.ndarray
    place: np.ndarray
    with_friend: np.ndarray


@dataclass(frozen=True)
class Routine:
    design: Design
    people: Population
    rng: np.random.Generator

    @property
    def shape(self) -> tuple[int, int]:
        return self.design.days, self.design.students

    @property
    def weekday(self) -> np.ndarray:
        return (np.arange(self.design.days) + self.design.first_day.weekday()) % 7

    def _chance(self, share: float | np.ndarray) -> np.ndarray:
        return self.rng.random(self.shape, np.float32) < share

    def _noise(self) -> np.ndarray:
        return self.rng.standard_normal(self.shape, np.float32)

    def _wander(self, size: float) -> np.ndarray:
        """A column with a value for each day: slow drift plus the day's own surprise."""
        days = self.design.days
        drift = np.cumsum(self.rng.normal(0, 0.15, days))
        return size * (drift - drift.mean() + self.rng.normal(0, 0.7, days))[:, None]

    def _attendance(self, occasion: Occasion) -> np.ndarray:
        share = np.where(self.weekday < 5, occasion.weekday_share, occasion.weekend_share)[:, None]
        keenness = occasion.diligent_odds * self.people.diligence + self.rng.normal(0, 0.6, self.shape[1])
        leaning = np.exp(keenness) * np.exp(self._wander(0.25))
        return self._chance(share * leaning / (share * leaning + 1 - share))

    def alone(self, occasion: Occasion, places: int) -> Plans:
        """Everyone's plans before friends change them."""
        rng, design, people = self.rng, self.design, self.people
        spread = 60 * occasion.spread_minutes
        popular = np.repeat(np.arange(places), rng.integers(4, 10, places))
        centre = HOUR * occasion.hour + self._wander(0.1 * spread) + 1500 * (self.weekday >= 5)[:, None]
        own = 60 * occasion.diligent_minutes * people.diligence
        habitual = self._chance(np.minimum(design.habits * rng.uniform(0.4, 1.6, len(own)), 1))
        usual_clock = rng.normal(0, 0.8 * spread, len(own))
        clock = own + np.where(habitual, usual_clock, 0)
        clock += self._noise() * np.where(habitual, min(design.habit_spread, spread), spread)
        place = np.where(habitual, rng.choice(popular, len(own)), rng.choice(popular, self.shape))

        def follow(group: np.ndarray, share: float, scatter: float, weekly: bool) -> None:
            """On weekdays each group has its own time and place, and its members trail in."""
            slots = (7 if weekly else 1, group.max() + 1)
            rows = self.weekday % slots[0]
            start = np.round(rng.normal(0, 0.8 * spread, slots) / 300)[rows] * 300
            start += rng.normal(0, 90, start.shape)
            follows = self._chance(share * (self.weekday < 5)[:, None])
            trail = scatter * rng.standard_gamma(2, self.shape, np.float32) / np.sqrt(2)
            np.copyto(clock, start[:, group] + trail - scatter, where=follows)
            if occasion.timed_by != "lesson":
                follows &= self._chance(0.7)
            np.copyto(place, rng.choice(popular, slots)[rows][:, group], where=follows)

        if occasion.timed_by == "class":
            follow(people.school_class, design.timetable, design.timetable_spread, True)
        elif occasion.timed_by == "lesson":
            follow(people.school_class, float(design.timetable > 0), design.timetable_spread / 2, True)
            follow(people.elective, design.electives, design.timetable_spread / 2, True)
        elif occasion.timed_by == "room":
            follow(people.room, design.roommates, design.habit_spread, False)
        if occasion.place_type == "dormitory":
            place[:] = people.dormitory
            # Those who would be late hurry in just before the curfew.
            clock = np.minimum(clock + centre, 22.5 * HOUR - 150 * np.abs(self._noise())) - centre
        return Plans(self._attendance(occasion), clock + centre, place, np.zeros(self.shape, bool))

    def join_friends(self, plans: Plans, occasion: Occasion, circles: np.ndarray, rate: np.ndarray) -> None:
        """Now and then a member who is going anyway takes some of the circle along."""
        rng, design, people = self.rng, self.design, self.people
        day, circle = np.nonzero(rng.random((design.days, len(circles))) < rate * occasion.sociable)
        members = circles[circle]
        joins = (members >= 0) & (rng.random(members.shape) < _JOINS_CIRCLE)
        joins &= ~plans.with_friend[day[:, None], members]
        if design.falling_out_day is not None:
            joins &= ~(people.fell_out[members] & (day >= design.falling_out_day)[:, None])
        host = members[np.arange(len(day)), np.argmax(joins * rng.random(members.shape), axis=1)]
        if occasion.place_type in ("dormitory", "classroom"):
            joins &= plans.place[day[:, None], members] == plans.place[day, host][:, None]
        outing, seat = np.nonzero(joins & (joins.sum(axis=1) > 1)[:, None])
        day, host, student = day[outing], host[outing], members[outing, seat]
        # The circle goes or stays as one, so friends are no busier than students without any.
        goes = plans.goes[day, host]
        plans.goes[day, student] = plans.with_friend[day, student] = goes
        plans.clock[day, student] = plans.clock[day, host] + rng.exponential(design.friend_lag, len(day))
        plans.place[day, student] = plans.place[day, host]
