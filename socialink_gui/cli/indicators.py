"""`socialink indicators`: each student's behaviour indicators and effort group."""

import argparse

from socialink.behaviour.parameters import EffortParameters, IndicatorParameters, PlaceParameters
from socialink.data.export import write_table
from socialink.data.reading.summary import counted
from socialink.errors import InputError
from socialink.progress import Progress
from socialink_gui.cli import options
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.terminal import tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="a row for each student (.csv or .xlsx)")
    parser.add_argument(
        "--meanings", metavar="FILE", help="also write each indicator's meaning and quartiles"
    )
    parser.add_argument("--profiles", metavar="FILE", help="also write each effort group's share and medians")
    options.add_parameters(parser, IndicatorParameters, EffortParameters, PlaceParameters)
    options.add_tie_options(parser, skip=("student", "all_pairs", "method"))


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    from socialink.behaviour.effort import find_effort_groups

    study = load_study(arguments, progress)
    indicators = study.indicators()
    table, shown = indicators.table, study.shown(indicators.table.index)
    try:
        groups = find_effort_groups(indicators, study.get(EffortParameters), progress)
    except InputError as error:
        if arguments.profiles:
            raise
        tell([str(error)])
    else:
        table = table.assign(**groups.members())
        if arguments.profiles:
            write_table(
                groups.summary(shown).join(groups.medians.add_prefix("median_"), on="group"),
                arguments.profiles,
            )
    write_table(table[shown].reset_index(), arguments.out, progress)
    if arguments.meanings:
        write_table(indicators.summary(shown), arguments.meanings)
    print(f"{counted(indicators.table.shape[1], 'indicator')} for {counted(shown.sum(), 'student')}.")
