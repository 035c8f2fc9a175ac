"""`socialink ties`: the pairs who spend most time together."""

import argparse
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from socialink.data.export import write_table
from socialink.data.reading.summary import counted
from socialink.data.tables import CheckIns, Survey
from socialink.errors import InputError
from socialink.progress import Progress
from socialink.study import Study
from socialink.ties.parameters import TieParameters
from socialink.ties.result import Ties
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_tie_options, fitted_options
from socialink_gui.cli.terminal import tell

_FITTED = ("alpha", "beta", "behaviour_weight", "activity_weights")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="a .csv or .xlsx table of pairs")
    parser.add_argument(
        "--no-fit", action="store_true", help="with --method seba and --survey: do not fit to the survey"
    )
    add_tie_options(parser, skip=("student",))


def _start_numba() -> None:
    """The first kernel takes half a second to load, which can pass while the files are read."""
    from socialink.ties.visits import find_visits

    find_visits(CheckIns(pd.DataFrame({"student": ["a"], "time": 0, "place": "b"})), 0)


def _fitted(study: Study, survey: Survey, given: set[str]) -> Study:
    """The study with S-EBA's settings fitted to the survey, apart from a q or p that was given."""
    from socialink.ties.accuracy.comparison import compare_methods
    from socialink.ties.accuracy.regression import P_VALUES, Q_VALUES, fit_seba

    log, parameters = study.log(), study.get(TieParameters)
    grid = (parameters.q,) if "q" in given else Q_VALUES, (parameters.p,) if "p" in given else P_VALUES
    try:
        comparison = compare_methods(log, survey, parameters, methods=("seba",), progress=study.progress)
        fit = fit_seba(log, comparison, parameters, *grid, study.progress)
    except InputError as error:
        tell([f"Not fitted to the survey. {error}"])
        return study
    before, after = comparison.with_scores({"fitted": fit.scores}).summary()["average_precision"]
    figures = f"Average precision is {after:.3f} out of fold, against {before:.3f} unfitted."
    if after <= before:
        tell([f"Fitting to the survey does not help, so the settings are unchanged. {figures}"])
        return study
    tell([f"Fitted to the survey: {fitted_options(fit.parameters)}", figures])
    return study.using(fit.parameters)


def _outcome(ties: Ties, table: pd.DataFrame, everything: bool) -> str:
    if ties.pairs.empty:
        return "No two students met, so the table has no rows."
    if not ties.tested:
        which = "that met" if everything else "from the strongest kept"
        return f"Wrote {counted(len(table), 'pair')} {which}. This method does not say which could be chance."
    if clear := int(table["clear"].sum()):
        return f"Wrote {counted(len(table), 'pair')}, with {counted(clear, 'clear tie')}."
    return (
        "No clear tie was found: no pair stands out from chance. That does not show that there are no "
        "friendships; a longer log may find them."
    ) + " --all-pairs lists every pair that met." * (not everything)


def _against(survey: Survey, ties: Ties, table: pd.DataFrame, shown: np.ndarray) -> list[str]:
    from socialink.ties.accuracy.answers import agreement

    # MA-STS learns from the survey, and other methods have no line between ties and chance.
    if not ties.tested:
        return []
    judged, right, friends = agreement(table[table["clear"]], survey, ties.students[shown])
    return [
        f"The survey covers {judged:,} of the clear ties and calls {right:,} of them friends, "
        f"of its {counted(friends, 'friendship')}. `socialink accuracy` compares the methods."
    ]


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    with ThreadPoolExecutor(1) as beside:
        beside.submit(_start_numba)
        study = load_study(arguments, progress)
    parameters, survey = study.get(TieParameters), study.data.survey
    given = {name.removeprefix("ties.") for name in vars(arguments) if name.startswith("ties.")}
    wants_fit = "input.survey" in arguments and not arguments.no_fit and given.isdisjoint(_FITTED)
    # Fail on an unknown class before the slow part.
    study.shown(pd.Index([], dtype="str"))
    if survey is not None and parameters.method == "seba" and wants_fit:
        study = _fitted(study, survey, given)
    ties = study.ties()
    shown = study.shown(ties.students)
    table = ties.table(parameters.all_pairs, shown)
    write_table(table, arguments.out, progress)
    tell([_outcome(ties, table, parameters.all_pairs)])
    if survey is not None:
        tell(_against(survey, ties, table, shown))
