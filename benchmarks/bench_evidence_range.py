"""The evidence method on varied schools.

Every row is simulated twice, with friendships and with none, and judged under the defaults with and without
its class list. A campus has 500 students and 60 days unless the row says otherwise. These seeds played no
part in choosing the model's constants, but the simulators' defaults, and milder or harsher settings of most
of these kinds, did. "False" counts the clear ties on the campus with no friendships.
"""

from collections.abc import Callable
from functools import partial

import pandas as pd

from benchmarks.other_campus import OtherCampus
from benchmarks.third_campus import ThirdCampus
from benchmarks.tie_checks import clear_ties, polled, topped_up, with_log
from socialink.data.campus.simulator import simulate_campus
from socialink.data.dataset import Dataset

USUAL = {"students": 500, "days": 60, "seed": 602}


def built_in(friends: bool, **knobs: object) -> Dataset:
    return simulate_campus(**USUAL | knobs, friendships=friends).dataset


def second(friends: bool, **knobs: object) -> Dataset:
    return OtherCampus(**USUAL | knobs, friends=3 * friends).dataset()


def third(friends: bool, **knobs: object) -> Dataset:
    return ThirdCampus(**USUAL | knobs | ({} if friends else {"largest_clique": 1})).dataset()


SCHOOLS: dict[str, Callable[[bool], Dataset]] = {
    "Built-in: defaults": built_in,
    "Built-in: 10 days": partial(built_in, days=10),
    "Built-in: one class of 30, 100 days": partial(built_in, students=30, days=100),
    "Built-in: times to the minute": partial(built_in, resolution=60),
    "Built-in: polled every 3 minutes": lambda friends: polled(built_in(friends), 180),
    "Built-in: one crowded place": lambda friends: with_log(built_in(friends), place="Gate"),
    "Built-in: all cards topped up nightly": lambda friends: topped_up(built_in(friends), "Bakery"),
    "Built-in: friends 10 s apart": partial(built_in, friend_lag=10),
    "Built-in: friends 120 s apart": partial(built_in, friend_lag=120),
    "Built-in: strict timetable": partial(built_in, timetable=1, timetable_spread=80),
    "Built-in: lessons swiped, with electives": partial(built_in, lesson_swipes=0.9, electives=0.3),
    "Built-in: dormitory gates, roommates in step": partial(
        built_in, dormitory_swipes=0.95, roommates=0.6, habit_spread=150
    ),
    "Built-in: shared interests": partial(built_in, interests=0.8),
    "Second: defaults": second,
    "Second: classes leave together, at varying times": partial(second, bell=240, wave=120),
    "Second: three classes line up for meals": partial(second, lined_up=3),
    "Second: classroom doors and canteen gates": partial(second, doors=0.6, electives=1, gates=0.5),
    "Second: roommates share breakfast times": partial(second, roommates=True, habit=180),
    "Third: defaults": third,
    "Third: cliques of up to 10": partial(third, largest_clique=10),
    "Third: friends rarely together, 145 days": partial(third, together=0.04, days=145),
    "Third: lunch only, 120 days": partial(third, lunch_only=True, together=0.25, days=120),
    "Third: classes of 15 in tight waves": partial(third, class_size=15, wave=100, nearest=0.8),
}


def run() -> dict[str, pd.DataFrame]:
    rows = []
    for name, make in SCHOOLS.items():
        friends, strangers, row = make(True), make(False), {"School": name}
        for class_list, suffix in ((True, ""), (False, ", no list")):
            found, false = clear_ties(friends, class_list), clear_ties(strangers, class_list).false
            figures = {"False": false, "Precision": found.precision, "Recall": found.recall}
            row |= {figure + suffix: value for figure, value in figures.items()}
        rows.append(row)
    return {"Clear ties (simulated)": pd.DataFrame(rows)}
