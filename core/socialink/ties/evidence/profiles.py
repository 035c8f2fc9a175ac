"""Where and at what hours each student tends to be, and what that alone says about a pair."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from socialink.progress import Progress
from socialink.ties.sweep import find_reach
from socialink.ties.visits import Cells, Visits


@njit(nogil=True, cache=True)
def _row_products(
    start: np.ndarray, column: np.ndarray, value: np.ndarray, columns: int, a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    products, row, loaded = np.zeros(len(a)), np.zeros(columns), 0
    for pair in range(len(a)):
        if pair == 0 or a[pair] != loaded:
            for each in range(start[loaded], start[loaded + 1]):
                row[column[each]] = 0
            loaded = a[pair]
            for each in range(start[loaded], start[loaded + 1]):
                row[column[each]] = value[each]
        total = 0.0
        for each in range(np.uint64(start[b[pair]]), np.uint64(start[b[pair] + 1])):
            total += row[np.uint32(column[each])] * value[each]
        products[pair] = total
    return products


def row_products(table: csr_array, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot products of rows `a` and `b`; quickest when equal values of `a` lie together."""
    start, column = table.indptr.astype(np.int64, copy=False), table.indices.astype(np.int32, copy=False)
    ends = (end.astype(np.int32, copy=False) for end in (a, b))
    return _row_products(start, column, table.data.astype(np.float32, copy=False), table.shape[1], *ends)


def unit_rows(table: csr_array) -> csr_array:
    """Rows scaled to length 1, so that their products are cosines."""
    length = np.sqrt(table.power(2).sum(axis=1))
    return csr_array(table.multiply(1 / np.maximum(length, 1e-12)[:, None]), dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Profiles:
    """`by_hour` is students × cells, scaled so that the product of two rows is their chance meetings.

    `by_place` gives the likeness of two students' places, with rare places counting most. `visitors` is each
    place's effective number of visitors. `sparse` runs from 0 to 1, as places see too few visits a day for
    any routine to be learnt.
    """

    hours: Cells
    meeting_rate: np.ndarray
    by_hour: csr_array
    by_place: csr_array
    visitors: np.ndarray
    sparse: float

    @classmethod
    def of(cls, visits: Visits, hours: Cells, days: int, progress: Progress) -> Self:
        students, cells = len(visits.students), len(hours.place)
        entries = np.ones(len(visits), np.float32), hours.of_visit[visits.by_student]
        by_hour = csr_array((*entries, visits.student_start.astype(np.int32)), (students, cells))
        by_hour.sum_duplicates()
        progress.check()
        by_place = csr_array(
            (by_hour.data, hours.place[by_hour.indices], by_hour.indptr),
            (students, len(visits.places)),
            copy=True,
        )
        by_place.sum_duplicates()
        place, count = by_place.indices, by_place.data
        of_place = np.bincount(place, count, len(visits.places))
        share = count / of_place[place]
        visitors = np.exp(-np.bincount(place, share * np.log(share), len(of_place))).astype(np.float32)
        by_place.data = (1 + np.log(count)) * np.log1p(students / np.bincount(place)[place])

        reach = find_reach(visits, visits.window)
        met = np.bincount(hours.of_visit, reach.high - reach.low - 1, cells)
        could_meet = hours.visits**2.0 - np.bincount(by_hour.indices, by_hour.data.astype(float) ** 2, cells)
        # A cell of two or three people would only echo their own meetings, so it takes an even rate.
        trust = np.maximum(1 - 3 / np.exp(hours.entropy), 0)
        even = min((2 * visits.window + 1) / 3600, 1) / days
        rate = trust * met / np.maximum(could_meet, 1) + (1 - trust) * even
        by_hour.data *= np.sqrt(rate).astype(np.float32)[by_hour.indices]
        sparse = np.average(1 / (1 + (of_place / days / 2) ** 2), weights=of_place)
        return cls(hours, rate, by_hour, unit_rows(by_place), visitors, float(sparse))
