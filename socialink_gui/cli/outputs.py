"""Writing a command's results, and never over what it reads."""

import argparse
import csv
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from socialink.data.export import made_folder, write_table
from socialink.data.reading.results import is_result
from socialink.errors import InputError
from socialink.progress import Progress


def _named_paths(
    parser: argparse.ArgumentParser, arguments: argparse.Namespace
) -> tuple[list[Path], list[Path]]:
    """The inputs and outputs that exist. FILE options are outputs, but for `add_inputs`' and `--list`."""
    inputs: list[Path] = []
    outputs: list[Path] = []
    for action in parser._actions:
        value = getattr(arguments, action.dest, None)
        if value and (action.metavar == "FILE" or not action.option_strings):
            is_read = not action.option_strings or action.dest.startswith("input.") or action.dest == "list"
            paths = [Path(name) for name in (value if isinstance(value, list) else [value])]
            (inputs if is_read else outputs).extend(path for path in paths if path.exists())
    return inputs, outputs


def _is_earlier_result(path: Path, columns: Iterable[object]) -> bool:
    """Whether the file starts as a known result does, or with the `columns` about to be written."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header = next(csv.reader(file), [])
    except (OSError, UnicodeError, csv.Error):
        return False
    return bool(header) and (is_result(header) or header == list(map(str, columns)))


def _refuse_input(output: Path, inputs: list[Path], columns: Iterable[object] = ()) -> None:
    if not output.is_file():
        return
    in_folder = any(source.samefile(folder) for source in inputs for folder in output.resolve().parents)
    if any(map(output.samefile, inputs)) or (in_folder and not _is_earlier_result(output, columns)):
        raise InputError(f"{output} is among the files being read, and would be lost. Write elsewhere.")


def refuse_overwriting_inputs(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    inputs, outputs = _named_paths(parser, arguments)
    for output in outputs:
        _refuse_input(output, inputs)


def write_folder(
    tables: Mapping[str, pd.DataFrame], arguments: argparse.Namespace, progress: Progress, subfolder: str = ""
) -> Path:
    """Write each table as NAME.csv in the folder `--out`, or none if one would replace an input."""
    folder = Path(arguments.out, subfolder)
    inputs, _ = _named_paths(arguments.input_parser, arguments)
    files = {folder / f"{name}.csv": table for name, table in tables.items()}
    for path, table in files.items():
        _refuse_input(path, inputs, table.columns)
    made_folder(folder)
    for path, table in files.items():
        write_table(table, path, progress)
    return folder
