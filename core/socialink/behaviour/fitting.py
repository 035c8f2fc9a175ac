"""From a table and a target to validated models: what to predict, from what, and in which folds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from socialink.behaviour.model.blend import content_order, deal_folds
from socialink.behaviour.model.scaling import sane_limits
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
    Validated,
    class_scores,
    clearly_smaller,
    importance,
    number_scores,
    validate,
)
from socialink.behaviour.vocabulary import GRADE
from socialink.errors import InputError
from socialink.progress import Progress
from socialink.stats import FOLDS

FEWEST_ROWS = 15
MOST_ROWS = 200_000
MOST_COLUMNS = 1000
MOST_CLASSES = 50
# Rows × (encoded columns + classes).
MOST_CELLS = 10_000_000
# One idle predictor explains more than this ÷ rows of the variance under once in a hundred times.
_LUCKY_R2 = 7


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
        losses, naive_losses = self.run.losses(), self.run.losses("naive")
        naive, combined = self.scores(self.run.predictions[0]), self.scores(self.run.predictions[-1])
        clear = clearly_smaller(losses, naive_losses, self.groups)
        if self.classes is not None:
            return clear and combined["accuracy"] > naive["accuracy"]
        # One far-off student can hide a real gain in squared error, though not in absolute error.
        clear = clear or clearly_smaller(np.sqrt(losses), np.sqrt(naive_losses), self.groups)
        cases = len(losses) if self.groups is None else self.groups.max() + 1
        return clear and combined["r2"] > min(_LUCKY_R2 / cases, 0.5)

    def unknown_share(self) -> np.ndarray:
        """For each row of the table, the share of the importance that lies in columns where it has a gap."""
        weight = self.importance.set_index("predictor")["importance"].clip(lower=0)
        by_column = weight.reindex(self.predictors.sources, fill_value=0).to_numpy()
        low, high = sane_limits(self.run.predictors.values)
        values = self.predictors.values
        return ~((values >= low) & (values <= high)) @ by_column / (weight.sum() or 1)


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
        else reason_to_leave_out(column, table[column], name) or withheld.get(column, "")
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
