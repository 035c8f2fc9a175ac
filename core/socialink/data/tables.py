"""The typed tables that analyses take. Each checks and normalises its DataFrame when it is made.

Ids and names are categoricals of text whose categories are sorted and all in use, so their codes do not
depend on row order. `time` is the true instant and `local` the wall clock, both in seconds since 1970;
they are equal when a log states no zone. A datetime column is accepted for either.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from socialink.errors import InputError

HOUR = 3600
DAY = 24 * HOUR
PAIR_COLUMNS = ("student_a", "student_b")
PERSON_COLUMNS = ("student", *PAIR_COLUMNS)
# Relationships that mean "not friends", when a survey has no column that says so.
NOT_CLOSE = ("stranger", "strangers", "none", "no", "unrelated", "陌生人", "onbekende", "geen")
Converter = Callable[[pd.Series], pd.Series]


def labels(column: pd.Series) -> pd.Series:
    """Text as a categorical with sorted categories, all of them in use."""
    column = column.astype("category")
    codes = column.cat.codes.to_numpy()
    names = column.cat.categories.astype("str")
    used = np.zeros(len(names) + 1, bool)
    used[codes] = True
    kept = names[used[:-1]].unique().sort_values()
    if not kept.equals(names):
        codes = np.append(kept.get_indexer(names), -1).astype(codes.dtype)[codes]
    return pd.Series(pd.Categorical.from_codes(codes, kept, validate=False), index=column.index)


def rows_where(frame: pd.DataFrame, keep: np.ndarray | pd.Series) -> pd.DataFrame:
    """`frame[keep]`, numbered afresh. Masking each column is several times as fast as pandas' own way."""
    if (keep := np.asarray(keep, bool)).all():
        return frame.reset_index(drop=True)
    return pd.DataFrame({name: column.array[keep] for name, column in frame.items()}, copy=False)


def pair_positions(pairs: pd.DataFrame, students: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """Where each row's `student_a` and `student_b` are in `students`; -1 if absent."""
    a, b = (pairs[end].cat for end in PAIR_COLUMNS)
    return students.get_indexer(a.categories)[a.codes.to_numpy()], students.get_indexer(b.categories)[
        b.codes.to_numpy()
    ]


def _seconds(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M":
        return (column - pd.Timestamp(0, tz=column.dt.tz and "UTC")).dt.total_seconds()
    return column.astype("float64")


def _whole_seconds(column: pd.Series) -> pd.Series:
    return column.astype("int64") if column.dtype.kind in "iu" else np.floor(_seconds(column)).astype("int64")


def _numbers(column: pd.Series) -> pd.Series:
    return column.astype("float64")


def _flags(column: pd.Series) -> pd.Series:
    return column.astype("bool")


@dataclass(frozen=True, eq=False)
class Table:
    """Base of the typed tables. Two tables are equal only if they are the same object."""

    frame: pd.DataFrame

    # The table's field in a `Dataset`, and its name in project files and on the command line.
    kind: ClassVar[str]
    title: ClassVar[str]
    required: ClassVar[Mapping[str, Converter]]
    optional: ClassVar[Mapping[str, Converter]] = {}
    keeps_other_columns: ClassVar[bool] = False

    def __post_init__(self) -> None:
        given = self.frame.reset_index(drop=True)
        if missing := [name for name in self.required if name not in given]:
            raise InputError(
                f"{self.title}: no column {', '.join(missing)}. "
                f"Wanted {', '.join(self.required)}; found {', '.join(map(str, given.columns))}."
            )
        if "local" in self.optional and "local" not in given:
            time = given["time"]
            given["local"] = time.dt.tz_localize(None) if time.dtype.kind == "M" else time
        columns = {}
        for name, convert in {**self.required, **self.optional}.items():
            if name not in given:
                continue
            if name in self.required and given[name].hasnans:
                raise InputError(f"{self.title}: the column {name} has empty cells.")
            try:
                columns[name] = convert(given[name])
            except (TypeError, ValueError) as error:
                raise InputError(f"{self.title}: the column {name} cannot be used ({error}).") from error
        if self.keeps_other_columns:
            columns |= {name: given[name] for name in given if name not in columns}
        object.__setattr__(self, "frame", pd.DataFrame(columns, copy=False))

    def __len__(self) -> int:
        return len(self.frame)

    def __contains__(self, column: str) -> bool:
        return column in self.frame

    def codes(self, column: str) -> np.ndarray:
        """Positions in `names(column)`, one per row; -1 for an empty cell."""
        return self.frame[column].cat.codes.to_numpy()

    def names(self, column: str) -> pd.Index:
        return self.frame[column].cat.categories

    def people(self) -> pd.Index:
        """The sorted ids of everyone in the table."""
        ids = pd.Index([], dtype="str")
        for column in PERSON_COLUMNS:
            if column in self:
                ids = ids.union(self.names(column))
        return ids

    def where(self, keep: np.ndarray | pd.Series) -> Self:
        return self if keep.all() else type(self)(rows_where(self.frame, keep))


class CheckIns(Table):
    """Card swipes. `timed` is false where only the date is known; such rows make no meetings."""

    kind = "checkins"
    title = "Check-ins"
    required: ClassVar = {"student": labels, "time": _whole_seconds, "place": labels}
    optional: ClassVar = {
        "local": _whole_seconds,
        "activity": labels,
        "amount": _numbers,
        "term": labels,
        "timed": _flags,
    }

    def timed(self) -> np.ndarray:
        """Which rows have a time of day."""
        return self.frame["timed"].to_numpy() if "timed" in self else np.ones(len(self), bool)


class WifiLog(Table):
    """Wi-Fi records before cleaning. `time` is the start and `duration` is in seconds, empty if unknown.

    `place` is an access point or a place. `device` is a label that tells a student's devices apart,
    never an address. `student` is empty for a device that belongs to nobody known.
    """

    kind = "wifi"
    title = "Wi-Fi log"
    required: ClassVar = {"time": _whole_seconds, "place": labels}
    optional: ClassVar = {"student": labels, "device": labels, "local": _whole_seconds, "duration": _numbers}


class Contacts(Table):
    """Face-to-face contacts. `duration` is in seconds; `recording` names a break or playgroup."""

    kind = "contacts"
    title = "Contacts"
    required: ClassVar = {"student_a": labels, "student_b": labels, "time": _seconds}
    optional: ClassVar = {"local": _seconds, "duration": _numbers, "recording": labels}


class Positions(Table):
    """Fixes, as `x` and `y` in metres or as `latitude` and `longitude` in degrees."""

    kind = "positions"
    title = "Positions"
    required: ClassVar = {"student": labels, "time": _seconds}
    optional: ClassVar = {
        "local": _seconds,
        "x": _numbers,
        "y": _numbers,
        "latitude": _numbers,
        "longitude": _numbers,
        "recording": labels,
    }


class Sightings(Table):
    """The moments at which a child's tag was heard."""

    kind = "sightings"
    title = "Sightings"
    required: ClassVar = {"student": labels, "time": _seconds}
    optional: ClassVar = {"local": _seconds, "recording": labels}


class StudentList(Table):
    """One row per student. Other columns are kept: text ones are attributes, numeric ones indicators."""

    kind = "students"
    title = "Student list"
    required: ClassVar = {"student": labels}
    optional: ClassVar = {"class": labels, "dormitory": labels, "gender": labels}
    keeps_other_columns = True

    def __post_init__(self) -> None:
        super().__post_init__()
        repeated = self.frame["student"][self.frame["student"].duplicated()]
        if len(repeated):
            raise InputError(f"{self.title}: student {repeated.iloc[0]} is listed more than once.")

    def attributes(self) -> list[str]:
        """The columns that sort students into kinds, such as class."""
        return [name for name in self.frame if name != "student" and self.frame[name].dtype.kind not in "iuf"]

    def lookup(self, column: str, students: pd.Index) -> pd.Series:
        """A column's value for each of `students`; empty for those not listed."""
        return self.frame[column].set_axis(self.frame["student"].astype("str")).reindex(students)


class Survey(Table):
    """Known relationships. `friend` says which rows are friendships; see `are_friends`."""

    kind = "survey"
    title = "Survey"
    required: ClassVar = {"student_a": labels, "student_b": labels}
    optional: ClassVar = {"friend": _flags, "relationship": labels}

    def are_friends(self) -> np.ndarray:
        """For each row: `friend`, or without it, true unless the relationship is one such as "stranger"."""
        if "friend" in self:
            return self.frame["friend"].to_numpy()
        if "relationship" not in self:
            return np.ones(len(self), bool)
        return ~self.frame["relationship"].astype("str").str.strip().str.casefold().isin(NOT_CLOSE).to_numpy()


class Places(Table):
    """What each place or access point is."""

    kind = "places"
    title = "Places"
    required: ClassVar = {"place": labels}
    optional: ClassVar = {
        "building": labels,
        "type": labels,
        "x": _numbers,
        "y": _numbers,
        "latitude": _numbers,
        "longitude": _numbers,
    }


TABLE_TYPES: dict[str, type[Table]] = {
    table.kind: table
    for table in (CheckIns, WifiLog, Contacts, Positions, Sightings, StudentList, Survey, Places)
}
