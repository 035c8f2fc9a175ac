"""The people and places of one simulated site."""

from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase

import numpy as np
import pandas as pd

from socialink.data.campus.design import Design

_PLACE_SHARES = {
    "canteen": 0.23,
    "shop": 0.12,
    "library": 0.08,
    "sport": 0.08,
    "classroom": 0.25,
    "dormitory": 0.24,
}
_PLACE_NAMES = {
    "canteen": ["North Canteen", "South Canteen", "Noodle Bar", "Garden Café", "East Canteen"],
    "shop": ["Campus Shop", "Bakery", "Bookshop"],
    "library": ["Library", "Reading Room"],
    "sport": ["Sports Hall", "Swimming Pool"],
    "classroom": ["Science Block", "Arts Block", "Maths Block", "Language Block", "Music Block"],
    "dormitory": ["Oak House", "Maple House", "Birch House", "Cedar House", "Willow House", "Elm House"],
}
_ROOM_SIZE = 4
_YEARS = range(7, 13)


@dataclass(frozen=True)
class Population:
    """One value per student, unless noted."""

    school_class: np.ndarray
    elective: np.ndarray
    female: np.ndarray
    dormitory: np.ndarray
    room: np.ndarray
    diligence: np.ndarray
    loner: np.ndarray
    rare_user: np.ndarray
    fell_out: np.ndarray
    # Tables of circles of friends, a row each, padded with -1. A student is at most once in a table.
    circles: list[np.ndarray]


def make_places(design: Design) -> pd.DataFrame:
    """`place` and `type`, with at least one place of each type."""
    wanted = design.places or int(np.clip(0.9 * design.students**0.5, 6, 49))
    shares = np.array(list(_PLACE_SHARES.values()))
    counts = np.ones(len(shares), int)
    while counts.sum() < wanted:
        counts[np.argmax(shares * wanted - counts)] += 1
    rows = [
        (names[number] if number < len(names) else f"{kind.title()} {number + 1}", kind)
        for (kind, names), size in zip(_PLACE_NAMES.items(), counts, strict=True)
        for number in range(size)
    ]
    return pd.DataFrame(rows, columns=["place", "type"])


def class_names(classes: int) -> np.ndarray:
    """7A, 7B, ... 12A, 12B, with two letters once a year has more than 26 classes."""
    per_year = max(-(-classes // len(_YEARS)), 2)
    width = next(width for width in count(1) if 26**width >= per_year)
    letters = ["".join(each) for each in product(ascii_uppercase, repeat=width)][:per_year]
    return np.array([f"{year}{letter}" for year in _YEARS for letter in letters][:classes])


def _circles(members: np.ndarray, kind: np.ndarray, sizes: list[int], rng: np.random.Generator) -> np.ndarray:
    """Cut `members` at random into circles whose students are all of one `kind`."""
    members = members[np.lexsort((rng.random(len(members)), kind[members]))]
    rows = []
    for alike in np.split(members, np.flatnonzero(np.diff(kind[members])) + 1):
        ends = np.cumsum(rng.choice(sizes, len(alike)))
        rows += np.split(alike, ends[ends < len(alike) - 1])
    table = np.full((len(rows), max(sizes) + 1), -1)
    for row, circle in zip(table, rows, strict=True):
        row[: len(circle)] = circle
    return table[table[:, 1] >= 0]


def make_population(design: Design, dormitories: int, rng: np.random.Generator) -> Population:
    size = design.students
    classes = max(round(size / design.class_size), 1)
    school_class = rng.permutation(size) % classes
    female = rng.random(size) < 0.5
    house = (school_class + (rng.random(size) < 0.25)) % max(dormitories // 2, 1)
    dormitory = (2 * house + female) % dormitories
    room = np.empty(size, int)
    by_bed = np.lexsort((school_class + 3 * rng.random(size), dormitory))
    room[by_bed] = np.arange(size) // _ROOM_SIZE + dormitory[by_bed]

    loner = rng.random(size) < design.loners
    rare_user = (rng.random(size) < design.rare_users) & ~loner
    sociable = np.flatnonzero(~loner)
    # Circles keep mostly to one gender. A second, smaller circle links them up.
    side = female ^ (rng.random(size) < 0.15)
    circles = []
    for members, sizes in ((sociable, [2, 3, 3, 4, 4, 5]), (sociable[rng.random(len(sociable)) < 0.45], [2])):
        roams = rng.random(size) < design.outside_class
        kind = np.where(roams, -1 - dormitory, 2 * school_class + (side if len(sizes) > 1 else 0))
        circles.append(_circles(members, kind, sizes, rng))

    fell_out = np.zeros(size, bool)
    if design.falling_out_day is not None:
        in_fours = circles[0][circles[0][:, 3] >= 0, 0]
        fell_out[rng.permutation(in_fours[~rare_user[in_fours]])[: design.falling_out_students]] = True
    if not design.friendships:
        circles = []
    befriended = np.isin(np.arange(size), np.concatenate([[-1], *(table.ravel() for table in circles)]))
    return Population(
        school_class=school_class,
        elective=rng.permutation(size) % max(round(size / 18), 1),
        female=female,
        dormitory=dormitory,
        room=room,
        diligence=rng.standard_normal(size),
        loner=~befriended,
        rare_user=rare_user,
        fell_out=fell_out & befriended,
        circles=circles,
    )
