"""A sheet is one grid of text cells, whatever file it came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pyarrow as pa

from socialink.data.reading import limits
from socialink.data.reading.vocabulary import TOTAL, header_roles
from socialink.errors import InputError

SAMPLE_ROWS = 200
# A row's line in its file, from 1, and its cells.
Row = tuple[int, list[str]]
NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
MOMENT = re.compile(r".{0,24}\d:\d\d.{0,24}|\d{1,4}[-/.年](\d\d?|[^\W\d]{3,4})[-/.月]\d{1,4}(\D.{0,12})?")


@dataclass
class Block:
    """Consecutive rows as columns of text, and the lines that could not be split into cells."""

    columns: list[pa.Array]
    lines: np.ndarray
    overlong: list[int] = field(default_factory=list)


# Work that makes a block, so that it can run on any thread, and the share of the sheet read so far.
Piece = tuple[Callable[[], Block], float]


@dataclass(frozen=True, eq=False)
class Sheet:
    path: Path
    # The worksheet's name, in a workbook that has several.
    tab: str
    # "1", "2" and so on when there is no header.
    header: tuple[str, ...]
    header_row: int
    sample: list[Row]
    pieces: Callable[[], Iterator[Piece]]
    # "." if the file's format fixes the decimal mark, "," if its semicolons hint at a comma.
    decimal: str = ""

    @property
    def name(self) -> str:
        return f"{self.path.name} ({self.tab})" if self.tab else self.path.name

    @property
    def stem(self) -> str:
        return Path(self.path.name.removesuffix(".gz")).stem

    def values(self, column: int) -> list[str]:
        """The filled cells of a column in the first rows."""
        cells = (row[column].strip() for _, row in self.sample if column < len(row))
        return [cell for cell in cells if cell]


def block_of(rows: Sequence[Row], width: int) -> Block:
    """Short rows are padded. A row with text beyond `width` cannot be trusted."""
    overlong = {line for line, cells in rows if len(cells) > width and "".join(cells[width:]).strip()}
    kept = [row for row in rows if row[0] not in overlong]
    columns = zip_longest([""] * width, *(cells[:width] for _, cells in kept), fillvalue="")
    return Block(
        [pa.array(column[1:], pa.string()) for column in columns],
        np.array([line for line, _ in kept], np.int64),
        sorted(overlong),
    )


def commonest(values: Iterable[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)


def _is_value(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or MOMENT.fullmatch(cell))


def header_score(cells: Sequence[str]) -> int:
    """Known headers, less cells that look like data."""
    return sum(-1 if _is_value(cell) else bool(header_roles(cell)) for cell in map(str.strip, cells[:40]))


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _reach(cells: Sequence[str]) -> int:
    return max((position + 1 for position, cell in enumerate(cells) if cell.strip()), default=0)


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell.strip())


def _heads(first: Sequence[str], below: Sequence[Row]) -> bool:
    """Whether a row with no known header in it names the rows below."""
    evidence, recurring = [], 0
    for position, cell in enumerate(map(str.strip, first[:40])):
        column = [row[position].strip() for _, row in below if position < len(row) and row[position].strip()]
        recurring += cell in column
        if cell and column and sum(map(_is_value, column)) > len(column) / 2:
            evidence.append(not _is_value(cell))
    if recurring >= max(_filled(first[:40]) / 2, 2):
        return False
    if evidence:
        return sum(evidence) >= len(evidence) / 3 and not any(MOMENT.fullmatch(cell) for cell in first)
    shapes = {_shape(cell) for _, row in below for cell in row}
    return not any(_is_value(cell) or _shape(cell) in shapes for cell in first if cell)


def _find_header(rows: Sequence[Row]) -> tuple[int, bool]:
    """The position of the table's first row, below any titles, and whether it is a header."""
    typical = commonest(_filled(cells) for _, cells in rows[len(rows) // 2 :] if not TOTAL.match(cells[0]))
    wide = [at for at, (_, cells) in enumerate(rows) if _filled(cells) >= max(min(typical, 2), typical * 0.6)]
    best = max(wide[:12], key=lambda at: (header_score(rows[at][1]), _filled(rows[at][1])))
    names = [cell for cell in rows[best][1] if cell]
    elsewhere = {cell for _, cells in rows if cells != rows[best][1] for cell in cells[:40]}
    # Ids such as A and B are also known headers.
    letters = best > wide[0] and all(len(name) == 1 for name in names)
    if header_score(names) >= 2 and not letters and not set(names) <= elsewhere:
        return best, True
    full = next((at for at in wide[:12] if _filled(rows[at][1]) >= typical), wide[0])
    for at in wide[: wide.index(full) + 1][::-1]:
        cells = rows[at][1]
        known = any("student" in header_roles(cell) for cell in cells[:40])
        if known or _heads(cells, rows[full + 1 :]):
            return at, True
    # A short first row that starts like the others is data, not a title.
    like_data = (
        at
        for at, (_, cells) in enumerate(rows)
        if _filled(cells) > 1 and _shape(cells[0]) == _shape(rows[wide[0]][1][0])
    )
    return min(next(like_data, wide[0]), wide[0]), False


def split_header(
    rows: Sequence[Row], header_row: int | None, name: str
) -> tuple[tuple[str, ...], int, list[Row]]:
    """From a file's first rows: the header, its line (0 for none) and the rows of data."""
    rows = [row for row in rows if _filled(row[1])]
    if not rows:
        raise InputError(f"{name} is empty.")
    limits.check_columns(max(_reach(cells) for _, cells in rows), name)
    if header_row is None:
        start, headed = _find_header(rows)
    elif header_row == 0:
        start, headed = 0, False
    elif header_row in (lines := [line for line, _ in rows]):
        start, headed = lines.index(header_row), True
    else:
        raise InputError(f"{name} has no header on line {header_row}.")
    if not headed:
        width = max(_reach(cells) for _, cells in rows[start:])
        return tuple(str(position + 1) for position in range(width)), 0, rows[start:]
    line, cells = rows[start]
    names: list[str] = []
    for position, cell in enumerate(cells[: _reach(cells)], 1):
        text = " ".join(cell.replace("\ufeff", "").split()) or f"Unnamed {position}"
        names.append(f"{text} ({position})" if text in names else text)
    return tuple(names), line, rows[start + 1 :]
