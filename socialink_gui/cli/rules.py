"""`socialink rules`: biclusters and association rules."""

import argparse
import math
from dataclasses import replace

from socialink.data.export import write_table
from socialink.data.reading.summary import counted
from socialink.data.scope import Scope
from socialink.patterns.analysis import EVERYONE, Patterns, find_patterns
from socialink.patterns.parameters import AprioriParameters, PatternParameters
from socialink.patterns.recommend import recommend
from socialink.progress import Progress
from socialink.study import Study
from socialink.wifi.parameters import CleaningParameters
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_parameters
from socialink_gui.cli.terminal import tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="the rules, as CSV or xlsx")
    parser.add_argument("--details", action="store_true", help="add each rule's counts and tests")
    parser.add_argument("--members", metavar="FILE", help="also write each student's bicluster")
    parser.add_argument("--motifs", metavar="FILE", help="also write each bicluster's places")
    parser.add_argument("--suggestions", metavar="FILE", help="also write ten suggested places per student")
    parser.add_argument("--like-window", action="store_true", help="start from the window's settings")
    add_parameters(parser, AprioriParameters)
    for name in ("implied", "chance"):
        parser.add_argument(
            f"--no-hide-{name}",
            dest=f"{PatternParameters.key}.hide_{name}",
            action="store_false",
            default=argparse.SUPPRESS,
            help=f"with --like-window: keep {name} rules",
        )
    # Settings are stored, and copied from the window, as changes to the window's defaults.
    groups = [each for each in parser.get_default("parameter_groups") if each is not AprioriParameters]
    parser.set_defaults(parameter_groups=(*groups, PatternParameters))
    add_parameters(parser, Scope, CleaningParameters, skip=("student", "mask_others"))


def _parameters(arguments: argparse.Namespace, study: Study) -> PatternParameters:
    """The options given, then the command's own defaults, then the project's settings."""
    window, command = vars(PatternParameters()), vars(AprioriParameters())
    defaults = {
        name: value
        for name, value in command.items()
        if value != window[name] and f"{PatternParameters.key}.{name}" not in arguments
    }
    return replace(study.get(PatternParameters), **({} if arguments.like_window else defaults))


def _summary(patterns: Patterns) -> list[str]:
    rules, matrix = patterns.rules, patterns.matrix
    lines = [
        f"{counted(len(rules), 'rule')} from {counted(len(matrix.students), 'student')} "
        f"and {counted(len(patterns.biclusters), 'bicluster')}."
    ]
    if not patterns.parameters.min_support:
        support = patterns.searches["min_support"][0]
        lines.append(
            "There are too few students to choose a support: give --min-support."
            if math.isnan(support)
            else f"The minimum support over all students was set to {support:.3g}."
        )
    if chance := int((~rules["clear"]).sum()):
        lines.append(f"{chance:,} of them are not above chance; --hide-chance leaves those out.")
    for search in patterns.shortened().itertuples():
        where = "Over all students" if search.bicluster == EVERYONE else f"In bicluster {search.bicluster}"
        lines.append(
            f"{where} there were too many rules: kept those of up to {search.max_items} items "
            f"with a support of {search.min_support:.3g} or more."
        )
    return lines


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    study = load_study(arguments, progress)
    patterns = study.run(find_patterns, study.checkins(), _parameters(arguments, study))
    shown = study.shown(patterns.matrix.students)
    write_table(patterns.table(arguments.details), arguments.out, progress)
    if arguments.members:
        write_table(patterns.membership()[shown].reset_index(), arguments.members, progress)
    if arguments.motifs:
        write_table(patterns.motifs(), arguments.motifs, progress)
    if arguments.suggestions:
        suggestions = recommend(patterns, patterns.matrix.students[shown], progress=progress)
        write_table(suggestions, arguments.suggestions, progress)
    tell(_summary(patterns))
