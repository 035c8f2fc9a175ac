"""Predicting a grade or rank from indicators, using nothing that would give it away."""

from dataclasses import dataclass, replace

import pandas as pd

from socialink.behaviour.catalogue import CATALOGUE
from socialink.behaviour.fitting import Fit, fit_column
from socialink.behaviour.indicators import Indicators, known_by_end_of, latest_grade
from socialink.behaviour.parameters import PredictionParameters
from socialink.behaviour.prediction import Prediction, summarise
from socialink.behaviour.predictors import column_named
from socialink.behaviour.validation import clearly_smaller, validate
from socialink.behaviour.vocabulary import EARLIER, GRADE, OUTCOME, earlier_grades, is_later, moment
from socialink.errors import MissingData
from socialink.progress import SILENT, Progress

# A column that follows the grade more closely than this is the grade under another name.
_GIVEAWAY = 0.95
_BEHAVIOUR = ("spending", "learning", "habits", "research")


@dataclass(frozen=True, eq=False)
class _Grades:
    fit: Fit
    indicators: Indicators
    comparisons: pd.DataFrame
    notes: tuple[str, ...]


def _withheld(indicators: Indicators, target: str, earlier: list[str]) -> dict[str, str]:
    table, reasons = indicators.table, {}
    for name in indicators.listed:
        if name in earlier or name == target:
            continue
        before = EARLIER(name) or (len(moment(name)) == len(moment(target)) and moment(name) < moment(target))
        if name not in table:
            # A dormitory or class can stand in for gender or background.
            reasons[name] = "not a measure of behaviour"
        elif GRADE(name) or (OUTCOME(name) and not before):
            reasons[name] = f"a result not known to come before {target}"
        elif target in table and table[[name, target]].corr("spearman").abs().iloc[0, 1] > _GIVEAWAY:
            reasons[name] = f"almost the same as {target}"
    return reasons


def _compare(
    fit: Fit, indicators: Indicators, earlier: list[str], progress: Progress
) -> tuple[pd.DataFrame, list[str]]:
    """Score the same model on the same folds with some predictors taken away, and say what that shows."""
    used = fit.predictors.names()
    family = {name: about.family for name, about in indicators.about.items()}
    ties = [name for name in used if family.get(name) == "ties"]
    subsets = {
        "Everything": used,
        "Without ties": [name for name in used if name not in ties],
        "Earlier grades alone": [name for name in used if GRADE(name) or name in earlier],
        "Behaviour alone": [name for name in used if family.get(name) in _BEHAVIOUR and not GRADE(name)],
    }
    runs = {tuple(used): fit.run}
    rows: list[dict] = []
    helps = {}
    for title, names in subsets.items():
        if not names or (rows and names == used):
            continue
        if tuple(names) not in runs:
            runs[tuple(names)] = validate(
                fit.run.predictors.only(names), fit.run.target, fit.run.folds, progress
            )
        run = runs[tuple(names)]
        rows.append({"predictors": title, **fit.scores(run.predictions[-1])})
        if fit.classes is None:
            pair = pd.DataFrame({"predicted": run.predictions[-1, :, 0], "actual": run.target[:, 0]})
            rows[-1]["spearman"] = pair.corr("spearman").iloc[0, 1]
        helps[title] = clearly_smaller(fit.run.losses(), run.losses(), fit.groups)
    findings = {
        "Without ties": (
            "Tie measures improve the prediction.",
            "Tie measures do not clearly improve the prediction.",
        ),
        "Earlier grades alone": (
            "Behaviour adds to what earlier grades already say.",
            "Behaviour adds nothing clear to what earlier grades already say.",
        ),
    }
    return pd.DataFrame(rows), [
        yes if helps[title] else no for title, (yes, no) in findings.items() if title in helps
    ]


def _fit_grades(indicators: Indicators, parameters: PredictionParameters, progress: Progress) -> _Grades:
    listed, latest = indicators.listed, latest_grade(indicators.listed)
    if not listed.shape[1]:
        raise MissingData("Predicting grades needs a student list with a column of grades or ranks.")
    target = column_named(parameters.target, listed) if parameters.target else latest
    if not target:
        raise MissingData(
            "No column of the student list is named like a grade or rank. Choose the column to predict."
        )
    indicators, term = known_by_end_of(indicators, target, progress)
    earlier = earlier_grades(target, listed)
    table = indicators.table[indicators.derived()].join(listed)
    # A saved choice may name an indicator that this period or target does not have.
    exclude = tuple(name for name in parameters.exclude if name in table or name not in CATALOGUE)
    chosen = replace(parameters, target=target, exclude=exclude)
    fit = fit_column(table, chosen, None, _withheld(indicators, target, earlier), progress)
    comparisons, notes = _compare(fit, indicators, earlier, progress)
    if term:
        notes.append(f"Records after term {term} are left out, and so are ties.")
    elif indicators.derived() and is_later(latest, target):
        notes.append(
            f"{target} is not the latest grade. End the dates when it was given, or later records count."
        )
    return _Grades(fit, indicators, comparisons, tuple(notes))


def predict_grades(
    indicators: Indicators, parameters: PredictionParameters | None = None, progress: Progress = SILENT
) -> Prediction:
    """Predict a grade or rank on the student list, by default the latest, as `predict_column` does.

    Predictors are the indicators and the grades whose names show that they came earlier. Other results,
    text columns, personal attributes and records of later terms are left out. `comparisons` scores the
    model without ties, on earlier grades alone and on behaviour alone; `rows` is indexed by student.
    """
    parameters = parameters or PredictionParameters()
    grades = progress.reuse(
        _fit_grades, indicators, replace(parameters, coverage=PredictionParameters.coverage)
    )
    prediction = summarise(grades.fit, parameters.coverage, progress)
    labels = prediction.importance["predictor"].map(grades.indicators.label)
    return replace(
        prediction,
        importance=prediction.importance.assign(label=labels),
        comparisons=grades.comparisons,
        notes=grades.notes + prediction.notes,
    )
