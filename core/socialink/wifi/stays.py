"""A cleaned Wi-Fi log."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from socialink.data.tables import labels
from socialink.errors import InputError


@dataclass(frozen=True, eq=False)
class Stays:
    """Where each student was. A student's stays never overlap, and no two of them start together.

    `frame` is sorted by student and start. It has the categoricals `student` and `place`, the true instants
    `start` and `end`, and `local`, the wall clock at the start; all are whole seconds since 1970.
    `place_types` gives the type of each of `places`, empty if unknown. `removed` has a row for each
    cleaning rule: `rule`, the `records` that it removed, and the `count` of `unit` that they came from.
    """

    frame: pd.DataFrame
    place_types: pd.Series
    removed: pd.DataFrame
    records: int

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def students(self) -> pd.Index:
        return self.frame["student"].cat.categories

    @property
    def places(self) -> pd.Index:
        return self.frame["place"].cat.categories

    def column(self, name: str) -> np.ndarray:
        """A column as numbers; for `student` and `place`, positions in `students` and `places`."""
        column = self.frame[name]
        return (column.cat.codes if name in ("student", "place") else column).to_numpy()

    @cached_property
    def first_row(self) -> np.ndarray:
        """Student `s` has the rows from `first_row[s]` up to `first_row[s + 1]`."""
        return np.searchsorted(self.column("student"), np.arange(len(self.students) + 1))

    def position(self, student: str) -> int:
        if student not in self.students:
            raise InputError(f"Student {student} has no stays in the cleaned Wi-Fi log.")
        return self.students.get_loc(student)

    def of(self, students: Iterable[str]) -> Self:
        """The stays of only these students."""
        positions = sorted({self.position(student) for student in students})
        rows = np.concatenate([np.arange(*self.first_row[each : each + 2]) for each in positions])
        frame = self.frame.iloc[rows].reset_index(drop=True)
        return replace(self, frame=frame.assign(student=labels(frame["student"])))

    def named(self, a: np.ndarray, b: np.ndarray) -> pd.DataFrame:
        """Pairs of positions as `student_a` and `student_b`."""
        return pd.DataFrame({"student_a": self.students[a], "student_b": self.students[b]})

    def timeline(self, rows: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        """Stays for reading: `student`, `place`, `type`, local `start` and `end`, and `minutes`."""
        frame = self.frame.iloc[rows].reset_index(drop=True)
        seconds = frame["end"] - frame["start"]
        return frame[["student", "place"]].assign(
            type=self.place_types.array.take(self.column("place")[rows]),
            start=frame["local"].astype("datetime64[s]"),
            end=(frame["local"] + seconds).astype("datetime64[s]"),
            minutes=seconds / 60,
        )

    def trajectory(self, student: str) -> pd.DataFrame:
        """One student's part of the `timeline`."""
        position = self.position(student)
        return self.timeline(slice(*self.first_row[position : position + 2]))
