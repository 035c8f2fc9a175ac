"""An index that finds, for any stay, the stays that overlap it."""

from typing import NamedTuple

import numpy as np
from numba import njit

from socialink.errors import InputError
from socialink.ties.visits import Visits

_SMALLEST_BLOCK = 16


class Overlaps(NamedTuple):
    """Stays in the order of their `Visits` (place, then start), followed by copies of some. All are uint32.

    Times are seconds from the first start. The stays are cut into blocks, and each block has a copy of the
    earlier stays still running when it begins, so one week-long stay does not slow the search for the rest.

    `searches` has a row for each stay, by student and then place: its start, end and place, then the two
    ranges that hold every stay it can overlap: from its block on, and its block's copies.
    """

    student: np.ndarray
    start: np.ndarray
    end: np.ndarray
    searches: np.ndarray


@njit(nogil=True, cache=True)
def _index(overlaps: Overlaps, place: np.ndarray, next_row: np.ndarray, least: int) -> None:
    student, start, end, searches = overlaps
    block = place_end = 0
    copies = used = len(place)
    for stay in range(len(place)):
        if stay == place_end:
            block, copies = stay, used
            while place_end < len(place) and place[place_end] == place[stay]:
                place_end += 1
        # A block is at least half as long as its copies, so copies add up to at most three times the stays.
        elif stay - block >= max(_SMALLEST_BLOCK, (used - copies + 1) // 2):
            earlier, copies = copies, used
            for first, last in ((earlier, copies), (block, stay)):
                for other in range(first, last):
                    if end[other] >= start[stay] + least:
                        student[used], start[used], end[used] = student[other], start[other], end[other]
                        used += 1
            block = stay
        search = searches[next_row[student[stay]]]
        next_row[student[stay]] += 1
        search[0], search[1], search[2] = start[stay], end[stay], place[stay]
        if end[stay] >= start[stay] + least:
            low, high = stay, place_end
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if start[middle] + least <= end[stay] else (low, middle)
            search[3], search[4], search[5], search[6] = block, high, copies, used


def index_overlaps(visits: Visits, ends: np.ndarray, least: int) -> Overlaps:
    """Index overlaps of at least `least` seconds. `ends` is in the order of student and start."""
    origin, count = visits.time.min(), len(visits)
    if ends.max() - origin >= 2**32:
        raise InputError(
            "The Wi-Fi log spans more than 136 years. Check its times, or choose a range of dates."
        )
    # Room that the copies do not need is never touched, and so takes no memory.
    student, start, end = np.empty((3, 4 * count), np.uint32)
    student[:count], start[:count], end[visits.by_student] = (
        visits.student,
        visits.time - origin,
        ends - origin,
    )
    overlaps = Overlaps(student, start, end, np.zeros((count, 7), np.uint32))
    _index(overlaps, visits.place, visits.student_start.copy(), least)
    return overlaps
