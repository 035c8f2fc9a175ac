"""A blend of every method's columns, learnt from a survey."""

import numpy as np
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from socialink.progress import SILENT, Progress
from socialink.stats import FOLDS
from socialink.ties.accuracy.comparison import Comparison
from socialink.ties.accuracy.folds import Folds


def _features(comparison: Comparison, rows: np.ndarray, progress: Progress) -> np.ndarray:
    """Every column, with its long tail drawn in and then standardised. No answer is used."""
    columns = {
        name if name == "meetings" else (method, name): values.to_numpy()
        for method, table in comparison.columns.items()
        for name, values in table.items()
    }
    features = np.empty((len(rows), len(columns)), np.float32)
    for column, values in enumerate(columns.values()):
        progress.check()
        values = np.nan_to_num(values[rows], nan=0, neginf=0)
        values = np.arcsinh(values / (np.quantile(np.abs(values), 0.75) or 1))
        features[:, column] = (values - values.mean()) / (values.std() or 1)
    return features


def blend_scores(comparison: Comparison, progress: Progress = SILENT) -> np.ndarray:
    """For each row of `comparison`, the estimated chance that the pair are friends, out of fold.

    It averages the log-odds of a logistic regression, which suits a small survey, and of boosted trees.
    """
    rows = np.flatnonzero(comparison.met)
    folds, features = Folds.of(comparison.friend[rows]), _features(comparison, rows, progress)
    odds = np.zeros(len(rows))
    trees = HistGradientBoostingClassifier(
        learning_rate=0.08,
        max_iter=80,
        max_depth=3,
        l2_regularization=5,
        early_stopping=False,
        random_state=0,
    )
    # One thread, so that the sums come out the same on every computer.
    with threadpool_limits(1, "openmp"):
        for fold in range(FOLDS):
            train, weight = folds.training(fold)
            friend, tested = folds.friend[train], np.flatnonzero(folds.fold == fold)
            # The sample holds a smaller share of other pairs than of friends; this undoes that.
            thinning = np.log(weight[friend][0] / weight[~friend][0])
            for model in (LogisticRegression(solver="newton-cholesky"), trees):
                progress.report("Learning from the survey", fold / FOLDS)
                model.fit(features[train], friend)
                for part in np.array_split(tested, len(tested) // 40_000 + 1):
                    progress.check()
                    odds[part] += (model.decision_function(features[part]) + thinning) / 2
    scores = np.full(len(comparison.codes), -np.inf)
    scores[rows] = expit(odds)
    return scores
