"""Everything that the Accuracy page and command show."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from socialink.data.tables import CheckIns, Contacts, StudentList, Survey
from socialink.errors import InputError, MissingData
from socialink.progress import SILENT, Progress
from socialink.ties.accuracy.comparison import Comparison, compare_methods
from socialink.ties.accuracy.parameters import SCOPES, AccuracyParameters
from socialink.ties.parameters import METHODS, TieParameters
from socialink.ties.result import Ties

if TYPE_CHECKING:
    from socialink.ties.accuracy.regression import SebaFit

FITTED = {"seba_fitted": "S-EBA, fitted", "blend": "Blend of all, fitted"}
NAMES = METHODS | FITTED
_BOTTOM_SHARES = (0.1, 0.2, 0.3, 0.4)
_TIE_DEFAULTS, _DEFAULTS = TieParameters(), AccuracyParameters()


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Each table starts with a `method` column, and is for the pairs chosen in `AccuracyParameters`."""

    comparison: Comparison
    summary: pd.DataFrame
    # `recall` and `precision`.
    curves: pd.DataFrame
    # `truth` ("survey" or "ranking"), `bottom_share`, `mse`, `mae` and `r2`.
    errors: pd.DataFrame
    # `bucket`, `strength` and `friend_share`.
    buckets: pd.DataFrame
    fit: "SebaFit | None"
    # Why a fit that was asked for is missing.
    unfitted: str


def _fitted(
    log: CheckIns | Contacts, comparison: Comparison, parameters: TieParameters, progress: Progress
) -> "tuple[Comparison, SebaFit | None, str]":
    from socialink.ties.accuracy.learner import blend_scores
    from socialink.ties.accuracy.regression import fit_seba

    scores: dict[str, np.ndarray] = {}
    fit, unfitted = None, ""
    try:
        scores["blend"] = blend_scores(comparison, progress)
        fit = fit_seba(log, comparison, parameters, progress=progress)
        scores = {"seba_fitted": fit.scores, **scores}
    except InputError as error:
        unfitted = str(error)
    return comparison.with_scores(scores), fit, unfitted


def _stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["method"]).reset_index(level=0).reset_index(drop=True)


def assess(
    log: CheckIns | Contacts,
    survey: Survey,
    parameters: TieParameters = _TIE_DEFAULTS,
    choices: AccuracyParameters = _DEFAULTS,
    students: StudentList | None = None,
    others: tuple[Ties, ...] = (),
    progress: Progress = SILENT,
) -> Accuracy:
    """Judge every method that suits the log against a survey of friends. See docs/accuracy.md.

    With `choices.fit`, two fitted models join them, each scored on pairs whose answers it did not see.
    """
    scope, parameters = choices.pairs, replace(parameters, method="seba", all_pairs=False)
    if scope == "classmates" and (students is None or "class" not in students):
        raise MissingData("Judging classmates only needs a student list with a class column.")
    surveyed = tuple(log.people()) if choices.everyone_surveyed else ()
    comparison = progress.reuse(compare_methods, log, survey, parameters, students, (), surveyed, others)
    pairs, friends = comparison.totals(scope)
    if not 0 < friends < pairs:
        raise InputError(
            f"Judging needs both friends and other pairs, but {friends:,} of the {pairs:,} pairs judged "
            f"({SCOPES[scope].lower()}) are friends."
        )
    fit, unfitted = None, ""
    if choices.fit:
        comparison, fit, unfitted = progress.reuse(_fitted, log, comparison, parameters)
    methods = list(comparison.columns)
    ranked = progress.map("Judging", lambda method: comparison.ranking(method, scope), methods)
    rankings = dict(zip(methods, ranked, strict=True))
    errors = []
    for method, ranking in rankings.items():
        progress.check()
        errors += [
            {
                "method": method,
                "truth": truth,
                "bottom_share": share,
                **ranking.errors(share, truth == "survey"),
            }
            for truth in ("survey", "ranking")
            for share in _BOTTOM_SHARES
        ]
    return Accuracy(
        comparison,
        comparison.summary(scope, rankings),
        _stacked({method: ranking.curve() for method, ranking in rankings.items()}),
        pd.DataFrame(errors),
        _stacked({method: ranking.buckets() for method, ranking in rankings.items()}),
        fit,
        unfitted,
    )
