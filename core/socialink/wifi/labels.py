"""A survey as labelled pairs to learn from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.tables import Survey, pair_positions
from socialink.errors import MissingData
from socialink.progress import SILENT, Progress
from socialink.stats import stratified_folds
from socialink.wifi.stays import Stays

# Three weights and a small tree gain nothing from more.
MAX_PAIRS = 20_000
# Fewer close pairs than this, or fewer other pairs, are too few to learn from.
FEWEST_LABELS = 10


@dataclass(frozen=True, eq=False)
class Labelled:
    """One row for each pair: `a` < `b` (positions in the stays' students), `close` and `relationship`.

    `assumed` pairs are not in the survey, and are taken as not close. `unseen` counts the survey's pairs
    that were left out because a student has no stays.
    """

    pairs: pd.DataFrame
    assumed: int
    unseen: int


def _unlisted(listed: np.ndarray, surveyed: np.ndarray, students: int) -> np.ndarray:
    """As many other pairs of surveyed students as there are listed ones, or all that exist."""
    count = len(surveyed)
    if count * (count - 1) // 2 <= 10 * len(listed):
        a, b = np.triu_indices(count, 1)
    else:
        a, b = np.sort(np.random.default_rng(0).integers(count, size=(2, 3 * len(listed))), axis=0)
    others = np.setdiff1d((surveyed[a] * students + surveyed[b])[a != b], listed)
    return np.random.default_rng(0).permutation(others)[: len(listed)]


def labelled_pairs(stays: Stays, survey: Survey, progress: Progress = SILENT) -> Labelled:
    """The survey's pairs, each once. A pair is close if either student says so.

    A pair given two different relationships has none. If nearly all listed pairs are close, as many
    unlisted pairs of surveyed students stand in for those that are not.
    """
    frame, students = survey.frame, len(stays.students)
    everyone = survey.people()
    first, second = np.sort(pair_positions(frame, everyone), axis=0)
    relationship = frame.get("relationship", pd.Series(index=frame.index, dtype="str")).astype("str")
    rows = pd.DataFrame(
        {"a": first, "b": second, "close": survey.are_friends(), "relationship": relationship}
    )
    grouped = rows[first != second].groupby(["a", "b"])
    pairs = grouped.agg(close=("close", "any"), relationship=("relationship", "first")).reset_index()
    pairs["relationship"] = pairs["relationship"].where(grouped["relationship"].nunique().to_numpy() == 1)
    position = stays.students.get_indexer(everyone)
    pairs["a"], pairs["b"] = position[pairs["a"]], position[pairs["b"]]
    seen = (pairs["a"] >= 0) & (pairs["b"] >= 0)
    pairs = pairs[seen].assign(assumed=False)
    if pairs["close"].sum() >= FEWEST_LABELS > (~pairs["close"]).sum():
        listed = (pairs["a"] * students + pairs["b"]).to_numpy()
        a, b = np.divmod(_unlisted(listed, position[position >= 0], students), students)
        pairs = pd.concat([pairs, pd.DataFrame({"a": a, "b": b, "close": False, "assumed": True})])
    if len(pairs) > MAX_PAIRS:
        pairs = pairs.sample(MAX_PAIRS, random_state=0)
    pairs = pairs.sort_values(["a", "b"], ignore_index=True)
    return Labelled(pairs, int(pairs.pop("assumed").sum()), int((~seen).sum()))


def enough_labels(close: np.ndarray) -> bool:
    return bool(min(close.sum(), (~close).sum()) >= FEWEST_LABELS)


def typed_labels(survey: Survey | None) -> Survey:
    """`survey`, if it gives relationship types."""
    if survey is None or "relationship" not in survey:
        raise MissingData("Relationship types need a label file, with two students and a relationship a row.")
    return survey


def folds(classes: np.ndarray) -> np.ndarray:
    """Each pair's fold. The seed is fixed, so that methods are compared on the same folds."""
    return stratified_folds(classes, seed=0)
