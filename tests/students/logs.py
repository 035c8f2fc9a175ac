"""Small logs whose answers are known."""

import numpy as np
import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.tables import DAY, CheckIns, Contacts, StudentList

MONDAY = 20_150 * DAY


def outings_log(outings, students=60, days=120, swipes=lambda student, day: True):
    """Three visits a day each, alone, and one more with everyone in each of `outings(day)`."""
    random, rows = np.random.default_rng(0), []
    for day in range(days):
        for party in [*([student] for student in range(students) for _ in range(3)), *outings(day)]:
            time, place = MONDAY + day * DAY + random.integers(25_000, 75_000), random.integers(8)
            rows += [(f"s{who:02}", time + random.integers(20), place) for who in party if swipes(who, day)]
    return Dataset(checkins=CheckIns(pd.DataFrame(rows, columns=["student", "time", "place"])))


def couples(day, first=0, last=56):
    """Students 0 and 1, 2 and 3 and so on, every second day."""
    return [[student, student + 1] for student in range(first, last, 2) if (day + student // 2) % 2]


def contacts_log(days=5):
    """Twenty pupils who talk in pairs. `quiet` is there all day but hardly talks; `absent` never comes."""
    rows = []
    for start in MONDAY + 9 * 3600 + DAY * np.arange(days):
        for minute in range(0, 120, 10):
            rows += [
                (f"p{pupil:02}", f"p{pupil + 1:02}", start + 60 * minute, 200) for pupil in range(0, 20, 2)
            ]
        partner = f"p{start // DAY % 20:02}"
        rows += [("quiet", partner, start + 300, 10), ("quiet", partner, start + 6300, 10)]
    log = Contacts(pd.DataFrame(rows, columns=["student_a", "student_b", "time", "duration"]))
    listed = pd.DataFrame({"student": [*log.people(), "absent"], "class": "7B"})
    return Dataset(contacts=log, students=StudentList(listed))
