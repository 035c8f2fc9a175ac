"""Counting the diners at each canteen in each quarter of an hour."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.arrays import distinct
from socialink.behaviour.kinds import KIND_CODES, record_kinds
from socialink.behaviour.parameters import PlaceParameters
from socialink.data.tables import DAY, CheckIns, Places
from socialink.errors import InputError, MissingData
from socialink.progress import Progress

SLOT = 900
SLOTS = DAY // SLOT
MOST_CANTEENS = 200
_MOST_DAYS = 180


@dataclass(frozen=True, eq=False)
class Diners:
    """`counts` is day × canteen × slot, for the open `days` (since 1970) in order."""

    canteens: pd.Index
    days: np.ndarray
    counts: np.ndarray


def count_diners(
    checkins: CheckIns, places: Places | None, parameters: PlaceParameters, progress: Progress
) -> Diners:
    """Different students per slot, on the last 180 days on which the canteens were open.

    A day with under 2% of the usual records is closed, or a stray date. A last day that ends early is
    dropped, since the export was made in the middle of it.
    """
    progress.report("Counting diners")
    meals = record_kinds(checkins, places, parameters) == KIND_CODES["canteen"]
    if not meals.any():
        raise MissingData(
            "No place in the log is known to be a canteen. Choose the canteens (--canteens), or import "
            "a table of places with their types."
        )
    meals &= checkins.timed()
    if not meals.any():
        raise InputError("The canteen records have dates but no times of day, so diners cannot be forecast.")
    day, slot = np.divmod(checkins.frame["local"].to_numpy()[meals] // SLOT, SLOTS)
    totals = pd.Series(day).value_counts().sort_index()
    days = totals.index[totals >= 0.02 * totals.median()].to_numpy()
    last = days[-1]
    like_last = days[days % 7 == last % 7][-5:]
    closing = [slot[day == each].max() for each in like_last]
    if len(closing) > 1 and closing[-1] < min(closing[:-1]) - 3600 // SLOT:
        days = days[:-1]
    days = days[-_MOST_DAYS:]
    position = pd.Index(days).get_indexer(day)
    kept = position >= 0
    canteen, used = pd.factorize(checkins.codes("place")[meals][kept], sort=True)
    if len(used) > MOST_CANTEENS:
        raise InputError(
            f"The log has {len(used):,} canteens and the forecast takes {MOST_CANTEENS}. "
            "Merge tills into their canteens, or choose some (--canteens)."
        )
    progress.check()
    cell = (position[kept] * len(used) + canteen) * SLOTS + slot[kept]
    cells = distinct(cell << 32 | checkins.codes("student")[meals][kept]) >> 32
    counts = np.bincount(cells, minlength=len(days) * len(used) * SLOTS)
    return Diners(checkins.names("place")[used], days, counts.reshape(len(days), len(used), SLOTS))
