"""A decision tree that splits by gain ratio, after C4.5."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import betaincinv, xlogy
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


@dataclass(frozen=True)
class Node:
    """`counts` has the training rows of each class. A leaf has no `children`; else they are (≤, >)."""

    counts: np.ndarray
    feature: int = -1
    threshold: float = np.nan
    children: tuple["Node", ...] = ()


def _bits(counts: np.ndarray) -> np.ndarray:
    """Entropy times the number of rows, for class counts along the last axis."""
    total = counts.sum(axis=-1)
    return (xlogy(total, total) - xlogy(counts, counts).sum(axis=-1)) / np.log(2)


def _best_cut(values: np.ndarray, classes: np.ndarray, smallest: int) -> tuple[float, float, float]:
    """The gain in bits over all rows, gain ratio and threshold of one feature's best cut; zeros if none."""
    order = np.argsort(values)
    values, below = values[order], classes[order].cumsum(axis=0)
    sizes = np.flatnonzero(values[1:] > values[:-1]) + 1
    sizes = sizes[(sizes >= smallest) & (sizes <= len(values) - smallest)]
    if not len(sizes):
        return 0, 0, 0
    gains = _bits(below[-1]) - _bits(below[sizes - 1]) - _bits(below[-1] - below[sizes - 1])
    size = sizes[gains.argmax()]
    # Choosing among many thresholds costs bits too; without that charge, noise would always find a cut.
    gain = gains.max() - np.log2(len(sizes))
    low, high = values[size - 1 : size + 1]
    middle = low / 2 + high / 2
    return gain, gain / _bits(np.array([size, len(values) - size])), middle if middle < high else low


class GainRatioTree(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier for numeric features, grown and pruned as in Quinlan's C4.5.

    Each feature offers its cut of highest information gain. Among those with at least average gain, the
    cut with the highest gain ratio (gain ÷ the entropy of the split itself) wins. A branch becomes a leaf
    if it does not lower a pessimistic estimate of the errors; a lower `confidence` prunes more.

    >>> GainRatioTree(min_samples_leaf=1).fit([[0], [1], [8], [9]], list("aabb")).predict([[7]]).tolist()
    ['b']
    """

    def __init__(self, max_depth: int = 12, min_samples_leaf: int = 2, confidence: float = 0.25) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.confidence = confidence

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.root_, _ = self._grow(X, codes[:, None] == np.arange(len(self.classes_)), self.max_depth)
        return self

    def _grow(self, X: np.ndarray, classes: np.ndarray, depth: int) -> tuple[Node, float]:
        """The pruned tree for these rows, and the errors to expect of it."""
        counts = classes.sum(axis=0)
        wrong = len(X) - counts.max()
        errors = len(X) * betaincinv(wrong + 1, len(X) - wrong, 1 - self.confidence)
        if depth <= 0 or not wrong:
            return Node(counts), errors
        gain, ratio, threshold = np.array([_best_cut(each, classes, self.min_samples_leaf) for each in X.T]).T
        useful = gain > 1e-9
        if not useful.any():
            return Node(counts), errors
        feature = int(np.where(useful & (gain >= gain[useful].mean() - 1e-9), ratio, -1).argmax())
        low = X[:, feature] <= threshold[feature]
        children, costs = zip(
            *(self._grow(X[side], classes[side], depth - 1) for side in (low, ~low)), strict=True
        )
        if errors <= sum(costs):
            return Node(counts), errors
        return Node(counts, feature, float(threshold[feature]), children), sum(costs)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The share of each of `classes_` among the training rows in each row's leaf."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        shares = np.empty((len(X), len(self.classes_)))
        waiting = [(self.root_, np.arange(len(X)))]
        while waiting:
            node, rows = waiting.pop()
            if node.children:
                low = X[rows, node.feature] <= node.threshold
                waiting += zip(node.children, (rows[low], rows[~low]), strict=True)
            else:
                shares[rows] = node.counts / node.counts.sum()
        return shares

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def nodes(self) -> pd.DataFrame:
        """The tree as a table, parents first.

        The columns are `parent` (a row, −1 for the root), `depth`, `above` (whether this is the parent's
        > side), `feature` and `threshold` (empty for a leaf), the commonest class as `estimate`, the training
        `rows`, and the `share` of them in that class.
        """
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", [f"x{each}" for each in range(self.n_features_in_)])
        rows: list[tuple] = []
        waiting = [(self.root_, -1, 0, False)]
        while waiting:
            node, parent, depth, above = waiting.pop()
            waiting += [
                (child, len(rows), depth + 1, child is node.children[1]) for child in node.children[::-1]
            ]
            question = names[node.feature] if node.children else None, node.threshold
            total = node.counts.sum()
            verdict = self.classes_[node.counts.argmax()], total, node.counts.max() / total
            rows.append((parent, depth, above, *question, *verdict))
        columns = ["parent", "depth", "above", "feature", "threshold", "estimate", "rows", "share"]
        return pd.DataFrame(rows, columns=columns)
