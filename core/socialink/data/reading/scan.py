"""One pass over sheets, on all cores, that keeps only the wanted columns and codes their text."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from socialink.data.reading import limits
from socialink.data.reading.formats import reading
from socialink.data.reading.sheet import MOMENT, Block, Sheet
from socialink.data.reading.vocabulary import TOTAL
from socialink.errors import InputError
from socialink.progress import Progress, core_count

# Joining blocks as they come frees their memory for the next ones.
_BLOCKS_A_BATCH = 32
_ROWS_IN_CACHE = 1 << 15
# Enough rows to judge a whole file by.
_TELLING_ROWS = 100_000
MIX = np.uint64(0x9E3779B97F4A7C15)
FOOTER = "A total or a footer"
TOO_MANY_CELLS = "More cells than the header"
Extract = Callable[[Block, Sheet], Mapping[str, pa.Array | np.ndarray]]


@dataclass(frozen=True)
class Text:
    """A column as its distinct `values` and a code for each row, so that each value is cleaned once."""

    codes: np.ndarray
    values: pa.Array


def cache_sized(rows: int) -> Iterator[slice]:
    """Runs of rows that stay in the processor's cache, where several steps on them take far less time."""
    return (slice(start, start + _ROWS_IN_CACHE) for start in range(0, rows, _ROWS_IN_CACHE))


def _compact(column: pa.DictionaryArray | np.ndarray) -> Text | np.ndarray:
    if isinstance(column, np.ndarray):
        return column
    return Text(
        column.indices.to_numpy().astype(np.min_scalar_type(-len(column.dictionary) - 1)), column.dictionary
    )


def _joined(parts: list) -> Any:
    """Pieces of one column, as one."""
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    filled = [part for part in parts if len(part.values)]
    if len(filled) < 2:
        return (filled or parts)[0]
    chunks = pa.chunked_array([part.values for part in filled]).dictionary_encode().chunks
    distinct = chunks[-1].dictionary
    narrow = np.min_scalar_type(-len(distinct) - 1)
    codes = [
        chunk.indices.to_numpy().astype(narrow).take(part.codes)
        for part, chunk in zip(filled, chunks, strict=True)
    ]
    return Text(np.concatenate(codes), distinct)


class Scan:
    """The columns that `extract` made, and each row's `file` (a position among the sheets) and `line`."""

    def __init__(self, batches: list[dict[str, Any]], dropped: list[tuple[int, int, str]]) -> None:
        self._parts = {name: [batch[name] for batch in batches] for name in batches[0]}
        self.dropped = dropped
        self.file, self.line = self.numbers("file"), self.numbers("line")

    def __len__(self) -> int:
        return len(self.line)

    def numbers(self, name: str) -> np.ndarray:
        """Hand over a numeric column; like `text`, it lets go of its own copy."""
        return _joined(self._parts.pop(name))

    def text(self, name: str) -> Text:
        return _joined(self._parts.pop(name))


def fingerprint(columns: Sequence[pa.Array], rows: int) -> np.ndarray:
    """A number for each row from the length and both ends of its cells, without keeping them."""
    result = np.zeros(rows, np.uint64)
    for column in columns if rows else ():
        _, offset_bytes, text = column.buffers()
        offsets = np.frombuffer(offset_bytes, np.int32)[column.offset : column.offset + rows + 1]
        padded = np.concatenate([np.frombuffer(text or b"", np.uint8), np.zeros(8, np.uint8)])
        words = np.ndarray(len(padded) - 7, "<u8", padded.data, strides=(1,))
        lengths = np.diff(offsets)
        spare_bits = (64 - 8 * np.minimum(lengths, 8)).astype(np.uint64)
        for start in offsets[:-1], np.maximum(offsets[1:] - 8, offsets[:-1]):
            result = (result ^ (words[start] << spare_bits).byteswap()) * MIX + lengths.astype(np.uint64)
            result ^= result >> np.uint64(29)
    return result


def _non_data(block: Block, header: Sequence[str]) -> dict[int, str]:
    """Positions of blank rows (with no reason), repeated headers and totals."""
    blank = np.arange(len(block.lines))
    for column in block.columns:
        cells = column if len(blank) == len(column) else column.take(blank)
        short = pc.binary_length(pc.ascii_trim_whitespace(cells)).to_numpy()
        if not len(blank := blank[short == 0]):
            break
    found = dict.fromkeys(blank.tolist(), "")
    repeated = pc.indices_nonzero(pc.equal(block.columns[0], header[0])).to_pylist()
    for at in repeated[:10_000]:
        if all(
            column[at].as_py().strip() == name for column, name in zip(block.columns, header, strict=True)
        ):
            found[at] = "Repeats the header"
    for at in range(max(len(block.lines) - 8, 0), len(block.lines)):
        cells = [text for column in block.columns[:30] if (text := column[at].as_py().strip())]
        sparse = 2 * len(cells) <= len(header) and not any(map(MOMENT.fullmatch, cells))
        remark = (
            len(cells) == 1 and len(header) > 1 and re.match(r"[#`=*-]|\S+ \S+ \S+ |.*(: |\d \w)", cells[0])
        )
        if cells and (remark or TOTAL.fullmatch(cells[0]) or (sparse and TOTAL.match(cells[0]))):
            found[at] = FOOTER
    return found


def _take(make: Callable[[], Block], sheet: Sheet, file: int, extract: Extract) -> tuple[dict, list]:
    with reading(sheet.path):
        block = make()
    dropped = [(file, line, TOO_MANY_CELLS) for line in block.overlong]
    if found := _non_data(block, sheet.header):
        dropped += [(file, int(block.lines[at]), reason) for at, reason in found.items() if reason]
        keep = np.delete(np.arange(len(block.lines)), list(found))
        block = Block([column.take(keep) for column in block.columns], block.lines[keep])
    columns = {name: _compact(column) for name, column in extract(block, sheet).items()}
    files = np.full(len(block.lines), file, np.min_scalar_type(-file - 1))
    return {**columns, "file": files, "line": block.lines.astype(np.int32)}, dropped


def _results(sheets: Sequence[Sheet], extract: Extract, progress: Progress) -> Iterator[tuple[dict, list]]:
    threads = min(core_count(), 8)
    with ThreadPoolExecutor(threads, thread_name_prefix="socialink") as pool:
        under_way: deque[Future] = deque()
        for file, sheet in enumerate(sheets):
            with reading(sheet.path):
                for make, share in sheet.pieces():
                    progress.report("Reading", (file + min(share, 1)) / len(sheets))
                    under_way.append(pool.submit(_take, make, sheet, file, extract))
                    if len(under_way) > threads + 1:
                        yield under_way.popleft().result()
        yield from (future.result() for future in under_way)


def scan(sheets: Sequence[Sheet], extract: Extract, names: Mapping[str, str], progress: Progress) -> Scan:
    """Read sheets that share a layout. `extract` turns each block into the columns to keep.

    `names` gives the role of each of those columns that holds students or places, whose number is limited.
    """
    nothing = Block([pa.array([], pa.string())] * len(sheets[0].header), np.zeros(0, np.int64))
    batches, blocks = [], [_take(lambda: nothing, sheets[0], 0, extract)[0]]
    dropped, rows = [], 0
    for columns, bad in _results(sheets, extract, progress):
        blocks.append(columns)
        if len(blocks) == _BLOCKS_A_BATCH:
            batches.append({name: _joined([block[name] for block in blocks]) for name in columns})
            blocks = []
            for name, role in names.items():
                limits.check_names(len(batches[-1][name].values), role, sheets[0].name)
        dropped += bad
        rows += len(columns["line"]) + len(bad)
        limits.check_rows(rows, sheets[0].name)
        if len(dropped) > max(_TELLING_ROWS, rows / 2):
            file, line, reason = dropped[0]
            raise InputError(f"{sheets[file].name}: most rows cannot be read. Line {line}: {reason.lower()}.")
    pa.default_memory_pool().release_unused()
    return Scan(batches + blocks, dropped)
