"""Who shares a class or a dormitory, by position among a log's students."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from socialink.data.tables import StudentList

# Of a larger class, such as a whole year, this many on either side stand in for the rest.
_CLASS_REACH = 30


def _codes(column: str, ids: pd.Index, students: StudentList | None) -> np.ndarray:
    if students is None or column not in students:
        return np.full(len(ids), -1)
    return students.lookup(column, ids).cat.codes.to_numpy().astype(np.int64)


def _alike(code: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (code[a] == code[b]) & (code[a] >= 0)


def _pairs_alike(code: np.ndarray) -> float:
    sizes = np.unique(code[code >= 0], return_counts=True)[1]
    return (sizes * (sizes - 1) / 2).sum()


@dataclass(frozen=True, eq=False)
class Classes:
    """Each student's class `code` and `dormitory`, -1 if unknown.

    The classmates who stand in for student s's timetable are `order[span[s, 0]:span[s, 1]]`.
    """

    code: np.ndarray
    dormitory: np.ndarray
    order: np.ndarray
    position: np.ndarray
    span: np.ndarray

    @classmethod
    def of(cls, ids: pd.Index, students: StudentList | None, order: np.ndarray | None = None) -> Self:
        """`order` lists all of `ids`, and says who stands next to whom in a large class."""
        code = _codes("class", ids, students)
        order = np.arange(len(ids)) if order is None else order
        order = order[np.argsort(code[order], kind="stable")]
        position = np.argsort(order)
        first = np.maximum(np.searchsorted(code[order], code), position - _CLASS_REACH)
        last = np.minimum(np.searchsorted(code[order], code, "right"), position + _CLASS_REACH + 1)
        span = np.c_[first, np.where(code < 0, first, last)]
        return cls(code, _codes("dormitory", ids, students), order, position, span)

    def shared(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return _alike(self.code, a, b)

    def stands_in(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (self.span[a, 0] <= self.position[b]) & (self.position[b] < self.span[a, 1])

    def family(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Each pair's position in the flattened table of `possible_pairs`."""
        return 2 * _alike(self.dormitory, a, b) + self.shared(a, b)

    def possible_pairs(self, present: np.ndarray) -> np.ndarray:
        """The number of pairs of `present` students, by (same dormitory) × (same class)."""
        code, dormitory = self.code[present], self.dormitory[present]
        both = _pairs_alike(np.where((code < 0) | (dormitory < 0), -1, code << 32 | dormitory))
        only_class, only_dormitory = _pairs_alike(code) - both, _pairs_alike(dormitory) - both
        neither = len(code) * (len(code) - 1) / 2 - only_class - only_dormitory - both
        return np.array([[neither, only_class], [only_dormitory, both]])
