"""Writing tables for spreadsheets, so that users' text stays text and a failed write loses nothing."""

import os
import re
import tempfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd

from socialink.errors import InputError
from socialink.progress import SILENT, Progress, core_count

XLSX_ROWS = 1_048_575
_ROWS_AT_A_TIME = 10_000
_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?!\d*\.?\d*$)")


def _settle(folder: Path, prefix: str) -> None:
    """Remove what killed writes left, which may hold an erased student, and make the new name last."""
    with suppress(OSError):
        for leftover in folder.glob(f"{prefix}*"):
            leftover.unlink()
    # Windows and some network drives cannot flush a folder.
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield an owner-only file to write. It takes the place of `path` only once it is whole and on disk."""
    path = Path(path)
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            yield path  # A pipe or a device cannot be replaced.
            return
        target = path.resolve()
        prefix = f".socialink-{zlib.crc32(os.fsencode(target.name)):08x}-"
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=prefix, suffix=path.suffix)
        os.close(handle)
        partial = Path(name)
        try:
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        _settle(target.parent, prefix)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def made_folder(path: str | Path) -> Path:
    """The folder at `path`, made if it is not there."""
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path}: {error.strerror}.") from error
    return Path(path)


def _as_text(value: object) -> object:
    """A leading apostrophe stops a spreadsheet from running a cell as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _write_csv(table: pd.DataFrame, path: Path, progress: Progress) -> None:
    text_columns = [position for position, dtype in enumerate(table.dtypes) if dtype.kind == "O"]
    table = table.rename(columns=_as_text)
    for position in text_columns:
        table.isetitem(position, table.iloc[:, position].map(_as_text, na_action="ignore"))
    formatter = None
    if len(table) > _ROWS_AT_A_TIME:
        from socialink.data.csv_rows import row_formatter

        formatter = row_formatter(table)
    chunks = [slice(start, start + _ROWS_AT_A_TIME) for start in range(0, len(table), _ROWS_AT_A_TIME)]
    with path.open("wb") as file, ThreadPoolExecutor(core_count()) as pool:
        table.head(0).to_csv(file, index=False, encoding="utf-8-sig", lineterminator="\n")
        step = 2 * core_count() if formatter else 1
        for first in range(0, len(chunks), step):
            progress.report("Writing the table", first / len(chunks))
            if formatter:
                file.writelines(pool.map(formatter, chunks[first : first + step]))
            else:
                rows = table.iloc[chunks[first]]
                rows.to_csv(file, index=False, header=False, float_format="%.12g", lineterminator="\n")


def _write_xlsx(table: pd.DataFrame, path: Path) -> None:
    if len(table) > XLSX_ROWS:
        raise InputError(
            f"A workbook holds {XLSX_ROWS:,} rows and this table has {len(table):,}. Save it as CSV."
        )
    # In memory, so that no copy of the table is left in the system's temporary folder.
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(path, engine="xlsxwriter", engine_kwargs={"options": options}) as workbook:
        sheet = workbook.book.add_worksheet("Sheet1")
        # `strings_to_formulas` does not cover array formulas such as {=A1}.
        sheet.add_write_handler(str, lambda _, *cell: sheet.write_string(*cell) if cell[2] else None)
        table.to_excel(workbook, index=False, freeze_panes=(1, 0))


def write_table(table: pd.DataFrame, path: str | Path, progress: Progress = SILENT) -> None:
    """Write the columns of `table` as xlsx if `path` ends so, else as UTF-8 CSV with a byte-order mark."""
    with replacing(path) as partial:
        if Path(path).suffix.lower() == ".xlsx":
            _write_xlsx(table, partial)
        else:
            _write_csv(table, partial, progress)
