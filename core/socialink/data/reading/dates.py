"""Reading the distinct dates of a column in one order, and giving years to dates that lack them."""

import re
from datetime import date, timedelta

import numpy as np

from socialink.data.dataset import EPOCH
from socialink.data.reading.options import DATE_ORDERS, NeedsChoice
from socialink.errors import InputError

_MONTHS = "jan feb mar|mrt|maa|mär apr may|mei|mai jun jul aug sep oct|okt nov dec|dez".split()  # noqa: SIM905
_MONTH = re.compile("|".join(rf"(?<![a-z])({names})" for names in _MONTHS))
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Stands for a missing year. It is a leap year, so that every day has a place in it.
NO_YEAR = 1904
# A column with more distinct values than this holds something else, and would be slow to try.
_MOST_DATES = 50_000


def day_number(year: int, month: int, day: int) -> float:
    try:
        return (date(year, month, day) - EPOCH).days
    except (ValueError, OverflowError):
        return np.nan


def _full_year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else int(digits) + (2000 if int(digits) < 70 else 1900)


def _readings(text: str) -> tuple[float, float, float]:
    """The day that a date means as day-month-year, month-day-year and year-month-day."""
    parts = re.findall(r"\d+", text[:60])
    if len(parts) == 1 and len(parts[0]) in (4, 6, 8) and parts[0] == text:
        year_first = len(text) == 8 and text[:2] in ("19", "20") and int(text[4:6]) <= 12
        cuts = (4, 6) if year_first else (2, 4)
        parts = [part for part in (text[: cuts[0]], text[cuts[0] : cuts[1]], text[cuts[1] :]) if part]
    if (named := _MONTH.search(text.lower())) and len(parts) in (1, 2):
        day, *year = parts[::-1] if len(parts[0]) == 4 else parts
        return (day_number(_full_year(year[0]) if year else NO_YEAR, named.lastindex or 0, int(day)),) * 3
    if len(parts) == 2:
        first, second = map(int, parts)
        month_first = day_number(NO_YEAR, first, second)
        return month_first if "月" in text else day_number(NO_YEAR, second, first), month_first, month_first
    if len(parts) != 3:
        return (np.nan,) * 3
    first, second, third = map(int, parts)
    year_first_day = day_number(_full_year(parts[0]), second, third)
    if len(parts[0]) == 4 or "年" in text:
        return (year_first_day,) * 3
    full_year = _full_year(parts[2])
    return day_number(full_year, second, first), day_number(full_year, first, second), year_first_day


def _meanings(days: np.ndarray) -> dict[str, str]:
    dates = {
        order: EPOCH + timedelta(day)
        for order, day in zip(DATE_ORDERS, days, strict=True)
        if np.isfinite(day)
    }
    texts = {
        f"{day.day} {day:%B %Y}".removesuffix(f" {NO_YEAR}"): order for order, day in reversed(dates.items())
    }
    return {order: text for text, order in reversed(texts.items())}


def unswapped(texts: list[str], days: np.ndarray, counts: np.ndarray) -> np.ndarray | None:
    """Mend a column that a spreadsheet has read in the wrong order, or return None if it has not.

    Set to month first, it turns 03/04/2025 into 2025-03-04, and leaves 13/04/2025 as text.
    """
    used = np.flatnonzero(np.isfinite(days) & (counts > 0))
    converted = [at for at in used if _ISO_DATE.fullmatch(texts[at])]
    left = [texts[at] for at in used if not _ISO_DATE.fullmatch(texts[at])]
    if not converted or not left or any(int(texts[at][8:]) > 12 for at in converted):
        return None
    if any(np.isfinite(_readings(text)[:2]).sum() != 1 for text in left):
        return None
    mended = days.copy()
    for at in converted:
        year, day, month = map(int, texts[at].split("-"))
        mended[at] = day_number(year, month, day)
    return mended if np.ptp(mended[used]) < np.ptp(days[used]) / 2 else None


def _check_order(order: str, texts: list[str], valid: np.ndarray) -> None:
    """An order saved for an earlier export must not quietly misread the first 12 days of this one."""
    stated = list(DATE_ORDERS).index(order)
    if stated == 2 or (valid[stated] & ~valid[1 - stated]).any():
        return
    if len(against := np.flatnonzero(valid[1 - stated] & ~valid[stated])) > 1:
        other = list(DATE_ORDERS)[1 - stated]
        raise NeedsChoice(
            f"Dates like {texts[against[0]]} are not in the order {DATE_ORDERS[order]}.",
            "date_order",
            f"Use --date-order {other}.",
            {other: f"They are {DATE_ORDERS[other]}"},
        )


def parse_dates(texts: list[str], counts: np.ndarray, order: str) -> np.ndarray:
    """Days since 1970 for distinct dates that occur `counts` times; NaN where one cannot be read."""
    days = np.full((3, len(texts)), np.nan)
    for position in np.argsort(-counts, kind="stable")[:_MOST_DATES]:
        days[:, position] = _readings(texts[position])
    valid = np.isfinite(days) & (counts > 0)
    if order:
        _check_order(order, texts, valid)
        return days[list(DATE_ORDERS).index(order)]
    rows = valid @ counts
    best = int(rows.argmax())
    for rival in range(3):
        differs = valid[rival] & (days[rival] != days[best])
        if not differs.any():
            continue
        # With two-digit years, year first is believed only if it brings the dates closer together.
        if rival == 2 and np.ptp(days[2][valid[2]]) >= np.ptp(days[best][valid[best]]):
            continue
        only_best, only_rival = (
            counts[valid[best] & ~valid[rival]].sum(),
            counts[valid[rival] & ~valid[best]].sum(),
        )
        # A slip or two must not decide for a whole column.
        if only_best <= max(10 * only_rival, rows[best] // 1000):
            raise NeedsChoice(
                f"Dates like {texts[differs.argmax()]} are ambiguous: the day or the month could come first.",
                "date_order",
                "Say which with --date-order dmy, mdy or ymd.",
                _meanings(days[:, differs.argmax()]),
            )
    return days[best]


def lacks_year(days: np.ndarray) -> np.ndarray:
    return (days >= day_number(NO_YEAR, 1, 1)) & (days <= day_number(NO_YEAR, 12, 31))


def _starts(years: str) -> dict[str, tuple[int, int]]:
    starts = {}
    for item in years.replace(" ", "").split(","):
        if not (match := re.fullmatch(r"(?:(.+)=)?((?:19|20)\d\d)(?:-(0?[1-9]|1[0-2]))?", item)):
            raise InputError(f"Write years like 2013, 2013-09 or 1=2013,2=2014, not {years!r}.")
        starts[match[1] or ""] = int(match[2]), int(match[3] or 0)
    return starts


def with_years(days: np.ndarray, terms: np.ndarray, term_names: list[str], years: str) -> np.ndarray:
    """Put each term in its year. It starts after its longest run of empty days, and may pass New Year.

    A term with no year of its own follows the term before it.
    """
    if not years:
        raise NeedsChoice(
            "The dates have no year.",
            "years",
            "Give the first record's year with --years 2013, or each term's with --years 1=2013,2=2014.",
        )
    starts, days, yearless = _starts(years), days.copy(), lacks_year(days)
    previous: tuple[int, int, int] | None = None
    for term in sorted(np.unique(terms[yearless]), key=lambda code: term_names[code].zfill(20)):
        rows = yearless & (terms == term)
        distinct, positions = np.unique(days[rows], return_inverse=True)
        dates = [date.fromordinal(EPOCH.toordinal() + int(day)).timetuple()[1:3] for day in distinct]
        first = dates[int(np.diff(distinct, prepend=distinct[-1] - 366).argmax())]
        if stated := starts.get(term_names[term]) or (None if previous else starts.get("")):
            year, first = stated[0], (stated[1], 1) if stated[1] else first
        elif previous:
            year = previous[0] + (first <= previous[1:])
        else:
            raise InputError(f"The years {years!r} do not cover term {term_names[term]}.")
        days[rows] = np.array([day_number(year + (when < first), *when) for when in dates])[positions]
        previous = year, *first
    return days
