"""`socialink wifi`: clean a Wi-Fi log, test closeness against labels, and estimate relationship types."""

import argparse

import pandas as pd

from socialink.data.reading.summary import counted
from socialink.data.scope import Scope
from socialink.errors import InputError
from socialink.progress import Progress
from socialink.study import Study
from socialink.wifi.angles import ANGLES
from socialink.wifi.closeness import angle_weights
from socialink.wifi.labels import labelled_pairs
from socialink.wifi.pairs import shared_stays
from socialink.wifi.parameters import (
    CleaningParameters,
    ClosenessParameters,
    PeriodParameters,
    TypeParameters,
)
from socialink.wifi.usage import network_usage
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_parameters
from socialink_gui.cli.outputs import write_folder

Tables = dict[str, pd.DataFrame]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write tables into")
    parser.add_argument("--pair", nargs=2, metavar="ID", help="also list the stays that two students shared")
    add_parameters(parser, CleaningParameters, ClosenessParameters, TypeParameters, PeriodParameters)
    add_parameters(parser, Scope, skip=["student", "mask_others"])


def _cleaning(study: Study, lines: list[str]) -> Tables:
    stays, data = study.stays(), study.period()
    usage = study.run(network_usage, data.wifi, data.places)
    lines.append(
        f"{stays.records:,} records became {len(stays):,} stays of {len(stays.students):,} students."
    )
    for rule, records, count, unit in stays.removed[stays.removed["records"] > 0].itertuples(index=False):
        lines.append(f"Removed {counted(records, 'record')}: {rule.lower()} ({unit}: {count:,}).")
    shown = study.shown(stays.students)
    return {
        "stays": stays.timeline(shown[stays.column("student")]),
        "cleaning": stays.removed,
        "devices_per_day": usage.by_day,
        "devices_per_building": usage.by_building,
    }


def _test(study: Study, lines: list[str]) -> Tables:
    from socialink.wifi.evaluation import evaluate_closeness

    stays, survey, closeness = study.stays(), study.data.survey, study.get(ClosenessParameters)
    try:
        test = study.run(evaluate_closeness, stays, survey, closeness)
    except InputError as error:
        lines.append(str(error))
        return {}
    labelled = study.run(labelled_pairs, stays, survey)
    accuracies = "; ".join(
        f"{method} {accuracy:.1%}" for method, accuracy, _ in test.scores.itertuples(index=False)
    )
    lines.append(f"Accuracy on {len(test.pairs):,} labelled pairs, out of fold: {accuracies}.")
    if labelled.assumed:
        lines.append(
            f"{labelled.assumed:,} of those pairs are not in the survey, and were taken as not close."
        )
    if labelled.unseen:
        lines.append(f"{labelled.unseen:,} more pairs were left out because a student has no stays.")
    weights = pd.DataFrame({"angle": ANGLES, "weight": study.run(angle_weights, stays, closeness, survey)})
    return {
        "scores": test.scores,
        "roc": test.roc,
        "loss": test.loss,
        "tolerance": test.by_tolerance,
        "weights": weights,
    }


def _types(study: Study, lines: list[str]) -> Tables:
    model = study.type_model()
    lines.append(
        f"Relationship types, out of fold: {model.accuracy:.1%} right; guessing gives {model.chance:.1%}. "
        "They are estimates, often wrong for a single pair."
    )
    trees = pd.concat(
        {cohort: tree.nodes() for cohort, tree in model.trees.items()}, names=["cohort", "node"]
    )
    return {
        "type_scores": model.by_type(),
        "type_confusion": model.confusion().reset_index(allow_duplicates=True),
        "type_tree": trees.reset_index(),
        "estimated_types": study.estimated_types(),
    }


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    study = load_study(arguments, progress)
    lines: list[str] = []
    tables = _cleaning(study, lines)
    if arguments.pair:
        first, second = arguments.pair
        tables["shared_stays"] = shared_stays(study.stays(), first, second, study.get(ClosenessParameters))
    if study.data.survey is not None:
        tables |= _test(study, lines)
    if study.get(TypeParameters).types:
        tables |= _types(study, lines)
    write_folder(tables, arguments, progress)
    print("\n".join(lines))
