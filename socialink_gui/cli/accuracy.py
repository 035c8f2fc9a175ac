"""`socialink accuracy`: every tie method, judged against a survey."""

import argparse

from socialink.progress import Progress
from socialink.ties.accuracy.parameters import AccuracyParameters
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_parameters, add_tie_options, fitted_options
from socialink_gui.cli.outputs import write_folder
from socialink_gui.cli.terminal import tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--out", metavar="DIR", help="a folder for the tables; without it, scores are only printed"
    )
    add_parameters(parser, AccuracyParameters)
    add_tie_options(parser, skip=("student", "school_class", "all_pairs", "method"))


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    accuracy = load_study(arguments, progress).accuracy()
    tables = {
        "scores": accuracy.summary,
        "curves": accuracy.curves,
        "errors": accuracy.errors,
        "buckets": accuracy.buckets,
        "pairs": accuracy.comparison.table(),
    }
    if accuracy.fit:
        tables["search"] = accuracy.fit.search
    if arguments.out:
        write_folder(tables, arguments, progress)
    judged, surveyed = len(accuracy.comparison.answers.students), accuracy.comparison.surveyed
    notes = [f"Judged on a random {judged:,} of the {surveyed:,} surveyed students."] * (judged < surveyed)
    if accuracy.comparison.answers.listed is not None:
        notes.append(
            "The survey marks some pairs as not friends, so only the pairs that it lists are judged."
        )
    if accuracy.fit:
        notes.append(f"S-EBA fitted to the whole survey: {fitted_options(accuracy.fit.parameters)}")
    tell(filter(None, [*notes, accuracy.unfitted]))
    print(accuracy.summary.to_string(index=False, float_format="{:.3f}".format, na_rep=""))
