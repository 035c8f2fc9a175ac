"""Wi-Fi: what the log holds, whose days look alike, and how well that matches known relationships."""

from socialink.study import Study
from socialink.wifi.parameters import (
    CleaningParameters,
    ClosenessParameters,
    PeriodParameters,
    TypeParameters,
)
from socialink_gui.i18n import tr
from socialink_gui.pages import Choices, Page, Tab
from socialink_gui.pages.wifi.accuracy import accuracy_tab
from socialink_gui.pages.wifi.closeness import closeness_tab
from socialink_gui.pages.wifi.devices import devices_tab
from socialink_gui.pages.wifi.pair import pair_tab, week_choices
from socialink_gui.pages.wifi.types import tree_tab, types_tab
from socialink_gui.pages.wifi.view import PairView


def _choices(study: Study) -> Choices:
    # From the raw log, so that the panel still works when cleaning leaves nothing.
    log, listed = study.period().wifi, study.data.students
    if log is None or not len(log):
        return {}
    students = log.people()
    cohorts = [] if listed is None else listed.attributes()
    return {
        "partner": {"": tr("Their closest"), **{each: each for each in students[study.shown(students)]}},
        "week": study.run(week_choices, log),
        "cohort": {"": tr("One tree for everyone"), **{each: each for each in cohorts}},
    }


_TYPES = (TypeParameters, PeriodParameters, (ClosenessParameters, ["min_overlap"]))
_SCHOOL = ("school",)

PAGE = Page(
    [
        Tab("Devices", devices_tab, [CleaningParameters], "wifi", _SCHOOL),
        Tab("Closeness", closeness_tab, [ClosenessParameters], "ties --method masts", _SCHOOL, False),
        Tab("Two students", pair_tab, [PairView, ClosenessParameters, PeriodParameters], "", _SCHOOL, False),
        Tab("Accuracy", accuracy_tab, [ClosenessParameters], "wifi", _SCHOOL, False),
        Tab("Types", types_tab, _TYPES, "wifi", _SCHOOL, False),
        Tab("Type tree", tree_tab, _TYPES, "wifi", _SCHOOL, False),
    ],
    _choices,
)
