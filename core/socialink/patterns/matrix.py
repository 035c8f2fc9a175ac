"""Sparse student × place and student × activity matrices."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from socialink.arrays import distinct
from socialink.data.tables import DAY, CheckIns
from socialink.errors import MissingData
from socialink.progress import SILENT, Progress

LEVELS = ("Never", "Sometimes", "Regularly", "Very often")
SOMETIMES, REGULARLY, VERY_OFTEN = 1, 2, 3


@dataclass(frozen=True, eq=False)
class VisitMatrix:
    """A row per student and a column per item (a place or an activity), both sorted by name.

    `days` counts the days with a check-in, and `levels` cuts those counts into positions in `LEVELS`.
    """

    about: str
    students: pd.Index
    items: pd.Index
    days: csr_array
    levels: csr_array

    def uses(self, visits: str) -> csr_array:
        """True where the student has `"ever"` used the item, or is a `"regular"` there."""
        return self.levels >= (REGULARLY if visits == "regular" else SOMETIMES)


def visit_matrix(
    checkins: CheckIns, about: str = "place", regular_share: float = 0.2, progress: Progress = SILENT
) -> VisitMatrix:
    """Count the days on which each student used each place (or activity), and cut them into levels.

    Days are counted, not swipes, so three swipes at one lunch are one. A student is a regular with at least
    2 days there and `regular_share` of their own days in the log, so one who joined late is not marked
    down. "Very often" takes at least 4 days, and a share halfway from there to every day.
    """
    progress.report("Counting visits")
    if about not in checkins or not len(checkins.names(about)):
        raise MissingData(
            "Patterns of activities need a log with an activity or comment column."
            if about == "activity"
            else "Patterns need at least one check-in."
        )
    students, items = checkins.names("student"), checkins.names(about)
    student, item = checkins.codes("student").astype(np.int64), checkins.codes(about)
    day = checkins.frame["local"].to_numpy() // DAY
    day -= day.min()
    span = int(day.max()) + 1
    days_in_log = np.bincount(distinct(student * span + day) // span)
    progress.check()
    cells = distinct(((student * len(items) + item) * span + day)[item >= 0]) // span
    days = csr_array(
        (np.ones(len(cells), np.int32), np.divmod(cells, len(items))), shape=(len(students), len(items))
    )
    share = days.data / np.repeat(days_in_log, np.diff(days.indptr))
    levels = days.astype(np.int8)
    levels.data[:] = SOMETIMES
    levels.data[(days.data >= 2) & (share >= regular_share)] = REGULARLY
    levels.data[(days.data >= 4) & (share >= round((1 + regular_share) / 2, 12))] = VERY_OFTEN
    return VisitMatrix(about, students, items, days, levels)
