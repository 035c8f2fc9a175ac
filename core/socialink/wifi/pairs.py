"""Looking closely at chosen pairs: their shared stays, their angles, and when and where they are together."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from numba import njit

from socialink.arrays import batch_cuts
from socialink.data.tables import DAY
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.wifi.angles import longest_chains, totals, whole_seconds
from socialink.wifi.parameters import ClosenessParameters, PeriodParameters
from socialink.wifi.stays import Stays

MAX_PLACE_TYPES = 12
_BATCH_STAYS = 500_000
_WEEK = 7 * DAY
# 1 January 1970 was a Thursday.
_FIRST_MONDAY = 4 * DAY


@njit(nogil=True, cache=True)
def _near(
    a: np.ndarray,
    b: np.ndarray,
    first_row: np.ndarray,
    place: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    tolerance: int,
    least: int,
    found: np.ndarray,
) -> int:
    """Count the stays that start together or overlap, and list in `found` as many as it has room for."""
    count = 0
    for pair in range(len(a)):
        low, high = first_row[b[pair]], first_row[b[pair] + 1]
        for mine in range(first_row[a[pair]], first_row[a[pair] + 1]):
            while low < high and end[low] < start[mine] - tolerance:
                low += 1
            for theirs in range(low, high):
                if start[theirs] > end[mine] + tolerance:
                    break
                if place[theirs] != place[mine]:
                    continue
                shared = min(end[mine], end[theirs]) - max(start[mine], start[theirs])
                if shared >= least or abs(start[mine] - start[theirs]) <= tolerance:
                    if count < found.shape[1]:
                        found[0, count], found[1, count], found[2, count] = pair, mine, theirs
                        found[3, count] = shared if shared >= least else 0
                    count += 1
    return count


def _in_batches(
    stays: Stays,
    a: np.ndarray,
    b: np.ndarray,
    limits: tuple[int, int],
    summarise: Callable[[np.ndarray, int], np.ndarray],
    progress: Progress,
) -> np.ndarray:
    """Stack `summarise(meetings, number of pairs)` over batches of the pairs.

    `meetings` has the rows: pair in the batch, a's stay, b's stay, and shared seconds (0 if too few).
    """
    # Copies, so that the kernel sees one kind of array whatever pandas hands over.
    a, b, first_row, place, start, end = (
        np.array(each, np.int64)
        for each in (a, b, stays.first_row, *map(stays.column, ("place", "start", "end")))
    )
    arrays, work = (first_row, place, start, end), np.diff(first_row)[a] + np.diff(first_row)[b]
    cuts = [0, *batch_cuts(work.cumsum(), _BATCH_STAYS), len(a)]

    def batch(span: tuple[int, int]) -> np.ndarray:
        rows = slice(*span)
        found = np.empty((4, work[rows].sum()), np.int64)
        while (count := _near(a[rows], b[rows], *arrays, *limits, found)) > found.shape[1]:
            found = np.empty((4, count), np.int64)
        return summarise(found[:, :count], len(a[rows]))

    return np.concatenate(progress.map("Comparing pairs", batch, pairwise(cuts)))


def _later(start: np.ndarray, mine: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Of each two stays, the one with which their time together begins."""
    return np.where(start[mine] > start[theirs], mine, theirs)


def _share(shared: np.ndarray, sizes: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return 2 * shared / np.maximum(sizes[a] + sizes[b], 1)


def pair_angles(
    stays: Stays,
    a: np.ndarray,
    b: np.ndarray,
    parameters: ClosenessParameters,
    tolerances: Sequence[float],
    progress: Progress = SILENT,
) -> np.ndarray:
    """The angles by tolerance, pair and angle. `a` and `b` are positions in `stays.students`."""
    windows = [whole_seconds(ClosenessParameters(tolerance=minutes))[0] for minutes in tolerances]
    start, place, places = stays.column("start"), stays.column("place"), len(stays.places)

    def summarise(meetings: np.ndarray, pairs: int) -> np.ndarray:
        pair, mine, theirs, seconds = meetings
        shared = np.empty((pairs, len(windows), 3))
        apart = np.abs(start[mine] - start[theirs])
        for column, window in enumerate(windows):
            rows = np.flatnonzero(apart <= window)
            cuts = np.searchsorted(pair[rows], np.arange(pairs + 1)).astype(np.int32)
            shared[:, column, 0] = longest_chains(cuts, start[mine[rows]], start[theirs[rows]])
        shared[:, :, 1] = np.bincount(pair, seconds, pairs)[:, None]
        together_at = pd.unique((pair * places + place[mine])[seconds > 0])
        shared[:, :, 2] = np.bincount(together_at // places, minlength=pairs)[:, None]
        return shared

    shared = _in_batches(stays, a, b, (max(windows), whole_seconds(parameters)[1]), summarise, progress)
    return _share(shared.swapaxes(0, 1), totals(stays), a, b)


def shared_stays(
    stays: Stays, first: str, second: str, parameters: ClosenessParameters | None = None
) -> pd.DataFrame:
    """Each time that two students arrived together or stayed together.

    The columns are `place`, `type`, local `start` and `end`, the `minutes` that count as overlap,
    and `arrived_together`.
    """
    if first == second:
        raise InputError("Choose two different students.")
    limits = whole_seconds(parameters or ClosenessParameters())
    a, b = np.array([[stays.position(first)], [stays.position(second)]])
    _, mine, theirs, seconds = _in_batches(stays, a, b, limits, lambda meetings, _: meetings, SILENT)
    start, end = stays.column("start"), stays.column("end")
    later = _later(start, mine, theirs)
    shared = stays.timeline(later)
    together = np.maximum(np.minimum(end[mine], end[theirs]) - start[later], 0)
    return shared.drop(columns="student").assign(
        end=shared["start"] + together.astype("timedelta64[s]"),
        minutes=seconds / 60,
        arrived_together=np.abs(start[mine] - start[theirs]) <= limits[0],
    )


def _seconds_before(local: np.ndarray, days: range, first_minute: int, last_minute: int) -> np.ndarray:
    """How many seconds of a weekly period have passed by each moment."""
    length = (last_minute - first_minute) * 60
    weeks, into_week = np.divmod(local - _FIRST_MONDAY, _WEEK)
    day, into_day = np.divmod(into_week, DAY)
    today = np.clip(into_day - first_minute * 60, 0, length) * ((day >= days.start) & (day < days.stop))
    return (weeks * len(days) + np.clip(day - days.start, 0, len(days))) * length + today


def context_similarity(
    stays: Stays,
    a: np.ndarray,
    b: np.ndarray,
    parameters: ClosenessParameters,
    periods: PeriodParameters,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """Each pair's `overlap` within each period of the week, and within each of the commonest types of place.

    That is the time they shared there, divided by the mean of the times that each spent there.
    """
    start, local, student = map(stays.column, ("start", "local", "student"))
    place_type = stays.place_types.cat.codes.to_numpy()[stays.column("place")]
    uses = np.bincount(place_type + 1, minlength=len(stays.place_types.cat.categories) + 1)[1:]
    types = np.sort(np.argsort(-uses, kind="stable")[:MAX_PLACE_TYPES])

    def summed(owner: np.ndarray, owners: int, rows: np.ndarray | slice, seconds: np.ndarray) -> np.ndarray:
        begin, kind = local[rows], place_type[rows]
        parts = [
            np.bincount(
                owner, _seconds_before(begin + seconds, *period) - _seconds_before(begin, *period), owners
            )
            for period in periods.periods().values()
        ]
        return np.column_stack(
            parts + [np.bincount(owner, seconds * (kind == each), owners) for each in types]
        )

    def summarise(meetings: np.ndarray, pairs: int) -> np.ndarray:
        pair, mine, theirs, seconds = meetings
        return summed(pair, pairs, _later(start, mine, theirs), seconds)

    shared = _in_batches(stays, a, b, (0, whole_seconds(parameters)[1]), summarise, progress)
    wanted = np.zeros(len(stays.students), bool)
    wanted[a] = wanted[b] = True
    rows = np.flatnonzero(wanted[student])
    parts = np.array_split(rows, 1 + len(rows) // 100_000)
    end = stays.column("end")
    sizes = progress.map(
        "Adding up stays",
        lambda part: summed(student[part], len(wanted), part, end[part] - start[part]),
        parts,
    )
    names = [*periods.periods(), *(f"At {name}" for name in stays.place_types.cat.categories[types])]
    return pd.DataFrame(_share(shared, np.sum(sizes, axis=0), a, b), columns=names)
