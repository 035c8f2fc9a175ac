"""A campus card log with known friendships, for samples, tests and benchmarks."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from socialink.data.campus.design import Design, occasions
from socialink.data.campus.interests import interest_swipes
from socialink.data.campus.population import Population, class_names, make_places, make_population
from socialink.data.campus.routine import Routine
from socialink.data.dataset import EPOCH, Dataset
from socialink.data.tables import DAY, CheckIns, Places, StudentList, Survey

_RARE_USE = 0.04


@dataclass(frozen=True, eq=False)
class Campus:
    """A simulated dataset, whose survey holds the true friendships, and what was planted in it.

    `truth` is indexed by student: `loner` (has no friend), `rare_user` (seldom uses the card), `fell_out`,
    `outings` (with a friend, swiped or not), `diligence`, `room` and `interest` (0 for none).
    """

    design: Design
    dataset: Dataset
    truth: pd.DataFrame


def _swipes(
    design: Design, people: Population, places: pd.DataFrame, rng: np.random.Generator
) -> tuple[pd.DataFrame, np.ndarray]:
    """One site's log, in codes, and each student's number of outings with a friend."""
    routine = Routine(design, people, rng)
    rates = [design.together * rng.gamma(3, 1 / 3, len(circles)) for circles in people.circles]
    uses_card = np.where(people.rare_user, _RARE_USE, rng.uniform(0.85, 1, design.students))
    wealth = rng.lognormal(0, 0.25, design.students)
    midnight = (design.first_day - EPOCH).days * DAY
    outings = np.zeros(design.students, int)
    parts = []
    for number, occasion in enumerate(occasions(design)):
        choices = np.flatnonzero(places["type"] == occasion.place_type)
        plans = routine.alone(occasion, len(choices))
        for circles, rate in zip(people.circles, rates, strict=True):
            routine.join_friends(plans, occasion, circles, rate)
        outings += plans.with_friend.sum(axis=0)
        day, student = np.nonzero(plans.goes & (rng.random(routine.shape, np.float32) < uses_card))
        swipes = rng.geometric(1 - design.repeats * (1.5 if occasion.price else 0.3), len(day))
        again = np.ones(swipes.sum(), bool)
        again[np.cumsum(swipes) - swipes] = False
        day, student = np.repeat(day, swipes), np.repeat(student, swipes)
        clock = np.clip(plans.clock[day, student] + again * rng.uniform(5, 150, len(day)), 1, DAY - 1)
        price = occasion.price * wealth[student] * rng.lognormal(0, 0.3, len(day)) * np.where(again, 0.35, 1)
        columns = {
            "student": student.astype(np.int32),
            "time": midnight + day * DAY + clock.astype(int) // design.resolution * design.resolution,
            "place": choices.astype(np.int32)[plans.place[day, student]],
            "occasion": np.int8(number),
            "amount": np.round(price, 1) if occasion.price else np.nan,
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts), outings


def _student_list(people: Population, places: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    size = len(people.diligence)
    talent = rng.standard_normal(size)

    def grade(effort: float) -> np.ndarray:
        return np.clip(70 + effort * people.diligence + 6 * talent + rng.normal(0, 4, size), 0, 100).round(1)

    return pd.DataFrame(
        {
            "class": class_names(people.school_class.max() + 1)[people.school_class],
            "dormitory": places["place"][places["type"] == "dormitory"].to_numpy()[people.dormitory],
            "gender": np.where(people.female, "F", "M"),
            "earlier_grade": grade(4.5),
            "latest_grade": grade(7),
        }
    )


def _friendships(people: Population) -> np.ndarray:
    pairs = [np.empty((0, 2), int)]
    pairs += [table[:, seats] for table in people.circles for seats in combinations(range(table.shape[1]), 2)]
    ordered = np.unique(np.sort(np.concatenate(pairs), axis=1), axis=0)
    return ordered[ordered[:, 0] >= 0]


def simulate_campus(students: int = 300, days: int = 60, seed: int = 0, **knobs: Any) -> Campus:
    """Simulate `days` of card swipes by `students` at each site. `knobs` are the fields of `Design`.

    Meal peaks, timetables, dormitories and personal habits bring strangers together again and again,
    while friends go together only sometimes.
    """
    design = Design(students, days, **knobs)
    logs, lists, truths, place_lists, friends = [], [], [], [], []
    for site in range(design.sites):
        rng = np.random.default_rng([seed, site])
        prefix = f"Site {site + 1} " if design.sites > 1 else ""
        places = make_places(design)
        places["place"] = prefix + places["place"]
        people = make_population(design, int((places["type"] == "dormitory").sum()), rng)
        listed = _student_list(people, places, rng)
        listed["class"] = prefix + listed["class"]
        log, outings = _swipes(design, people, places, rng)
        extra, interest = interest_swipes(design, people, places, rng)
        log = pd.concat([log, *extra])
        log["student"] += site * students
        log["place"] += site * len(places)
        planted = {name: getattr(people, name) for name in ("loner", "rare_user", "fell_out", "diligence")}
        planted["interest"] = interest
        logs.append(log)
        lists.append(listed)
        truths.append(pd.DataFrame({**planted, "outings": outings, "room": people.room + site * students}))
        place_lists.append(places)
        friends.append(_friendships(people) + site * students)

    total = students * design.sites
    ids = pd.Index([f"S{number:0{len(str(total))}}" for number in range(1, total + 1)], name="student")
    places, pairs = pd.concat(place_lists), np.concatenate(friends)
    log = pd.concat(logs)
    del logs
    log = log.take(np.argsort(log["time"].to_numpy(), kind="stable"))
    activities = pd.Categorical([occasion.activity for occasion in occasions(design)])
    checkins = {
        "student": pd.Categorical.from_codes(log["student"], ids.rename(None)),
        "time": log["time"].to_numpy(),
        "place": pd.Categorical.from_codes(log["place"], places["place"].to_numpy()),
        "activity": activities[log["occasion"].to_numpy()],
        "amount": log["amount"].to_numpy(),
    }
    dataset = Dataset(
        checkins=CheckIns(pd.DataFrame(checkins, copy=False)),
        students=StudentList(pd.concat(lists).set_axis(ids).reset_index()),
        survey=Survey(pd.DataFrame({"student_a": ids[pairs[:, 0]], "student_b": ids[pairs[:, 1]]})),
        places=Places(places),
        simulated=True,
    )
    return Campus(design, dataset, pd.concat(truths).set_axis(ids))


def sample_campus() -> Dataset:
    """The built-in sample: a term at a boarding school of 400, with a falling-out halfway through."""
    knobs: dict[str, Any] = {"class_size": 33, "together": 0.2, "outside_class": 0.2, "falling_out_day": 49}
    return simulate_campus(400, 98, seed=1, interests=0.55, **knobs).dataset
