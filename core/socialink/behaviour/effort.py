"""Effort groups: students with similar study habits and results, found by k-means."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.vq import vq
from scipy.special import ndtri

from socialink.behaviour.indicators import Indicators, latest_grade
from socialink.behaviour.model.blend import content_order, map_single_threaded
from socialink.behaviour.model.clusters import find_centres
from socialink.behaviour.parameters import EffortParameters
from socialink.behaviour.vocabulary import GRADE, RANK
from socialink.errors import InputError
from socialink.progress import SILENT, Progress

_STUDENTS_PER_GROUP = 5
_STARTS = 10
# In standard deviations: how far a group must stand out for its description to say so.
_MARKED = 0.5
# Habits say less about effort than study and results do.
_HABIT_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class EffortGroups:
    """`group` numbers each student's group from 1, in falling order of the first indicator; 0 is no group.

    `profiles` is group × indicator, in standard deviations from everyone's middle, and `medians` the same
    in the indicator's own unit. `agreement` is the share of students whom other starts keep in their group.
    """

    group: pd.Series
    descriptions: pd.Series
    profiles: pd.DataFrame
    medians: pd.DataFrame
    agreement: float
    # Whether any indicator is of study itself, and not only of habits or results.
    shows_study: bool

    def summary(self, shown: np.ndarray | None = None) -> pd.DataFrame:
        """Each group's description, size and share among the `shown` students."""
        group = self.group if shown is None else self.group[shown]
        sizes = group.value_counts().reindex(self.descriptions.index, fill_value=0)
        table = pd.DataFrame(
            {"description": self.descriptions, "students": sizes, "share": sizes / max(len(group), 1)}
        )
        return table.rename_axis("group").reset_index()

    def members(self) -> pd.DataFrame:
        """Each student's group and its description."""
        group = self.group.where(self.group > 0).astype("Int64")
        words = self.group.map(self.descriptions).fillna("Too little data")
        return pd.DataFrame({"effort_group": group, "effort_description": words})

    def caution(self) -> str:
        ungrouped = int((self.group == 0).sum())
        parts = ["Groups describe records, not how hard anyone works: study at home leaves no record."]
        if not self.shows_study:
            parts = ["These files hold no records of study, so the groups say nothing about effort."]
        if self.agreement < 0.9:
            parts.append("These groups shade into each other, so a student near a border could be in either.")
        if ungrouped:
            parts.append(f"{ungrouped:,} of {len(self.group):,} students have too little data to be grouped.")
        return " ".join(parts)


def _wordings(indicators: Indicators) -> dict[str, tuple[str, str]]:
    """The indicators that shape the groups, each with its words for low and for high."""
    wordings, grade = {}, latest_grade(indicators.listed)
    for name, about in indicators.about.items():
        spoken = name.replace("_", " ")
        if about.low:
            wordings[name] = about.low, about.high
        elif name == grade and RANK(name):
            wordings[name] = f"{spoken} nearer to 1", f"{spoken} further from 1"
        elif name == grade or (
            name in indicators.listed
            and about.family in ("learning", "habits", "research")
            and not GRADE(name)
        ):
            wordings[name] = f"lower {spoken}", f"higher {spoken}"
    return wordings


def _describe(profile: pd.Series, weights: pd.Series, wordings: dict[str, tuple[str, str]]) -> str:
    marked = (profile.abs() * weights).nlargest(len(profile)).index
    chosen = [name for name in marked if abs(profile[name]) >= _MARKED][:3]
    words = [wordings[name][int(profile[name] > 0)] for name in profile.index if name in chosen]
    text = ", ".join(words) or "near the middle on everything"
    return text[0].upper() + text[1:]


def find_effort_groups(
    indicators: Indicators, parameters: EffortParameters | None = None, progress: Progress = SILENT
) -> EffortGroups:
    """Cluster students on library, classroom and laboratory use, daily habits and the latest grade.

    Each indicator becomes a normal score of its rank, so that units and a few extreme students do not
    decide the groups; habits count half. The best of ten k-means starts is kept. Students who lack half of
    the indicators, or who seldom use their card at all, are put in no group.
    """
    parameters = parameters or EffortParameters()
    wordings = _wordings(indicators)
    if not wordings:
        raise InputError(
            "Effort groups need records of study or daily habits, or such columns in the student list."
        )
    table = indicators.table[list(wordings)]
    enough = table.notna().mean(axis=1) >= 0.5
    if not set(wordings).isdisjoint(indicators.derived()):
        enough &= indicators.well_seen
    table = table[enough].dropna(axis=1, how="all")
    scores = pd.DataFrame(ndtri((table.rank() - 0.5) / table.count()), table.index, table.columns)
    weights = pd.Series(
        {name: _HABIT_WEIGHT if indicators.about[name].family == "habits" else 1.0 for name in table}
    )
    points = (scores.fillna(0) * weights).to_numpy()
    order = content_order(points) if points.size else np.empty(0, int)
    points = points[order]
    count = min(parameters.groups, len(points) // _STUDENTS_PER_GROUP, len(np.unique(points, axis=0)))
    if count < 2:
        raise InputError(
            f"Effort groups need at least {2 * _STUDENTS_PER_GROUP} students who differ from each other, "
            f"and five days of any log; {len(points)} students have enough data."
        )

    fits = map_single_threaded(
        "Finding effort groups",
        lambda seed: find_centres(points, count, seed, 1e-5),
        range(_STARTS),
        progress,
    )
    centres, *rivals = (each for each, _ in sorted(fits, key=lambda fit: fit[1]))
    number = 1 + vq(points, centres[np.argsort(-centres[:, 0], kind="stable")])[0]
    overlaps = (pd.Series(number).groupby(vq(points, rival)[0]).value_counts() for rival in rivals)
    agreement = np.mean([counts.groupby(level=1).max().sum() / len(points) for counts in overlaps])
    group = pd.Series(number, table.index[order], name="group")
    profiles = scores.groupby(group).mean()
    descriptions = pd.Series(
        {at: _describe(profile, weights, wordings) for at, profile in profiles.iterrows()}
    )
    study = any(indicators.about[name].family != "habits" and not GRADE(name) for name in table)
    everyone = group.reindex(indicators.table.index, fill_value=0)
    return EffortGroups(
        everyone, descriptions, profiles, table.groupby(group).median(), float(agreement), study
    )
