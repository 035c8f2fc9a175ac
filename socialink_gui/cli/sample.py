"""`socialink sample`: a simulated sample, as files to try the commands on."""

import argparse

from socialink.progress import Progress
from socialink.samples import SAMPLES, write_sample


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=list(SAMPLES))
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write into")


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    write_sample(arguments.name, arguments.out)
