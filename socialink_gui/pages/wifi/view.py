"""What the Wi-Fi tabs share: the pair on show, and the angles in plain words."""

from dataclasses import dataclass

from socialink.parameters import Parameters, parameter
from socialink_gui.actions import Action, Edit, Go, select_student
from socialink_gui.i18n import tr

_PAIR_TAB = 2


@dataclass(frozen=True)
class PairView(Parameters):
    key = "wifi_pair"
    title = "Two students"

    partner: str = parameter("", "Compare with", "The second student. Choose the first in the top bar.")
    week: str = parameter("", "Week", "The week on the timeline. The figures cover all the days.")


def show_pair(first: str, second: str) -> Action:
    return [select_student(first), Edit(PairView, {"partner": second, "week": ""}), Go("wifi", _PAIR_TAB)]


def angle_names() -> dict[str, str]:
    return {
        "order": tr("Arrivals together (order)"),
        "overlap": tr("Time together (overlap)"),
        "spread": tr("Places shared (spread)"),
    }
