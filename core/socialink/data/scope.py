"""Which days are analysed, and which students are shown."""

import re
from dataclasses import dataclass
from datetime import date

from socialink.errors import InputError
from socialink.parameters import Parameters, parameter


def parse_day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise InputError(f"{text!r} is not a date. Write it as year-month-day, like 2025-03-31.") from None


def parse_day_ranges(text: str) -> list[tuple[date, date]]:
    """The first and last day of each item in a list like `2025-03-12, 2025-03-20..2025-03-22`."""
    ranges = []
    for word in re.sub(r"\s*\.\.\s*", "..", re.sub(r"[,;]", " ", text)).split():
        ends = word.split("..", 1)
        days = [day for day in map(parse_day, ends) if day]
        if len(days) < len(ends):
            raise InputError(f"{word!r} is not a date. A range needs both ends, like 2025-03-20..2025-03-22.")
        ranges.append((min(days), max(days)))
    return ranges


@dataclass(frozen=True)
class Scope(Parameters):
    """Dates change the data. Class and student change only the view: chance still comes from everyone."""

    key = "scope"
    title = "Filters"

    first_day: str = parameter(
        "", "From", "The first day to use, like 2025-03-01.", option="--from", hidden=True
    )
    last_day: str = parameter("", "To", "The last day to use, like 2025-06-30.", option="--to", hidden=True)
    school_class: str = parameter("", "Class", "Show only this class.", option="--class", hidden=True)
    student: str = parameter("", "Student", "The student to highlight.", hidden=True)
    mask_others: bool = parameter(
        False, "Hide other ids", "Name nobody outside the chosen student or class.", hidden=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        first, last = self.days()
        if first and last and first > last:
            raise InputError(f"The first day ({first}) is after the last day ({last}).")

    def days(self) -> tuple[date | None, date | None]:
        return parse_day(self.first_day), parse_day(self.last_day)


def is_dated(span: tuple[date, date]) -> bool:
    """Sensor files often count seconds from their own start, which gives no real date."""
    return span[1].year != 1970
