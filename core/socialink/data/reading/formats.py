"""Opening a file of any supported format as sheets."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import numpy as np
import pyarrow as pa

from socialink.data.reading import limits
from socialink.data.reading.delimited import open_delimited
from socialink.data.reading.options import ImportOptions
from socialink.data.reading.sheet import SAMPLE_ROWS, Block, Piece, Row, Sheet, block_of, split_header
from socialink.data.reading.spans import cells_spanned
from socialink.errors import InputError

_ROWS_A_BLOCK, _CELLS_A_BLOCK, _BLOCK_BYTES = 10_000, 1_000_000, 256 << 20


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the errors of a missing or damaged file into one clear line."""
    try:
        yield
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, pa.ArrowException, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "the file is damaged or cut short"
        raise InputError(f"Cannot read {path}: {cause}.") from error


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        # A spreadsheet keeps 15 digits, so a longer number is shown as the rounded value that it is.
        return f"{cell:.14E}" if abs(cell) >= 1e15 else f"{cell:.15g}"
    if isinstance(cell, datetime | time):
        return cell.isoformat()
    return f"{cell.total_seconds():.15g} s" if isinstance(cell, timedelta) else str(cell)


def _grid_sheet(
    path: Path, tab: str, rows: Callable[[], Iterator[list]], height: int, header_row: int | None
) -> Sheet:
    def text_rows() -> Iterator[Row]:
        return ((line, [*map(_cell_text, cells)]) for line, cells in enumerate(rows(), 1))

    header, header_row, sample = split_header(list(islice(text_rows(), SAMPLE_ROWS)), header_row, path.name)

    def pieces() -> Iterator[Piece]:
        remaining = islice(text_rows(), sample[0][0] - 1 if sample else height, None)
        while batch := list(islice(remaining, _ROWS_A_BLOCK)):
            yield partial(block_of, batch, len(header)), batch[-1][0] / height

    return Sheet(path, tab, header, header_row, sample, pieces, ".")


def _check_zipped(path: Path) -> bool:
    """Refuse a workbook that is too large. Returns whether its merged cells can be found, and cheaply."""
    with zipfile.ZipFile(path) as archive:
        if not any(name.startswith(("xl/", "content.xml")) for name in archive.namelist()):
            raise InputError(
                f"{path.name} is not a workbook. If it is a zip file of tables, unpack it first."
            )
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(unpacked, limits.WORKBOOK_BYTES, path.name)
        if cells_spanned(archive) > limits.WORKBOOK_CELLS:
            raise InputError(
                f"{path.name} spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. Save it as CSV."
            )
        return "content.xml" not in archive.namelist() and unpacked < 20 << 20


def _unmerged(grid: Any, merged: list) -> Iterator[list]:
    """A sheet's rows, with a cell that spans several rows, such as a class, given to each of them."""
    above: dict[int, list[int]] = {}
    for (top, column), (bottom, _) in merged:
        for row in range(top + 1, min(bottom, grid.total_height) + 1):
            above.setdefault(row, []).append(column - grid.start[1])
    previous: list = []
    for row, cells in enumerate(grid.iter_rows()):
        for column in above.get(row, ()):
            if 0 <= column < min(len(cells), len(previous)):
                cells[column] = previous[column]
        yield (previous := cells)


def _open_workbook(path: Path, zipped: bool, options: ImportOptions) -> list[Sheet]:
    import python_calamine as calamine

    try:
        merges = _check_zipped(path) if zipped else True
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            visible = [
                tab.name for tab in book.sheets_metadata if tab.visible == calamine.SheetVisibleEnum.Visible
            ]
            if options.sheet and options.sheet not in book.sheet_names:
                raise InputError(f"{path.name} has no sheet {options.sheet!r}, only {', '.join(visible)}.")
            names = [options.sheet] if options.sheet else visible
            grids = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
    except calamine.PasswordError:
        raise InputError(f"{path.name} has a password. Save a copy without one.") from None
    except BaseException as error:
        # On some damage the reader panics, and that is no ordinary exception.
        if (
            isinstance(error, calamine.CalamineError | RuntimeError | ExpatError)
            or type(error).__name__ == "PanicException"
        ):
            raise InputError(f"{path.name} is damaged, or is not a workbook.") from None
        raise
    grids = [grid for grid in grids if grid.height]
    if not grids:
        raise InputError(f"{path.name} is empty.")
    return [
        _grid_sheet(
            path,
            grid.name if len(grids) > 1 else "",
            partial(_unmerged, grid, grid.merged_cell_ranges if merges else []),
            grid.total_height + 1,
            options.header_row,
        )
        for grid in grids
    ]


def _open_gpx(path: Path) -> Sheet:
    import gpxpy.gpx

    limits.check_bytes(path.stat().st_size, limits.GPX_BYTES, path.name)
    try:
        gpx = gpxpy.parse(path.read_text(encoding="utf-8-sig", errors="replace"))
    except (gpxpy.gpx.GPXException, ValueError):
        raise InputError(f"{path.name} is damaged, or is not a GPX file.") from None
    points = list(gpx.walk(only_points=True)) or gpx.waypoints
    rows: list[list] = [["time", "latitude", "longitude"]]
    rows += [[point.time or "", point.latitude, point.longitude] for point in points]
    return _grid_sheet(path, "", rows.__iter__, len(rows), 1)


def _open_parquet(path: Path) -> Sheet:
    from socialink.data.reading.parquet import open_coded, page_bytes, text_bytes, zoned_text

    with open_coded(path) as file:
        height = file.metadata.num_rows
        limits.check_bytes(sum(page_bytes(file)), limits.TEXT_BYTES, path.name)
        header = tuple(column.name for column in file.schema_arrow if not pa.types.is_nested(column.type))
    limits.check_rows(height, path.name)
    limits.check_columns(len(header), path.name)

    def column_text(column: pa.Array) -> pa.Array:
        if pa.types.is_duration(column.type):
            return pa.array([_cell_text(cell or "") for cell in column.to_pylist()], pa.string())
        return zoned_text(column) if getattr(column.type, "tz", None) else column.cast(pa.string())

    def as_text(batch: pa.RecordBatch, first: int) -> Block:
        limits.check_bytes(sum(map(text_bytes, batch.columns)), _BLOCK_BYTES, f"A part of {path.name}")
        return Block(
            [column_text(column).fill_null("") for column in batch.columns],
            np.arange(first, first + len(batch)),
        )

    def pieces(rows: int = _CELLS_A_BLOCK // max(len(header), 10)) -> Iterator[Piece]:
        with open_coded(path) as file:
            done = 0
            for batch in file.iter_batches(rows, columns=list(header)):
                yield partial(as_text, batch, done + 2), (done + len(batch)) / height
                done += len(batch)

    head = [make() for make, _ in islice(pieces(SAMPLE_ROWS), 1)]
    cells = zip(*(column.to_pylist() for block in head for column in block.columns), strict=True)
    return Sheet(path, "", header, 1, [(line, list(row)) for line, row in enumerate(cells, 2)], pieces, ".")


def open_sheets(path: Path, options: ImportOptions) -> list[Sheet]:
    """The tables in a file. Its first bytes decide the format, since exports are often misnamed."""
    with reading(path):
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Save the table to a file first.")
        with path.open("rb") as file:
            start = file.read(1024)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _open_workbook(path, start.startswith(b"PK"), options)
        if start.startswith(b"PAR1"):
            return [_open_parquet(path)]
        if b"<gpx" in start or path.suffix.lower() == ".gpx":
            return [_open_gpx(path)]
        if start.lstrip().lower().startswith((b"%pdf", b"<?xml", b"<svg", b"<html", b"<!doctype")):
            raise InputError(
                f"{path.name} is a document or a web page, not a table. "
                "If a spreadsheet program opens it, save it from there as xlsx."
            )
        return [open_delimited(path, options)]
