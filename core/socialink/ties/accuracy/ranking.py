"""How well an ordering of pairs puts friends first."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

BUCKET = 20


@dataclass(frozen=True, eq=False)
class Ranking:
    """Pairs from the strongest down, as one level for each distinct score, with its pairs and friends.

    Pairs with equal scores are never told apart, so no figure depends on their order. Unlike scikit-learn's
    measures, these need no row for each of the many pairs that never met.
    """

    score: np.ndarray
    pairs: np.ndarray
    friends: np.ndarray

    @classmethod
    def of(
        cls,
        score: np.ndarray,
        friend: np.ndarray,
        totals: tuple[int, int] | None = None,
        weight: np.ndarray | None = None,
    ) -> Self:
        """Rank pairs by `score`; −inf means that the method did not see the pair.

        `totals` are all pairs and all friends: those beyond the rows given come last, as unseen.
        """
        weight = np.ones(len(score)) if weight is None else weight
        all_pairs, all_friends = totals or (weight.sum(), weight[friend].sum())
        order = np.argsort(-score)[: np.count_nonzero(score > -np.inf)]
        ranked, weight = score[order], weight[order]
        first = np.flatnonzero(np.diff(ranked, prepend=np.inf))
        levels = ranked[first], np.add.reduceat(weight, first), np.add.reduceat(weight * friend[order], first)
        unseen = -np.inf, all_pairs - levels[1].sum(), all_friends - levels[2].sum()
        return cls(*(map(np.append, levels, unseen) if unseen[1] > 0.5 else levels))

    @property
    def judgeable(self) -> bool:
        """Whether there are both friends and others to tell apart."""
        return bool(0 < self.friends.sum() < self.pairs.sum())

    def average_precision(self) -> float:
        """The mean, over friends, of the share of friends among the pairs ranked at least as high."""
        if not self.judgeable:
            return np.nan
        return float(np.average(self.friends.cumsum() / self.pairs.cumsum(), weights=self.friends))

    def roc_auc(self) -> float:
        """The chance that a pair of friends ranks above a pair of others."""
        if not self.judgeable:
            return np.nan
        above = self.friends.cumsum() - self.friends / 2
        return float(np.average(above, weights=self.pairs - self.friends) / self.friends.sum())

    def curve(self, points: int = 500) -> pd.DataFrame:
        """`recall` and `precision` at the levels that hold friends, thinned evenly to at most `points`."""
        levels = np.flatnonzero(self.friends)
        levels = levels[np.linspace(0, len(levels) - 1, min(points, len(levels))).round().astype(int)]
        found = self.friends.cumsum()[levels]
        return pd.DataFrame(
            {"recall": found / max(self.friends.sum(), 1), "precision": found / self.pairs.cumsum()[levels]}
        )

    @cached_property
    def _running(self) -> dict[str, np.ndarray]:
        """Running totals over the levels; `s` is a score ÷ the highest, and at least 0."""
        score = np.maximum(self.score, 0)
        score /= score.max(initial=0) or 1
        terms = {"1": self.pairs, "friend": self.friends, "s": self.pairs * score}
        terms |= {"s·s": terms["s"] * score, "friend·s": self.friends * score}
        return {name: np.append(0, values.cumsum()) for name, values in terms.items()}

    def _sums(self, term: str, ranks: np.ndarray | list[float]) -> np.ndarray:
        """The total of `term` over the first `ranks` pairs; a level that is cut counts in proportion."""
        return np.interp(ranks, self._running["1"], self._running[term])

    def buckets(self, most: int = 500) -> pd.DataFrame:
        """The share of friends, and the mean strength ÷ its maximum, in each run of 20 pairs from the top."""
        total = min(self.pairs.sum(), most * BUCKET)
        edges = np.append(np.arange(0, total, BUCKET), total)
        strength, friends = (np.diff(self._sums(term, edges)) / np.diff(edges) for term in ("s", "friend"))
        return pd.DataFrame(
            {"bucket": np.arange(1, len(edges)), "strength": strength, "friend_share": friends}
        )

    def errors(self, bottom: float, by_survey: bool) -> dict[str, float]:
        """MSE, MAE and R² of strength ÷ its maximum, over the top 10% of pairs and the `bottom` share.

        The right answer is the survey's, or else 1 for the top pairs and 0 for the bottom ones.
        """
        total = self.pairs.sum()
        if not total:
            return dict.fromkeys(("mse", "mae", "r2"), np.nan)

        def mean(term: str, with_bottom: bool = True) -> float:
            top, middle, whole = self._sums(term, [0.1 * total, (1 - bottom) * total, total])
            return float((top + with_bottom * (whole - middle)) / ((0.1 + bottom) * total))

        truth, both = (
            (mean("friend"), mean("friend·s")) if by_survey else (mean("1", False), mean("s", False))
        )
        mse = truth - 2 * both + mean("s·s")
        spread = truth * (1 - truth)
        r2 = 1 - mse / spread if spread > 1e-12 else np.nan
        return {"mse": mse, "mae": truth - 2 * both + mean("s"), "r2": r2}
