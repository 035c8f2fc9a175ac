"""Predicting one column of a table from the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from socialink.behaviour.fitting import Fit, fit_column
from socialink.behaviour.model.blend import MEMBERS, Blend, map_single_threaded
from socialink.behaviour.model.scaling import plausible_range, sane_limits
from socialink.behaviour.parameters import PredictionParameters
from socialink.behaviour.predictors import (
    column_named,
    usual_id,
)
from socialink.behaviour.validation import (
    MODELS,
    margins,
)
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.stats import FOLDS


@dataclass(frozen=True, eq=False)
class Prediction:
    """`rows` follows the table's rows, with `actual`, `predicted`, then `low` and `high` or `probability`.

    Unless `beats_naive`, it holds the naive guess for everyone, as its `model` column says. `scores` has
    a row for each model. `importance` has `predictor`, `importance` (the R² lost when it is shuffled) and
    `correlation` (Spearman's, with the target).
    """

    target: str
    is_number: bool
    beats_naive: bool
    rows: pd.DataFrame
    scores: pd.DataFrame
    weights: Mapping[str, float]
    importance: pd.DataFrame
    left_out: Mapping[str, str]
    notes: tuple[str, ...]
    # The same model on fewer predictors; see `socialink.behaviour.grades`.
    comparisons: pd.DataFrame = field(default_factory=pd.DataFrame)

    def verdict(self) -> str:
        scores = self.scores.set_index("model")
        naive, combined = scores.loc["naive"], scores.loc["combined"]
        if not self.beats_naive:
            guess = "the mean" if self.is_number else "the commonest class"
            return (
                f"The model does not clearly beat the naive guess ({guess} for everyone), "
                f"so it gives no forecast of {self.target} for individuals."
            )
        if not self.is_number:
            return (
                f"Tested on unseen data, the model gets {self.target} right {combined.accuracy:.0%} of "
                f"the time; always guessing the commonest class, {naive.accuracy:.0%}."
            )
        known = self.rows.dropna()
        inside = known["actual"].between(known["low"], known["high"])
        return (
            f"Tested on unseen data, the model misses {self.target} by {_figure(combined.mae)} on average; "
            f"guessing the mean misses by {_figure(naive.mae)}."
        ) + (f" The ranges hold {inside.mean():.0%} of the true values." if len(known) else "")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _answers(blend: Blend, fit: Fit, rows: np.ndarray, trusted: bool, coverage: float) -> np.ndarray:
    """One blend's answer for each row: class probabilities, or a number with its low and high."""
    values, naive = fit.predictors.values[rows], fit.run.target.mean(axis=0)
    predicted = blend.predict(values) if trusted else np.tile(naive, (len(values), 1))
    if fit.classes is not None:
        return predicted
    truth, fitted, middle = blend.target[:, 0], blend.out_of_fold[:, 0], predicted[:, 0]
    margin = margins(np.zeros(len(truth)), truth - naive, middle, coverage)
    if trusted and np.isfinite(margin).all():
        # A student who lacks what the model leans on gets a range nearer to that of the naive guess.
        own, unknown = margins(fitted, truth - fitted, middle, coverage), fit.unknown_share()[rows]
        margin = np.sqrt(own**2 + unknown * np.maximum(margin**2 - own**2, 0))
    margin[np.isinf(margin)] = np.nan
    low, high = (end.clip(*plausible_range(truth)) for end in (middle - margin, middle + margin))
    return np.column_stack([middle, np.minimum(low, middle), np.maximum(high, middle)])


def _rows(fit: Fit, trusted: bool, coverage: float, progress: Progress) -> pd.DataFrame:
    fold_of = np.full(len(fit.actual), -1)
    fold_of[fit.known] = fit.run.folds
    # A row with no known value gets the mean answer of all the blends.
    rows = [(fold_of == fold) | (fold_of < 0) for fold in range(FOLDS)]
    parts = map_single_threaded(
        "Predicting",
        lambda fold: _answers(fit.run.blends[fold], fit, rows[fold], trusted, coverage),
        range(FOLDS),
        progress,
    )
    answers = np.zeros((len(fold_of), parts[0].shape[1]))
    for chosen, part in zip(rows, parts, strict=True):
        answers[chosen] += part
    answers[fold_of < 0] /= FOLDS
    if fit.classes is None:
        columns = dict(zip(("predicted", "low", "high"), answers.T, strict=True))
    else:
        columns = {"predicted": fit.classes[answers.argmax(axis=1)], "probability": answers.max(axis=1)}
    return pd.DataFrame({"actual": fit.actual, **columns, "model": "combined" if trusted else "naive"})


def summarise(fit: Fit, coverage: int, progress: Progress) -> Prediction:
    trusted = fit.beats_naive()
    rows = _rows(fit, trusted, coverage / 100, progress)
    scores = pd.DataFrame([fit.scores(predicted) for predicted in fit.run.predictions])
    scores.insert(0, "model", MODELS)
    notes = []
    if fit.unreadable:
        notes.append(f"{fit.unreadable:,} values of {fit.name} are not numbers, and count as unknown.")
    if fit.classes is None:
        (low,), (high,) = sane_limits(fit.run.target)
        if len(wild := fit.actual[(fit.actual < low) | (fit.actual > high)]):
            notes.append(
                f"{fit.name} holds {wild.max():g}, far from the rest. If that means unknown, empty it."
            )
    if fit.classes is None and rows["high"].hasnans:
        notes.append(
            f"{len(fit.known)} rows are too few for ranges that hold {coverage}% of the true values."
        )
    for name in fit.importance.loc[fit.importance["correlation"].abs() > 0.985, "predictor"]:
        notes.append(f"{name} follows {fit.name} almost exactly. Leave it out unless it is known beforehand.")
    weights = np.mean([blend.weights for blend in fit.run.blends], axis=0).tolist()
    return Prediction(
        fit.name,
        fit.classes is None,
        trusted,
        rows,
        scores,
        dict(zip(MEMBERS, weights, strict=True)),
        fit.importance if trusted else fit.importance[:0],
        fit.left_out,
        tuple(notes),
    )


def predict_column(
    table: pd.DataFrame,
    parameters: PredictionParameters,
    id_column: str | None = None,
    progress: Progress = SILENT,
) -> Prediction:
    """Predict the column `parameters.target`, numbers or classes, from the table's other columns.

    Each row with a known value is predicted by a combined model (see `CombinedRegressor`) whose members,
    weights and intervals come from the other four fifths of the rows, so the scores are those of new data.
    Rows with no value are predicted too. Predictors may be text and may have gaps. Ids, later grades and
    personal attributes such as gender are left out unless `parameters.include` names them. Rows that share
    a value of `id_column` (by default a column named like `id` or `student`) are held out together.
    """
    table = table.rename(columns=str)
    if not table.columns.is_unique:
        raise InputError(f"Two columns are named {table.columns[table.columns.duplicated()][0]!r}.")
    id_column = column_named(id_column, table) if id_column else usual_id(table, parameters.target)
    return summarise(fit_column(table, parameters, id_column, {}, progress), parameters.coverage, progress)
