"""Testing whether a rate shifted between earlier and later stretches of days.

Arrays have a row per student or tie and a column per stretch; `later` flags the later stretches.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import betainc

from socialink.stats import false_discovery_rates
from socialink.students.company import Company, Tally, pooled, ratio, totals

_STRETCHES_SCANNED = 12
# Company has stopped if it fell to this share of what it was.
_STOPPED_RATIO = 0.2


class Shift(NamedTuple):
    """The later rate ÷ the earlier, and the chance of a shift this large in that direction."""

    ratio: np.ndarray
    chance: np.ndarray

    def and_also(self, other: Self) -> "Shift":
        """The smaller shift and the larger chance of two tests; no shift where they disagree."""
        ratio = np.clip(1, *np.sort([self.ratio, other.ratio], axis=0))
        return Shift(ratio, np.where(ratio == 1, 1.0, np.maximum(self.chance, other.chance)))

    def q_values(self) -> np.ndarray:
        """False discovery rates, with falls and rises as separate families."""
        ways = self.ratio < 1, self.ratio > 1
        return np.minimum(*(false_discovery_rates(np.where(way, self.chance, 1.0), len(way)) for way in ways))


def by_period(values: np.ndarray, later: np.ndarray) -> np.ndarray:
    return values @ np.column_stack([~later, later]).astype(float)


def in_stretches(counts: Tally, stretch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pooled(counts.value, stretch), pooled(counts.square, stretch)


def school_rate(seen: np.ndarray, accompanied: np.ndarray) -> np.ndarray:
    """The whole school's share of records in company, in each stretch."""
    return ratio(np.maximum(accompanied.sum(axis=0), 0), seen.sum(axis=0))


def companions_use(company: Company, seen: np.ndarray) -> np.ndarray:
    """For each student and stretch, their companions' use of the card, the closest counting most."""
    use = ratio(seen, seen.sum(axis=0))
    weight = np.maximum(totals(company.together.value), 0)
    links = sparse.csr_array((weight, tuple(company.pairs.T)), shape=(len(use),) * 2)
    others = (links + links.T) @ ratio(use, use.max(axis=1, keepdims=True))
    return np.where(others.any(axis=1, keepdims=True), others, 1)


def _burstiness(value: np.ndarray, square: np.ndarray, exposure: np.ndarray, later: np.ndarray) -> np.ndarray:
    """How many times more each row varies within a period than independent events would."""
    period = later.astype(int)
    share = ratio(exposure, by_period(exposure, later)[:, period])
    found = ((value - share * by_period(value, later)[:, period]) ** 2).sum(axis=1)
    by_chance = (share * (1 - share) * by_period(square, later)[:, period]).sum(axis=1)
    usual = max(found.sum() / by_chance.sum(), 0.75) if by_chance.any() else 1.0
    return np.maximum((ratio(found, by_chance) + 2 * usual) / 3, usual)


def find_shift(value: np.ndarray, square: np.ndarray, exposure: np.ndarray, later: np.ndarray) -> Shift:
    """A mid-p binomial test: with no shift, events fall into the periods by their shares of exposure."""
    sums = np.maximum(by_period(value, later), 0)
    spread = square.sum(axis=1) * _burstiness(value, square, exposure, later)
    # As many independent events as would be just as noisy.
    before, after = (sums * ratio(sums.sum(axis=1), spread)[:, None]).T + 1e-9
    first, second = by_period(exposure, later).T
    share, change = ratio(second, first + second), ratio(after * first, before * second, 1.0)
    more, fewer, odds = np.where(change < 1, [before, after, 1 - share], [after, before, share])
    return Shift(change, np.where((first > 0) & (second > 0), betainc(more + 0.5, fewer + 0.5, odds), 1.0))


def stopped_from(company: Company) -> np.ndarray:
    """For each student, about the day from which their company all but stopped for good; else NaN."""
    days, found = company.days, np.full(len(company.students), np.nan)
    if len(days) < 2 * _STRETCHES_SCANNED:
        return found
    stretch = np.arange(len(days)) * _STRETCHES_SCANNED // len(days)
    seen, (value, square) = pooled(company.seen, stretch), in_stretches(company.accompanied, stretch)
    # Over all the splits tried, chance flags under one student in a school.
    least = np.full(len(found), 0.08 / max(len(found), 100))
    exposure = seen * school_rate(seen, value)
    shared = exposure * companions_use(company, seen)
    for split in range(1, _STRETCHES_SCANNED - 1):
        later = np.arange(_STRETCHES_SCANNED) >= split
        shift = find_shift(value, square, exposure, later).and_also(find_shift(value, square, shared, later))
        best = (shift.chance < least) & (shift.ratio <= _STOPPED_RATIO)
        found[best], least[best] = days[np.argmax(stretch == split)], shift.chance[best]
    return found
