"""Places that similar students use, and how often such suggestions come true."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from socialink.data.tables import CheckIns
from socialink.errors import InputError
from socialink.patterns.analysis import Patterns, find_patterns
from socialink.patterns.parameters import AprioriParameters, PatternParameters
from socialink.progress import SILENT, Progress

METHODS = ("popular", "bicluster", "rules", "combined")
# Imagined extra students, so that a confidence among a handful is not taken at face value.
_PRIOR_STUDENTS = 5
_BICLUSTER_WEIGHT = 0.3
_LEAST_EXPECTED, _HARDLY = 10, 0.1
_CELLS_AT_A_TIME = 1_000_000


def _best(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The row and column of each row's `count` highest positive scores; ties go to the first column."""
    count = min(count, scores.shape[1])
    least = np.partition(scores, -count, axis=1)[:, [-count]]
    rows, columns = np.nonzero((scores >= least) & (scores > 0))
    columns = columns[np.lexsort((-scores[rows, columns], rows))]
    leading = np.arange(len(rows)) - np.searchsorted(rows, rows) < count
    return rows[leading], columns[leading]


def _kept_apart(ever: csr_array) -> csr_array:
    """Items × items: true where hardly anyone uses both though many should, as with two dormitories."""
    users, students = ever.sum(axis=0), ever.shape[0]
    busy = np.flatnonzero(users * users.max() >= _LEAST_EXPECTED * students)
    expected = np.outer(users[busy], users[busy]) / students
    both = (ever[:, busy].T @ ever[:, busy]).toarray()
    first, second = np.nonzero((expected >= _LEAST_EXPECTED) & (both <= _HARDLY * expected))
    return csr_array((np.ones(len(first)), (busy[first], busy[second])), shape=(len(users), len(users)))


def recommend(
    patterns: Patterns,
    students: str | Sequence[str] | pd.Index,
    count: int = 10,
    method: str = "combined",
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """For each student, the places (or activities) that similar students use and they do not, best first.

    `bicluster` ranks them by their share in the student's bicluster, or in the school for a student in none.
    `rules` ranks B by the mean confidence of A → B over the student's own places A. `popular` is the
    baseline, and `combined` is rules + popular + 0.3 × bicluster. All but the baseline skip a place that
    hardly anyone combines with one of the student's own. Shares are from 0 to 1.
    """
    if method not in METHODS:
        raise InputError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
    if count < 1:
        raise InputError(f"The number of suggestions must be at least 1, not {count}.")
    matrix, students = patterns.matrix, pd.Index([students] if isinstance(students, str) else students)
    wanted = matrix.students.get_indexer(students)
    if (wanted < 0).any():
        raise InputError(f"There are no check-ins of student {students[wanted < 0][0]}.")
    uses = matrix.uses(patterns.parameters.visits).astype(np.float64)
    users, membership = uses.sum(axis=0), patterns.membership().to_numpy()
    # Row 0 is for all students.
    shares = np.array(
        [
            users / uses.shape[0],
            *(uses[each.rows].sum(axis=0) / len(each.rows) for each in patterns.biclusters),
        ]
    )
    # Only the wanted students' own items can be on the left of a rule.
    lefts = np.unique(uses[wanted].indices)
    # A student who goes everywhere says less about any two places.
    weights = 1 / np.sqrt(np.maximum(uses.sum(axis=1), 1))
    weighted = uses[:, lefts].multiply((weights / weights.mean())[:, None])
    confidence = (weighted.multiply(1 / (weighted.sum(axis=0) + _PRIOR_STUDENTS)).T @ uses).tocsr()
    apart = _kept_apart(matrix.uses("ever").astype(np.float64))

    def suggest(chunk: np.ndarray) -> pd.DataFrame:
        own = uses[chunk]
        scores = shares[membership[chunk] * (method != "popular")]
        if method in ("rules", "combined"):
            scores = (shares[0] + _BICLUSTER_WEIGHT * scores) * (method == "combined")
            scores += (own[:, lefts] @ confidence).toarray() / np.maximum(own.sum(axis=1), 1)[:, None]
        scores[own.nonzero()] = 0
        if method != "popular":
            scores[(own @ apart).nonzero()] = 0
        rows, columns = _best(scores, count)
        numbers = membership[chunk[rows]]
        return pd.DataFrame(
            {
                "student": matrix.students[chunk[rows]],
                "item": matrix.items[columns],
                "score": scores[rows, columns],
                "share_of_bicluster": np.where(numbers > 0, shares[numbers, columns], np.nan),
                "share_of_all": shares[0, columns],
            }
        )

    chunks = np.array_split(wanted, len(wanted) * len(matrix.items) // _CELLS_AT_A_TIME + 1)
    return pd.concat(progress.map("Suggesting places", suggest, chunks), ignore_index=True)


def held_out_hits(
    checkins: CheckIns,
    parameters: PatternParameters | None = None,
    held_out: float = 0.2,
    count: int = 10,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """Learn from the earlier check-ins, and test each method on the latest `held_out` share of them.

    A row per student who was seen earlier and later went somewhere new to them, even if new to everyone:
    `bicluster_number` (0 for none) and, per method, how many of those places were among `count` suggestions.
    """
    frame = checkins.frame
    later = frame["time"] > frame["time"].quantile(1 - held_out)
    patterns = find_patterns(checkins.where(~later), parameters or AprioriParameters(), progress)
    cells = frame[["student", patterns.matrix.about]].set_axis(["student", "item"], axis=1)
    always_later = later.groupby([cells["student"], cells["item"]]).all()
    new = always_later.index[always_later].to_frame(index=False).astype("str")
    hits = patterns.membership().to_frame("bicluster_number")
    hits = hits[hits.index.isin(new["student"])]
    for method in METHODS:
        came_true = recommend(patterns, hits.index, count, method, progress).merge(new)
        hits[method] = came_true["student"].value_counts().reindex(hits.index, fill_value=0)
    return hits
