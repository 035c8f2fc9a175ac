"""Predicting one column of a table from the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from socialink.behaviour.model.blend import FOLDS, MEMBERS, content_order, deal_folds, map_single_threaded
from socialink.behaviour.parameters import PredictionParameters
from socialink.behaviour.predictors import (
    Encoded,
    as_numbers,
    as_text,
    column_named,
    encode,
    reason_to_leave_out,
)
from socialink.behaviour.validation import (
    MODELS,
    Validated,
    class_scores,
    clearly_smaller,
    importance,
    margins,
    number_scores,
    validate,
)
from socialink.behaviour.vocabulary import GRADE
from socialink.errors import InputError
from socialink.progress import SILENT, Progress

FEWEST_ROWS = 15
MOST_ROWS = 200_000
MOST_COLUMNS = 1000
MOST_CLASSES = 50
# Rows × (encoded columns + classes).
MOST_CELLS = 10_000_000


@dataclass(frozen=True, eq=False)
class Fit:
    """All that does not depend on the width of the intervals."""

    name: str
    actual: pd.Series
    # None when the target is a number.
    classes: np.ndarray | None
    predictors: Encoded
    # Positions in the table of the rows of `run`, and the group of each, if some belong together.
    known: np.ndarray
    groups: np.ndarray | None
    run: Validated
    left_out: Mapping[str, str]
    unreadable: int
    importance: pd.DataFrame

    def scores(self, predicted: np.ndarray) -> dict[str, float]:
        if self.classes is None:
            return number_scores(self.run.target[:, 0], predicted[:, 0])
        return class_scores(self.run.target.argmax(axis=1), predicted.argmax(axis=1))

    def beats_naive(self) -> bool:
        if not clearly_smaller(self.run.losses(), self.run.losses("naive"), self.groups):
            return False
        naive, combined = self.scores(self.run.predictions[0]), self.scores(self.run.predictions[-1])
        return combined["r2"] > 0 if self.classes is None else combined["accuracy"] > naive["accuracy"]


@dataclass(frozen=True, eq=False)
class Prediction:
    """`rows` follows the table's rows, with `actual`, `predicted`, then `low` and `high` or `probability`.

    Unless `beats_naive`, it holds the naive guess for everyone, as its `model` column says. `scores` has a row
    for each model. `importance` has `predictor`, `importance` (the R² lost when it is shuffled) and `correlation`.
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
                f"On rows that it had not seen, the model gets {self.target} right {combined.accuracy:.0%} of "
                f"the time; always guessing the commonest class, {naive.accuracy:.0%}."
            )
        known = self.rows.dropna(subset="actual")
        outside = (known["actual"] < known["low"]) | (known["actual"] > known["high"])
        return (
            f"On rows that it had not seen, the model misses {self.target} by {_figure(combined.mae)} on average; "
            f"guessing the mean misses by {_figure(naive.mae)}. The ranges hold {1 - outside.mean():.0%} of "
            "the true values."
        )


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _read_target(name: str, column: pd.Series, kind: str) -> tuple[pd.Series, np.ndarray | None]:
    numbers = as_numbers(column)
    if kind == "numbers" and numbers is None:
        raise InputError(f"The column {name} holds text, so it cannot be predicted as numbers.")
    if kind == "auto":
        few = 2 if GRADE(name) else 7
        coded = numbers is None or (numbers.nunique() <= few and not (numbers % 1 > 0).any())
        kind = "classes" if coded else "numbers"
    actual = numbers if numbers is not None and kind == "numbers" else as_text(column)
    if actual.count() < FEWEST_ROWS:
        raise InputError(
            f"Predicting {name} needs at least {FEWEST_ROWS} known values, and it has {actual.count()}."
        )
    distinct = actual.nunique()
    if distinct == 1:
        raise InputError(f"The column {name} is the same for everyone, so there is nothing to predict.")
    if kind == "numbers":
        return actual, None
    if distinct > min(MOST_CLASSES, actual.count() / 2):
        raise InputError(
            f"The column {name} has {distinct:,} different values in {actual.count():,} rows: too many to "
            f"predict as classes (at most {MOST_CLASSES}, with two rows each on average)."
        )
    return actual, np.array(sorted(actual.dropna().unique()), dtype=object)


def _groups(values: np.ndarray, ids: pd.Series | None) -> np.ndarray | None:
    """Rows that would give each other away across folds: those of one id, or else copies."""
    if ids is not None and ids.dropna().duplicated().any():
        codes = pd.factorize(ids)[0]
        groups = pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]
        if groups.max() + 1 < FOLDS:
            raise InputError(f"Testing on unseen ids needs at least {FOLDS} different ones in {ids.name}.")
        return groups
    groups, distinct = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(values), index=False))
    # Where few combinations exist, equal rows are different people and not copies.
    return groups if max(FEWEST_ROWS, len(values) / 5) <= len(distinct) < len(values) else None


def _importance_table(run: Validated, progress: Progress) -> pd.DataFrame:
    table = importance(run, progress).rename_axis("predictor").reset_index(name="importance")
    table["correlation"] = np.nan
    if run.target.shape[1] == 1:
        measured = pd.DataFrame(run.predictors.values, columns=run.predictors.sources)
        # The sign of a 0/1 column would depend on which value was coded as 1.
        measured = measured.loc[:, measured.nunique().to_numpy() > 2]
        with np.errstate(invalid="ignore", divide="ignore"):
            signs = measured.rank().corrwith(pd.Series(run.target[:, 0]).rank())
        table["correlation"] = table["predictor"].map(signs).astype(float)
    return table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def fit_column(
    table: pd.DataFrame,
    parameters: PredictionParameters,
    id_column: str | None,
    withheld: Mapping[str, str],
    progress: Progress,
) -> Fit:
    """`withheld` gives further columns to leave out unless the user adds them, each with its reason."""
    if len(table) > MOST_ROWS or table.shape[1] > MOST_COLUMNS:
        raise InputError(
            f"Prediction takes up to {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns; "
            f"this table has {len(table):,} and {table.shape[1]:,}."
        )
    progress.report("Choosing the predictors")
    name = column_named(parameters.target, table)
    include, exclude = (
        {column_named(c, table) for c in names} for names in (parameters.include, parameters.exclude)
    )
    if name == id_column:
        raise InputError(f"The column {name} cannot be both the id and what is predicted.")
    actual, classes = _read_target(name, table[name], parameters.kind)
    reasons = {
        column: "excluded"
        if column in exclude
        else ""
        if column in include
        else withheld.get(column) or reason_to_leave_out(column, table[column], name)
        for column in table
        if column not in (name, id_column)
    }
    predictors = encode(table[[column for column, reason in reasons.items() if not reason]])
    used = predictors.names()
    left_out = {
        column: reason or "no repeated or varying values"
        for column, reason in reasons.items()
        if column not in used
    }
    if not used:
        why = "; ".join(f"{column}: {reason}" for column, reason in list(left_out.items())[:5])
        raise InputError(f"No column is left to predict {name} from" + (f" ({why})." if why else "."))
    cells = len(table) * (len(predictors.sources) + (1 if classes is None else len(classes)))
    if cells > MOST_CELLS:
        raise InputError(
            f"Prediction takes up to {MOST_CELLS:,} values (rows × columns, with one column for each value "
            f"of a text); this table makes {cells:,}. Leave out some columns or rows."
        )

    known = np.flatnonzero(actual.notna())
    target = actual.to_numpy()[known, None]
    target = target if classes is None else (target == classes).astype(float)
    order = content_order(predictors.values[known], target)
    known, target = known[order], target[order]
    training = replace(predictors, values=predictors.values[known])
    groups = _groups(training.values, None if id_column is None else table[id_column].iloc[known])
    run = validate(training, target, deal_folds(target, groups, 0), progress)
    unreadable = as_text(table[name]).count() - len(known)
    mattered = _importance_table(run, progress)
    return Fit(name, actual, classes, predictors, known, groups, run, left_out, unreadable, mattered)


def _answers(blend_number: int, fit: Fit, values: np.ndarray, trusted: bool, coverage: float) -> np.ndarray:
    """One blend's answer for each row: class probabilities, or a number between its low and high."""
    blend = fit.run.blends[blend_number]
    naive = blend.target.mean(axis=0)
    predicted = blend.predict(values) if trusted else np.tile(naive, (len(values), 1))
    if fit.classes is not None:
        return predicted
    truth, fitted = (
        blend.target[:, 0],
        blend.out_of_fold[:, 0] if trusted else np.full(len(blend.target), naive[0]),
    )
    margin = margins(fitted, truth - fitted, predicted[:, 0], coverage)
    ends = predicted + np.outer(margin, [-1, 1])
    # Many rows show where the scale ends; a few show only whether it goes under zero.
    limits = (truth.min(), truth.max()) if len(truth) >= 100 else (0 if truth.min() >= 0 else -np.inf, np.inf)
    ends = ends.clip(*limits)
    return np.column_stack(
        [predicted, np.minimum(ends[:, 0], predicted[:, 0]), np.maximum(ends[:, 1], predicted[:, 0])]
    )


def _rows(fit: Fit, trusted: bool, coverage: float, progress: Progress) -> pd.DataFrame:
    fold_of = np.full(len(fit.actual), -1)
    fold_of[fit.known] = fit.run.folds
    # A row with no known value gets the mean answer of all the blends.
    rows = [(fold_of == fold) | (fold_of < 0) for fold in range(FOLDS)]
    parts = map_single_threaded(
        "Predicting",
        lambda fold: _answers(fold, fit, fit.predictors.values[rows[fold]], trusted, coverage),
        range(FOLDS),
        progress,
    )
    answers = np.zeros((len(fold_of), parts[0].shape[1]))
    for chosen, part in zip(rows, parts, strict=True):
        answers[chosen] += part
    answers[fold_of < 0] /= FOLDS
    if fit.classes is None:
        columns = dict(
            zip(("predicted", "low", "high"), np.where(np.isinf(answers), np.nan, answers).T, strict=True)
        )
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
    a value of `id_column` are held out together.
    """
    table = table.rename(columns=str)
    if not table.columns.is_unique:
        raise InputError(f"Two columns are named {table.columns[table.columns.duplicated()][0]!r}.")
    id_column = column_named(id_column, table) if id_column else None
    return summarise(fit_column(table, parameters, id_column, {}, progress), parameters.coverage, progress)
