"""`socialink why`: one pair's meetings against chance."""

import argparse

from socialink.progress import Progress
from socialink.ties.evidence.why import explain_tie
from socialink.ties.parameters import TieParameters
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_tie_options
from socialink_gui.cli.outputs import write_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--pair", required=True, nargs=2, metavar="ID", help="the two students")
    parser.add_argument("--out", metavar="DIR", help="a folder for meetings.csv, days.csv and places.csv")
    unused = [name for name in TieParameters.declarations() if name != "gamma"]
    add_tie_options(parser, skip=(*unused, "student", "school_class"))


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    study = load_study(arguments, progress)
    first, second = arguments.pair
    gamma = study.get(TieParameters).gamma
    why = explain_tie(study.log(), first, second, gamma, study.data.students, study.progress)
    if arguments.out:
        tables = {"meetings": why.meetings, "days": why.by_day(), "places": why.by_place()}
        write_folder(tables, arguments, progress)
    print(why.sentence)
    print(f"Strength {why.strength:.3f}, q-value {why.q_value:.3g}.")
