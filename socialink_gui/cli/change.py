"""`socialink change`: what changed between two periods."""

import argparse

from socialink.progress import Progress
from socialink.students.parameters import ChangeParameters
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_parameters, add_tie_options
from socialink_gui.cli.outputs import write_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--out",
        required=True,
        metavar="DIR",
        help="a folder for periods.csv, students.csv, ties.csv and groups.csv",
    )
    add_parameters(parser, ChangeParameters)
    add_tie_options(parser)


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    study = load_study(arguments, progress)
    people = study.company().students
    change = study.change().about(people[study.shown(people)])
    write_folder(change.tables(), arguments, progress)
