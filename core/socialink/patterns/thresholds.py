"""Keeping the number of rules within bounds: automatic support, and what to suggest past the limit."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.sparse import csr_array

from socialink.patterns.frequent import MAX_SETS, TooMany, frequent_sets
from socialink.patterns.rules import MAX_RULES, Rules, association_rules
from socialink.progress import Progress

# The most rules in one bicluster, or for all students when the support is automatic.
RULE_BUDGET = 20_000
_SUGGESTED_RULES = 100_000
_SUPPORTS = (
    *(step / 10_000 for step in (1, 2, 5, 10, 20, 50)),
    *(step / 100 for step in range(1, 101)),
)
# Automatic support shortens rules before it goes above the first, and never goes below the second.
_AUTOMATIC_USUAL, _AUTOMATIC_LOWEST = 0.1, 0.005


@dataclass(frozen=True, eq=False)
class Mined:
    """Every rule that meets `min_support` and has at most `max_items` items."""

    rules: Rules
    min_support: float
    max_items: int


@dataclass(frozen=True, eq=False)
class Miner:
    """Mines one set of students at one confidence, trying supports and lengths as needed."""

    uses: csr_array
    min_confidence: float
    progress: Progress

    def attempt(self, support: float, max_items: int, limit: int) -> Mined | None:
        try:
            # Single items are not rules, and high confidence leaves few rules among many sets.
            set_limit = 10 * limit + self.uses.shape[1]
            sets = frequent_sets(self.uses, support, max_items, set_limit, self.progress)
            return Mined(
                association_rules(sets, self.min_confidence, limit, self.progress), support, max_items
            )
        except TooMany:
            return None

    def nothing(self, max_items: int) -> Mined:
        """For students too few to mine."""
        return Mined(association_rules(frequent_sets(self.uses[:0], 1), 1), math.nan, max_items)

    def _longest(self, support: float, max_items: int, limit: int) -> Mined | None:
        shorter = [size for size in (4, 3, 2) if size < max_items]
        attempts = (self.attempt(support, size, limit) for size in (max_items, *shorter))
        return next(filter(None, attempts), None)

    def _lowest(self, supports: Sequence[float], max_items: int, limit: int) -> Mined | None:
        fitting: list[Mined] = []

        def fits(support: float) -> bool:
            if mined := self.attempt(support, max_items, limit):
                fitting.append(mined)
            return mined is not None

        if supports and not fits(supports[0]):
            bisect_left(supports, True, lo=1, key=fits)
        return fitting[-1] if fitting else None

    def exactly(self, support: float, max_items: int) -> Mined:
        """Every rule at these thresholds, or `TooMany` with thresholds that are known to work."""
        if mined := self.attempt(support, max_items, MAX_RULES):
            return mined
        higher, fixes = _above(support), []
        if raised := (
            self._lowest(higher, max_items, _SUGGESTED_RULES) or self.attempt(1.0, max_items, MAX_RULES)
        ):
            fixes.append(f"a minimum support of {raised.min_support:g} ({len(raised.rules):,} rules)")
        if shortened := self._longest(support, max_items, _SUGGESTED_RULES):
            fixes.append(f"a longest rule of {shortened.max_items} (--max-items {shortened.max_items})")
        if not raised:
            fixes.append("counting only regular visits (--visits regular)")
        raise TooMany(
            f"Too many rules: a minimum support of {support:g} gives over {MAX_RULES:,} rules "
            f"or {MAX_SETS:,} frequent sets. Try {', or '.join(fixes)}."
        )

    def within_budget(self, support: float, max_items: int, min_students: int) -> Mined:
        """At most `RULE_BUDGET` rules, each true of `min_students` or more; `support` 0 is automatic.

        Long rules are given up first, since they are mostly short ones padded out; then rare ones.
        """
        floor = max(support or _AUTOMATIC_LOWEST, min_students / self.uses.shape[0])
        if floor > 1:
            return self.nothing(max_items)
        usual = floor if support else max(floor, _AUTOMATIC_USUAL)
        mined = self._longest(usual, max_items, RULE_BUDGET)
        if mined is None:
            mined = self._lowest(_above(usual), 2, RULE_BUDGET)
        elif floor < usual:
            lower = [floor, *(step for step in _above(floor) if step < usual)]
            mined = self._lowest(lower, mined.max_items, RULE_BUDGET) or mined
        # Hundreds of items that every student uses leave no choice but to go over the budget.
        return mined or self.exactly(1.0, 2)


def _above(support: float) -> list[float]:
    return [step for step in _SUPPORTS if step > support]
