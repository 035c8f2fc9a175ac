"""The options with which every command names its files, and the loading of them."""

import argparse
import re
import sys
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from socialink.data.project.format import is_project
from socialink.data.reading.assembly import assemble
from socialink.data.reading.batches import find_pictures
from socialink.data.reading.files import gather, read_plain_table
from socialink.data.reading.options import DATE_ORDERS, TIME_NUMBERS, ImportOptions
from socialink.data.reading.profiles import load_profile
from socialink.data.reading.source import Source
from socialink.data.reading.summary import counted, summary_lines
from socialink.data.reading.vocabulary import KINDS
from socialink.data.scope import Scope
from socialink.errors import InputError
from socialink.parameters import Settings
from socialink.progress import Progress
from socialink.study import Study
from socialink_gui.cli.options import settings_from
from socialink_gui.cli.passphrase import unlock_project
from socialink_gui.cli.terminal import tell

# A long number that is no line number, or the digits in a file's name.
_MAY_BE_ID = re.compile(r"(?<![Ll]ine )(?<!\d)\d{5,}|\d+(?=\S*\.[A-Za-z])")
_STATED_KINDS = {
    "students": "a student list: class, other ids, grades",
    "survey": "known friendships or relationships",
    "places": "each place's or access point's building and type",
    "devices": "each device's owner",
    "groups": "groups of students, one a line",
    "sightings": "when each tag was heard",
    "positions": "positions: tables, i-gotU or GPX",
}


def _add(group: Any, name: str, help: str, **details: Any) -> None:
    # Its own prefix keeps a command's options apart from these.
    details.setdefault("default", argparse.SUPPRESS)
    group.add_argument("--" + name.replace("_", "-"), dest=f"input.{name}", help=help, **details)


def add_table_options(parser: argparse.ArgumentParser) -> Any:
    """The options that hold for any table."""
    group = parser.add_argument_group("reading files")
    _add(group, "header_row", "the header's line, or 0 for none", type=int, metavar="LINE")
    _add(group, "sheet", "read only this sheet of a workbook", metavar="NAME")
    _add(group, "encoding", "for text that is not UTF-8, UTF-16, GBK or Windows-1252", metavar="NAME")
    _add(group, "decimal", "the decimal mark, where a file leaves it open", metavar=".|,")
    _add(
        group,
        "where",
        "keep only some rows, like Access=1 or 'Type!=top-up|refund'",
        action="append",
        metavar="FILTER",
    )
    return group


def add_inputs(parser: argparse.ArgumentParser, metavar: str = "FILE") -> None:
    """Add FILE..., the files of a stated kind such as --students, and the options for reading."""
    parser.add_argument("files", nargs="+", metavar=metavar, help="tables, folders of them, or a project")
    stated = parser.add_argument_group("more files")
    for kind, explanation in _STATED_KINDS.items():
        how = {"nargs": "+", "action": "extend"} if kind == "positions" else {"action": "append"}
        _add(stated, kind, explanation, metavar="FILE", **how)
    group = add_table_options(parser)
    _add(
        group,
        "columns",
        "roles by header or by position from 1, like student=1,time=Date,place=5; "
        "student={file} takes the file's name, and place==Library a constant",
        action="append",
        metavar="ROLE=COLUMN,...",
    )
    _add(group, "kind", "the kind of table, if it is not recognised", choices=list(KINDS))
    _add(
        group,
        "timezone",
        "for Unix and UTC times, like Europe/Amsterdam (default: this computer's)",
        metavar="ZONE",
    )
    _add(group, "date_order", "for dates like 03/04/2025", choices=list(DATE_ORDERS))
    _add(group, "time_format", f"like %%d.%%m.%%Y, or {', '.join(TIME_NUMBERS)}", metavar="FORMAT")
    _add(group, "years", "for dates with no year: 2013, or by term 1=2013,2=2014", metavar="YEARS")
    _add(group, "rename", "rename or merge a place", action="append", metavar="OLD=NEW")
    _add(group, "keep_midnight", "believe a pile of times at exactly 0:00", action="store_true")
    _add(group, "keep_top_ups", "count top-ups and refunds as visits", action="store_true")
    _add(group, "profile", "start from saved import options", metavar="NAME")
    _add(group, "fresh", "ignore a project's saved values of this command's options", action="store_true")
    parser.set_defaults(input_parser=parser)


def _given(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        name.removeprefix("input."): value
        for name, value in vars(arguments).items()
        if name.startswith("input.")
    }


def pairs(items: Iterable[str], example: str) -> list[tuple[str, str]]:
    parts = [item.partition("=") for item in items]
    if wrong := [name for name, equals, _ in parts if not equals]:
        raise InputError(f"Cannot understand {wrong[0]!r}. Write it like {example}.")
    return [(name.strip(), value.strip()) for name, _, value in parts]


def import_options(arguments: argparse.Namespace) -> ImportOptions:
    """The profile, if one was named, with the options that were given laid over it."""
    given = _given(arguments)
    options = load_profile(given["profile"]) if "profile" in given else ImportOptions()
    columns: dict[str, list[str]] = {}
    items = [item for text in given.get("columns", ()) for item in text.split(",") if item]
    for role, column in pairs(items, "--columns student=1,time=Date,place=5"):
        columns.setdefault(role.lower(), []).append(column)
    given["columns"] = {**options.columns, **columns}
    given["rename"] = {**options.rename, **dict(pairs(given.get("rename", ()), "--rename 'Gate in=Gate'"))}
    return replace(
        options, **{field.name: given[field.name] for field in fields(options) if field.name in given}
    )


def _discreet(message: str) -> str:
    """Without the digits that may be ids, unless it goes to a terminal: anything else may be a log."""
    on_screen = all(stream is not None and stream.isatty() for stream in (sys.stdout, sys.stderr))
    return message if on_screen else _MAY_BE_ID.sub(lambda found: "#" * len(found[0]), message)


def read_inputs(
    arguments: argparse.Namespace, files: list[str], progress: Progress, coded: bool = False
) -> tuple[list[Source], list[str]]:
    """The sources in `files` and in the options such as --students, and why any file was left out."""
    given = _given(arguments)
    if not files and (stray := {"columns", "where", "kind", "years", "rename"} & set(given)):
        raise InputError(f"--{min(stray)} is for files that are being read, not for a project.")
    by_kind = {kind: given.get(kind) for kind in _STATED_KINDS}
    shown = _discreet if coded else str
    try:
        sources, left_out = gather(files, by_kind, import_options(arguments), progress)
    except InputError as error:
        error.args = (shown(str(error)),)
        raise
    return sources, [*map(shown, left_out)]


def split_files(files: list[str]) -> tuple[str | None, list[str]]:
    """The project among `files`, if there is one, and the others."""
    projects = [name for name in files if is_project(name)]
    if len(projects) > 1:
        raise InputError("Give one project at a time.")
    return next(iter(projects), None), [name for name in files if name not in projects]


def _saved_settings(saved: Settings, arguments: argparse.Namespace) -> Settings:
    """A project's settings without its filters, and with --fresh without those that have options."""
    options = {action.dest for action in arguments.input_parser._actions}
    kept: dict[str, dict[str, Any]] = {}
    used = []
    for key, values in saved.values.items():
        for name, value in values.items():
            has_option = f"{key}.{name}" in options
            if key != Scope.key and not (has_option and "fresh" in _given(arguments)):
                kept.setdefault(key, {})[name] = value
                used += [f"{name}={value}"] * (has_option and f"{key}.{name}" not in vars(arguments))
    tell([f"Using the project's settings {', '.join(used)}; --fresh ignores them."] if used else [])
    return Settings(kept)


def load_study(arguments: argparse.Namespace, progress: Progress) -> Study:
    """The files or project that `add_inputs` asked for, with the command's parameters applied."""
    path, files = split_files(arguments.files)
    timezone = import_options(arguments).timezone
    if path is None:
        settings = settings_from(arguments, Settings())
        sources, left_out = read_inputs(arguments, files, progress)
        assembly = assemble(sources, timezone, progress=progress)
        tell([*summary_lines(assembly), *left_out])
        return Study(replace(assembly.data, attachments=find_pictures(files, sources)), settings, progress)
    project, _ = unlock_project(path, progress)
    settings = settings_from(arguments, _saved_settings(project.settings, arguments))
    sources, left_out = read_inputs(arguments, files, progress, project.coded)
    if sources or timezone:
        project = project.adding(sources, timezone, progress=progress)
        tell([*summary_lines(project.assembly(progress)), *left_out])
    return Study(project.dataset(progress), settings, progress)


def load_table(
    path: str, text_columns: Iterable[str], arguments: argparse.Namespace, progress: Progress
) -> pd.DataFrame:
    """Any table, read with the options of `add_table_options`."""
    table, skipped = read_plain_table(path, text_columns, import_options(arguments), progress)
    tell(
        f"Skipped {counted(len(rows), 'row')}, first line {rows['line'].iloc[0]}: {reason}."
        for reason, rows in skipped.groupby("reason")
    )
    tell(table.attrs.pop("notes"))
    return table
