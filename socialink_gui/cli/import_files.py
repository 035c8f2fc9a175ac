"""`socialink import`: read files into a new or an existing project."""

import argparse
from dataclasses import replace
from pathlib import Path

from socialink.data.export import write_table
from socialink.data.project.outcome import outcome_of
from socialink.data.project.project import Project
from socialink.data.project.storage import save_project
from socialink.data.reading.batches import find_pictures
from socialink.data.reading.profiles import save_profile
from socialink.data.reading.summary import full_summary, skipped_rows
from socialink.errors import InputError
from socialink.progress import Progress
from socialink_gui.cli.inputs import add_inputs, import_options, read_inputs, split_files
from socialink_gui.cli.passphrase import new_passphrase, unlock_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--out", required=True, metavar="PROJECT", help="the project; if it exists, the files are added to it"
    )
    parser.add_argument(
        "--keep-ids",
        action="store_true",
        help="the ids are already anonymous: do not replace them with codes",
    )
    parser.add_argument(
        "--replace",
        action="store_true",
        help="first remove the project's sources; erased students stay erased",
    )
    parser.add_argument("--encrypt", action="store_true", help="protect the project with a passphrase")
    parser.add_argument("--skipped", metavar="FILE", help="write each skipped row's file, line and reason")
    parser.add_argument("--save-profile", metavar="NAME", help="save the reading options, for --profile")


def _starting_point(
    path: str | None, arguments: argparse.Namespace, progress: Progress
) -> tuple[Project, str]:
    out = Path(arguments.out)
    exists = out.is_file() and out.stat().st_size > 0
    if path and exists and not (Path(path).exists() and out.samefile(path)) and not arguments.replace:
        raise InputError(f"{out} exists. Add --replace to write a copy of {path} over it.")
    if not path and not exists:
        return Project(coded=not arguments.keep_ids), ""
    project, passphrase = unlock_project(path or arguments.out, progress)
    if arguments.replace and not path:
        project = replace(project, sources=(), simulated=False)
    if project.coded == arguments.keep_ids:
        if project.sources or project.erased.marks:
            state = (
                "has codes, so leave out --keep-ids" if project.coded else "keeps its ids, so add --keep-ids"
            )
            raise InputError(f"{path or out} {state}, or import into a new project.")
        project = replace(project, coded=not arguments.keep_ids)
    return project, passphrase


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    path, files = split_files(arguments.files)
    project, passphrase = _starting_point(path, arguments, progress)
    passphrase = new_passphrase() if arguments.encrypt and not passphrase else passphrase
    options = import_options(arguments)
    sources, left_out = read_inputs(arguments, files, progress, project.coded)
    before = project
    project = project.adding(sources, options.timezone, find_pictures(files, sources), progress)
    assembly = project.assembly(progress)
    save_project(project, arguments.out, passphrase, progress)
    if arguments.skipped:
        write_table(skipped_rows(assembly), arguments.skipped, progress)
    if arguments.save_profile:
        save_profile(arguments.save_profile, options)
    print(*full_summary(assembly), *left_out, sep="\n")
    print(outcome_of(before, sources, project))
