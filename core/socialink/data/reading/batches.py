"""Sorting files and folders into batches of one layout, and reading a batch as a source."""

import hashlib
import os
import re
import zlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from socialink.data.reading import limits
from socialink.data.reading.formats import open_sheets, reading
from socialink.data.reading.layout import Layout, Origin, fixed_value
from socialink.data.reading.lists import read_list
from socialink.data.reading.logs import read_log
from socialink.data.reading.non_visits import OnlyTopUps
from socialink.data.reading.options import CONSTANT, FILE_NAME, FOLDER_NAME, ImportOptions, NeedsChoice
from socialink.data.reading.proposal import check_layout, propose
from socialink.data.reading.results import is_result
from socialink.data.reading.rows import Rows
from socialink.data.reading.sheet import Sheet, header_score
from socialink.data.reading.source import Source, in_brief
from socialink.data.reading.vocabulary import KINDS, ROLE_TITLES
from socialink.errors import InputError
from socialink.progress import SILENT, Progress

_TABLE_SUFFIXES = {"", ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".log", ".gz", ".gpx", ".parquet"}
_TABLE_SUFFIXES |= {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}

_PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".svg", ".pdf"}
_REFUSED = re.compile(r"(?i)(access |toegang )?(denied|refused|declined|geweigerd)|禁止|拒绝")
FILTER_ADVICE = "To leave them out, import it again with a row filter."
_PLAN_NAME = re.compile(r"(?i)plan|map|yard|plattegrond|plein|平面图")


@dataclass(frozen=True, eq=False)
class Batch:
    """Sheets that are read as one: they share a layout, a date order and a decimal mark."""

    sheets: tuple[Sheet, ...]
    layout: Layout
    options: ImportOptions
    # Found in a folder or among a workbook's sheets, not named by the user: it may be no table at all.
    optional: bool = False
    # The folder that holds all files of the import.
    root: Path | None = None

    @property
    def label(self) -> str:
        return in_brief([sheet.name for sheet in self.sheets])


def _files(paths: Iterable[str | Path]) -> dict[Path, bool]:
    """Each file, and whether it was only found in a folder."""
    files: dict[Path, bool] = {}
    for path in map(Path, paths):
        if not path.is_dir():
            files[path] = False
            continue
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in _TABLE_SUFFIXES
            and file.is_file()
            and not any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(path).parts)
        ]
        if not found:
            raise InputError(f"The folder {path} holds no tables.")
        files = dict.fromkeys(found, True) | files
    return files


def _options_for(sheet: Sheet, options: ImportOptions, alone: bool) -> ImportOptions:
    """A log's columns and filters are not meant for a list that is read along with it."""
    if alone or options.kind or not (options.columns or options.where):
        return options
    plain = replace(options, columns={}, where=())
    own = propose(sheet, plain)
    is_list = own.kind and not KINDS[own.kind].is_log and not own.missing()
    return (
        plain
        if is_list
        and not (options.columns and set(options.columns) <= set(own.roles) and len(options.columns) > 1)
        else options
    )


def find_batches(
    paths: Iterable[str | Path], options: ImportOptions, progress: Progress = SILENT
) -> tuple[list[Batch], list[str]]:
    """Look at the start of each file. Also returns why any file in a folder was left out."""
    paths = list(paths)
    files = _files(paths)
    root = (
        Path(os.path.commonpath([file.resolve().parent for file in files]))
        if len({file.resolve().anchor for file in files}) == 1
        else None
    )
    alike: dict[object, list[tuple[Sheet, bool]]] = {}
    left_out = []
    for done, (path, in_folder) in enumerate(files.items()):
        progress.report("Opening the files", done / len(files))
        try:
            sheets = open_sheets(path, options)
            if options.kind == "groups" and options.header_row is None and header_score(sheets[0].header) < 1:
                sheets = open_sheets(path, replace(options, header_row=0))
        except InputError as error:
            if not in_folder:
                raise
            left_out.append(str(error))
            continue
        for sheet in sheets:
            if not options.kind and is_result(sheet.header):
                left_out.append(f"{sheet.name} is a result that Socialink wrote, not data to read.")
                continue
            # With a header, only a file's name can make its layout differ from that of its fellows.
            own = propose(
                replace(sheet, sample=[]) if sheet.header_row else sheet, ImportOptions(kind=options.kind)
            )
            key = (
                sheet.header,
                bool(sheet.header_row),
                sheet.decimal,
                own.kind,
                repr(own.roles) if sheet.header_row else "",
            )
            alike.setdefault(key, []).append((sheet, in_folder or len(sheets) > 1))
    batches = []
    for found in alike.values():
        sheets = [sheet for sheet, _ in found]
        optional = all(flag for _, flag in found)
        fullest = max(sheets, key=lambda sheet: len(sheet.sample))
        try:
            chosen = _options_for(fullest, options, len(alike) == 1)
            batches.append(
                Batch(
                    (fullest, *(sheet for sheet in sheets if sheet is not fullest))
                    if not sheets[0].sample
                    else tuple(sheets),
                    propose(fullest, chosen),
                    chosen,
                    optional,
                    root,
                )
            )
        except InputError as error:
            if not optional:
                raise
            left_out.append(str(error))
    if any(batch.layout.kind == "positions" for batch in batches):
        left_out += [
            f"{file.name} is over the limit of {limits.PICTURE_BYTES >> 20} MB for a floor plan."
            for file, fits in _plans(paths).items()
            if not fits
        ]
    return batches, left_out


def _without_copies(sheets: Sequence[Sheet], layout: Layout, progress: Progress) -> dict[str, Sheet]:
    """Sheets by a checksum of their file, and of any value that its name gives to a role."""
    distinct: dict[str, Sheet] = {}
    for sheet in sheets:
        checksum = size = 0
        with reading(sheet.path), sheet.path.open("rb") as file:
            while data := file.read(1 << 22):
                progress.check()
                checksum, size = zlib.crc32(data, checksum), size + len(data)
        fixed = [
            fixed_value(origin, role, sheet)
            for role, origins in layout.roles.items()
            for origin in origins
            if isinstance(origin, str)
        ]
        distinct.setdefault(repr((checksum, size, sheet.tab, fixed)), sheet)
    return distinct


def _plans(paths: Iterable[str | Path]) -> dict[Path, bool]:
    """The picture in these folders that may be the floor plan, and whether it is small enough."""
    found = (file for path in map(Path, paths) if path.is_dir() for file in sorted(path.iterdir()))
    pictures = [file for file in found if file.suffix.lower() in _PICTURE_SUFFIXES and file.is_file()]
    # Among other pictures, such as results and photographs, only one named as a plan is taken.
    plans = [file for file in pictures if _PLAN_NAME.search(file.stem)] or pictures * (len(pictures) == 1)
    return {file: file.stat().st_size <= limits.PICTURE_BYTES for file in plans[:1]}


def find_pictures(paths: Iterable[str | Path], sources: Sequence[Source]) -> dict[str, bytes]:
    """The floor plan in folders that hold positions."""
    for file, fits in _plans(paths).items():
        if fits and any(source.kind == "positions" for source in sources):
            with reading(file):
                return {file.name: file.read_bytes()}
    return {}


def suggested_filter(batch: Batch) -> tuple[str, list[str]] | None:
    """A column and its values that mark refused swipes in the first rows, if none is filtered."""
    sheet = batch.sheets[0]
    for column, name in enumerate(sheet.header[:50] if batch.layout.kind == "checkins" else ()):
        if not batch.options.where and (values := sorted({*filter(_REFUSED.match, sheet.values(column))})):
            return name, values
    return None


def _whence(origin: Origin) -> str:
    if isinstance(origin, int):
        return f"in column {origin + 1}"
    named = {FILE_NAME: "from the file's name", FOLDER_NAME: "from the folder's name"}
    return named.get(origin) or f"{origin.removeprefix(CONSTANT)} for every row"


def read_batch(batch: Batch, progress: Progress = SILENT) -> Source:
    check_layout(batch.sheets[0], batch.layout)
    # One sheet can be no copy, so its checksum can wait for a core that is idle after the scan.
    distinct = _without_copies(batch.sheets, batch.layout, progress) if len(batch.sheets) > 1 else {}
    sheets = list(distinct.values() or batch.sheets)
    rows = Rows(sheets, batch.layout, batch.options, progress)
    parents = [sheet.path.resolve().parent for sheet in sheets]
    folders = [" ".join(parent.relative_to(batch.root).parts) if batch.root else "" for parent in parents]
    with ThreadPoolExecutor(1, thread_name_prefix="socialink") as pool:
        rows.join_ahead(pool)
        checksums = pool.submit(lambda: distinct or _without_copies(sheets, batch.layout, progress))
        try:
            source = read_log(rows, folders) if KINDS[batch.layout.kind].is_log else read_list(rows)
        except NeedsChoice as error:
            error.args = (f"{batch.label}: {error}",)
            raise
    notes = [*source.notes, *dict.fromkeys(rows.notes)]
    if suggested := suggested_filter(batch):
        notes.append(f"The column {suggested[0]} shows refused swipes. {FILTER_ADVICE}")
    if copies := len(batch.sheets) - len(sheets):
        notes.append(f"Files left out as copies of another: {copies:,}.")
    if not sheets[0].header_row and not batch.options.columns and batch.layout.kind != "groups":
        roles = (
            f"{ROLE_TITLES[role].lower()} {_whence(origin)}"
            for role, origins in batch.layout.roles.items()
            for origin in origins
        )
        notes.append(f"There is no header, so it was read with {', '.join(roles)}.")
    by_person = any(
        origin in (FILE_NAME, FOLDER_NAME)
        for role in ("student", "student_a", "device")
        for origin in batch.layout.roles.get(role, ())
    )
    return replace(
        source,
        files=tuple(
            f"{folder}/{sheet.name}" if len(set(folders)) > 1 and folder else sheet.name
            for sheet, folder in zip(sheets, folders, strict=True)
        ),
        named_by_person=by_person,
        digest=hashlib.sha256(repr((batch.layout.kind, sorted(checksums.result()))).encode()).hexdigest(),
        rows_read=len(rows.scan) + len(rows.scan.dropped),
        notes=tuple(notes),
        rename=dict(batch.options.rename) if "place" in batch.layout.roles else {},
    )


def read_sources(
    paths: Iterable[str | Path], options: ImportOptions, progress: Progress = SILENT
) -> tuple[list[Source], list[str]]:
    """A source for each layout among the files, and why any optional file or sheet was left out."""
    batches, left_out = find_batches(paths, options, progress)
    sources = []
    any_known = any(batch.layout.kind and not batch.layout.missing() for batch in batches)
    for batch in batches:
        if batch.optional and any_known and not batch.layout.kind:
            left_out.append(f"{batch.label}: no known kind of table.")
            continue
        try:
            check_layout(batch.sheets[0], batch.layout)
        except InputError as error:
            if not batch.optional:
                raise
            left_out.append(str(error))
            continue
        try:
            sources.append(read_batch(batch, progress))
        except OnlyTopUps as error:
            left_out.append(str(error))
    if not sources:
        raise InputError(left_out[0] if left_out else "No file was given.")
    return sources, left_out
