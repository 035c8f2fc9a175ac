"""S-EBA's behaviour term: how alike two students' hours and spending are."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numba import njit

from socialink.arrays import run_starts, sorted_rows
from socialink.data.tables import DAY, CheckIns
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.wording import some_of


@dataclass(frozen=True, eq=False)
class Habits:
    """One row of `profile` for each activity of each student; student s has rows `start[s]:start[s + 1]`."""

    activities: pd.Index
    start: np.ndarray
    activity: np.ndarray
    profile: np.ndarray

    def shares(self, weights: tuple[str, ...] = ()) -> np.ndarray:
        """Each activity's share of the total, from `weights` like ("meal=3", "shop=1"); equal if none."""
        shares = np.full(len(self.activities), 0.0 if weights else 1.0)
        for entry in weights:
            name, _, text = str(entry).rpartition("=")
            weight = pd.to_numeric(text, errors="coerce")
            if not 0 <= weight < math.inf:
                raise InputError(f"Cannot use the activity weight {entry!r}. Write it like meal=0.5.")
            # An activity may be absent from the chosen dates, so an unknown name is no error.
            shares[self.activities == name] = weight
        if not shares.sum():
            raise InputError(f"No weight is given to any of the activities: {some_of(self.activities, 20)}.")
        return shares / shares.sum()

    def likeness(self, a: np.ndarray, b: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each pair, Σ over activities of weight · exp(−squared distance between their profiles)."""
        return _likeness(a, b, self.start, self.activity, self.profile, weights)


@njit(nogil=True, cache=True)
def _likeness(
    a: np.ndarray,
    b: np.ndarray,
    start: np.ndarray,
    activity: np.ndarray,
    profile: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    likeness = np.zeros(len(a))
    for pair in range(len(a)):
        theirs, end = start[b[pair]], start[b[pair] + 1]
        for mine in range(start[a[pair]], start[a[pair] + 1]):
            while theirs < end and activity[theirs] < activity[mine]:
                theirs += 1
            if theirs < end and activity[theirs] == activity[mine] and weights[activity[mine]] != 0:
                distance = 0.0
                for column in range(profile.shape[1]):
                    distance += (profile[mine, column] - profile[theirs, column]) ** 2
                likeness[pair] += weights[activity[mine]] * math.exp(-distance)
    return likeness


def _summaries(group: np.ndarray, values: np.ndarray, groups: int, mode_step: float) -> np.ndarray:
    """Mean, range, mode, minimum, quartiles and maximum of each group's values; NaN where it has none."""
    summaries = np.full((groups, 8), np.nan)
    codes, distinct = pd.factorize(values, sort=True)
    group, codes = sorted_rows(group[codes >= 0], codes[codes >= 0])
    if not len(group):
        return summaries
    values = distinct[codes].astype(float)
    new_group = run_starts(group)
    first = np.flatnonzero(new_group)
    size = np.diff(first, append=len(values))
    quantiles = []
    for share in (0, 0.25, 0.5, 0.75, 1):
        whole, part = np.divmod((size - 1) * share, 1)
        below = first + whole.astype(int)
        quantiles.append(values[below] + part * (values[below + (part > 0)] - values[below]))
    rounded = values // mode_step * mode_step if mode_step else values
    runs = np.flatnonzero(run_starts(group, rounded))
    # The longest run of equal values in each group; of equal runs, the first.
    merit = np.diff(runs, append=len(values)) * (len(values) + 1) - runs
    modes = rounded[-np.maximum.reduceat(merit, np.flatnonzero(new_group[runs])) % (len(values) + 1)]
    means = np.add.reduceat(values, first) / size
    summaries[group[first]] = np.column_stack([means, quantiles[-1] - quantiles[0], modes, *quantiles])
    return summaries


def find_habits(log: CheckIns, progress: Progress = SILENT) -> Habits:
    """Summarise the time of day and the amount of each student's check-ins, activity by activity.

    Each summary is scaled from 0 to 1 over the students who have the activity. A log with no activities is
    one activity. Rows with no time of day, or with an empty activity, are left out.
    """
    progress.report("Summarising habits")
    named = "activity" in log and len(log.names("activity")) > 0
    activities = log.names("activity") if named else pd.Index(["all"])
    activity = log.codes("activity") if named else np.zeros(len(log), np.int8)
    rows = (activity >= 0) & log.timed()
    owner = log.codes("student")[rows].astype(np.int64) * len(activities) + activity[rows]
    group, owners = pd.factorize(owner, sort=True)
    progress.check()
    parts = [_summaries(group, log.frame["local"].to_numpy()[rows] % DAY, len(owners), 60)]
    progress.check()
    if "amount" in log:
        amounts = log.frame["amount"].to_numpy()[rows]
        parts.append(_summaries(group, np.where(np.isfinite(amounts), amounts, np.nan), len(owners), 0))
    progress.check()
    student, activity = np.divmod(owners, len(activities))
    profile = pd.DataFrame(np.hstack(parts))
    low, high = (profile.groupby(activity).transform(end) for end in ("min", "max"))
    # A spread that is only rounding error must not be stretched to the full scale.
    spread = (high - low).where(high - low > 1e-9 * high.abs())
    scaled = np.array(((profile - low) / spread).fillna(0), float, order="C")
    start = np.searchsorted(student, np.arange(len(log.names("student")) + 1))
    return Habits(activities, start, activity, scaled)
