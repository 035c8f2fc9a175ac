"""What changed between two periods, beyond chance and beyond changes in the use of the card."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd

from socialink.data.dataset import EPOCH
from socialink.data.scope import parse_day
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.students.company import Company, pooled, ratio
from socialink.students.parameters import ChangeParameters
from socialink.students.regrouping import regroupings
from socialink.students.shifts import by_period, companions_use, find_shift, in_stretches, school_rate

_DOUBT = 0.05
# A change counts only if the smaller rate is at most this share of the larger.
_STUDENT_RATIO, _TIE_RATIO = 0.5, 1 / 3
# Each period is cut into this many stretches, to learn how much company varies when nothing changes.
_STRETCHES = 6
_FEWEST_DAYS = 2
_ENDS = ["student_a", "student_b"]
_DEFAULTS = ChangeParameters()


@dataclass(frozen=True, eq=False)
class Change:
    """Two periods compared. Each period is its first and last day.

    `students` has a row for everyone in the log, the clearest falls first. Its `change` is `fell`,
    `may_have_fallen`, `companions_away` (a fall that their companions' use of the card explains), `rose` or
    `none`. `ties` lists those `lost` or `gained`, and `groups` those that `split` or `merged`, with the
    `parts` as tuples of ids.
    """

    earlier: tuple[date, date]
    later: tuple[date, date]
    unit: str
    students: pd.DataFrame
    ties: pd.DataFrame
    groups: pd.DataFrame

    def about(self, students: pd.Index) -> Self:
        """Only the changes that involve one of `students`, who comes first in each tie."""
        wanted = set(students)
        ties = self.ties[self.ties[_ENDS].isin(wanted).any(axis=1)]
        one, other, first = ties["student_a"], ties["student_b"], ties["student_a"].isin(wanted)
        touched = [not wanted.isdisjoint(chain(*parts)) for parts in self.groups["parts"]]
        return replace(
            self,
            students=self.students[self.students["student"].isin(students)],
            ties=ties.assign(student_a=one.where(first, other), student_b=other.where(first, one)),
            groups=self.groups[np.array(touched, bool)],
        )

    def involved(self) -> pd.Index:
        """The ids in `ties` and `groups`, each once."""
        in_groups = chain.from_iterable(chain(*self.groups["parts"]))
        return pd.Index([*self.ties[_ENDS].to_numpy().ravel(), *in_groups], dtype="str").unique()

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With `names`, which must cover `involved()`, in place of the ids in `ties` and `groups`."""
        # Sorted anew, so that their order says nothing of the ids.
        parts = [
            tuple(tuple(sorted(names[id_] for id_ in part)) for part in each) for each in self.groups["parts"]
        ]
        return replace(
            self,
            ties=self.ties.assign(**{end: self.ties[end].map(names) for end in _ENDS}),
            groups=self.groups.assign(parts=parts),
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        """What an export holds. A group's parts become text, such as "A, B | C"."""
        periods = [("earlier", *self.earlier), ("later", *self.later)]
        parts = [" | ".join(map(", ".join, each)) for each in self.groups["parts"]]
        return {
            "periods": pd.DataFrame(periods, columns=["period", "first_day", "last_day"]),
            "students": self.students,
            "ties": self.ties,
            "groups": self.groups.assign(parts=parts),
        }


def _periods(days: np.ndarray, parameters: ChangeParameters) -> tuple[np.ndarray, np.ndarray]:
    """The positions in `days` of the earlier and the later period."""
    end, start = parse_day(parameters.earlier_to), parse_day(parameters.later_from)
    if end and start and end >= start:
        raise InputError(f"The earlier period must end ({end}) before the later one starts ({start}).")
    start = start or (end and min(end, date.max - timedelta(1)) + timedelta(1))
    split = int(np.searchsorted(days, (start - EPOCH).days)) if start else len(days) // 2
    stop = int(np.searchsorted(days, (end - EPOCH).days, "right")) if end else split
    if min(stop, len(days) - split) < _FEWEST_DAYS:
        raise InputError(
            f"Comparing needs at least {_FEWEST_DAYS} days with records in each period; "
            f"the earlier has {stop} and the later {len(days) - split}."
        )
    return np.arange(stop), np.arange(split, len(days))


def _students(company: Company, stretch: np.ndarray, later: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """A row for each of `company.students`, and the order to list them in."""
    seen, (value, square) = pooled(company.seen, stretch), in_stretches(company.accompanied, stretch)
    exposure = seen * school_rate(seen, value)
    own = find_shift(value, square, exposure, later)
    shared = find_shift(value, square, exposure * companions_use(company, seen), later)
    shift = own.and_also(shared)
    q_value = shift.q_values()
    # At this level, chance lists at most about one student in a school, or in a thousand of a large one.
    suggestive = 1 / np.clip(len(seen), 200, 1000)
    kinds = {
        "fell": (q_value <= _DOUBT) & (shift.ratio <= _STUDENT_RATIO),
        "may_have_fallen": (shift.chance <= suggestive) & (shift.ratio <= _TIE_RATIO),
        "companions_away": (own.q_values() <= _DOUBT)
        & (own.ratio <= np.minimum(_STUDENT_RATIO, shared.ratio / 1.5)),
        "rose": (q_value <= _DOUBT) & (shift.ratio >= 1 / _STUDENT_RATIO),
        "none": np.ones(len(seen), bool),
    }
    kind, records = np.argmax(list(kinds.values()), axis=0), by_period(seen, later)
    shares = np.clip(ratio(by_period(value, later), records, np.nan), 0, 1)
    columns = {
        "student": company.students,
        "change": np.array(list(kinds))[kind],
        "share_earlier": shares[:, 0],
        "share_later": shares[:, 1],
        "records_earlier": records[:, 0].round().astype(int),
        "records_later": records[:, 1].round().astype(int),
        "q_value": q_value,
    }
    return pd.DataFrame(columns), np.lexsort([shift.chance, shift.ratio >= 1, kind])


def _ties(
    company: Company, stretch: np.ndarray, later: np.ndarray, change: np.ndarray, progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ties and the groups that changed, given each student's own `change`."""
    one, other = company.pairs.T
    seen, (value, square) = pooled(company.seen, stretch), in_stretches(company.together, stretch)
    rate = school_rate(seen, pooled(company.accompanied.value, stretch))
    # Two students may leave their cards at home independently, or be away together.
    apart, jointly = ratio(seen[one] * seen[other], seen.sum(axis=0)), np.sqrt(seen[one] * seen[other])
    shift = find_shift(value, square, apart * rate, later).and_also(
        find_shift(value, square, jointly * rate, later)
    )
    # Once a student's own change is established, their few ties need no allowance for everyone else's.
    follows = change[company.pairs] == np.where(shift.ratio < 1, "fell", "rose")[:, None]
    doubt = np.where(follows.any(axis=1), shift.chance, shift.q_values())
    absent = np.column_stack([shift.ratio >= 1 / _TIE_RATIO, shift.ratio <= _TIE_RATIO])
    gained, lost = absent.T & (doubt <= _DOUBT)
    together = np.maximum(by_period(value, later), 0).round().astype(int)
    # The student whose own company changed is named first.
    first, second = np.where(follows[:, 1] & ~follows[:, 0], [other, one], [one, other])
    columns = {
        "student_a": company.students[first],
        "student_b": company.students[second],
        "change": np.where(lost, "lost", "gained"),
        "together_earlier": together[:, 0],
        "together_later": together[:, 1],
        "q_value": doubt,
    }
    ties = pd.DataFrame(columns)[lost | gained].sort_values(["change", "q_value"], ascending=[False, True])
    return ties.reset_index(drop=True), regroupings(company, together, absent, lost, gained, progress)


def compare_periods(
    company: Company, parameters: ChangeParameters = _DEFAULTS, progress: Progress = SILENT
) -> Change:
    """Test each student's share of records in company, and each clear tie's meetings, for a change.

    Rates are per record and relative to the whole school's, so a student who uses the card less, or a week
    of exams, changes nothing. About 5% of what is listed may be chance (Benjamini and Hochberg 1995).
    """
    progress.report("Comparing the periods")
    periods = _periods(company.days, parameters)
    stretch = np.full(len(company.days), -1)
    for days in periods:
        stretch[days] = stretch.max() + 1 + np.arange(len(days)) * min(_STRETCHES, len(days)) // len(days)
    later = np.arange(stretch.max() + 1) >= stretch[periods[1][0]]
    students, order = _students(company, stretch, later)
    progress.check()
    ties, groups = _ties(company, stretch, later, students["change"].to_numpy(), progress)
    first, last = ([EPOCH + timedelta(int(day)) for day in company.days[days[[0, -1]]]] for days in periods)
    students = students.iloc[order].reset_index(drop=True)
    return Change((first[0], first[1]), (last[0], last[1]), company.unit, students, ties, groups)
