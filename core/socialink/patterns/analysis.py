"""From check-ins to biclusters and rules."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.tables import CheckIns
from socialink.patterns.biclusters import Bicluster, find_biclusters
from socialink.patterns.matrix import LEVELS, VisitMatrix, visit_matrix
from socialink.patterns.parameters import PatternParameters
from socialink.patterns.rules import FALSE_ALARMS
from socialink.patterns.thresholds import Miner
from socialink.progress import SILENT, Progress

EVERYONE = "all"
MEASURES = ["support", "confidence", "lift"]


def as_text(rules: pd.DataFrame) -> pd.DataFrame:
    """`rules` with the items of each side joined by a plus sign."""
    return rules.assign(**{side: rules[side].map(" + ".join) for side in ("if", "then")})


@dataclass(frozen=True, eq=False)
class Patterns:
    """Biclusters and rules. The `bicluster` column is `"all"` for all students, else `"1"`, `"2"`, ...

    `all_rules` has that column and those of `Rules.table`; `rules` is the part that is not hidden.
    `searches` gives, for each, its students and the minimum support and longest rule that were used;
    the support is empty where there were too few students to mine.
    """

    parameters: PatternParameters
    matrix: VisitMatrix
    biclusters: tuple[Bicluster, ...]
    all_rules: pd.DataFrame
    rules: pd.DataFrame
    searches: pd.DataFrame

    def table(self, details: bool = False) -> pd.DataFrame:
        """`rules` with each side as text; `details` adds the counts and the tests."""
        return as_text(self.rules if details else self.rules[["bicluster", "if", "then", *MEASURES]])

    def membership(self) -> pd.Series:
        """Each student's bicluster, counted from 1; 0 for a student in none."""
        numbers = np.zeros(len(self.matrix.students), np.int64)
        for number, bicluster in enumerate(self.biclusters, 1):
            numbers[bicluster.rows] = number
        return pd.Series(numbers, self.matrix.students.rename("student"), name="bicluster")

    def motifs(self) -> pd.DataFrame:
        """A row per bicluster and item: the level, and the share who reach it there and overall."""
        rows = []
        for number, bicluster in enumerate(self.biclusters, 1):
            reached = self.matrix.levels[:, bicluster.columns].toarray() >= bicluster.levels
            rows += [
                (number, self.matrix.items[column], LEVELS[level], has[bicluster.rows].mean(), has.mean())
                for column, level, has in zip(bicluster.columns, bicluster.levels, reached.T, strict=True)
            ]
        return pd.DataFrame(rows, columns=["bicluster", "item", "at_least", "share", "share_of_all"])

    def quality(self) -> pd.DataFrame:
        """For all students and each bicluster: how many rules, how many are clear, and their means.

        Implied rules are left out because a bicluster's own places pad every rule in it many times over.
        """
        rules = self.all_rules[~self.all_rules["implied"]].groupby("bicluster")
        table = self.searches[["bicluster", "students"]].set_index("bicluster")
        counts = rules["clear"].agg(rules="size", clear="sum").reindex(table.index, fill_value=0)
        return table.join([counts, rules[MEASURES].mean()]).reset_index()

    def gained(self) -> pd.DataFrame:
        """The clear, productive rules within biclusters that are not so over all students."""
        good = self.all_rules[self.all_rules["clear"] & self.all_rules["productive"]]
        return good[~good.duplicated(["if", "then"]) & (good["bicluster"] != EVERYONE)]

    def shortened(self) -> pd.DataFrame:
        """The `searches` that gave up long or rare rules to stay within bounds."""
        return self.searches[self.searches["cut_short"]]


def _mine(
    matrix: VisitMatrix,
    biclusters: tuple[Bicluster, ...],
    visits: str,
    min_support: float,
    min_confidence: float,
    max_items: int,
    min_students: int,
    progress: Progress,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    uses, names = matrix.uses(visits), matrix.items.to_numpy(object)
    parts = {EVERYONE: uses} | {str(number): uses[each.rows] for number, each in enumerate(biclusters, 1)}
    tables, searches = [], []
    for name, part in parts.items():
        miner, students = Miner(part, min_confidence, progress), part.shape[0]
        if name == EVERYONE and min_support > 0:
            mined = miner.exactly(min_support, max_items)
        elif name != EVERYONE and students < 2 * min_students:
            # Any rule here would hold for most of the bicluster, and so look certain whatever the truth.
            mined = miner.nothing(max_items)
        else:
            mined = miner.within_budget(min_support, max_items, min_students)
        # The biclusters share one allowance, or each would be another chance of a false alarm.
        false_alarms = FALSE_ALARMS if name == EVERYONE else FALSE_ALARMS / len(biclusters)
        tables.append(mined.rules.table(names, false_alarms, progress))
        tables[-1].insert(0, "bicluster", name)
        raised = min_support > 0 and mined.min_support > max(min_support, min_students / students)
        searches.append(
            (
                name,
                students,
                mined.min_support,
                mined.max_items,
                raised or mined.max_items < max_items,
            )
        )
    columns = ["bicluster", "students", "min_support", "max_items", "cut_short"]
    return pd.concat(tables, ignore_index=True), pd.DataFrame(searches, columns=columns)


def find_patterns(
    checkins: CheckIns, parameters: PatternParameters | None = None, progress: Progress = SILENT
) -> Patterns:
    """Find biclusters of students and places, then rules over all students and within each bicluster.

    A rule X → Y says that students who use the places X also use the places Y. Within a bicluster, all of
    its students' places count, not only those that define it. `PatternParameters()` gives a short list of
    clear rules about regular visits, and `AprioriParameters()` every rule about places ever visited.
    """
    given = parameters or PatternParameters()
    matrix = progress.reuse(visit_matrix, checkins, given.about, given.regular_share)
    biclusters: tuple[Bicluster, ...] = ()
    if given.biclusters:
        search = given.max_biclusters, given.min_students, given.agreement, given.seed
        biclusters = progress.reuse(find_biclusters, matrix, *search)
    thresholds = given.min_support, given.min_confidence, given.max_items, given.min_students
    rules, searches = progress.reuse(_mine, matrix, biclusters, given.visits, *thresholds)
    shown = rules["lift"].to_numpy() >= given.min_lift
    if given.hide_chance:
        shown &= rules["clear"].to_numpy()
    if given.hide_implied:
        shown &= (rules["productive"] if given.hide_chance else ~rules["implied"]).to_numpy()
    return Patterns(given, matrix, biclusters, rules, rules[shown].reset_index(drop=True), searches)
