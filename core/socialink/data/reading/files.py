"""Reading files from Python."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.project.format import is_project
from socialink.data.reading.assembly import Assembly, assemble
from socialink.data.reading.batches import find_pictures, read_sources
from socialink.data.reading.formats import open_sheets
from socialink.data.reading.layout import Layout, find_column
from socialink.data.reading.options import ImportOptions
from socialink.data.reading.rows import Rows
from socialink.data.reading.source import Source
from socialink.data.reading.values import clean_id
from socialink.data.reading.vocabulary import KINDS
from socialink.errors import InputError
from socialink.progress import SILENT, Progress

Paths = str | Path | Iterable[str | Path] | None


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths or ())


def gather(
    paths: Paths, by_kind: Mapping[str, Paths], options: ImportOptions, progress: Progress = SILENT
) -> tuple[list[Source], list[str]]:
    """Read `paths` with `options`, and files of a stated kind with the options that hold for any file."""
    general = ImportOptions(
        date_order=options.date_order,
        decimal=options.decimal,
        years=options.years,
        rename=options.rename,
        keep_top_ups=options.keep_top_ups,
    )
    sources: list[Source] = []
    left_out: list[str] = []
    for kind, files in {"": paths, **by_kind}.items():
        if files := _listed(files):
            found, unread = read_sources(files, replace(general, kind=kind) if kind else options, progress)
            sources += found
            left_out += [f"Left out: {reason}" for reason in unread]
    return sources, left_out


def read_with_summary(
    *paths: str | Path, options: ImportOptions | None = None, progress: Progress = SILENT, **choices: Any
) -> Assembly:
    """Like `read`, but the result also holds what `socialink.data.reading.summary` describes."""
    if any(map(is_project, paths)):
        from socialink.data.project.storage import open_project

        if len(paths) > 1 or options or set(choices) - {"passphrase"}:
            raise InputError("Read a project alone. To add files to it, use open_project and Project.adding.")
        return open_project(paths[0], choices.get("passphrase", ""), progress).assembly(progress)
    by_kind = {kind: choices.pop(kind) for kind in KINDS if kind in choices}
    options = replace(options or ImportOptions(), **choices)
    sources, left_out = gather(paths, by_kind, options, progress)
    assembly = assemble(sources, options.timezone, progress=progress)
    data = replace(assembly.data, attachments=find_pictures(paths, sources))
    return replace(assembly, data=data, notes=(*assembly.notes, *left_out))


def read(
    *paths: str | Path, options: ImportOptions | None = None, progress: Progress = SILENT, **choices: Any
) -> Dataset:
    """Read files and folders, working out each file's kind and columns. Ids stay as they are.

    A keyword that names a kind states the kind of its file or files, as in `students="list.xlsx"`,
    `survey=...` or `positions=[...]`. Any other keyword is a field of `ImportOptions`, as in
    `columns={"student": "Card"}` or `timezone="Europe/Amsterdam"`.

    A project file gives the data that it holds, and takes only `passphrase`.
    """
    return read_with_summary(*paths, options=options, progress=progress, **choices).data


def read_plain_table(
    path: str | Path,
    text_columns: Iterable[str] = (),
    options: ImportOptions | None = None,
    progress: Progress = SILENT,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Any table, and the `line` and `reason` of each row that was skipped.

    A column is numeric if nearly all its filled cells are numbers, unless it is among `text_columns`.
    With no header, the columns are named "1", "2" and so on. Of a workbook, the largest sheet is read.
    `table.attrs["notes"]` says which cells were emptied because they were not numbers.
    """
    options = options or ImportOptions()
    sheet = max(open_sheets(Path(path), options), key=lambda sheet: len(sheet.sample) * len(sheet.header))
    as_text = {find_column(sheet, name) for name in text_columns}
    rows = Rows([sheet], Layout("", {"attribute": list(range(len(sheet.header)))}), options, progress)
    skipped = rows.skipped()
    columns = {
        name: pd.Series(rows.labels("", clean_id, column)).astype("str")
        if column in as_text
        else rows.numbers_or_text(column)
        for column, name in enumerate(sheet.header)
    }
    table = pd.DataFrame(columns)[rows.kept()].reset_index(drop=True)
    table.attrs["notes"] = rows.notes
    return table, skipped[["line", "reason"]]
