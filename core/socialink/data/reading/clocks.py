"""Cutting times into a date and a clock. The cut is at the first colon: each half has few distinct values."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from socialink.data.reading.values import truth
from socialink.data.tables import DAY
from socialink.errors import InputError

_BEFORE_COLON = r"^(?P<date>.*?)[T\s,_]*(?P<half>上午|下午|)\s*(?P<hour>\d\d?)$"
_AFTER_COLON = (
    r"(?i)^(?P<minute>[0-5]\d?)(?::(?P<second>[0-6]?\d(?:[.,]\d+)?))?[\s\p{Z}]*(?P<half>[ap]\.?m\b\.?|)\s*"
    r"(?P<utc>z\b|utc|gmt|)\s*(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d|))?(?P<rest>(?:[^\d:].*)?)$"
)
_OTHER_CLOCKS = (
    (r"(\d)T(\d\d)(\d\d)(\d\d)", r"\1 \2:\3:\4"),
    (r"^(\d{8}) (\d\d)(\d\d)(\d\d)$", r"\1 \2:\3:\4"),
    (r"([\sT]\d\d?)[.](\d\d)[.](\d\d)$", r"\1:\2:\3"),
    (r"([\sT]\d\d?)[.](\d\d)$", r"\1:\2"),
    (r"(\d)[hu时点：](\d\d?)[分：]?(\d\d?)秒?$", r"\1:\2:\3"),
    (r"(\d)[hu时点：](\d\d?)分?$", r"\1:\2"),
)
_NUMERIC = r"^-?(\d+([.,]\d+)?([eE]\+?\d+)?|\d{1,3}([,. ]\d{3})+([.,]\d+)?)$"
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?")
_MOST_ISO_DAYS = 4000
# In place of an offset in minutes: the text states none, or the cell is a plain number.
NO_OFFSET, PLAIN = 30_000, 30_001


def _floats(text: pa.Array, empty: float = np.nan) -> np.ndarray:
    digits = pc.if_else(pc.equal(text, ""), None, pc.replace_substring(text, ",", "."))
    return digits.cast(pa.float64()).fill_null(empty).to_numpy()


def _split_clocks(halves: pa.ListArray) -> dict[str, np.ndarray | pa.Array]:
    """From texts that were cut in two: the date's text, the seconds into the day and the zone's offset."""
    coded = halves.values.dictionary_encode()

    def matched(side: int, pattern: str) -> tuple[np.ndarray, pa.Array]:
        codes = coded.indices.to_numpy()[side::2].astype(np.intp)
        used = np.zeros(len(coded.dictionary), bool)
        used[codes] = True
        return (used.cumsum() - 1)[codes], pc.extract_regex(coded.dictionary.filter(used), pattern)

    (left, start), (right, end) = matched(0, _BEFORE_COLON), matched(1, _AFTER_COLON)

    def part(match: pa.Array, name: str) -> pa.Array:
        return pc.struct_field(match, name).fill_null("")

    def half_day(match: pa.Array) -> np.ndarray:
        found = part(match, "half")
        return truth(pc.not_equal(found, "")).astype(np.int8) + truth(
            pc.match_substring_regex(found, "[pP下]")
        )

    hours = _floats(part(start, "hour"))
    hour = np.where(hours <= 24, hours, np.nan)[left]
    morning_or_not = half_day(start), half_day(end)
    if any(half.any() for half in morning_or_not):
        half = np.maximum(morning_or_not[0][left], morning_or_not[1][right])
        hour = np.where((half > 0) & (hour <= 12), hour % 12 + 12 * (half - 1), hour)
    clock = hour * 3600 + (_floats(part(end, "minute")) * 60 + _floats(part(end, "second"), 0))[right]
    clock[clock > DAY] = np.nan
    offset = _floats(part(end, "hours")) * 60 + _floats(part(end, "minutes"), 0)
    offset = np.where(truth(pc.equal(part(end, "sign"), "-")), -offset, offset)
    offset[np.isnan(offset) & truth(pc.not_equal(part(end, "utc"), ""))] = 0
    dates, rest = part(start, "date").dictionary_encode(), part(end, "rest").dictionary_encode()
    codes, names = dates.indices.to_numpy()[left], dates.dictionary
    if rest.dictionary.to_pylist() != [""]:
        # Part of the date, such as Cisco's year, follows the clock.
        count = len(rest.dictionary)
        codes, pairs = pd.factorize(codes.astype(np.int64) * count + rest.indices.to_numpy()[right])
        names = pc.binary_join_element_wise(
            names.take(pairs // count), rest.dictionary.take(pairs % count), " "
        )
    return {
        "date": pa.DictionaryArray.from_arrays(codes.astype(np.int32), names, safe=False),
        # An unreadable clock is infinite, which tells it from no clock at all.
        "value": np.where(np.isnan(clock), np.inf, clock),
        "offset": np.nan_to_num(offset, nan=NO_OFFSET).astype(np.int16)[right],
    }


def _split_iso(cells: pa.Array) -> dict[str, np.ndarray | pa.Array] | None:
    """A short cut for a block in which every cell is like 2025-03-03 12:00:00."""
    if not len(cells) or not _ISO.fullmatch(cells[0].as_py()):
        return None
    if pc.min(pc.binary_length(cells)).as_py() < len("2025-03-03 12:00"):
        return None
    try:
        seconds = cells.cast(pa.timestamp("s")).view(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    days = seconds // DAY
    first, last = days.min(), days.max()
    if last - first > _MOST_ISO_DAYS:
        return None
    names = pa.array(np.arange(first, last + 1, dtype=np.int32), pa.date32()).cast(pa.string())
    return {
        "date": pa.DictionaryArray.from_arrays((days - first).astype(np.int32), names, safe=False),
        "value": (seconds - days * DAY).astype(np.float64),
        "offset": np.full(len(cells), NO_OFFSET, np.int16),
    }


def split_times(
    cells: pa.Array, time_format: str, numbers: Callable[[pa.Array], np.ndarray]
) -> dict[str, np.ndarray | pa.Array]:
    """The first, per-block step. `value` is a plain number, or the seconds into the day of `date`."""
    if "%" not in time_format and (parts := _split_iso(cells)):
        return parts
    cells = pc.ascii_trim(cells, " \t'\"=")
    if "%" in time_format:
        cells = _reformatted(cells, time_format)
    halves = pc.split_pattern(cells, ":", max_splits=1)
    if len(cells) and len(halves.values) == 2 * len(cells):
        return _split_clocks(halves)
    try:
        value = cells.cast(pa.float64()).to_numpy().copy()
    except pa.ArrowInvalid:
        cells = cells if pc.all(pc.string_is_ascii(cells)).as_py() else pc.utf8_normalize(cells, "NFKC")
        value = numbers(pc.if_else(pc.match_substring_regex(cells, _NUMERIC), cells, ""))
    is_number = np.isfinite(value)
    value[~is_number] = np.nan
    offset = np.where(is_number, PLAIN, NO_OFFSET).astype(np.int16)
    codes, names = np.zeros(len(cells), np.int32), [pa.array([""])]
    rows = np.flatnonzero(~is_number)
    texts = cells.take(rows)
    clockless = pc.invert(pc.match_substring(texts, ":"))
    others = texts.filter(clockless).dictionary_encode()
    respelled = pc.utf8_trim_whitespace(others.dictionary)
    for pattern, replacement in _OTHER_CLOCKS if len(others) else ():
        respelled = pc.replace_substring_regex(respelled, pattern, replacement)
    texts = pc.replace_with_mask(texts, clockless, respelled.take(others.indices))
    has_clock = truth(pc.match_substring(texts, ":"))
    dates = texts.filter(~has_clock).dictionary_encode()
    codes[rows[~has_clock]] = dates.indices.to_numpy() + 1
    names.append(dates.dictionary)
    if has_clock.any():
        timed = _split_clocks(pc.split_pattern(texts.filter(has_clock), ":", max_splits=1))
        rows, days = rows[has_clock], pa.array(timed["date"])
        value[rows], offset[rows] = timed["value"], timed["offset"]
        codes[rows] = days.indices.to_numpy() + 1 + len(dates.dictionary)
        names.append(days.dictionary)
    distinct = pa.concat_arrays(names).dictionary_encode()
    date = pa.DictionaryArray.from_arrays(distinct.indices.take(codes), distinct.dictionary, safe=False)
    return {"date": date, "value": value, "offset": offset}


def _reformatted(cells: pa.Array, time_format: str) -> pa.Array:
    """Text in a stated strptime format, written again year first."""
    distinct = cells.dictionary_encode()
    texts = distinct.dictionary.to_pandas()
    if "%y" not in time_format.lower():
        texts, time_format = "1904 " + texts.str.zfill(4), "%Y " + time_format
    try:
        parsed = pd.to_datetime(texts, format=time_format, errors="coerce", utc="%z" in time_format)
    except ValueError as error:
        raise InputError(f"The time format cannot be used: {error}.") from None
    layout = "%Y-%m-%d %H:%M:%S.%f%z" if "%H" in time_format or "%I" in time_format else "%Y-%m-%d"
    return pa.array(parsed.dt.strftime(layout).fillna("?").tolist(), pa.string()).take(distinct.indices)
