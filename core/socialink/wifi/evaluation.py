"""Testing MA-STS against labelled pairs, out of fold and beside FA-STS."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import auc, roc_curve

from socialink.data.tables import Survey
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.stats import FOLDS
from socialink.wifi.angles import ANGLES
from socialink.wifi.boosting import ROUNDS, boost
from socialink.wifi.labels import FEWEST_LABELS, enough_labels, folds, labelled_pairs
from socialink.wifi.pairs import pair_angles
from socialink.wifi.parameters import ClosenessParameters
from socialink.wifi.stays import Stays

TOLERANCES = (0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 30.0)
# The angles that each method may use.
METHODS = {"MA-STS": slice(0, 3), "FA-STS": slice(0, 1)}
GUESS = "Always the commoner answer"


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How well closeness is told from the angles. Every score is on pairs that the model was not fitted on.

    - `scores`: `method`, `accuracy` and `roc_auc`, with a row for guessing.
    - `roc`: `method`, `false_positive_rate` and `true_positive_rate`.
    - `loss`: MA-STS's cross-entropy after each `round`, on `training` and `held_out` pairs.
    - `by_tolerance`: each method's accuracy at each `tolerance`, in minutes.
    - `pairs`: the labelled pairs, with `close`, the angles and MA-STS's verdict, `predicted`.
    """

    scores: pd.DataFrame
    roc: pd.DataFrame
    loss: pd.DataFrame
    by_tolerance: pd.DataFrame
    pairs: pd.DataFrame


def _out_of_fold(features: np.ndarray, close: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's log-odds, and the mean training and held-out loss after each round."""
    fold = folds(close)
    log_odds, loss = np.empty(len(close)), np.zeros((2, ROUNDS + 1))
    for held_out in fold == np.arange(FOLDS)[:, None]:
        model = boost(features[~held_out], close[~held_out])
        log_odds[held_out] = model.log_odds(features[held_out])
        losses = model.losses(features, close)
        loss += [losses[~held_out].mean(axis=0), losses[held_out].mean(axis=0)]
    return log_odds, loss / FOLDS


def evaluate_closeness(
    stays: Stays, survey: Survey, parameters: ClosenessParameters | None = None, progress: Progress = SILENT
) -> Evaluation:
    """Score AdaBoost in five folds, on all three angles (MA-STS) and on `order` alone (FA-STS)."""
    parameters = parameters or ClosenessParameters()
    pairs = progress.reuse(labelled_pairs, stays, survey).pairs
    a, b, close = (pairs[name].to_numpy() for name in ("a", "b", "close"))
    if not enough_labels(close):
        raise InputError(
            f"Testing closeness needs {FEWEST_LABELS} close pairs and {FEWEST_LABELS} others among the "
            f"students in the Wi-Fi log; the labels give {close.sum()} and {(~close).sum()}."
        )
    tolerances = sorted({*TOLERANCES, parameters.tolerance})
    angles = dict(zip(tolerances, pair_angles(stays, a, b, parameters, tolerances, progress), strict=True))
    fits = {}
    for done, (tolerance, features) in enumerate(angles.items()):
        for method, used in METHODS.items():
            progress.report("Testing closeness against the labels", done / len(angles))
            fits[method, tolerance] = _out_of_fold(features[:, used], close)
    accuracy = {key: np.mean((log_odds > 0) == close) for key, (log_odds, _) in fits.items()}

    scores, curves = [], []
    for method in METHODS:
        false, true, _ = roc_curve(close, fits[method, parameters.tolerance][0])
        scores.append((method, accuracy[method, parameters.tolerance], auc(false, true)))
        curves.append(
            pd.DataFrame({"method": method, "false_positive_rate": false, "true_positive_rate": true})
        )
    scores.append((GUESS, max(close.mean(), 1 - close.mean()), 0.5))
    log_odds, loss = fits["MA-STS", parameters.tolerance]
    by_tolerance = {method: [accuracy[method, each] for each in tolerances] for method in METHODS}
    tested = {"close": close, **dict(zip(ANGLES, angles[parameters.tolerance].T, strict=True))}
    return Evaluation(
        scores=pd.DataFrame(scores, columns=["method", "accuracy", "roc_auc"]),
        roc=pd.concat(curves, ignore_index=True),
        loss=pd.DataFrame({"round": np.arange(ROUNDS + 1), "training": loss[0], "held_out": loss[1]}),
        by_tolerance=pd.DataFrame({"tolerance": tolerances, **by_tolerance}),
        pairs=stays.named(a, b).assign(**tested, predicted=log_odds > 0),
    )
