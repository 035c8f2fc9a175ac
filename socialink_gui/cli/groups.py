"""`socialink groups`: each student's group, or the whole network."""

import argparse
from pathlib import Path

from socialink.data.export import write_table
from socialink.network.parameters import NetworkParameters
from socialink.progress import Progress
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_parameters, add_tie_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--out",
        required=True,
        metavar="FILE",
        help="a .csv or .xlsx table of students, or a .graphml or .gexf network",
    )
    add_parameters(parser, NetworkParameters)
    add_tie_options(parser)


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    study = load_study(arguments, progress)
    if Path(arguments.out).suffix.lower() in (".graphml", ".gexf"):
        study.write_network(arguments.out)
    else:
        write_table(study.members()[study.shown(study.network().students)], arguments.out, progress)
