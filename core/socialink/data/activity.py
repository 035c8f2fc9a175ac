"""Counts of a log's records by day, hour and place."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.tables import DAY, HOUR, PERSON_COLUMNS, CheckIns, Contacts
from socialink.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Activity:
    students: int
    # Records on every local day from the first to the last.
    per_day: pd.Series
    # Mean records by weekday (Monday first) and hour, over the days with any record.
    per_hour: np.ndarray
    # Records by place, busiest first.
    per_place: pd.Series


def summarise_activity(
    log: CheckIns | Contacts, students: pd.Series | None = None, progress: Progress = SILENT
) -> Activity:
    """Count the records of `log`, or only those that involve `students`."""
    progress.report("Counting records")
    people = log.people()
    if students is not None:
        people = people.intersection(students.astype("str"))
        columns = [column for column in PERSON_COLUMNS if column in log]
        log = log.where(
            np.any([log.names(column).isin(people)[log.codes(column)] for column in columns], axis=0)
        )
    per_place = pd.Series(dtype="int64")
    if "place" in log:
        counts = np.bincount(log.codes("place"), minlength=len(log.names("place")))
        per_place = pd.Series(counts, log.names("place")).sort_values(ascending=False, kind="stable")
    if not len(log):
        return Activity(0, pd.Series(dtype="int64"), np.zeros((7, 24)), per_place)
    hours = (log.frame["local"].to_numpy() // HOUR).astype(np.int64, copy=False)
    first_day = hours.min() // 24
    hours -= first_day * 24
    per_day = np.bincount(hours // 24)
    timed = hours[log.frame["timed"].to_numpy()] if "timed" in log else hours
    by_day_and_hour = np.bincount(timed, minlength=len(per_day) * 24).reshape(-1, 24)
    days = pd.to_datetime((first_day + np.arange(len(per_day))) * DAY, unit="s")
    active = per_day > 0
    per_hour = (
        pd.DataFrame(by_day_and_hour[active]).groupby(days.day_of_week[active]).mean().reindex(range(7))
    )
    return Activity(len(people), pd.Series(per_day, days), per_hour.to_numpy(), per_place)
