"""Day by day: how much each student was recorded, and how much of that was in company."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from socialink.data.tables import DAY
from socialink.ties.result import Ties


class Tally(NamedTuple):
    """Sums by row and day, and the sums of squares that say how much they vary by chance."""

    value: sparse.csr_array
    square: sparse.csr_array


class Hints(NamedTuple):
    """Pairs short of a clear tie: how likely each is real, and if so, how often it went together."""

    pairs: np.ndarray
    probability: np.ndarray
    together: np.ndarray


@dataclass(frozen=True, eq=False)
class Company:
    """Columns are `days`: the local days with any record, counted from 1970.

    `seen` and `accompanied` have a row per student, and `together` a row per clear tie. The `unit` is
    "visits" for check-ins, where what chance gives has been taken off, and "minutes" for contacts.
    """

    students: pd.Index
    ties: Ties
    unit: str
    days: np.ndarray
    seen: sparse.csr_array
    accompanied: Tally
    # The clear ones of `ties`, as positions in `students`.
    pairs: np.ndarray
    together: Tally
    # For check-ins: companions swipe at most this many seconds apart.
    close: int = 0
    hints: Hints | None = None
    # For contacts: the number of separate breaks or school days, and whether presence was recorded.
    sessions: int = 0
    heard: bool = False


def number_days(local: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The days in use, and each time's place among them."""
    day = (local // DAY).astype(np.int32)
    first = day.min() if len(day) else 0
    day -= first
    used = np.bincount(day) > 0
    return np.flatnonzero(used) + first, (np.cumsum(used, dtype=np.int32) - 1)[day]


def by_day(row: np.ndarray, day: np.ndarray, value: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((value.astype(np.float32), (row, day)), shape=shape)


def tally(row: np.ndarray, day: np.ndarray, value: np.ndarray, shape: tuple[int, int]) -> Tally:
    return Tally(by_day(row, day, value, shape), by_day(row, day, value**2, shape))


def pooled(daily: sparse.csr_array, block: np.ndarray) -> np.ndarray:
    """Columns summed by the `block` of each day; days of block -1 are left out."""
    used = np.flatnonzero(block >= 0)
    shape = len(block), block.max(initial=-1) + 1
    return (daily @ by_day(used, block[used], np.ones(len(used)), shape)).toarray().astype(float)


def totals(daily: sparse.csr_array) -> np.ndarray:
    return daily.sum(axis=1).astype(float)


def ratio(part: np.ndarray, whole: np.ndarray, otherwise: float = 0.0) -> np.ndarray:
    return np.divide(
        part, whole, out=np.full(np.broadcast(part, whole).shape, otherwise, float), where=whole > 0
    )


def pair_codes(pairs: pd.DataFrame) -> np.ndarray:
    """Rows of `Ties.pairs` as two columns of positions in `Ties.students`."""
    return np.column_stack([pairs[end].cat.codes.to_numpy() for end in ("student_a", "student_b")]).astype(
        int
    )
