"""Delimited text, plain or gzipped."""

import codecs
import csv
import gzip
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from socialink.data.reading import limits
from socialink.data.reading.options import ImportOptions
from socialink.data.reading.sheet import (
    SAMPLE_ROWS,
    Block,
    Piece,
    Row,
    Sheet,
    block_of,
    commonest,
    header_score,
    split_header,
)
from socialink.errors import InputError

CHUNK_BYTES = 4 << 20
_SAMPLE_BYTES = 1 << 17
_LINES_IN_A_CELL = 50
_TELLING_LINES = 2_000_000
# UTF-16 with no byte-order mark.
_WIDE = re.compile(rb"([^\0]\0){5}")
_NOT_A_TABLE = "{} is not a table. Use CSV or other text, xlsx, xls, ods, Parquet or GPX."
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp1252"]


@lru_cache(maxsize=64)
def _detect(telling: bytes) -> str | None:
    import chardet

    return chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"]


def _telling(data: bytes) -> bytes:
    """The parts that are not plain ASCII. A long run of plain lines would hide them."""
    if _WIDE.search(data[:400]) or data.startswith(
        (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    ):
        return data[:4000]
    start = max(int((np.frombuffer(data, np.uint8) > 127).argmax()) - 20, 0)
    return b"\n".join(re.findall(rb"[ -~]{0,12}[\x80-\xff].{0,2000}", data[start : start + 50_000]))[:20_000]


def _transcoder(data: bytes, encoding: str, name: str) -> Callable[[bytes], bytes]:
    """What turns this file's bytes into UTF-8."""
    if not (chosen := encoding or _detect(_telling(data))):
        raise InputError(_NOT_A_TABLE.format(name))
    try:
        "".encode(chosen)
    except LookupError:
        raise InputError(f"{chosen!r} is not a text encoding. Use a name like utf-8 or cp1250.") from None
    if codecs.lookup(chosen).name.startswith("utf-8"):
        return lambda data: data.removeprefix(codecs.BOM_UTF8)
    decoder = codecs.getincrementaldecoder(chosen)("replace")
    return lambda data: decoder.decode(data).removeprefix("\ufeff").encode(errors="replace")


def _chunks(path: Path, encoding: str, size: int) -> Generator[tuple[bytes, float], None, None]:
    """Whole lines in UTF-8, each ending in a line feed, and the share of the file read."""
    with path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        transcode, rest, unpacked = None, b"", 0
        while data := file.read(size):
            unpacked += len(data)
            limits.check_bytes(unpacked, limits.TEXT_BYTES, path.name)
            last = len(data) < size
            if transcode is None and (not data.isascii() or _WIDE.search(data[:400])):
                transcode = _transcoder(data, encoding, path.name)
            data = transcode(data) if transcode else data
            # Fixed-width exports pad with zero bytes.
            data = data.replace(b"\0", b"") if b"\0" in data else data
            if last:
                rest += data
                break
            # A final carriage return may be half of a pair.
            cut = _outside_quotes(rest, data, data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1)
            if cut:
                yield _line_feeds(rest + memoryview(data)[:cut]), raw.tell() / max(path.stat().st_size, 1)
            rest = data[cut:] if cut else rest + data
            if len(rest) > limits.LINE_BYTES:
                raise InputError(f"{path.name} is not a table: it has a line longer than 1 MB.")
        if rest := rest.rstrip(b"\r\n\x1a"):
            yield _line_feeds(rest + b"\n"), 1.0


def _count(data: bytes, character: str) -> int:
    # Several times as fast as `bytes.count`, and it lets other threads run.
    characters, step = np.frombuffer(data, np.uint8), 1 << 18
    return sum(
        int(np.count_nonzero(characters[at : at + step] == ord(character)))
        for at in range(0, len(data), step)
    )


def _outside_quotes(before: bytes, data: bytes, cut: int) -> int:
    """Move a cut back, if it falls inside a quoted cell of several lines."""
    if b'"' not in data or (before.count(b'"') + _count(data[:cut], '"')) % 2 == 0:
        return cut
    earlier = cut
    for _ in range(_LINES_IN_A_CELL):
        earlier = data.rfind(b"\n", 0, max(earlier - 1, 0)) + 1
        if data.count(b'"', earlier, cut) % 2:
            return earlier
    return cut


def _line_feeds(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    return data.replace(b"\r", b"" if b"\n" in data[:-1] else b"\n")


def _single_spaces(data: bytes) -> bytes:
    data = data.replace(b"\t", b" ")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").lstrip(b" ")


def _rows(data: bytes, delimiter: str, first_line: int) -> Iterator[Row]:
    """Split lines into cells so that a stray quote spoils no line but its own."""
    lines = (_single_spaces(data) if delimiter == " " else data).decode(errors="replace").split("\n")[:-1]
    at = 0
    while at < len(lines):
        cells, used = lines[at].split(delimiter), 1
        if '"' in lines[at]:
            ahead = lines[at : at + _LINES_IN_A_CELL]
            reader = csv.reader((line + "\n" for line in ahead), delimiter=delimiter, skipinitialspace=True)
            try:
                quoted = next(reader)
            except csv.Error:
                quoted = ["\n" * _LINES_IN_A_CELL]
            swallowed = ahead[1 : reader.line_num]
            whole_row = len(cells) >= min(len(quoted), 3) and any(
                line.count(delimiter) >= max(len(quoted), len(cells)) - 1 > 0 for line in swallowed
            )
            unclosed = sum(cell.count("\n") for cell in quoted) > len(swallowed)
            if whole_row or unclosed:
                cells = [cell.strip('"') for cell in cells]
            else:
                cells, used = quoted, reader.line_num
        yield first_line + at, cells
        at += used


def _find_delimiter(head: bytes) -> str:
    if stated := re.match(rb'"?sep=([ -~\t])"?\n', head):
        return stated[1].decode()
    scores: dict[str, tuple[bool, int]] = {}
    # Commas also stand in numbers and names, so they lose a draw.
    for delimiter in "\t;|, ":
        if delimiter.encode() not in head or (delimiter == " " and scores):
            continue
        rows = [cells for _, cells in islice(_rows(head, delimiter, 1), 60) if "".join(cells).strip()]
        widths = [len(cells) for cells in rows if len(cells) > 1]
        known = max((header_score(cells) for cells in rows[:15] if len(cells) > 1), default=0)
        # A list of one column may have spaces in its header and titles.
        if len(widths) > len(rows) / 2 or (known >= 2 and delimiter != " "):
            scores[delimiter] = (known >= 2, widths.count(commonest(widths)))
    return max(scores, key=lambda delimiter: scores[delimiter], default=",")


def _parse(data: bytes, delimiter: str, first_line: int, line_count: int, cells: int, width: int) -> Block:
    """Arrow splits the lines that have the usual number of `cells`; `_rows` takes the others."""
    data = _single_spaces(data) if delimiter == " " else data
    try:
        pa.StringArray.from_buffers(
            1, pa.py_buffer(np.array([0, len(data)], np.int32)), pa.py_buffer(data)
        ).validate(full=True)
    except pa.ArrowInvalid:
        data = data.decode(errors="replace").encode()
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(position) for position in range(cells)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    columns = [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns
    ]
    spilled = any(pc.any(pc.not_equal(column, "")).as_py() for column in columns[width:])
    padded_quotes = b'"' in data and f'{delimiter} "'.encode() in data
    if len(table) + len(odd) != line_count or spilled or padded_quotes:
        return block_of(list(_rows(data, delimiter, first_line)), width)
    columns = columns[:width] + [pa.repeat("", len(table))] * (width - cells)
    lines = np.delete(np.arange(first_line, first_line + line_count), list(odd))
    if not odd:
        return Block(columns, lines)
    rest = block_of(
        [next(_rows(f"{text}\n".encode(), delimiter, first_line + at)) for at, text in odd.items()], width
    )
    lines = np.concatenate([lines, rest.lines])
    order = np.argsort(lines, kind="stable")
    columns = [pa.concat_arrays(parts).take(order) for parts in zip(columns, rest.columns, strict=True)]
    return Block(columns, lines[order], rest.overlong)


def open_delimited(path: Path, options: ImportOptions) -> Sheet:
    with closing(_chunks(path, options.encoding, _SAMPLE_BYTES)) as chunks:
        head, share = next(chunks, (b"", 1.0))
    if len(re.findall(rb"[\x01-\x08\x0e-\x1a]", head[:1000])) > max(len(head[:1000]) / 100, 1):
        raise InputError(_NOT_A_TABLE.format(path.name))
    # An estimate, so it refuses only what is far past the limit; reading counts exactly.
    limits.check_rows(head.count(b"\n") / share / 2, path.name)
    head = b"\n".join(head.split(b"\n", SAMPLE_ROWS)[:SAMPLE_ROWS]) + b"\n"
    delimiter = _find_delimiter(head)
    rows = [row for row in _rows(head, delimiter, 1) if not row[1][0].startswith("sep=")]
    header, header_row, sample = split_header(rows, options.header_row, path.name)
    cells = commonest(len(row) for _, row in sample)

    def pieces() -> Iterator[Piece]:
        line = 1
        for data, share in _chunks(path, options.encoding, CHUNK_BYTES) if sample else ():
            if line < sample[0][0]:
                *titles, data = data.split(b"\n", sample[0][0] - line)
                line += len(titles)
            if count := _count(data, "\n"):
                yield partial(_parse, data, delimiter, line, count, cells, len(header)), share
            line += count
            # The first part of a long file tells if the whole is well past the limit.
            limits.check_rows(max(line / share / 1.5, line - 1) if line > _TELLING_LINES else 0, path.name)

    return Sheet(path, "", header, header_row, sample, pieces, {" ": ".", ";": ","}.get(delimiter, ""))
