"""`socialink report`: a PDF for the school, a class, a student or a schoolyard study."""

import argparse
from dataclasses import replace

from socialink.data.reading.summary import counted
from socialink.errors import InputError
from socialink.network.parameters import NetworkParameters
from socialink.progress import Progress
from socialink.schoolyard.parameters import ClusterParameters, ProximityParameters
from socialink.students.parameters import ChangeParameters, StatusParameters
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_parameters, add_tie_options
from socialink_gui.cli.terminal import tell
from socialink_gui.launch import check_system
from socialink_gui.report.parameters import ReportParameters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--out", metavar="FILE", help="the PDF to write; with --every-class, a folder")
    parser.add_argument("--every-class", action="store_true", help="write one report for each class")
    parser.add_argument("--list-sections", action="store_true", help="name the sections, and write nothing")
    add_parameters(parser, ReportParameters, NetworkParameters, StatusParameters, ChangeParameters)
    add_parameters(parser, ProximityParameters, ClusterParameters)
    add_tie_options(parser, skip=("all_pairs",))


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    if not arguments.out and not arguments.list_sections:
        raise InputError("Say where to write the report, like --out report.pdf.")
    check_system(on_screen=False)
    from socialink_gui.report.content import offered_sections
    from socialink_gui.report.writing import write_class_reports, write_report

    study = load_study(arguments, progress)
    if arguments.every_class:
        study = study.using(replace(study.get(ReportParameters), subject="class"))
    offers = offered_sections(study)
    named = [key for name in ("add", "leave_out") for key in getattr(arguments, f"report.{name}", ())]
    if unknown := set(named) - {offer.key for offer in offers}:
        raise InputError(f"This report has no section {min(unknown)}. See --list-sections.")
    if arguments.list_sections:
        for offer in offers:
            print(f"{offer.key:40}{'included' if offer.chosen else 'optional':10}{offer.title}")
    elif arguments.every_class:
        tell([f"Wrote {counted(len(write_class_reports(study, arguments.out)), 'report')}."])
    else:
        tell(f"Left out {title}. {reason}" for title, reason in write_report(study, arguments.out).left_out)
