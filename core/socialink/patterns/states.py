"""The states that a motif is made of, and the chance that each student is in each."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from socialink.patterns.matrix import LEVELS, VisitMatrix

_MOST_BANDS = 30
_SCALINGS = 200


@dataclass(frozen=True, eq=False)
class States:
    """A state is "at least this level on this column". They are ordered by column.

    `held` is students × states. Students fall into `bands` by how many states they hold, and `rates`
    (states × bands) is the chance of holding a state if only its popularity and the band mattered.
    """

    held: csr_array
    columns: np.ndarray
    levels: np.ndarray
    bands: np.ndarray
    rates: np.ndarray


def _rates(reached: csr_array, bands: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit odds = the column's weight × the band's, so that both sets of totals come out right (Rasch).

    Columns with equal totals have equal rates: returns those rates, and each column's row in them.
    """
    totals, kinds, repeats = np.unique(reached.sum(axis=0), return_inverse=True, return_counts=True)
    sizes, band_totals = np.bincount(bands), np.bincount(bands, reached.sum(axis=1))
    by_column, by_band = np.ones(len(totals)), np.ones(len(sizes))

    def rates() -> np.ndarray:
        odds = np.outer(by_column, by_band)
        return odds / (1 + odds)

    for _ in range(_SCALINGS):
        by_column *= totals / (rates() @ sizes + 1e-12)
        by_band *= band_totals / (repeats @ rates() * sizes + 1e-12)
    return rates(), kinds


def find_states(matrix: VisitMatrix, min_students: int) -> States:
    """The states held by at least `min_students`, but not by everyone.

    Chance allows for how active a student is. Otherwise "everyone who carries their card" is a bicluster.
    """
    reached = [matrix.levels >= level for level in range(1, len(LEVELS))]
    activity = matrix.levels.sum(axis=1)
    if len(np.unique(activity)) > _MOST_BANDS:
        activity = np.ceil(_MOST_BANDS * np.sqrt(activity / activity.max()))
    bands = np.unique(activity, return_inverse=True)[1]

    totals = np.array([each.sum(axis=0) for each in reached])
    # A level that all of its students pass says nothing that the next one does not.
    adds = totals > np.vstack([totals[1:], np.zeros_like(totals[0])])
    columns, steps = np.nonzero((adds & (totals >= min_students) & (totals < len(matrix.students))).T)
    rates = np.empty((len(columns), bands.max() + 1))
    for step in np.unique(steps):
        by_kind, kinds = _rates(reached[step], bands)
        rates[steps == step] = by_kind[kinds[columns[steps == step]]]
    held = hstack(reached, format="csr")[:, steps * len(matrix.items) + columns]
    return States(held, np.ascontiguousarray(columns), steps + 1, bands, rates)
