"""The rows of sheets that share a layout, with the reason why any is skipped."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from socialink.data.reading import limits
from socialink.data.reading.clocks import split_times
from socialink.data.reading.layout import Layout, Origin, find_column, fixed_value
from socialink.data.reading.non_visits import TOP_UP, OnlyTopUps, may_hold_words, top_ups, top_ups_in_block
from socialink.data.reading.options import ImportOptions
from socialink.data.reading.scan import FOOTER, TOO_MANY_CELLS, Text, fingerprint, scan
from socialink.data.reading.sheet import Block, Sheet
from socialink.data.reading.values import (
    categorical,
    clean_id,
    clean_name,
    clean_person,
    is_rounded,
    parse_numbers,
    shown_mark,
    unreadable,
)
from socialink.data.reading.vocabulary import TOTAL
from socialink.data.tables import PERSON_COLUMNS
from socialink.errors import InputError
from socialink.progress import Progress

_ERROR_CELL = re.compile(r"#(N/A|N/B|[A-Z/0]+[!?])")
_NAME_ROLES = (*PERSON_COLUMNS, "place")
_NUMBER_ROLES = ("amount", "x", "y", "latitude", "longitude", "attribute")
TIME_ROLES = ("time", "date", "end")


def parse_filter(text: str) -> tuple[str, bool, list[str]]:
    """The column, whether matching rows are kept, and the values, from `Type!=top-up|refund`."""
    if not (match := re.fullmatch(r"(.+?)(!?)==?(.*)", text)):
        raise InputError(f"Write a row filter like Access=1 or Type!=top-up, not {text!r}.")
    return match[1].strip(), not match[2], match[3].split("|")


class Rows:
    """Scans the sheets, then hands out each role's cleaned values."""

    def __init__(
        self, sheets: Sequence[Sheet], layout: Layout, options: ImportOptions, progress: Progress
    ) -> None:
        self.sheets, self.layout, self.options, self.progress = sheets, layout, options, progress
        self.header = sheets[0].header
        measures = [origin for role in _NUMBER_ROLES for origin in layout.roles.get(role, ())[:20]]
        cells = [cell for origin in measures if isinstance(origin, int) for cell in sheets[0].values(origin)]
        # Most programs write a point, so only commas elsewhere in the file say much about a column.
        self._mark = "," if shown_mark(pa.array(cells, pa.string())) == "," else ""
        filters = [
            (find_column(sheets[0], name), keep, values)
            for name, keep, values in map(parse_filter, options.where)
        ]
        self._coded = {column for column, _, _ in filters} | {
            origin
            for role, origins in layout.roles.items()
            for origin in origins
            if isinstance(origin, int) and role not in TIME_ROLES
        }
        self._unused = (
            sorted(set(range(len(self.header))) - layout.columns())
            if "time" in layout.roles or "date" in layout.roles
            else []
        )
        self._telling = self._columns_that_tell_top_ups(filters)
        names = {
            str(origin): role
            for role in _NAME_ROLES
            for origin in layout.roles.get(role, ())
            if isinstance(origin, int)
        }
        self.scan = scan(sheets, self._extract, names, progress)
        self.notes: list[str] = []
        self._texts: dict[int, Text] = {}
        self._ahead: dict[int, Future[Text]] = {}
        self.others = (
            self.scan.numbers("others") if self._unused else np.broadcast_to(np.uint64(0), len(self.scan))
        )
        # For each row, a position in `_reasons`; 0 keeps the row.
        self._why = np.zeros(len(self.scan), np.int8)
        self._reasons, self._faults = [""], [False]
        for column, keep, values in filters:
            wanted = {clean_id(value).casefold() for value in values}
            text = self.text(column)
            matches = np.array(
                [clean_id(value).casefold() in wanted for value in text.values.to_pylist()], bool
            )
            self.skip(matches[text.codes] != keep, "Left out by the row filter", fault=False)

        self._skip_top_ups()

    def _columns_that_tell_top_ups(self, filters: list[tuple[int, bool, list[str]]]) -> set[int]:
        if self.layout.kind != "checkins" or self.options.keep_top_ups:
            return set()
        # A filter that names the values to keep has the last word on its column.
        decided = {column for column, keep, _ in filters if keep}
        named = [origin for role in ("activity", "place") for origin in self.layout.roles.get(role, ())]
        wordy = [column for column in self._unused[:50] if may_hold_words(self.sheets[0], column)]
        return {column for column in (*named, *wordy) if isinstance(column, int)} - decided

    def _skip_top_ups(self) -> None:
        marks = [
            top_ups(self.text(column), column in self.layout.roles.get("place", ()))
            for column in self._telling & self._coded
        ]
        marks += [self.scan.numbers("top-ups")] if self._telling - self._coded else []
        if found := [rows for rows in marks if rows is not None]:
            self.skip(np.logical_or.reduce(found), TOP_UP, fault=False)

    def _extract(self, block: Block, sheet: Sheet) -> dict[str, pa.Array | np.ndarray]:
        columns = {str(column): block.columns[column].dictionary_encode() for column in self._coded}
        for role in TIME_ROLES:
            for origin in self.layout.roles.get(role, ())[:1]:
                cells = (
                    block.columns[origin]
                    if isinstance(origin, int)
                    else pa.repeat(fixed_value(origin, role, sheet), len(block.lines))
                )
                stated = self.options.time_format if role == "date" or "date" not in self.layout.roles else ""
                columns |= {
                    f"{role}.{part}": values
                    for part, values in split_times(
                        cells, stated, partial(self.parse_numbers, self.name(origin))
                    ).items()
                }
        if unkept := self._telling - self._coded:
            columns["top-ups"] = np.logical_or.reduce(
                [top_ups_in_block(block.columns[column], self.header[column]) for column in unkept]
            )
        if self._unused:
            columns["others"] = fingerprint(
                [block.columns[column] for column in self._unused], len(block.lines)
            )
        return columns

    def parse_numbers(self, column: str, values: pa.Array) -> np.ndarray:
        return parse_numbers(values, column, self.options.decimal, self.sheets[0].decimal, self._mark)

    def __contains__(self, role: str) -> bool:
        return role in self.layout.roles

    def origin(self, role: str) -> Origin:
        return self.layout.roles[role][0]

    def name(self, origin: Origin) -> str:
        return self.header[origin] if isinstance(origin, int) else ""

    def text(self, origin: Origin, role: str = "") -> Text:
        self.progress.report("Checking the rows")
        if isinstance(origin, str):
            return Text(self.scan.file, pa.array([fixed_value(origin, role, sheet) for sheet in self.sheets]))
        if origin not in self._texts:
            ahead = self._ahead.pop(origin, None)
            self._texts[origin] = ahead.result() if ahead else self.scan.text(str(origin))
        return self._texts[origin]

    def join_ahead(self, pool: Executor) -> None:
        """Have another core join the pieces of the text columns, while this one works out the times."""
        for column in sorted(self._coded - set(self._texts)):
            self._ahead[column] = pool.submit(self.scan.text, str(column))

    def labels(
        self, role: str, clean: Callable[[str], str] = clean_name, origin: Origin | None = None
    ) -> pd.Categorical:
        text = self.text(self.origin(role) if origin is None else origin, role)
        if role in _NAME_ROLES:
            limits.check_names(len(text.values), role, self.sheets[0].name)
        return categorical(text, clean)

    def ids(self, role: str, origin: Origin | None = None, required: bool = True) -> pd.Categorical:
        ids = self.labels(role, clean_person, origin)
        if required:
            self.skip(ids.codes < 0, "No student")
        self.skip_names(ids, TOTAL.fullmatch, FOOTER, fault=False)
        self.skip_names(ids, _ERROR_CELL.fullmatch, "A spreadsheet's error in place of the id")
        self.skip_names(ids, is_rounded, "A spreadsheet has rounded the id; export it again as text")
        self.skip_names(ids, lambda name: "\ufffd" in name, "The id is not readable text")
        return ids

    def numbers(self, role: str, reason: str = "") -> np.ndarray:
        """With a `reason`, a row whose cell holds something other than a number is skipped."""
        origin = self.origin(role)
        text = self.text(origin)
        numbers = self.parse_numbers(self.name(origin), text.values)
        if (failed := unreadable(text.values, numbers)).any():
            if reason:
                self.skip(failed[text.codes], reason)
            else:
                self._note_emptied(self.name(origin), failed[text.codes])
        return numbers[text.codes]

    def numbers_or_text(self, origin: Origin) -> np.ndarray | pd.Series:
        """Numbers if nearly every filled cell is one, else text."""
        text = self.text(origin)
        numbers = self.parse_numbers(self.name(origin), text.values)
        failed = unreadable(text.values, numbers)[text.codes] & self.kept()
        readable = np.isfinite(numbers)[text.codes].sum()
        if failed.sum() > max(0.05 * readable, readable >= 5):
            return pd.Series(categorical(text, clean_name)).astype("str")
        self._note_emptied(self.name(origin), failed)
        return numbers[text.codes]

    def _note_emptied(self, column: str, rows: np.ndarray) -> None:
        if len(lines := self.scan.line[rows & self.kept()]):
            self.notes.append(
                f"Cells of {column} that are not numbers count as empty: {len(lines):,}, the first on "
                f"line {lines[0]}."
            )

    def skip(self, rows: np.ndarray, reason: str, fault: bool = True) -> None:
        """Leave out `rows`. A `fault` counts towards refusing the file as unreadable."""
        if rows.any():
            self._why[rows & self.kept()] = len(self._reasons)
            self._reasons.append(reason)
            self._faults.append(fault)

    def skip_names(
        self, column: pd.Categorical, test: Callable[[str], object], reason: str, fault: bool = True
    ) -> None:
        failing = np.array([*(bool(test(name)) for name in column.categories.tolist()), False])
        if failing.any():
            self.skip(failing[column.codes], reason, fault)

    def kept(self) -> np.ndarray:
        return self._why == 0

    def skipped(self) -> pd.DataFrame:
        """Each skipped row's file, line and reason. Raises if most rows are unreadable."""
        rows = np.flatnonzero(self._why)
        early = pd.DataFrame(self.scan.dropped, columns=["file", "line", "reason"])
        names = list(dict.fromkeys([*self._reasons, *early["reason"]]))
        codes = np.array([names.index(reason) for reason in self._reasons], np.int16)[self._why[rows]]
        table = pd.DataFrame(
            {
                "file": np.append(self.scan.file[rows], early["file"].to_numpy(np.int32)).astype(np.int32),
                "line": np.append(self.scan.line[rows], early["line"].to_numpy(np.int32)),
                "reason": pd.Categorical.from_codes(
                    np.append(codes, pd.Index(names).get_indexer(early["reason"])), names
                ).remove_unused_categories(),
            }
        ).sort_values(["file", "line"], ignore_index=True)
        faults = table[table["reason"].isin([*np.array(self._reasons)[self._faults], TOO_MANY_CELLS])]
        good = len(self.scan) - len(rows)
        if len(faults) > good or (len(table) and not good):
            worst = faults if len(faults) else table
            reason = worst["reason"].mode().iloc[0]
            file, line, _ = worst[worst["reason"] == reason].iloc[0]
            if reason == TOP_UP:
                raise OnlyTopUps(self.sheets[file].name)
            share = "most rows cannot be read" if len(faults) else "every row was left out"
            raise InputError(
                f"{self.sheets[file].name}: {share}. Line {line}: {reason[0].lower()}{reason[1:]}."
            )
        if not good:
            raise InputError(f"{self.sheets[0].name} has a header but no rows.")
        return table
