"""`socialink students`: each student's status and ties."""

import argparse

import pandas as pd

from socialink.data.export import write_table
from socialink.network.parameters import NetworkParameters
from socialink.progress import Progress
from socialink.students.parameters import StatusParameters
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_parameters, add_tie_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--out", required=True, metavar="FILE", help="a .csv or .xlsx table, a row per student"
    )
    add_parameters(parser, StatusParameters, NetworkParameters)
    add_tie_options(parser)


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    study = load_study(arguments, progress)
    table = study.students()
    write_table(table[study.shown(pd.Index(table["student"]))], arguments.out, progress)
