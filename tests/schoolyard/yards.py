"""Small schoolyards, written out or drawn at random."""

from itertools import combinations

import numpy as np
import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.tables import Contacts, Positions, Sightings, StudentList

NOON = pd.Timestamp("2025-05-12 12:00").timestamp()
_CONTACT = ["student_a", "student_b", "time", "duration", "recording"]


def _frame(rows, columns):
    frame = pd.DataFrame(rows, columns=columns[: len(rows[0])])
    return frame.astype({"time": float})


def yard(contacts=(), positions=(), sightings=(), listed=None):
    """Rows of (a, b, time, duration, recording), (child, time, x, y) and (child, time); classes by child."""
    return Dataset(
        contacts=Contacts(_frame(contacts, _CONTACT)) if contacts else None,
        positions=Positions(_frame(positions, ["student", "time", "x", "y"])) if positions else None,
        sightings=Sightings(_frame(sightings, ["student", "time"])) if sightings else None,
        students=listed and StudentList(pd.DataFrame(listed.items(), columns=["student", "class"])),
    )


def playing(children, start=0, end=600, recording=None):
    """Every pair meets for five seconds in every twenty."""
    named = (recording,) if recording else ()
    return [
        (a, b, time, 5, *named)
        for time in range(int(start), int(end), 20)
        for a, b in combinations(children, 2)
    ]


def random_contacts(seed, children, rows, instants):
    """With repeated rows, mirrored rows and tags that hear themselves. The ids 1 and 10 both occur."""
    random = np.random.default_rng(seed)
    a, b = random.integers(children, size=(2, rows)).astype(str).tolist()
    times = random.uniform(0, 500, instants).round(1)[random.integers(instants, size=rows)]
    return [("1", "10", times[0]), *zip(a, b, times, strict=True)]
