"""Students: who seems to be alone, each student's card, what changed, and how classes hold together."""

from socialink.network.parameters import NetworkParameters
from socialink.students.parameters import ChangeParameters, StatusParameters
from socialink.ties.parameters import TieParameters
from socialink_gui.pages import Page, Tab
from socialink_gui.pages.students.card import places_and_times, student_card
from socialink_gui.pages.students.change import changes, period_choices
from socialink_gui.pages.students.classes import classes as class_measures
from socialink_gui.pages.students.statuses import all_students, who_seems_alone

_WINDOW = (TieParameters, ("gamma",))
_GROUPS = (NetworkParameters, ("level", "threshold"))
_STATUS = (StatusParameters, _WINDOW)
PAGE = Page(
    [
        Tab("Who seems alone?", who_seems_alone, _STATUS, "students", ("school", "class")),
        Tab("All students", all_students, [*_STATUS, _GROUPS], "students", ("class",)),
        Tab("Student card", student_card, _STATUS, "students", ("student",)),
        Tab("Places and times", places_and_times, [_WINDOW], "students", ("student",)),
        Tab("Change", changes, [ChangeParameters, _WINDOW], "change", ("school", "class", "student")),
        Tab("Classes", class_measures, [_GROUPS, _WINDOW], "classes", ("school", "class")),
    ],
    period_choices,
)
