"""The indicator table: what the logs show, the student list's numbers, and two measures of ties."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pandas as pd

from socialink.behaviour.catalogue import CATALOGUE, FAMILY_TITLES, Indicator
from socialink.behaviour.logged import logged_indicators
from socialink.behaviour.parameters import PlaceParameters
from socialink.behaviour.predictors import as_numbers, is_identifier, is_personal
from socialink.behaviour.vocabulary import EARLIER, GRADE, earlier_grades, family_of, moment
from socialink.data.dataset import Dataset
from socialink.data.tables import DAY, HOUR, CheckIns, Places, StudentList
from socialink.errors import MissingData
from socialink.progress import SILENT, Progress
from socialink.ties.result import Ties


class Stays(Protocol):
    """Cleaned Wi-Fi stays: `frame` has `student`, `start`, `end` and `local`."""

    @property
    def frame(self) -> pd.DataFrame: ...


@dataclass(frozen=True)
class Sources:
    """What indicators are made from. Any part may be missing."""

    checkins: CheckIns | None = None
    students: StudentList | None = None
    places: Places | None = None
    stays: Stays | None = None
    ties: Ties | None = None


@dataclass(frozen=True, eq=False)
class Indicators:
    """`table` has a row for each student and a column for each indicator; `about` describes each column.

    `listed` holds the student list's own columns, text ones too, for the same students. `well_seen` is false
    for those with no record, or seen outside the library on under half as many days as is usual.
    """

    table: pd.DataFrame
    about: dict[str, Indicator]
    listed: pd.DataFrame
    well_seen: pd.Series
    sources: Sources
    parameters: PlaceParameters

    def label(self, column: str) -> str:
        return self.about[column].label if column in self.about else column

    def derived(self) -> list[str]:
        """The indicators that do not come from the student list."""
        return [name for name in self.table if name not in self.listed]

    def summary(self, shown: np.ndarray | None = None) -> pd.DataFrame:
        """Each indicator's family, label and explanation, with its quartiles among the `shown` students."""
        table = self.table if shown is None else self.table[shown]
        rows = [
            (
                name,
                FAMILY_TITLES[about.family],
                about.label,
                about.explanation,
                table[name].count(),
                *quartiles,
            )
            for name, about in self.about.items()
            for quartiles in [table[name].quantile([0.25, 0.5, 0.75])]
        ]
        names = "indicator family label explanation students lower_quartile median upper_quartile"
        return pd.DataFrame(rows, columns=names.split())


def latest_grade(listed: pd.DataFrame) -> str:
    """The column that is most likely the newest grade or rank; empty if there is none."""

    def likelihood(name: str) -> tuple:
        # A column called "grade" with few values may be the school year.
        numeric = as_numbers(listed[name]) is not None
        return not EARLIER(name), not numeric or listed[name].nunique() > 7, numeric, moment(name)

    grades = [name for name in listed if GRADE(name) and listed[name].nunique() > 1]
    return max(reversed(grades), key=likelihood, default="")


def tie_measures(ties: Ties, students: pd.Index, earlier_grade: pd.Series | None) -> pd.DataFrame:
    """Each student's number of clear ties and, given grades, the mean of those ties' grades."""
    clear = ties.pairs[ties.pairs["clear"]]
    a, b = (clear[end].cat.codes.to_numpy() for end in ("student_a", "student_b"))
    own, other = np.concatenate([a, b]), np.concatenate([b, a])
    order = np.lexsort((other, own))
    own, other = own[order], other[order]
    measures = pd.DataFrame({"clear_ties": np.bincount(own, minlength=len(ties.students))}, dtype=float)
    if earlier_grade is not None:
        grades = earlier_grade.reindex(ties.students).to_numpy()
        measures["ties_earlier_grade"] = pd.Series(grades[other]).groupby(own).mean()
    return measures.set_axis(ties.students).reindex(students)


def _online_hours(stays: Stays) -> pd.Series:
    frame = stays.frame
    seconds = (frame["end"] - frame["start"]).groupby(frame["student"]).sum()
    return seconds.set_axis(seconds.index.astype("str")) / HOUR / (frame["local"] // DAY).nunique()


def _numeric_columns(listed: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        name: numbers
        for name, column in listed.items()
        if name not in StudentList.optional
        and (numbers := as_numbers(column)) is not None
        and not is_personal(name, column)
        and not is_identifier(name, column.dropna())
    }


def find_indicators(
    sources: Sources, parameters: PlaceParameters | None = None, grade: str = "", progress: Progress = SILENT
) -> Indicators:
    """Describe each student's spending, learning, habits and research, from whatever `sources` holds.

    Rates are per week on which the log has records. A student with no record has gaps, not zeros. The
    ties' mean grade uses the grade before the column `grade` (by default the latest), never that column
    itself. Indicators that are the same for everyone are dropped. `Indicators.summary()` explains each.
    """
    parameters = parameters or PlaceParameters()
    checkins, student_list, ties = sources.checkins, sources.students, sources.ties
    if checkins is None and student_list is None:
        raise MissingData("Indicators need a card or Wi-Fi log, or a student list with numbers in it.")
    students = Dataset(checkins=checkins, students=student_list).people().rename("student")
    listed, derived, well_seen = (
        pd.DataFrame(index=students),
        pd.DataFrame(index=students),
        pd.Series(False, students),
    )
    if student_list is not None:
        frame = student_list.frame
        listed = frame.drop(columns="student").set_axis(frame["student"].astype("str")).reindex(students)
    numbers = _numeric_columns(listed)
    if checkins is not None:
        logged = progress.reuse(logged_indicators, checkins, sources.places, parameters, keep=3)
        derived, well_seen = (
            logged.table.reindex(students),
            logged.well_seen.reindex(students, fill_value=False),
        )
    if sources.stays is not None:
        derived = derived.assign(online_hours=_online_hours(sources.stays))
    if ties is not None and ties.tested:
        grade = grade or latest_grade(listed)
        earlier = earlier_grades(grade, numbers) if grade else []
        derived = derived.join(tie_measures(ties, students, numbers[earlier[-1]] if earlier else None))

    columns, about = {}, {}
    for name in (name for name in CATALOGUE if name in derived):
        free_name = f"{name}_from_logs" if name in listed else name
        columns[free_name], about[free_name] = derived[name], CATALOGUE[name]
    for name, column in numbers.items():
        label = name[:1].upper() + name[1:].replace("_", " ")
        columns[name], about[name] = column, Indicator(family_of(name), label, "From the student list.")
    # Where a single student has a record, every indicator is the same for everyone and still worth showing.
    kept = [name for name, column in columns.items() if column.nunique() > 1 or column.count() == 1]
    kept.sort(key=lambda name: list(FAMILY_TITLES).index(about[name].family))
    table = pd.DataFrame({name: columns[name] for name in kept}, index=students)
    return Indicators(table, {name: about[name] for name in kept}, listed, well_seen, sources, parameters)


def known_by_end_of(indicators: Indicators, grade: str, progress: Progress) -> tuple[Indicators, str]:
    """The indicators for predicting `grade`, and the term that the records were cut after, if they were."""
    sources, term = indicators.sources, ""
    checkins, when = sources.checkins, moment(grade)
    if checkins is not None and "term" in checkins and when:
        terms = [name for name in checkins.names("term") if moment(name) == when]
        if terms:
            local = checkins.frame["local"]
            in_time = local <= local[checkins.frame["term"].isin(terms)].max()
            if not in_time.all():
                # Ties and time online were measured over the later terms too.
                sources, term = (
                    replace(sources, checkins=checkins.where(in_time), stays=None, ties=None),
                    terms[0],
                )
    return find_indicators(sources, indicators.parameters, grade, progress), term
