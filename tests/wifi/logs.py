"""Small logs, and plain versions of what the kernels compute."""

import pandas as pd

from socialink.data.tables import WifiLog
from socialink.wifi.cleaning import clean_stays
from socialink.wifi.parameters import CleaningParameters

MONDAY = int(pd.Timestamp("2025-03-03").timestamp())


def log_of(rows):
    """Rows are (student, place, start minute, end minute or None), and perhaps a device."""
    frame = pd.DataFrame(rows, columns=["student", "place", "start", "end", "device"][: len(rows[0])])
    duration = (frame["end"].astype(float) - frame["start"]) * 60
    return WifiLog(frame.assign(time=MONDAY + frame["start"] * 60, duration=duration))


def stays_of(rows, places=None, **parameters):
    return clean_stays(log_of(rows), places, CleaningParameters(**parameters))


def rows_of(stays):
    return [
        (student, place, (start - MONDAY) / 60, (end - MONDAY) / 60)
        for student, place, start, end, _ in stays.frame.itertuples(index=False)
    ]


def plain_angles(mine, theirs, tolerance, least):
    """Order, overlap, spread and meetings of two lists of (place, start, end)."""
    table = [[0] * (len(theirs) + 1) for _ in range(len(mine) + 1)]
    minutes, places, meetings = 0, set(), 0
    for i, (place, start, end) in enumerate(mine):
        for j, (their_place, their_start, their_end) in enumerate(theirs):
            match = place == their_place and abs(start - their_start) <= tolerance
            table[i + 1][j + 1] = max(table[i][j] + match, table[i][j + 1], table[i + 1][j])
            shared = min(end, their_end) - max(start, their_start)
            overlaps = place == their_place and shared > 0 and shared >= least
            if overlaps:
                minutes += shared
                places.add(place)
            meetings += match or overlaps
    total = sum(end - start for _, start, end in mine + theirs)
    distinct = sum(len({place for place, _, _ in each}) for each in (mine, theirs))
    order = 2 * table[-1][-1] / (len(mine) + len(theirs))
    return order, 2 * minutes / total if total else 0, 2 * len(places) / distinct, meetings
