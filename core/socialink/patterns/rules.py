"""Association rules, with their measures, their test against chance, and whether simpler rules imply them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numba import njit

from socialink.patterns.frequent import (
    COUNT,
    FIRST_CHILD,
    ITEM,
    LAST_CHILD,
    PARENT,
    SIZE,
    FrequentSets,
    TooMany,
)
from socialink.progress import SILENT, Progress

MAX_RULES = 1_000_000
FALSE_ALARMS = 0.05
_SETS_AT_A_TIME = 10_000
_RULES_AT_A_TIME = 30_000

# The columns of a list of rules: three sets, and which of the whole set's items are on the right, as bits.
WHOLE, LEFT, RIGHT, RIGHT_BITS = range(4)


@njit(nogil=True, cache=True)
def _spell(tree: np.ndarray, node: int, items: np.ndarray) -> int:
    """Put a set's items into `items`, and return the bits that stand for all of them."""
    size = tree[node, SIZE]
    for position in range(size - 1, -1, -1):
        items[position] = tree[node, ITEM]
        node = tree[node, PARENT]
    return (1 << size) - 1


@njit(nogil=True, cache=True)
def _subset(tree: np.ndarray, items: np.ndarray, bits: int) -> int:
    """The node of the `items` that `bits` picks. Every subset of a frequent set has one."""
    node = position = 0
    while bits:
        if bits & 1:
            node, last = tree[node, FIRST_CHILD], tree[node, LAST_CHILD]
            while node < last:
                middle = (node + last) >> 1
                if tree[middle, ITEM] < items[position]:
                    node = middle + 1
                else:
                    last = middle
        bits >>= 1
        position += 1
    return node


@njit(nogil=True, cache=True)
def _split(tree: np.ndarray, start: int, stop: int, min_confidence: float, out: np.ndarray) -> int:
    """Fill `out` with the confident rules of a span of sets; -1 if they do not fit."""
    items, waiting = np.empty(32, np.int64), np.empty(1024, np.int64)
    found = 0
    for node in range(start, stop):
        everything = _spell(tree, node, items)
        waiting[0], queued = 0, 1
        while queued:
            queued -= 1
            smaller = waiting[queued]
            # Moving an item to the right never raises confidence, so only confident rules are extended.
            for position in range(tree[node, SIZE]):
                right = smaller | 1 << position
                if 1 << position <= smaller or right == everything:
                    continue
                left = _subset(tree, items, everything ^ right)
                # One division of whole numbers, so 3 of 5 meets a threshold of 0.6 exactly.
                if tree[node, COUNT] / tree[left, COUNT] >= min_confidence:
                    if found == len(out):
                        return -1
                    out[found, WHOLE], out[found, LEFT] = node, left
                    out[found, RIGHT], out[found, RIGHT_BITS] = _subset(tree, items, right), right
                    found += 1
                    waiting[queued] = right
                    queued += 1
    return found


@njit(nogil=True, cache=True)
def _log_choose(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)


@njit(nogil=True, cache=True)
def _fisher(both: int, left: int, right: int, total: int) -> float:
    """The chance of an overlap of `both` or more; taken as 1 if that is no more than expected."""
    if both * total <= left * right:
        return 1.0
    term = math.exp(
        _log_choose(right, both) + _log_choose(total - right, left - both) - _log_choose(total, left)
    )
    tail = 0.0
    while term > tail * 1e-12:
        tail += term
        term *= (left - both) * (right - both) / ((both + 1) * (total - left - right + both + 1))
        both += 1
    return tail


@njit(nogil=True, cache=True)
def _judge(tree: np.ndarray, rules: np.ndarray) -> np.ndarray:
    """Per rule: its p-value, and that of its least useful left item (infinite if the rule is implied)."""
    items, out = np.empty(32, np.int64), np.empty((len(rules), 2))
    for index in range(len(rules)):
        whole, right = rules[index, WHOLE], rules[index, RIGHT_BITS]
        both, cases = tree[whole, COUNT], tree[rules[index, LEFT], COUNT]
        out[index, 0] = _fisher(both, cases, tree[rules[index, RIGHT], COUNT], tree[0, COUNT])
        # A → B + C follows from A → B and A + B → C: its confidence is the product of theirs.
        weakest = math.inf if right & (right - 1) else 0.0
        left = simpler = _spell(tree, whole, items) ^ right
        while simpler and weakest < math.inf:
            simpler = (simpler - 1) & left
            wider_both = tree[_subset(tree, items, simpler | right), COUNT]
            wider_cases = tree[_subset(tree, items, simpler), COUNT]
            dropped = left ^ simpler
            if wider_both * cases >= both * wider_cases:
                weakest = math.inf
            elif dropped & (dropped - 1) == 0:
                weakest = max(weakest, _fisher(both, cases, wider_both, wider_cases))
        out[index, 1] = weakest
    return out


def _critical_values(sets: FrequentSets, false_alarms: float) -> np.ndarray:
    """By size of rule, the p-value that is clear: Bonferroni over every split that could have been found.

    Pairs get half of `false_alarms`, triples a quarter, and so on.
    """
    values = np.zeros(int(sets.nodes[:, SIZE].max()) + 1)
    for size in range(2, len(values)):
        splits = math.comb(len(sets.columns), size) * (2 ** (size - 1) - 1)
        values[size] = false_alarms / 2 ** (size - 1) / splits
    return values


@dataclass(frozen=True, eq=False)
class Rules:
    """Rules as positions in their frequent sets; `table` names and measures them."""

    sets: FrequentSets
    splits: np.ndarray

    def __len__(self) -> int:
        return len(self.splits)

    def table(
        self,
        names: Sequence[Any] | np.ndarray,
        false_alarms: float = FALSE_ALARMS,
        progress: Progress = SILENT,
    ) -> pd.DataFrame:
        """One row per rule: clear ones first, then by lift, confidence and support.

        `if` and `then` are tuples of `names`. The rule is about `cases` rows and true for `students` of them.
        `p_value` is Fisher's one-sided exact test, and `clear` says that it survives correction for the
        whole search (Webb 2007), so that chance gives any clear rule with probability `false_alarms` at most.
        `implied`: the right side has several items, or part of the left side (even none) is as confident.
        `productive`: not implied, and each item on the left raises the confidence by more than chance.
        """
        tree, total = self.sets.tree, self.sets.rows
        both, cases, usual = (
            tree[self.splits[:, side], COUNT].astype(np.int64) for side in (WHOLE, LEFT, RIGHT)
        )
        chunks = np.array_split(self.splits, len(self) // _RULES_AT_A_TIME + 1)
        p_value, weakest = np.concatenate(
            progress.map("Testing rules", lambda rules: _judge(tree, rules), chunks)
        ).T
        critical = _critical_values(self.sets, false_alarms)[tree[self.splits[:, WHOLE], SIZE]]
        sides = self.sets.members(self.splits[:, [LEFT, RIGHT]].ravel(), names)
        progress.check()
        table = pd.DataFrame(
            {
                "if": sides[::2],
                "then": sides[1::2],
                "support": both / total,
                "confidence": both / cases,
                "lift": both * total / (cases * usual),
                "students": both,
                "cases": cases,
                "p_value": p_value,
                "clear": p_value <= critical,
                "implied": np.isinf(weakest),
                "productive": weakest <= critical,
            }
        )
        order = ["clear", "lift", "confidence", "support"]
        return table.sort_values(order, ascending=False, ignore_index=True)


def association_rules(
    sets: FrequentSets, min_confidence: float, limit: int = MAX_RULES, progress: Progress = SILENT
) -> Rules:
    """Split each frequent set into X → Y in every way whose confidence is at least `min_confidence`.

    Support is the share of rows with both X and Y; confidence the share of the rows with X that have Y;
    lift is confidence ÷ the share of all rows with Y. Raises `TooMany` past `limit` rules.
    """
    tree = sets.tree
    too_many = TooMany(f"There are more than {limit:,} rules. Raise the minimum support or confidence.")
    found: list[int] = []

    def split(start: int) -> np.ndarray:
        out = np.empty((max(limit - sum(found), 0), 4), np.int32)
        count = _split(tree, start, min(start + _SETS_AT_A_TIME, len(tree)), float(min_confidence), out)
        if count < 0:
            raise too_many
        found.append(count)
        return out[:count].copy()

    parts = progress.map("Finding rules", split, range(0, len(tree), _SETS_AT_A_TIME))
    if sum(found) > limit:
        raise too_many
    return Rules(sets, np.concatenate(parts))
