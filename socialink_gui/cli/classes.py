"""`socialink classes`: each class's cohesion, mixing and bridges."""

import argparse

import pandas as pd

from socialink.data.export import write_table
from socialink.data.scope import Scope
from socialink.network.parameters import NetworkParameters
from socialink.progress import Progress
from socialink.students.parameters import StatusParameters
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_parameters, add_tie_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="a .csv or .xlsx table, a row per class")
    parser.add_argument(
        "--bridges", metavar="FILE", help="also list every student with ties into other groups"
    )
    add_parameters(parser, NetworkParameters, StatusParameters)
    add_tie_options(parser)


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    study = load_study(arguments, progress)
    classes, chosen = study.classes(), study.get(Scope).school_class
    bridges = classes.bridges[study.shown(pd.Index(classes.bridges["student"]))]
    write_table(
        classes.table[classes.table["class"] == chosen] if chosen else classes.table, arguments.out, progress
    )
    if arguments.bridges:
        write_table(bridges, arguments.bridges, progress)
