"""The indicators that come from check-ins. `catalogue.py` defines each.

A day runs from 4:00 to 4:00, so that a late night belongs to the evening before. A week is the span of
seven calendar days, and days on which the whole log is empty, such as holidays, do not count.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from socialink.arrays import run_starts
from socialink.behaviour.kinds import KIND_CODES, record_kinds
from socialink.behaviour.parameters import PlaceParameters
from socialink.behaviour.routine import entropy_rates
from socialink.data.tables import DAY, HOUR, CheckIns, Places
from socialink.progress import SILENT, Progress

DAY_STARTS = 4 * HOUR
_VISIT_GAP = 1800
_FEWEST_DAYS = 3
_SCHOOL_WEEK = 5
Columns = dict[str, np.ndarray]


def _clock(hour: float) -> int:
    return round(hour * HOUR) - DAY_STARTS


def _ratio(top: np.ndarray, bottom: np.ndarray, least: float = 1) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom >= least)


def is_weekend(day: np.ndarray) -> np.ndarray:
    return (day + 3) % 7 >= 5


def weeks_in(days: np.ndarray) -> float:
    """How many weeks the distinct `days` make, at a school that opens on as many weekdays as they show."""
    counts = np.bincount(days % 7)
    open_days = np.count_nonzero(counts >= counts.max() / 4)
    return len(days) / (open_days if days[-1] - days[0] >= 6 else 7)


@dataclass(frozen=True)
class _Records:
    """Check-ins in order of student and time. `second` counts from the start of the day."""

    students: int
    student: np.ndarray
    day: np.ndarray
    second: np.ndarray
    kind: np.ndarray
    timed: np.ndarray

    def __getitem__(self, keep: np.ndarray) -> "_Records":
        if keep.all():
            return self
        rows = np.flatnonzero(keep)
        columns = (self.student, self.day, self.second, self.kind, self.timed)
        return _Records(self.students, *(column[rows] for column in columns))

    def of(self, kind: str) -> "_Records":
        return self[self.kind == KIND_CODES[kind]]

    def total(self, values: np.ndarray | None = None) -> np.ndarray:
        """Each student's sum of whole `values`, or count of records."""
        counts = np.diff(self.bounds)
        if values is None:
            return counts
        sums = np.zeros(self.students, np.int64)
        sums[counts > 0] = np.add.reduceat(values, self.bounds[:-1][counts > 0], dtype=np.int64)
        return sums

    @cached_property
    def bounds(self) -> np.ndarray:
        return self.student.searchsorted(np.arange(self.students + 1))

    @cached_property
    def opens_day(self) -> np.ndarray:
        return run_starts(self.student, self.day)

    def firsts(self) -> "_Records":
        return self[self.opens_day]

    def lasts(self) -> "_Records":
        return self[np.roll(self.opens_day, -1)]

    def days(self) -> np.ndarray:
        return self.total(self.opens_day)

    def mean_hour(self) -> np.ndarray:
        return (_ratio(self.total(self.second), self.total(), _FEWEST_DAYS) + DAY_STARTS) / HOUR


def _in_order(
    students: int, student: np.ndarray, clock: np.ndarray, kind: np.ndarray, timed: np.ndarray
) -> _Records:
    # Sorting one packed number is several times as fast as sorting an index to the columns.
    origin = clock.min() // DAY * DAY
    bits = int(clock.max() - origin).bit_length()
    keys = np.sort(((student.astype(np.int64) << bits | (clock - origin)) << 5) | (kind << 1 | timed))
    since = (keys >> 5) & ((1 << bits) - 1)
    day = since // DAY
    flags = keys.astype(np.uint8)
    return _Records(
        students,
        keys >> (bits + 5),
        (day + origin // DAY).astype(np.int32),
        (since - day * DAY).astype(np.int32),
        flags >> 1 & 15,
        flags & 1 > 0,
    )


def _daily_totals(student: np.ndarray, day: np.ndarray, money: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The student and the money of each day on which a student paid."""
    first, last = int(day.min()), int(day.max())
    student_day = student * (last - first + 1) + (day - first)
    bits = min(63 - int(student_day.max()).bit_length(), 48)
    keys = np.sort(student_day << bits | np.minimum(money, (1 << bits) - 1).astype(np.int64))
    starts = np.flatnonzero(run_starts(keys >> bits))
    return (keys[starts] >> bits) // (last - first + 1), np.add.reduceat(
        keys & ((1 << bits) - 1), starts
    ).astype(float)


def _spending(checkins: CheckIns, day: np.ndarray, kind: np.ndarray, weeks: float) -> Columns:
    if "amount" not in checkins:
        return {}
    amount = np.where(kind == KIND_CODES["top-up"], 0, checkins.frame["amount"].to_numpy())
    # Some card systems write payments as negative amounts.
    if np.count_nonzero(amount < 0) > np.count_nonzero(amount > 0):
        amount = -amount
    paid = np.flatnonzero((amount > 0) & np.isfinite(amount))
    if not len(paid):
        return {}
    students = len(checkins.names("student"))
    # Whole thousandths add up exactly, in any order.
    student, money = checkins.codes("student")[paid].astype(np.int64), np.rint(amount[paid] * 1000)
    spent, purchases = np.bincount(student, money, students), np.bincount(student, minlength=students)
    spender, daily = _daily_totals(student, day[paid], money)
    days, squares = np.bincount(spender, minlength=students), np.bincount(spender, daily**2, students)
    columns = {
        "spending_per_week": spent / 1000 / weeks,
        "purchases_per_week": purchases / weeks,
        "mean_purchase": _ratio(spent / 1000, purchases),
        "spending_variation": np.where(
            days >= _FEWEST_DAYS, np.sqrt(np.maximum(_ratio(squares * days, spent**2) - 1, 0)), np.nan
        ),
    }
    if (at_canteen := kind[paid] == KIND_CODES["canteen"]).any():
        columns["canteen_share"] = _ratio(np.bincount(student, money * at_canteen, students), spent)
    return columns


def _library(records: _Records, days: np.ndarray, weeks: float) -> Columns:
    if not len(records.student):
        return {}
    recent = days[len(days) * 2 // 3 :]
    columns = {
        "library_days": records.days() / weeks,
        "library_weekends": records[is_weekend(records.day)].days() / weeks,
        "library_days_recent": records[records.day >= recent[0]].days() / (weeks * len(recent) / len(days)),
    }
    timed = records[records.timed]
    if len(timed.student):
        firsts, lasts = timed.firsts(), timed.lasts()
        arrives = timed.opens_day | (np.diff(timed.second, prepend=0) > _VISIT_GAP)
        columns |= {
            "library_visits": timed.total(arrives) / weeks,
            "library_hours": firsts.total(lasts.second - firsts.second) / HOUR / weeks,
            "library_mornings": firsts.total(firsts.second < _clock(10)) / weeks,
            "library_evenings": lasts.total(lasts.second >= _clock(18)) / weeks,
        }
    return columns


def _meal(second: np.ndarray) -> np.ndarray:
    """0 for breakfast, 1 for lunch and 2 for dinner."""
    return (second >= _clock(10)).astype(np.int8) + (second >= _clock(15.5))


def _meals(records: _Records, weeks: float) -> Columns:
    if not len(records.student):
        return {}
    meals = records[run_starts(records.student, records.day, _meal(records.second))]
    sitting = meals.student * 3 + _meal(meals.second)
    counts, sums, squares = (
        np.bincount(sitting, values, 3 * meals.students).reshape(-1, 3)
        for values in (None, meals.second, np.square(meals.second, dtype=float))
    )
    scatter = np.maximum(squares - sums**2 / np.maximum(counts, 1), 0).sum(axis=1)
    freedom = np.maximum(counts - 1, 0).sum(axis=1)
    return {
        "meals": counts.sum(axis=1) / weeks,
        "breakfasts": counts[:, 0] / weeks,
        "meal_irregularity": np.sqrt(_ratio(scatter, freedom, _FEWEST_DAYS)) / 60,
    }


def _daily_rhythm(records: _Records, weeks: float, progress: Progress) -> Columns:
    if not len(records.student):
        return {}
    firsts, lasts = records.firsts(), records.lasts()
    half_hour = (records.second // 1800).astype(np.uint8)
    changes = records.opens_day | run_starts(half_hour)
    symbols = half_hour[changes]
    bounds = records.student[changes].searchsorted(np.arange(records.students + 1))
    chunks = [bounds[first : first + 201] for first in range(0, records.students, 200)]
    rates = progress.map("Measuring routines", lambda chunk: entropy_rates(symbols, chunk), chunks)
    return {
        "first_record": firsts[~is_weekend(firsts.day)].mean_hour(),
        "last_record": lasts.mean_hour(),
        "late_nights": lasts.total(lasts.second >= _clock(23)) / weeks,
        "routine_entropy": np.concatenate(rates),
    }


def _routine(records: _Records, days: np.ndarray, weeks: float, progress: Progress) -> Columns:
    progress.check()
    columns = _library(records.of("library"), days, weeks)
    for name in ("classroom", "sport", "online", "laboratory"):
        if len((visits := records.of(name)).student):
            columns[f"{name}_days"] = visits.days() / weeks
    if len((loans := records.of("loans")).student):
        columns["loans"] = loans.total() / weeks
    progress.check()
    with_time = records[records.timed]
    columns |= _meals(with_time.of("canteen"), weeks) | _daily_rhythm(with_time, weeks, progress)
    # Few library records mean little use only if the student's card shows up elsewhere as others' do.
    elsewhere = records[
        (records.kind != KIND_CODES["library"]) & (records.kind != KIND_CODES["loans"])
    ].days()
    usual = np.median(elsewhere)
    well_seen = ((elsewhere >= usual / 2) | (usual < len(days) / 4)) & (len(days) >= _SCHOOL_WEEK)
    return columns | {"active_days": records.days() / weeks, "well_seen": well_seen}


@dataclass(frozen=True, eq=False)
class Logged:
    """Indicators for each student in the log, and who uses a card often enough to be described by it."""

    table: pd.DataFrame
    well_seen: pd.Series


def logged_indicators(
    checkins: CheckIns, places: Places | None, parameters: PlaceParameters, progress: Progress = SILENT
) -> Logged:
    students = checkins.names("student")
    if not len(checkins):
        return Logged(pd.DataFrame(index=students), pd.Series(False, students))
    progress.report("Sorting the records")
    kind = record_kinds(checkins, places, parameters)
    local = checkins.frame["local"].to_numpy()
    timed = checkins.timed()
    clock = np.where(timed, local - DAY_STARTS, local)
    day = clock // DAY
    days = np.sort(pd.unique(day))
    weeks = weeks_in(days)

    def routine() -> Columns:
        return _routine(
            _in_order(len(students), checkins.codes("student"), clock, kind, timed), days, weeks, progress
        )

    parts = progress.map(
        "Measuring", lambda part: part(), [routine, lambda: _spending(checkins, day, kind, weeks)]
    )
    table = pd.DataFrame(parts[0] | parts[1], students)
    return Logged(table.drop(columns="well_seen"), table["well_seen"])
