"""A simulated campus Wi-Fi log, with labelled couples, friends, classmates and strangers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.tables import DAY, Places, StudentList, Survey, WifiLog
from socialink.errors import InputError

FIRST_DAY = int(pd.Timestamp("2025-03-03").timestamp())  # A Monday.
CLASS_SIZE = 24
POINTS_PER_BUILDING = 3
# Type of place: the name of its buildings, and their number on a campus of 240 students.
BUILDINGS = {
    "dormitory": ("Dormitory", 10),
    "teaching": ("Teaching Block", 12),
    "canteen": ("Canteen", 6),
    "library": ("Library", 6),
    "research": ("Laboratory", 6),
    "leisure": ("Club House", 12),
}
# A day's slots: hour, spread of arrivals in minutes, what is done on weekdays and at weekends,
# and how likely friends are to spend it together.
SLOTS = [
    (7.6, 14, "meal", "home", 0.15),
    (8.7, 4, "lesson", "meal", 0.15),
    (10.4, 4, "lesson", "free", 0.3),
    (12.2, 16, "meal", "meal", 0.7),
    (14.0, 4, "elective", "free", 0.4),
    (16.0, 25, "free", "free", 0.5),
    (18.2, 22, "meal", "meal", 0.6),
    (19.6, 25, "free", "free", 0.5),
    (22.2, 25, "home", "home", 0.0),
]
_FREE_TIME = {
    "undergraduate": {"library": 0.3, "leisure": 0.4, "dormitory": 0.2, "teaching": 0.1},
    "graduate": {"library": 0.2, "leisure": 0.2, "dormitory": 0.1, "research": 0.5},
}


@dataclass(frozen=True)
class _People:
    school_class: np.ndarray
    graduate: np.ndarray
    female: np.ndarray
    # Students with the same number are a circle of friends, or a couple; most numbers in `couple` are single.
    circle: np.ndarray
    couple: np.ndarray


def _people(count: int, random: np.random.Generator) -> _People:
    school_class = np.arange(count) // CLASS_SIZE
    female = random.random(count) < 0.5
    # Circles form mostly within a class and a gender.
    home_class = np.where(random.random(count) < 0.6, school_class, random.choice(school_class, count))
    queue = np.lexsort((random.random(count), female ^ (random.random(count) < 0.15), home_class))
    sizes = random.choice([1, 2, 3, 4, 5], count, p=[0.15, 0.2, 0.3, 0.25, 0.1])
    circle = np.empty(count, int)
    circle[queue] = np.repeat(np.arange(count), sizes)[:count]
    queue = np.lexsort((random.random(count), female ^ (random.random(count) < 0.05)))
    couples = count // 6
    couple = np.arange(count)
    couple[queue[count - couples :]] = queue[:couples]
    return _People(school_class, school_class % 3 == 2, female, circle, couple)


def _buildings(scale: float) -> pd.DataFrame:
    rows = [
        (f"{name} {number + 1}", kind)
        for kind, (name, count) in BUILDINGS.items()
        for number in range(max(1, round(count * scale)))
    ]
    return pd.DataFrame(rows, columns=["building", "type"])


def _trajectories(
    people: _People, types: pd.Series, days: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each student's dormitory, and the building and arrival minute by day, slot and student."""
    count = len(people.circle)
    of_type = {kind: np.flatnonzero(types == kind) for kind in BUILDINGS}
    usual = {kind: random.choice(buildings, count) for kind, buildings in of_type.items()}
    halls = of_type["dormitory"]
    home = usual["dormitory"] = halls[
        (random.integers(len(halls), size=count) // 2 * 2 + people.female) % len(halls)
    ]
    timetable = random.choice(of_type["teaching"], (5, len(SLOTS), people.school_class.max() + 1))

    electives = random.choice(of_type["teaching"], (5, count))

    def visit(kind: str) -> np.ndarray:
        habit = random.random(count) < (1 if kind == "dormitory" else 0.65)
        return np.where(habit, usual[kind], random.choice(of_type[kind], count))

    def free_time(shares: dict[str, float]) -> np.ndarray:
        chosen = random.choice(len(shares), count, p=list(shares.values()))
        return np.choose(chosen, [visit(kind) for kind in shares])

    # Some circles and couples are much closer than others, and some meet up in place of walking together.
    closeness, walks_together = random.uniform(0.4, 1.3, (2, count)), random.beta(1.5, 1.2, (2, count))
    place = np.empty((days, len(SLOTS), count), np.int32)
    minute = np.empty(place.shape)
    for day, slot in np.ndindex(place.shape[:2]):
        hour, scatter, on_weekdays, at_weekends, friendly = SLOTS[slot]
        weekend = day % 7 >= 5
        doing = at_weekends if weekend else on_weekdays
        when = hour * 60 + random.normal(0, 25 if weekend else scatter, count)
        if doing in ("meal", "home"):
            where = visit("canteen" if doing == "meal" else "dormitory")
        else:
            where = np.where(
                people.graduate, *map(free_time, (_FREE_TIME["graduate"], _FREE_TIME["undergraduate"]))
            )
        if doing in ("lesson", "elective"):
            attends = random.random(count) < np.where(people.graduate, 0.55, 0.85)
            lesson = (
                timetable[day % 7, slot, people.school_class] if doing == "lesson" else electives[day % 7]
            )
            where = np.where(attends, lesson, where)
        elif doing != "home":
            romantic = 0.75 if weekend else 0.5 if hour > 18 else 0.12
            for kind, (group, chance) in enumerate([(people.circle, friendly), (people.couple, romantic)]):
                meets = (random.random(count) < chance * closeness[kind])[group]
                comes = np.flatnonzero(meets & (random.random(count) < 0.85))
                host = np.zeros(count, int)
                random_order = random.permutation(comes)
                host[group[random_order]] = random_order
                hosts = host[group[comes]]
                walks = (random.random(count) < walks_together[kind])[group[comes]]
                where[comes] = where[hosts]
                when[comes] = when[hosts] + random.normal(0, np.where(walks, 0.6, 12))
        place[day, slot], minute[day, slot] = where, day * 1440 + when
    return home, place, minute


def _records(place: np.ndarray, minute: np.ndarray, random: np.random.Generator) -> pd.DataFrame:
    """What the access points log of these trajectories: phones that roam and sleep, and some laptops."""
    count = place.shape[-1]
    start = np.maximum.accumulate(minute.reshape(-1, count)) * 60
    leave = np.vstack([start[1:], start[-1:] + 5400]) - random.uniform(120, 600, start.shape)
    seen = (random.random(start.shape) < random.uniform(0.7, 1, count)) & (leave > start + 60)
    visits = pd.DataFrame(
        {
            "student": np.nonzero(seen)[1],
            "building": place.reshape(-1, count)[seen],
            "time": start[seen].astype(int),
            "end": leave[seen].astype(int),
            "device": 0,
        }
    )
    middle = visits["time"] + ((visits["end"] - visits["time"]) * random.random(len(visits))).astype(int)
    roams = random.random(len(visits)) < 0.1
    laptop = (random.random(len(visits)) < 0.1) & (visits["student"] % 2 == 0)
    later = visits.assign(time=middle)
    first = visits.assign(end=visits["end"].mask(roams, middle))
    records = pd.concat([first, later[roams], later[laptop].assign(device=1)], ignore_index=True)
    corner = random.integers(POINTS_PER_BUILDING, size=len(records))
    return records.assign(point=records.pop("building") * POINTS_PER_BUILDING + corner)


def _clutter(count: int, points: int, days: int, random: np.random.Generator) -> pd.DataFrame:
    """Records that cleaning must remove: visitors, desktops, and two access points that nobody listed."""

    def brief(student: np.ndarray | int, device: np.ndarray | int, point: np.ndarray) -> pd.DataFrame:
        time = random.integers(days, size=len(point)) * DAY + random.integers(8 * 3600, 20 * 3600, len(point))
        return pd.DataFrame(
            {"student": student, "device": device, "point": point, "time": time, "end": time + 600}
        )

    visits, passes = count * days // 10, count * days // 30
    owner, day = (each.ravel() for each in np.meshgrid(np.arange(0, count, 20), np.arange(days)))
    desktops = {"student": owner, "device": 2, "point": owner * 7 % points, "time": day * DAY}
    return pd.concat(
        [
            brief(-1, 3 + random.integers(count // 4, size=visits), random.integers(points, size=visits)),
            brief(random.integers(count, size=passes), 0, points + random.integers(2, size=passes)),
            pd.DataFrame(desktops).assign(end=day * DAY + DAY - 1),
        ]
    )


def _labels(people: _People, ids: pd.Index, random: np.random.Generator) -> Survey:
    """Every couple and friendship, and about as many other pairs: half classmates, half strangers."""
    count = len(ids)

    def pairs_within(group: np.ndarray, relationship: str) -> pd.DataFrame:
        members = pd.DataFrame({"group": group, "student": np.arange(count)})
        pairs = members.merge(members, on="group", suffixes=("_a", "_b")).drop(columns="group")
        return pairs[pairs["student_a"] < pairs["student_b"]].assign(relationship=relationship)

    close = pd.concat([pairs_within(people.couple, "couple"), pairs_within(people.circle, "friend")])
    classmates = pairs_within(people.school_class, "classmate")
    strangers = pairs_within(random.integers(max(1, count // 12), size=count), "stranger")
    apart = people.school_class[strangers["student_a"]] != people.school_class[strangers["student_b"]]
    others = [
        pairs.sample(min(len(pairs), len(close) // 2), random_state=random)
        for pairs in (classmates, strangers[apart])
    ]
    pairs = pd.concat([close, *others]).drop_duplicates(["student_a", "student_b"])
    pairs = pairs.sort_values(["student_a", "student_b"])
    named = {side: ids[pairs[side]] for side in ("student_a", "student_b")}
    return Survey(pairs.assign(**named, friend=pairs["relationship"].isin(["couple", "friend"])))


def simulate_wifi(
    students: int = 240, days: int = 21, seed: int = 0, buildings: int | None = None
) -> Dataset:
    """A Wi-Fi log with its student list, access-point table and labelled pairs.

    Classes share their morning lessons, neighbours a dormitory, and everyone has favourite places.
    Friends share some meals and free time; couples share evenings and weekends. Only friends and couples
    count as close. `buildings` is approximate, and by default grows with the square root of `students`.
    """
    if students < 4 or days < 1:
        raise InputError("A simulated Wi-Fi log needs at least 4 students and 1 day.")
    random = np.random.default_rng(seed)
    people = _people(students, random)
    usual_count = sum(count for _, count in BUILDINGS.values())
    campus = _buildings(buildings / usual_count if buildings else np.sqrt(students / 240))
    home, place, minute = _trajectories(people, campus["type"], days, random)
    table = campus.loc[campus.index.repeat(POINTS_PER_BUILDING)]
    records = pd.concat([_records(place, minute, random), _clutter(students, len(table), days, random)])
    records = records[records["time"] < days * DAY]
    records = records.iloc[np.argsort(records["time"].to_numpy(), kind="stable")]

    ids = pd.Index([f"W{number + 1:0{len(str(students))}}" for number in range(students)])
    points = [f"AP-{number + 1:03}" for number in range(len(table) + 2)]
    device, devices = pd.factorize(records["device"] * (students + 1) + records["student"])
    log = {
        "student": pd.Categorical.from_codes(records["student"], ids),
        "device": pd.Categorical.from_codes(device, [f"D{number + 1:05}" for number in range(len(devices))]),
        "place": pd.Categorical.from_codes(records["point"], points),
        "time": records["time"].to_numpy() + FIRST_DAY,
        "duration": (records["end"] - records["time"]).to_numpy(),
    }
    listed = {
        "student": ids,
        "class": [f"Class {number + 1:02}" for number in people.school_class],
        "dormitory": campus["building"].to_numpy()[home],
        "gender": np.where(people.female, "F", "M"),
        "level": np.where(people.graduate, "graduate", "undergraduate"),
    }
    return Dataset(
        wifi=WifiLog(pd.DataFrame(log)),
        students=StudentList(pd.DataFrame(listed)),
        survey=_labels(people, ids, random),
        places=Places(table.assign(place=points[:-2])),
        simulated=True,
    )


def sample_wifi() -> Dataset:
    """The Wi-Fi sample: 240 simulated students over three weeks."""
    return simulate_wifi()
