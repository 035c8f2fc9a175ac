"""The combined model as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from socialink.behaviour.model.blend import MEMBERS, content_order, deal_folds, fit_blend
from socialink.errors import InputError
from socialink.progress import SILENT, Progress

_ACCEPTED: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class _Combined(BaseEstimator):
    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fit(
        self, values: np.ndarray, target: np.ndarray, groups: ArrayLike | None, progress: Progress
    ) -> Self:
        order = content_order(values, target)
        seed = self.random_state or 0
        folds = deal_folds(target[order], None if groups is None else np.asarray(groups)[order], seed)
        if not folds.any():
            raise InputError("The combined model cannot be fitted to 1 sample or one group.")
        self.blend_ = fit_blend(values[order], target[order], folds, seed, progress)
        self.weights_ = dict(zip(MEMBERS, self.blend_.weights.tolist(), strict=True))
        return self

    def _values(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_ACCEPTED)


class CombinedRegressor(RegressorMixin, _Combined):
    """A weighted sum of gradient boosting, a neural network and k-means, for numbers.

    The members are fitted five times, each time without a fifth of the rows. Their predictions of those
    rows settle how complex each member is, and the weights (`weights_`), which sum to 1 and minimise squared
    error. A prediction is the mean over the five fits. `X` is numeric and may have gaps. The result does not
    depend on the order of the rows.

    docs/behaviour.md gives the method, and where it departs from the published model.
    """

    def fit(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, progress: Progress = SILENT
    ) -> Self:
        """Rows with one value of `groups`, such as a student's id, are always held out together."""
        values, numbers = validate_data(self, X, y, y_numeric=True, **_ACCEPTED)
        return self._fit(values, numbers.astype(np.float64)[:, None], groups, progress)

    def predict(self, X: ArrayLike) -> np.ndarray:
        values = self._values(X)
        return self.blend_.predict(values)[:, 0]

    def predict_members(self, X: ArrayLike) -> dict[str, np.ndarray]:
        """What each single model predicts."""
        values = self._values(X)
        return dict(zip(MEMBERS, self.blend_.members(values)[..., 0], strict=True))


class CombinedClassifier(ClassifierMixin, _Combined):
    """`CombinedRegressor` for classes: it blends the members' class probabilities."""

    def fit(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, progress: Progress = SILENT
    ) -> Self:
        """Rows with one value of `groups`, such as a student's id, are always held out together."""
        values, labels = validate_data(self, X, y, **_ACCEPTED)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("The combined model needs more than one class.")
        return self._fit(values, np.eye(len(self.classes_))[codes], groups, progress)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        values = self._values(X)
        return self.blend_.predict(values)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_members(self, X: ArrayLike) -> dict[str, np.ndarray]:
        """The class that each single model predicts."""
        values = self._values(X)
        return dict(zip(MEMBERS, self.classes_[self.blend_.members(values).argmax(axis=2)], strict=True))
