"""Estimating relationship types from when and where two students are together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.tables import PAIR_COLUMNS, StudentList, Survey, pair_positions
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.stats import FOLDS
from socialink.ties.result import Ties
from socialink.wifi.labels import folds, labelled_pairs, typed_labels
from socialink.wifi.pairs import context_similarity
from socialink.wifi.parameters import ClosenessParameters, PeriodParameters, TypeParameters
from socialink.wifi.stays import Stays
from socialink.wifi.tree import GainRatioTree

SAME_GENDER = "Same gender"
EVERYONE = "everyone"
MIXED = "mixed or unknown"
NOT_CLOSE = "not close"
MAX_TYPES = 12
MAX_COHORTS = 12
FEWEST_FOR_A_TREE = 30
# Weaker ties are mostly chance, and the labels say little about those.
ESTIMATED_PER_STUDENT = 3


@dataclass(frozen=True, eq=False)
class Description:
    """Turns pairs of students into what a tree sees."""

    stays: Stays
    students: StudentList | None
    closeness: ClosenessParameters
    periods: PeriodParameters
    cohort: str

    def _known(self, column: str) -> pd.Categorical:
        listed = self.students
        if listed is None or column not in listed:
            return pd.Categorical([None] * len(self.stays.students))
        return pd.Categorical(listed.lookup(column, self.stays.students).astype("str"))

    def features(self, a: np.ndarray, b: np.ndarray, progress: Progress) -> pd.DataFrame:
        features = context_similarity(self.stays, a, b, self.closeness, self.periods, progress)
        gender = self._known("gender").codes
        if (gender >= 0).any():
            features[SAME_GENDER] = np.where((gender[a] < 0) | (gender[b] < 0), 0.5, gender[a] == gender[b])
        return features

    def cohorts(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        if not self.cohort:
            return np.full(len(a), EVERYONE)
        if self.students is None or self.cohort not in self.students:
            raise InputError(f"The student list has no column {self.cohort!r} to take cohorts from.")
        cohort = self._known(self.cohort)
        if len(cohort.categories) > MAX_COHORTS:
            raise InputError(
                f"{self.cohort!r} has {len(cohort.categories)} cohorts; the limit is {MAX_COHORTS}."
            )
        names = np.array([*cohort.categories, MIXED])
        return names[np.where(cohort.codes[a] == cohort.codes[b], cohort.codes[a], -1)]


@dataclass(frozen=True, eq=False)
class TypeModel:
    """A tree for each cohort, and how they did on pairs that they were not fitted on.

    `pairs` has each labelled pair's `cohort`, `given_type` and out-of-fold `estimated_type`, and `features`
    its features. `left_out` counts labelled pairs whose type or cohort was too rare to learn.
    """

    description: Description
    trees: dict[str, GainRatioTree]
    pairs: pd.DataFrame
    features: pd.DataFrame
    left_out: int

    @property
    def accuracy(self) -> float:
        return float((self.pairs["given_type"] == self.pairs["estimated_type"]).mean())

    @property
    def chance(self) -> float:
        """The accuracy of always answering the cohort's commonest type."""
        return float(
            pd.crosstab(self.pairs["cohort"], self.pairs["given_type"]).max(axis=1).sum() / len(self.pairs)
        )

    def confusion(self) -> pd.DataFrame:
        """Counts of pairs, with a row for each given type and a column for each estimated one."""
        counts = pd.crosstab(self.pairs["given_type"], self.pairs["estimated_type"])
        return counts.reindex(columns=counts.index.rename("estimated_type"), fill_value=0)

    def by_type(self) -> pd.DataFrame:
        """For each `type`: its `pairs`, the share of them found, and the share of its estimates right."""
        counts = self.confusion()
        right, given = np.diag(counts), counts.sum(axis=1)
        table = pd.DataFrame({"pairs": given, "accuracy": right / given, "precision": right / counts.sum()})
        return table.rename_axis("type").reset_index()


def fit_types(
    stays: Stays,
    survey: Survey | None,
    students: StudentList | None = None,
    closeness: ClosenessParameters | None = None,
    periods: PeriodParameters | None = None,
    parameters: TypeParameters | None = None,
    progress: Progress = SILENT,
) -> TypeModel:
    """Learn the survey's own relationship types with a gain-ratio tree, and score it in five folds.

    The features are a pair's share of time together in each period of the week and each type of place, and
    whether they have the same gender. Pairs that are not close and have no type form a type of their own,
    so that the tree is never forced to call strangers friends.
    """
    survey = typed_labels(survey)
    parameters = parameters or TypeParameters()
    description = Description(
        stays, students, closeness or ClosenessParameters(), periods or PeriodParameters(), parameters.cohort
    )
    pairs = progress.reuse(labelled_pairs, stays, survey).pairs
    pairs = pairs.assign(
        given=pairs["relationship"]
        .astype("str")
        .mask(pairs["relationship"].isna() & ~pairs["close"], NOT_CLOSE),
        cohort=description.cohorts(pairs["a"].to_numpy(), pairs["b"].to_numpy()),
    ).dropna(subset="given")
    labelled = len(pairs)
    pairs = pairs[pairs.groupby("given")["a"].transform("size") >= FOLDS]
    pairs = pairs[pairs.groupby("cohort")["a"].transform("size") >= FEWEST_FOR_A_TREE]
    if not 2 <= (types := pairs["given"].nunique()) <= MAX_TYPES:
        raise InputError(
            f"Relationship types need {FEWEST_FOR_A_TREE} labelled pairs (in a cohort), of 2 to "
            f"{MAX_TYPES} types with {FOLDS} pairs each. The labels give {labelled} pairs in the Wi-Fi log, "
            f"and {types} usable types."
        )
    a, b, given, cohorts = (pairs[name].to_numpy() for name in ("a", "b", "given", "cohort"))
    features = description.features(a, b, progress)
    estimated, trees = given.copy(), {}

    def grown(rows: np.ndarray) -> GainRatioTree:
        progress.report("Learning relationship types")
        return GainRatioTree(parameters.depth, min_samples_leaf=FOLDS).fit(features.iloc[rows], given[rows])

    for cohort in np.unique(cohorts):
        rows = np.flatnonzero(cohorts == cohort)
        for held_out in folds(given[rows]) == np.arange(FOLDS)[:, None]:
            estimated[rows[held_out]] = grown(rows[~held_out]).predict(features.iloc[rows[held_out]])
        trees[cohort] = grown(rows)
    tested = stays.named(a, b).assign(cohort=cohorts, given_type=given, estimated_type=estimated)
    return TypeModel(description, trees, tested, features, labelled - len(pairs))


def estimate_types(model: TypeModel, ties: Ties, progress: Progress = SILENT) -> pd.DataFrame:
    """Estimated types of each student's three strongest ties, except the pairs that were learnt from.

    Expect far more errors here than the model's scores suggest: labelled pairs are seldom a random sample.
    """
    stays, sides = model.description.stays, list(PAIR_COLUMNS)
    ends = np.column_stack(pair_positions(ties.pairs, stays.students))
    rank = pd.Series(ends.ravel()).groupby(ends.ravel()).cumcount().to_numpy().reshape(-1, 2)
    a, b = ends[(rank < ESTIMATED_PER_STUDENT).any(axis=1) & (ends >= 0).all(axis=1)].T
    table = stays.named(a, b).assign(cohort=model.description.cohorts(a, b))
    known = pd.MultiIndex.from_frame(table[sides]).isin(pd.MultiIndex.from_frame(model.pairs[sides]))
    wanted = ~known & table["cohort"].isin(list(model.trees)).to_numpy()
    table = table[wanted].reset_index(drop=True).assign(estimated_type="")
    features = model.description.features(a[wanted], b[wanted], progress)
    for cohort, rows in table.groupby("cohort").groups.items():
        table.loc[rows, "estimated_type"] = model.trees[cohort].predict(features.loc[rows])
    return table
