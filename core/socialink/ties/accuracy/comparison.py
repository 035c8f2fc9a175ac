"""Every method's scores for the surveyed pairs, side by side."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from socialink.data.tables import CheckIns, Contacts, StudentList, Survey
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.ties.accuracy.answers import Answers, pair_codes
from socialink.ties.accuracy.ranking import Ranking
from socialink.ties.contacts import CONTACT_METHODS
from socialink.ties.methods import find_ties
from socialink.ties.parameters import METHODS, TieParameters
from socialink.ties.result import Ties
from socialink.ties.shortlist import Among
from socialink.ties.sweep import sweep
from socialink.ties.visits import find_visits

# When more surveyed pairs than this met, a random sample of the surveyed students is judged.
MAX_PAIRS = 1_200_000
_DEFAULTS = TieParameters()


@dataclass(frozen=True, eq=False)
class Comparison:
    """One row for each surveyed pair that some method scored; the other pairs rank last for every method.

    A `scope` is "all" surveyed pairs, "classmates" or the pairs that "met".
    """

    answers: Answers
    # How many surveyed students are in the log; `answers` may hold a sample of them.
    surveyed: int
    codes: np.ndarray
    friend: np.ndarray
    classmates: np.ndarray
    met: np.ndarray
    # By method: its strength (−inf for a pair that it did not see) and its other columns.
    columns: Mapping[str, pd.DataFrame]

    def with_scores(self, scores: Mapping[str, np.ndarray]) -> Self:
        """The same comparison with more methods, each given as one score for each row."""
        added = {method: pd.DataFrame({"strength": score}) for method, score in scores.items()}
        return replace(self, columns={**self.columns, **added})

    def table(self) -> pd.DataFrame:
        """Each row's two students, the survey's answer and every method's strength; empty where unseen."""
        students = self.answers.students
        a, b = (pd.Categorical.from_codes(end, students) for end in np.divmod(self.codes, len(students)))
        strengths = {
            method: each["strength"].replace(-np.inf, np.nan) for method, each in self.columns.items()
        }
        about = {"student_a": a, "student_b": b, "friend": self.friend, "classmates": self.classmates}
        return pd.DataFrame(about | strengths)

    def rows(self, scope: str) -> np.ndarray:
        return {"all": np.ones(len(self.codes), bool), "classmates": self.classmates, "met": self.met}[scope]

    def totals(self, scope: str = "all") -> tuple[int, int]:
        """The number of pairs, and of friends among them."""
        if scope == "met":
            return int(self.met.sum()), int(self.friend[self.met].sum())
        return self.answers.totals(scope == "classmates")

    def ranking(self, method: str, scope: str = "all") -> Ranking:
        rows = self.rows(scope)
        score = self.columns[method]["strength"].to_numpy()
        return Ranking.of(score[rows], self.friend[rows], self.totals(scope))

    def summary(self, scope: str = "all", rankings: Mapping[str, Ranking] | None = None) -> pd.DataFrame:
        """Each method's average precision and ROC AUC; for one with a test, how good its clear ties are."""
        rows, (pairs, friends) = [], self.totals(scope)
        for method, columns in self.columns.items():
            ranking = rankings[method] if rankings else self.ranking(method, scope)
            precision = recall = np.nan
            if "clear" in columns:
                clear = self.friend[(columns["clear"] == 1).to_numpy() & self.rows(scope)]
                precision, recall = clear.sum() / (len(clear) or np.nan), clear.sum() / (friends or np.nan)
            rows.append(
                (method, pairs, friends, ranking.average_precision(), ranking.roc_auc(), precision, recall)
            )
        names = [
            "method",
            "pairs",
            "friends",
            "average_precision",
            "roc_auc",
            "clear_precision",
            "clear_recall",
        ]
        return pd.DataFrame(rows, columns=names)


def line_up(answers: Answers, results: Mapping[str, Ties], surveyed: int | None = None) -> Comparison:
    """Put named results side by side. Each must hold all its pairs among `answers.students`."""
    found = {method: pair_codes(answers.students, ties.pairs) for method, ties in results.items()}
    codes = np.sort(pd.unique(np.concatenate(list(found.values()))))
    codes = codes[answers.settles(codes)]
    index, columns, met = pd.Index(codes), {}, np.zeros(len(codes), bool)
    for method, ties in results.items():
        rows = index.get_indexer(found[method])
        given = ties.pairs.drop(columns=["student_a", "student_b"])
        values = np.full((given.shape[1], len(codes) + 1), np.nan)
        values[:, rows] = given.to_numpy(float).T
        columns[method] = pd.DataFrame(values[:, :-1].T, columns=given.columns, copy=False)
        columns[method]["strength"] = columns[method]["strength"].fillna(-np.inf)
        if ties.method != "masts":
            met |= (columns[method]["meetings"] > 0).to_numpy()
    friend, classmates = np.isin(codes, answers.friends), answers.are_classmates(codes)
    return Comparison(answers, surveyed or len(answers.students), codes, friend, classmates, met, columns)


def _sample(
    log: CheckIns | Contacts, survey: Survey, surveyed: Among, gamma: float, progress: Progress
) -> Among:
    if isinstance(log, Contacts) or len(surveyed) ** 2 / 2 <= MAX_PAIRS:
        return surveyed
    visits = progress.reuse(find_visits, log, gamma)
    inside = visits.students.isin(surveyed)
    met = sum(
        sweep(visits, lambda meetings: np.count_nonzero(inside[meetings.a] & inside[meetings.b]), progress)
    )
    size = int(len(surveyed) * min(MAX_PAIRS / max(met, 1), 1) ** 0.5)
    random, listed = np.random.default_rng(0), Answers.of(survey, pd.Index(surveyed)).listed
    order = random.permutation(len(surveyed))
    if listed is not None:
        # Draw whole pairs, or hardly any listed pair would have both its students in the sample.
        order = pd.unique(
            np.append(np.column_stack(np.divmod(random.permutation(listed), len(surveyed))), order)
        )
    return tuple(surveyed[each] for each in np.sort(order[:size]))


def _scored(
    log: CheckIns | Contacts,
    parameters: TieParameters,
    students: StudentList | None,
    among: Among,
    progress: Progress,
) -> Ties:
    return find_ties(log, parameters, students, progress, among)


def compare_methods(
    log: CheckIns | Contacts,
    survey: Survey,
    parameters: TieParameters = _DEFAULTS,
    students: StudentList | None = None,
    methods: tuple[str, ...] = (),
    surveyed: Among = (),
    others: tuple[Ties, ...] = (),
    progress: Progress = SILENT,
) -> Comparison:
    """Run `methods` (by default all that suit the log) without the survey, and judge them against it.

    Only pairs of two `surveyed` students are judged: by default, everyone whom the survey names. Students
    with no record in the log are left out. `others` are results made elsewhere, with all their pairs.
    """
    people = log.people()
    present = tuple(people[people.isin(surveyed or survey.people())])
    if not len(Answers.of(survey, pd.Index(present, dtype="str")).friends):
        raise InputError(
            "No pair of friends in the survey has both students in the log. "
            "Check that the files use the same ids."
        )
    among = progress.reuse(_sample, log, survey, present, parameters.gamma)
    suited = CONTACT_METHODS if isinstance(log, Contacts) else [name for name in METHODS if name != "masts"]
    results = {}
    for method in methods or suited:
        chosen = replace(parameters, method=method, all_pairs=False)
        # Parameters that a method ignores are reset, so that changing them does not run it again.
        chosen = TieParameters(
            **{name: value for name, value in chosen.changed().items() if chosen.matters(name)}
        )
        results[method] = progress.reuse(_scored, log, chosen, students, among, keep=len(METHODS) + 2)
    progress.report("Comparing with the survey")
    answers = Answers.of(survey, pd.Index(among, dtype="str"), students)
    return line_up(answers, results | {ties.method: ties for ties in others}, len(present))
