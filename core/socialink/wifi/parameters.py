"""The parameters of Wi-Fi cleaning, closeness and relationship types."""

import re
from dataclasses import dataclass
from datetime import date

from socialink.data.scope import parse_day_ranges
from socialink.errors import InputError
from socialink.parameters import Parameters, parameter

_HOURS = re.compile(r"\s*(\d{1,2})(?::([0-5]\d))?\s*[-–]\s*(\d{1,2})(?::([0-5]\d))?\s*")
_TYPES_ON = ("types", (True,))


@dataclass(frozen=True)
class CleaningParameters(Parameters):
    key = "wifi_cleaning"
    title = "Cleaning the Wi-Fi log"

    outages: str = parameter(
        "",
        "Outage days",
        "Days to leave out because the log is incomplete, like 2025-03-12 or 2025-03-20..2025-03-22.",
    )
    fixed_days: int = parameter(
        3,
        "Fixed device after",
        "A device seen on this many days, always at one access point, is taken for a desktop and left out. "
        "0 keeps them all.",
        unit="days",
        high=1000,
        step=1,
        advanced=True,
    )
    linger: float = parameter(
        20.0,
        "Stay with no end lasts",
        "Without an end time, a stay lasts until the next record elsewhere, "
        "but at most this long after its last record.",
        unit="min",
        high=1440,
        step=5,
        advanced=True,
    )
    keep_unlisted: bool = parameter(
        False,
        "Keep unlisted access points",
        "Count each access point that the table of places lacks as a place of its own.",
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.outage_spans()

    def outage_spans(self) -> list[tuple[int, int]]:
        """The first and last day of each outage, as `date.toordinal` numbers."""
        return [(first.toordinal(), last.toordinal()) for first, last in parse_day_ranges(self.outages)]

    def toggled(self, day: date) -> str:
        """`outages` with `day` added, or taken out if it is there."""
        number, spans = day.toordinal(), self.outage_spans()
        pieces = [(first, min(last, number - 1)) for first, last in spans]
        pieces += [(max(first, number + 1), last) for first, last in spans]
        if not any(first <= number <= last for first, last in spans):
            pieces.append((number, number))
        ends = (sorted({first, last}) for first, last in sorted(pieces) if first <= last)
        return ", ".join("..".join(str(date.fromordinal(end)) for end in span) for span in ends)


@dataclass(frozen=True)
class ClosenessParameters(Parameters):
    key = "wifi_closeness"
    title = "Closeness (MA-STS)"

    tolerance: float = parameter(
        3.0,
        "Arriving together",
        "Two students arrive together when their stays at one place start at most this far apart.",
        unit="min",
        high=240,
        step=1,
    )
    min_overlap: float = parameter(
        6.0,
        "Shortest shared stay",
        "Time at the same place counts only if it lasts at least this long. Higher ignores passers-by.",
        unit="min",
        high=1440,
        step=1,
    )


@dataclass(frozen=True)
class PeriodParameters(Parameters):
    key = "wifi_periods"
    title = "Periods of the week"

    class_hours: str = parameter(
        "7-18", "Weekday daytime", "Hours from Monday to Friday, like 7-18 or 8:30-15:15.", advanced=True
    )
    evening_hours: str = parameter(
        "18-24", "Weekday evening", "Hours from Monday to Friday, like 18-24.", advanced=True
    )
    weekend_hours: str = parameter(
        "7-24", "Weekend", "Hours on Saturday and Sunday, like 7-24.", advanced=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.periods()

    def periods(self) -> dict[str, tuple[range, int, int]]:
        """For each period's name: its weekdays (Monday is 0), and its first and last minute of the day."""
        days = {"class_hours": range(5), "evening_hours": range(5), "weekend_hours": range(5, 7)}
        periods = {}
        for name, declaration in self.declarations().items():
            text = getattr(self, name)
            match = _HOURS.fullmatch(text)
            clock = [int(part or 0) for part in match.groups()] if match else [0] * 4
            first, last = clock[0] * 60 + clock[1], clock[2] * 60 + clock[3]
            if not first < last <= 1440:
                raise InputError(
                    f"{declaration.label} must be hours within one day, like 7-18, not {text!r}."
                )
            periods[declaration.label] = (days[name], first, last)
        return periods


@dataclass(frozen=True)
class TypeParameters(Parameters):
    key = "wifi_types"
    title = "Relationship types (for research)"

    types: bool = parameter(
        False,
        "Estimate relationship types",
        "Learn the types in your own label file and estimate them for other pairs. "
        "Estimates are often wrong for a single pair: never act on one.",
    )
    cohort: str = parameter(
        "",
        "One tree for each",
        "A column of the student list, such as level of study. Each of its values gets a tree.",
        when=_TYPES_ON,
    )
    depth: int = parameter(
        4,
        "Most questions",
        "The depth of the tree. Deeper fits the labels better and is harder to read.",
        low=1,
        high=6,
        step=1,
        when=_TYPES_ON,
    )
