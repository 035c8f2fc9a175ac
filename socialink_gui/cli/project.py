"""`socialink project`: show or change a project."""

import argparse
from dataclasses import replace
from datetime import date, timedelta

from socialink.data.export import write_table
from socialink.data.project.identifying import identify
from socialink.data.project.project import Project
from socialink.data.project.storage import save_project
from socialink.data.reading.options import checked_zone
from socialink.data.reading.summary import full_summary, skipped_rows
from socialink.data.scope import parse_day_ranges
from socialink.errors import InputError
from socialink.progress import Progress
from socialink_gui.cli.inputs import pairs
from socialink_gui.cli.passphrase import new_passphrase, unlock_project

_MOST_DAYS = 40_000
_REPEATABLE = {
    "--look-up": ("ID", "print the code of the student with this real id"),
    "--erase": ("ID", "erase a student, by real id or code, now and from later imports"),
    "--exclude-days": ("DAY[..DAY]", "leave out a day or a range of days, like 2025-03-03..2025-03-07"),
    "--include-days": ("DAY[..DAY]", "use excluded days again"),
    "--exclude-place": ("PLACE", "leave out the records at a place, also in later imports"),
    "--include-place": ("PLACE", "use an excluded place again"),
    "--rename": ("OLD=NEW", "rename or merge a place"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT")
    for option, (metavar, explanation) in _REPEATABLE.items():
        parser.add_argument(option, action="append", default=[], metavar=metavar, help=explanation)
    parser.add_argument(
        "--remove-source",
        action="append",
        default=[],
        type=int,
        metavar="NUMBER",
        help="remove a source, by its number in the summary",
    )
    parser.add_argument(
        "--list", metavar="FILE", help="with --look-up: also print the student's row in this student list"
    )
    parser.add_argument("--timezone", metavar="ZONE", help="the zone for Unix and UTC times")
    parser.add_argument("--skipped", metavar="FILE", help="write each skipped row's file, line and reason")
    protection = parser.add_mutually_exclusive_group()
    protection.add_argument("--encrypt", action="store_true", help="set or change the passphrase")
    protection.add_argument("--decrypt", action="store_true", help="remove the passphrase")


def _days(ranges: list[str]) -> set[date]:
    days: set[date] = set()
    for first, last in parse_day_ranges(",".join(ranges)):
        if (length := (last - first).days + 1) > _MOST_DAYS:
            raise InputError(f"{first}..{last} is over {_MOST_DAYS:,} days long.")
        days |= {first + timedelta(offset) for offset in range(length)}
    return days


def _changed(project: Project, arguments: argparse.Namespace) -> Project:
    for name in arguments.erase:
        project = project.erasing(name)
    for number in sorted(set(arguments.remove_source), reverse=True):
        project = project.without_source(number - 1)
    if arguments.rename:
        project = project.renaming(dict(pairs(arguments.rename, "--rename 'Gate in=Gate'")))
    if arguments.exclude_place or arguments.include_place:
        project = project.excluding_places(arguments.exclude_place, again=arguments.include_place)
    if arguments.exclude_days or arguments.include_days:
        days = {*project.excluded_days, *_days(arguments.exclude_days)} - _days(arguments.include_days)
        project = replace(project, excluded_days=tuple(sorted(days)))
    return replace(project, timezone=checked_zone(arguments.timezone)) if arguments.timezone else project


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    opened, passphrase = unlock_project(arguments.project, progress)
    codes = [opened.look_up(name) for name in arguments.look_up]
    if arguments.list:
        if not codes:
            raise InputError("--list needs --look-up and a student's code.")
        rows = [identify(opened, code, arguments.list, progress) for code in codes]
        codes = ["\t".join([code, *row.values()]) for code, row in zip(codes, rows, strict=True)]
    project = _changed(opened, arguments)
    assembly = project.assembly(progress)
    if project is not opened or arguments.encrypt or arguments.decrypt:
        passphrase = new_passphrase() if arguments.encrypt else "" if arguments.decrypt else passphrase
        save_project(project, arguments.project, passphrase, progress)
    if arguments.skipped:
        write_table(skipped_rows(assembly), arguments.skipped, progress)
    privacy = "Ids are replaced with codes." if project.coded else "Ids are as they were imported."
    erased = [f"Erased {opened.look_up(name)}." for name in arguments.erase]
    print(*(codes or [*erased, *full_summary(assembly), privacy]), sep="\n")
