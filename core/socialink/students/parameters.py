"""The parameters of the status test and of the comparison of two periods."""

from dataclasses import dataclass

from socialink.data.scope import parse_day
from socialink.parameters import Parameters, parameter


@dataclass(frozen=True)
class StatusParameters(Parameters):
    key = "status"
    title = "Status"

    regular_days: float = parameter(
        10.0,
        "Regular company: once in",
        "A student is listed under few ties seen only if company this often would have shown, and did "
        "not. Fewer days list more students. For card and Wi-Fi logs.",
        unit="days",
        low=1,
        high=60,
        step=1,
        needs_places=True,
    )


@dataclass(frozen=True)
class ChangeParameters(Parameters):
    key = "change"
    title = "Periods to compare"

    later_from: str = parameter(
        "", "Later period starts", "Its first day. By default, the middle of the log."
    )
    earlier_to: str = parameter(
        "",
        "Earlier period ends",
        "Its last day, to leave a gap. By default, the day before the later period.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        parse_day(self.later_from)
        parse_day(self.earlier_to)
