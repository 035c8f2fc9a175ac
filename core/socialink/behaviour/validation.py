"""Predicting every row with a model that never saw it, and judging the result against a naive guess."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from socialink.behaviour.model.blend import MEMBERS, Blend, fit_nested, map_single_threaded
from socialink.behaviour.model.scaling import Scaler
from socialink.behaviour.predictors import Encoded
from socialink.progress import Progress
from socialink.stats import FOLDS

MODELS = ("naive", *MEMBERS, "combined")
_BAND = 150
_SHUFFLED_ROWS = 200
_MOST_SHUFFLED = 80


def clearly_smaller(losses: np.ndarray, others: np.ndarray, groups: np.ndarray | None = None) -> bool:
    """Whether `losses` are under `others`, row for row, by more than luck (a one-sided t-test at 2.5%).

    Rows of one group count as one. The level is strict because the folds' shared rows flatter the test.
    """
    gains = others - losses
    if groups is not None:
        gains = pd.Series(gains).groupby(groups).sum().to_numpy()
    if len(gains) < 2:
        return False
    return bool(gains.mean() > stdtrit(len(gains) - 1, 0.975) * gains.std(ddof=1) / np.sqrt(len(gains)))


def margins(fitted: np.ndarray, errors: np.ndarray, predicted: np.ndarray, coverage: float) -> np.ndarray:
    """For each of `predicted`, the error that a share `coverage` of similar ones stayed within.

    These are conformal intervals, taken apart for up to five bands of the predicted value: a top rank is
    surer than a middle one. With too few `errors` for that coverage, the margin is infinite.
    """
    bands = int(np.clip(len(errors) // _BAND, 1, 5))
    edges = np.quantile(fitted, np.arange(1, bands) / bands)
    band = edges.searchsorted(fitted)

    def margin(sizes: np.ndarray) -> float:
        return np.sort(np.append(np.abs(sizes), np.inf))[int(np.ceil(coverage * (len(sizes) + 1) - 1e-9)) - 1]

    widths = [margin(errors[band == b] if (band == b).sum() >= 100 else errors) for b in range(bands)]
    return np.array(widths)[edges.searchsorted(predicted)]


@dataclass(frozen=True, eq=False)
class Validated:
    """The rows with a known target, each fold's blend, and what each of `MODELS` predicted out of fold."""

    predictors: Encoded
    target: np.ndarray
    folds: np.ndarray
    blends: list[Blend]
    # Model × row × output.
    predictions: np.ndarray

    def losses(self, model: str = "combined") -> np.ndarray:
        """Each row's squared error; for classes, that of its probabilities."""
        return np.square(self.predictions[MODELS.index(model)] - self.target).sum(axis=1)


def validate(predictors: Encoded, target: np.ndarray, folds: np.ndarray, progress: Progress) -> Validated:
    blends = fit_nested(predictors.values, target, folds, 0, progress)
    predictions = np.empty((len(MODELS), *target.shape))

    def predict(fold: int) -> None:
        blend, rows = blends[fold], folds == fold
        members = blend.members(predictors.values[rows])
        # Among evenly dealt classes, the other folds' commonest is this fold's rarest: too weak a rival.
        predictions[0, rows] = (blend.target if target.shape[1] == 1 else target).mean(axis=0)
        predictions[1:-1, rows] = members
        predictions[-1, rows] = np.tensordot(blend.weights, members, 1)

    map_single_threaded("Testing the models", predict, range(FOLDS), progress)
    return Validated(predictors, target, folds, blends, predictions)


def _worth_shuffling(run: Validated) -> list[str]:
    """All predictors; of very many, the closest to the target, or the work would grow with their square."""
    names, values = run.predictors.names(), run.predictors.values
    if len(names) <= _MOST_SHUFFLED:
        return names
    inputs = Scaler(values)(values)[:, : values.shape[1]]
    closeness = np.linalg.norm(inputs.T @ (run.target - run.target.mean(axis=0)), axis=1)
    return list(pd.Series(closeness).groupby(run.predictors.sources).max().nlargest(_MOST_SHUFFLED).index)


def importance(run: Validated, progress: Progress) -> pd.Series:
    """The growth in out-of-fold squared error when a column is shuffled, ÷ the naive guess's error."""
    names, values = _worth_shuffling(run), run.predictors.values
    batches = [names[first : first + 8] for first in range(0, len(names), 8)]

    def growth(job: tuple[int, list[str]]) -> np.ndarray:
        fold, batch = job
        random = np.random.default_rng(fold)
        # A small fold is repeated, so that each row meets several donors.
        rows = np.resize(random.permutation(np.flatnonzero(run.folds == fold)), _SHUFFLED_ROWS)
        donors = values[random.integers(len(values), size=len(rows))]
        shuffled = [np.where(run.predictors.sources == name, donors, values[rows]) for name in batch]
        predicted = run.blends[fold].predict(np.concatenate([values[rows], *shuffled]))
        losses = np.square(predicted.reshape(len(batch) + 1, len(rows), -1) - run.target[rows]).sum(axis=2)
        return losses[1:].mean(axis=1) - losses[0].mean()

    jobs = [(fold, batch) for fold in range(FOLDS) for batch in batches]
    grown = np.concatenate(map_single_threaded("Finding what mattered", growth, jobs, progress))
    return pd.Series(grown.reshape(FOLDS, -1).mean(axis=0) / run.losses("naive").mean(), names)


# scikit-learn has these scores, but importing it would slow the start of `predict` and `forecast`.
def number_scores(actual: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    errors = predicted - actual
    return {"r2": 1 - np.square(errors).mean() / (actual.var() or np.nan), "mae": np.abs(errors).mean()}


def class_scores(actual: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """For classes numbered from 0. Precision, recall and F1 are plain means over the classes."""
    classes = max(actual.max(), predicted.max()) + 1
    right, true, called = (
        np.bincount(each, minlength=classes) for each in (actual[actual == predicted], actual, predicted)
    )
    wholes = {"precision": called, "recall": true, "f1": (true + called) / 2}
    means = {
        name: (right / np.maximum(whole, 0.5))[true + called > 0].mean() for name, whole in wholes.items()
    }
    return {"accuracy": right.sum() / len(actual), **means}
