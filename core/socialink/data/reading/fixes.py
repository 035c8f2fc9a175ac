"""Telling real GPS fixes from glitches."""

import numpy as np

_METRES_A_DEGREE = 111_195
# A step is impossible if it is longer than this allowance plus this speed times its duration.
_ALLOWANCE_METRES, _METRES_A_SECOND = 300, 70


def jumps(student: np.ndarray, time: np.ndarray, latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    """Which fixes lie impossibly far from the rest of their track.

    A track is cut at each impossible step. Its longest stretch is believed, and so is each other stretch
    that can be reached from the nearest believed one.
    """
    order = np.lexsort((longitude, latitude, time, student))
    student, time, latitude, longitude = (column[order] for column in (student, time, latitude, longitude))

    def impossible(one: np.ndarray | int, other: np.ndarray | int) -> np.ndarray:
        east = ((longitude[one] - longitude[other] + 180) % 360 - 180) * np.cos(np.radians(latitude[one]))
        metres = np.hypot(latitude[one] - latitude[other], east) * _METRES_A_DEGREE
        return metres > _ALLOWANCE_METRES + _METRES_A_SECOND * np.abs(time[one] - time[other])

    steps = np.arange(1, len(order))
    starts = np.append(0, steps[(np.diff(student) != 0) | impossible(steps - 1, steps)])
    ends = np.append(starts[1:], len(order))
    false = np.zeros(len(order), bool)
    if not len(order):
        return false
    for stretches in np.split(np.arange(len(starts)), np.flatnonzero(np.diff(student[starts])) + 1):
        longest = int((ends - starts)[stretches].argmax())
        for outwards, near, far in (
            (stretches[longest:], starts, ends - 1),
            (stretches[longest::-1], ends - 1, starts),
        ):
            believed = outwards[0]
            for stretch in outwards[1:]:
                if impossible(far[believed], near[stretch]):
                    false[order[starts[stretch] : ends[stretch]]] = True
                else:
                    believed = stretch
    return false
