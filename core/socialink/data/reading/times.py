"""Giving meaning to a column of times, once all of it has been seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from socialink.data.reading.clocks import NO_OFFSET, PLAIN
from socialink.data.reading.dates import day_number, lacks_year, parse_dates, unswapped, with_years
from socialink.data.reading.options import ImportOptions, NeedsChoice
from socialink.data.reading.rows import TIME_ROLES, Rows
from socialink.data.reading.scan import Text, cache_sized
from socialink.data.reading.values import truth
from socialink.data.tables import DAY

_EXCEL_1970 = 25_569
_LATEST = day_number(2100, 1, 1) * DAY


@dataclass(frozen=True)
class Times:
    """`written` is seconds since 1970 on the file's own clock, and NaN where it cannot be read.

    `clock` is "wall" (no zone stated), "offset" (see `offset`, in seconds), "utc" or "relative".
    """

    written: np.ndarray
    timed: np.ndarray
    clock: str
    offset: np.ndarray | None = None

    def instants(self) -> np.ndarray:
        return self.written if self.offset is None else self.written - self.offset


def _number_format(numbers: np.ndarray, sensor: bool) -> str:
    some = numbers[:: len(numbers) // 5000 + 1]
    middle = np.median(some)
    if 36_526 <= middle < 55_000:
        # A sensor's seconds since midnight fall in this range too, but in steps of a millisecond or more.
        finer = np.abs(some * 1000 - np.round(some * 1000)) > 1e-4
        if not sensor or (finer.any() and np.ptp(some) < 400):
            return "excel"
    digits = {8: 1, 12: 1e4, 14: 1e6}.get(len(str(int(middle))))
    if digits and 1990_01_01 <= middle / digits < 2100_01_01 and not (sensor and digits == 1):
        return "digits"
    for name, scale in ("unix", 1), ("unix-ms", 1e3), ("unix-us", 1e6), ("unix-ns", 1e9):
        if 3e8 <= middle / scale < _LATEST:
            return name
    return "seconds"


def _digit_clock(numbers: np.ndarray) -> np.ndarray:
    """Seconds into the day from numbers like 73012."""
    hour, minute, second = numbers // 10_000, numbers // 100 % 100, numbers % 100
    return np.where(
        (hour >= 0) & (hour < 24) & (minute < 60) & (second < 61), hour * 3600 + minute * 60 + second, np.inf
    )


def _number_clock(numbers: np.ndarray) -> np.ndarray:
    """Seconds into the day from a column beside the date: 0.5, 12.30, 1230 or 123000."""
    top = np.percentile(numbers, 99)
    if top < 1:
        return np.round(numbers * DAY, 3)
    return _digit_clock(np.round(numbers * (10_000 if top < 24 else 100 if top < 2400 else 1)))


@dataclass
class _Parts:
    """A column's days since 1970 and seconds into the day; either is NaN where the cell has none."""

    day: np.ndarray
    seconds: np.ndarray
    minutes_east: np.ndarray
    clock: str = "wall"


def _text_days(date: Text, order: str, notes: list[str]) -> np.ndarray:
    texts = pc.utf8_trim_whitespace(date.values)
    listed, counts = texts.to_pylist(), np.bincount(date.codes, minlength=len(texts))
    days = parse_dates(listed, counts, order)
    if (mended := unswapped(listed, days, counts)) is not None:
        days = mended
        notes.append("A spreadsheet had swapped the day and month of some dates. They were swapped back.")
    # A date that cannot be read is infinite, which tells it from no date at all.
    days[np.isnan(days) & truth(pc.match_substring_regex(texts, r"\d"))] = np.inf
    return days[date.codes]


def _parts(rows: Rows, role: str, options: ImportOptions, sensor: bool) -> _Parts:
    table, beside_date = rows.scan, role != "date" and "date" in rows
    date, value, offset = (
        table.text(f"{role}.date"),
        table.numbers(f"{role}.value"),
        table.numbers(f"{role}.offset"),
    )
    parts = _Parts(_text_days(date, options.date_order, rows.notes), value, offset)
    is_number = offset == PLAIN
    if not is_number.any():
        return parts
    numbers = value[is_number]
    stated = "" if "%" in options.time_format else options.time_format
    meaning = stated if stated and not beside_date else _number_format(numbers, sensor and role != "date")
    day, seconds = np.zeros(len(numbers)), np.full(len(numbers), np.nan)
    if meaning == "digits" or (role == "date" and meaning == "seconds"):
        scale = 1 if np.median(numbers) < 1e8 else 1e4 if np.median(numbers) < 1e12 else 1e6
        codes, distinct = pd.factorize(numbers // scale)
        texts = [f"{number:.0f}" for number in distinct]
        day = _text_days(
            Text(codes, pa.array(["0" * (len(text) % 2) + text for text in texts], pa.string())),
            options.date_order,
            rows.notes,
        )
        seconds = seconds if scale == 1 else _digit_clock(numbers % scale * (1e6 / scale))
    elif beside_date and not meaning.startswith("unix"):
        day, seconds = day + np.nan, _number_clock(numbers)
    elif meaning == "excel":
        day = np.floor(numbers) - _EXCEL_1970
        # Saved with five decimals, a day number is good to about a second.
        seconds = np.round(numbers % 1 * DAY, 3 if sensor else 0) if (numbers % 1).any() else seconds
    elif meaning.startswith("unix"):
        seconds = numbers / {"unix": 1, "unix-ms": 1e3, "unix-us": 1e6, "unix-ns": 1e9}[meaning]
        offset[is_number] = 0
    elif is_number.sum() >= np.isfinite(parts.day).sum():
        seconds, parts.clock = numbers / (25 if meaning == "frames" else 1), "relative"
        parts.day[:] = np.inf
    else:
        day += np.inf
    parts.day[is_number], parts.seconds[is_number] = day, seconds
    return parts


def _combined(parts: _Parts) -> Times:
    timed = ~np.isnan(parts.seconds)
    written = parts.day * DAY
    np.add(written, parts.seconds, out=written, where=timed)
    unlikely = (written < -DAY) | (written >= _LATEST)
    if parts.clock == "relative":
        unlikely = np.abs(written) >= _LATEST
    elif (written > 365 * DAY).any():
        # A device with no clock stamps its records 1970.
        unlikely |= written < 365 * DAY
    written[unlikely] = np.nan
    stated = parts.minutes_east < NO_OFFSET
    if parts.clock == "relative" or 2 * np.count_nonzero(stated) <= np.count_nonzero(~np.isnan(written)):
        return Times(written, timed, parts.clock)
    if not parts.minutes_east[stated].any():
        return Times(written, timed, "utc")
    offset = pd.Series(np.where(stated, parts.minutes_east * 60.0, np.nan)).ffill().bfill().to_numpy()
    return Times(written, timed, "offset", offset)


def parse_times(
    rows: Rows, options: ImportOptions, sensor: bool, terms: pd.Categorical | None
) -> tuple[Times, Times | None]:
    """The start, from the roles `time` and `date`, and the `end` if there is one."""
    found = {role: _parts(rows, role, options, sensor) for role in TIME_ROLES if role in rows}
    start = found.get("time") or found["date"]
    if "time" in found and "date" in found:
        # Spreadsheets give a bare clock time a day in 1899 or 1900.
        borrows = ~(start.day >= 0)
        start.day[borrows] = found["date"].day[borrows]
    elif np.isnan(start.day).all() and np.isfinite(start.seconds).any():
        if not sensor:
            raise NeedsChoice(
                "The times have no date.", "columns", "Name the date's column with --columns date=COLUMN."
            )
        start.day[np.isfinite(start.seconds)], start.clock = 0, "relative"
    for parts in found.values():
        if parts is not found.get("date") or parts is start:
            _add_years(parts, options.years, terms)
    if end := found.get("end"):
        same_day = ~(end.day >= 0) & np.isfinite(end.seconds)
        end.day[same_day] = (start.day + (end.seconds < start.seconds))[same_day]
        end.clock = start.clock
    return _combined(start), _combined(end) if end else None


def _add_years(parts: _Parts, years: str, terms: pd.Categorical | None) -> None:
    if 2 * np.count_nonzero(lacks_year(parts.day)) > np.count_nonzero(np.isfinite(parts.day)):
        codes = np.full(len(parts.day), -1) if terms is None else terms.codes
        parts.day = with_years(parts.day, codes, [*([] if terms is None else terms.categories), ""], years)


def lost_times(written: np.ndarray) -> np.ndarray:
    """Rows stamped exactly 0:00, if there are far more of them than of any other time that night."""
    midnight, nights = np.zeros(len(written), bool), []
    for rows in cache_sized(len(written)):
        days = written[rows] / DAY
        days -= np.rint(days)  # From the nearest midnight.
        midnight[rows] = days == 0
        nights.append(days[np.abs(days) <= 1 / 24])
    count = np.count_nonzero(midnight)
    if count < 2 or (count < 5 and count < len(written) / 20):
        return np.zeros(len(written), bool)
    night = np.concatenate(nights)
    night = np.round(night[night != 0] * DAY)
    return midnight & (count > 5 * len(night) / max(len(np.unique(night)), 1))
