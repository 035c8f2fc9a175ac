"""An index that finds, for any stay, the stays that overlap it."""

from typing import NamedTuple

import numpy as np
from numba import njit

from socialink.errors import InputError
from socialink.ties.visits import Visits

_SMALLEST_BLOCK = 16


class Overlaps(NamedTuple):
    """Stays in the order of their `Visits` (place, then start), with a record of who is already there.

    A row of `stays` is (student, start, end), in seconds from the first start. The stays are cut into
    blocks, and each block is given a copy of the earlier stays that are still running when it begins.
    Stay v can overlap only the rows `ranges[v, 0]:ranges[v, 1]` (its block and those that start during it)
    and `ranges[v, 2]:ranges[v, 3]` (its block's copies), so one week-long stay does not slow the others.
    """

    stays: np.ndarray
    ranges: np.ndarray


@njit(nogil=True, cache=True)
def _index(stays: np.ndarray, place: np.ndarray, least: int) -> tuple[np.ndarray, np.ndarray]:
    count = len(place)
    ranges = np.zeros((count, 4), np.int32)
    block = place_end = 0
    copies = used = count
    for row in range(count):
        start, end = np.int64(stays[row, 1]), np.int64(stays[row, 2])
        if row == place_end:
            block, copies = row, used
            while place_end < count and place[place_end] == place[row]:
                place_end += 1
        # A block is at least as long as its copies, so copies add up to at most twice the stays.
        elif row - block >= max(_SMALLEST_BLOCK, used - copies):
            earlier, copies = copies, used
            for first, last in ((earlier, copies), (block, row)):
                for other in range(first, last):
                    if stays[other, 2] >= start + least:
                        for column in range(3):
                            stays[used, column] = stays[other, column]
                        used += 1
            block = row
        if end - start >= least:
            low, high = row, place_end
            while high - low > 1:
                middle = (low + high) // 2
                if stays[middle, 1] <= end - least:
                    low = middle
                else:
                    high = middle
            ranges[row, 0], ranges[row, 1], ranges[row, 2], ranges[row, 3] = block, high, copies, used
    return stays[:used], ranges


def index_overlaps(visits: Visits, ends: np.ndarray, least: int) -> Overlaps:
    """Index overlaps of at least `least` seconds. `ends` is in the order of student and start."""
    origin = visits.time.min()
    if ends.max() - origin >= 2**32:
        raise InputError(
            "The Wi-Fi log spans more than 136 years. Check its times, or choose a range of dates."
        )
    # Room that the copies do not need is never touched, and so takes no memory.
    stays = np.empty((3 * len(visits), 3), np.uint32)
    own = stays[: len(visits)]
    own[:, 0], own[:, 1], own[visits.by_student, 2] = visits.student, visits.time - origin, ends - origin
    return Overlaps(*_index(stays, visits.place, least))
