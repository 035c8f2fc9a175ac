"""What changed between two periods, beyond chance and beyond changes in the use of the card."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import betainc

from socialink.data.dataset import EPOCH
from socialink.data.scope import parse_day
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.students.company import Company, Tally, pooled
from socialink.students.parameters import ChangeParameters
from socialink.students.regrouping import regroupings

DOUBT = 0.05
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

    `students` has a row for everyone in the log, the clearest falls first. Its `change` is `fell`, `may_have_fallen`, `rose`,
    `companions_away` (a fall that their companions' use of the card explains) or `none`. `ties` lists those
    `lost` or `gained`, and `groups` those that `split` or `merged`, with the `parts` as tuples of ids.
    """

    earlier: tuple[date, date]
    later: tuple[date, date]
    unit: str
    students: pd.DataFrame
    ties: pd.DataFrame
    groups: pd.DataFrame

    def about(self, students: pd.Index) -> Self:
        """Only the changes that involve one of `students`."""
        wanted = set(students)
        touched = [not wanted.isdisjoint(chain(*parts)) for parts in self.groups["parts"]]
        return replace(
            self,
            students=self.students[self.students["student"].isin(students)],
            ties=self.ties[self.ties[_ENDS].isin(wanted).any(axis=1)],
            groups=self.groups[np.array(touched, bool)],
        )

    def involved(self) -> pd.Index:
        """The ids in `ties` and `groups`, each once."""
        in_groups = chain.from_iterable(chain(*self.groups["parts"]))
        return pd.Index([*self.ties[_ENDS].to_numpy().ravel(), *in_groups], dtype="str").unique()

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With `names`, which must cover `involved()`, in place of the ids in `ties` and `groups`."""
        parts = [tuple(tuple(names[id_] for id_ in part) for part in each) for each in self.groups["parts"]]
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


def _ratio(part: np.ndarray, whole: np.ndarray, otherwise: float = 0.0) -> np.ndarray:
    return np.divide(part, whole, out=np.full(np.broadcast(part, whole).shape, otherwise), where=whole > 0)


def _by_period(values: np.ndarray, later: np.ndarray) -> np.ndarray:
    return np.column_stack([values[:, ~later].sum(axis=1), values[:, later].sum(axis=1)])


def _burstiness(value: np.ndarray, square: np.ndarray, exposure: np.ndarray, later: np.ndarray) -> np.ndarray:
    """For each row, how many times more its stretches differ within a period than independent events would."""
    period = later.astype(int)
    share = _ratio(exposure, _by_period(exposure, later)[:, period])
    found = ((value - share * _by_period(value, later)[:, period]) ** 2).sum(axis=1)
    by_chance = (share * (1 - share) * _by_period(square, later)[:, period]).sum(axis=1)
    usual = max(found.sum() / by_chance.sum(), 0.75) if by_chance.any() else 1.0
    return np.maximum((_ratio(found, by_chance) + 2 * usual) / 3, usual)


def _compared(
    counts: Tally, block: np.ndarray, later: np.ndarray, *exposures: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each of `exposures`: the later rate ÷ the earlier, and the chance of a shift this large that way.

    With no change, each event falls in the later period with that period's share of the exposure.
    """
    value, square = pooled(counts.value, block), pooled(counts.square, block)
    sums = np.maximum(_by_period(value, later), 0)
    spread = square.sum(axis=1) * _burstiness(value, square, exposures[0], later)
    # As many independent events as would be just as noisy.
    before, after = (sums * _ratio(sums.sum(axis=1), spread)[:, None]).T + 1e-9
    results = []
    for exposure in exposures:
        first, second = _by_period(exposure, later).T
        share = _ratio(second, first + second)
        ratio = _ratio(after * first, before * second, 1.0)
        chance = np.where(ratio < 1, betainc(before, after + 1, 1 - share), betainc(after, before + 1, share))
        results.append((ratio, np.where((first > 0) & (second > 0), chance, 1.0)))
    return results


def _weaker(one: tuple[np.ndarray, ...], other: tuple[np.ndarray, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The smaller change and the larger chance of two tests; no change where they disagree."""
    ratios = np.sort([one[0], other[0]], axis=0)
    ratio = np.clip(1, *ratios)
    return ratio, np.where(ratio == 1, 1.0, np.maximum(one[1], other[1]))


def _q_values(chance: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's least false discovery rate at which each test would pass."""
    order = np.argsort(-chance, kind="stable")
    q = np.empty(len(chance))
    q[order] = np.minimum.accumulate(chance[order] * len(chance) / np.arange(len(chance), 0, -1))
    return np.minimum(q, 1)


def _doubt(ratio: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """q-values, with falls and rises as separate families."""
    fall, rise = (_q_values(np.where(way, chance, 1.0)) for way in (ratio < 1, ratio > 1))
    return np.minimum(fall, rise)


def _companions_use(company: Company, use: np.ndarray) -> np.ndarray:
    """For each student and stretch, the use of the card by their companions, the closest counting most."""
    one, other = company.pairs.T
    weight = np.maximum(company.together.value.sum(axis=1), 0)
    links = sparse.csr_array((weight, (one, other)), shape=(len(use),) * 2)
    return (links + links.T) @ _ratio(use, use.max(axis=1, keepdims=True))


def compare_periods(
    company: Company, parameters: ChangeParameters = _DEFAULTS, progress: Progress = SILENT
) -> Change:
    """Test each student's share of records in company, and each clear tie's meetings, for a change.

    Rates are per record and relative to the whole school's, so a student who uses the card less, or a week
    of exams, changes nothing. About 5% of what is listed may be chance.
    """
    progress.report("Comparing the periods")
    periods = _periods(company.days, parameters)
    block = np.full(len(company.days), -1)
    for days in periods:
        block[days] = block.max() + 1 + np.arange(len(days)) * min(_STRETCHES, len(days)) // len(days)
    later = np.arange(block.max() + 1) >= block[periods[1][0]]
    seen, accompanied = pooled(company.seen, block), pooled(company.accompanied.value, block)
    usual = _ratio(np.maximum(accompanied.sum(axis=0), 0), seen.sum(axis=0))
    use = _ratio(seen, seen.sum(axis=0))

    others = _companions_use(company, use)
    others[~others.any(axis=1)] = 1
    own, shared = _compared(company.accompanied, block, later, seen * usual, seen * usual * others)
    ratio, chance = _weaker(own, shared)
    doubt, own_doubt = _doubt(ratio, chance), _doubt(*own)
    fell = (doubt <= DOUBT) & (ratio <= _STUDENT_RATIO)
    rose = (doubt <= DOUBT) & (ratio >= 1 / _STUDENT_RATIO)
    away = (own_doubt <= DOUBT) & (own[0] <= _STUDENT_RATIO) & (_ratio(own[0], shared[0]) < 0.75)
    # At this level, chance lists about one student in a whole school.
    perhaps = (chance * len(chance) <= 1) & (chance <= DOUBT / 5) & (ratio <= _TIE_RATIO)
    records = _by_period(seen, later)
    shares = np.clip(_ratio(_by_period(accompanied, later), records, np.nan), 0, 1)
    students = pd.DataFrame(
        {
            "student": company.students,
            "change": np.select(
                [fell, away, perhaps, rose], ["fell", "companions_away", "may_have_fallen", "rose"], "none"
            ),
            "share_earlier": shares[:, 0],
            "share_later": shares[:, 1],
            "records_earlier": records[:, 0].round().astype(int),
            "records_later": records[:, 1].round().astype(int),
            "q_value": doubt,
        }
    )
    order = np.lexsort([np.where(ratio < 1, chance, 2 - chance), ~rose, ~away, ~perhaps, ~fell])

    progress.check()
    one, other = company.pairs.T
    apart, jointly = seen[one] * use[other] * usual, np.sqrt(seen[one] * seen[other]) * usual
    tie_ratio, tie_chance = _weaker(*_compared(company.together, block, later, apart, jointly))
    tie_doubt = _doubt(tie_ratio, tie_chance)
    # Once a student's own change is established, their few ties need no allowance for everyone else's.
    follows = np.where(tie_ratio < 1, fell[one] | fell[other], rose[one] | rose[other])
    tie_doubt = np.where(follows, np.minimum(tie_doubt, tie_chance), tie_doubt)
    lost = (tie_doubt <= DOUBT) & (tie_ratio <= _TIE_RATIO)
    gained = (tie_doubt <= DOUBT) & (tie_ratio >= 1 / _TIE_RATIO)
    together = np.maximum(_by_period(pooled(company.together.value, block), later), 0).round().astype(int)
    ties = pd.DataFrame(
        {
            "student_a": company.students[one],
            "student_b": company.students[other],
            "change": np.where(lost, "lost", "gained"),
            "together_earlier": together[:, 0],
            "together_later": together[:, 1],
            "q_value": tie_doubt,
        }
    )[lost | gained].sort_values(["change", "q_value"], ascending=[False, True], ignore_index=True)

    faded = np.column_stack([tie_ratio >= 1 / _TIE_RATIO, tie_ratio <= _TIE_RATIO])
    groups = regroupings(company, faded, lost, gained, progress)
    first, last = (
        (EPOCH + timedelta(int(company.days[days[0]])), EPOCH + timedelta(int(company.days[days[-1]])))
        for days in periods
    )
    return Change(first, last, company.unit, students.iloc[order].reset_index(drop=True), ties, groups)
