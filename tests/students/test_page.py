import re
from contextlib import suppress
from dataclasses import replace

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from socialink.data.campus.simulator import simulate_campus
from socialink.data.dataset import Dataset
from socialink.data.scope import Scope
from socialink.data.tables import CheckIns, StudentList
from socialink.errors import InputError
from socialink.study import Study
from socialink_gui.actions import Edit
from socialink_gui.blocks import Note, Numbers, Table, flattened
from socialink_gui.pages.students import PAGE
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.graph import Graph
from tests.driving import show
from tests.students.logs import MONDAY, contacts_log, couples, outings_log

ALONE, EVERYONE, CARD, PLACES, CHANGE, CLASSES = range(6)


def first(blocks, kind):
    return next(block for block in blocks if isinstance(block, kind))


def built(study, tab, **scope):
    return list(flattened(PAGE.tabs[tab].build(study.using(Scope(**scope))), leave_out="screen"))


def text_of(blocks):
    """Everything that a report could print of these blocks."""
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            parts += [block.caption, block.frame.to_csv()]
        elif isinstance(block, Chart):
            parts += [block.title, block.caption, block.data().to_csv()]
        else:
            parts.append(str(block.values) if isinstance(block, Numbers) else block.text)
    return " ".join(parts)


def test_from_a_class_to_who_seems_alone_to_their_card(window, qtbot, campus, study):
    table = study.statuses().table
    few = table[table["status"] == "few_ties_seen"]
    name = few["class"].iloc[0]
    show(window, campus.dataset, "students", ALONE)
    window.session.apply(Edit(Scope, {"school_class": name}))
    blocks = show(window)
    assert all(student in first(blocks, Note).text for student in few["student"][few["class"] == name])
    assert set(first(blocks, Table).frame["class"]) == {name}

    view = next(view for view in window.page_view.findChildren(QTableView) if view.isVisible())
    cell = view.model().index(0, 0)
    student = cell.data()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(cell).center())
    assert first(show(window), Note).text.startswith(f"Few ties were seen for {student} ({name})")

    for tab, start in ((EVERYONE, "In class"), (PLACES, student), (CHANGE, "In class"), (CLASSES, "Class")):
        assert first(show(window, None, "students", tab), Note).text.startswith(start)


def test_a_dot_on_the_card_opens_that_students_card(window):
    show(window, contacts_log(), "students", CARD)
    window.session.apply(Edit(Scope, {"student": "p00"}))
    window.session.apply(first(show(window), Graph).on_click(1))
    assert first(show(window), Note).text.startswith("p01 (7B) is connected")


def test_class_and_student_reports_name_nobody_else(study):
    people, lost = study.statuses().table.set_index("student"), study.change().ties
    for student in [*lost.iloc[0, :2], people["status"].eq("few_ties_seen").idxmax()]:
        name = people["class"][student]
        subjects = {
            "student": ({"student": student}, {student}),
            "class": ({"school_class": name}, set(people.index[people["class"] == name])),
        }
        for subject, (scope, allowed) in subjects.items():
            tabs = [number for number, tab in enumerate(PAGE.tabs) if subject in tab.reports]
            text = " ".join(text_of(built(study, tab, mask_others=True, **scope)) for tab in tabs)
            assert {student} <= set(re.findall(r"S\d{3}", text)) <= allowed


def test_cannot_tell_never_stands_beside_a_share(study):
    for tab in (ALONE, EVERYONE):
        table = first(built(study, tab), Table).frame
        assert table["company_share"].isna().equals(table["status"] == "cannot_tell")


def test_a_short_log_says_so_and_lists_nobody():
    blocks = built(Study(simulate_campus(150, 14).dataset), ALONE)
    assert "about 80 days with records, and it has 14" in text_of(blocks)
    assert not any(isinstance(block, Table) for block in blocks)


def test_the_card_explains_a_status_that_its_ties_seem_to_contradict():
    def outings(day):
        fading = [[50, 51]] * (2 if day < 60 else day % 3 == 0)
        return [*couples(day, last=50), *fading, *[[52, 53]] * (day < 60)]

    study = Study(outings_log(outings, swipes=lambda student, day: student > 1 or day % 9 == 0))
    for student, explanation in {
        "s00": "so few records cannot show",
        "s50": "That is over the whole log",
        "s52": "come mostly from before that day",
    }.items():
        assert len(study.card(student).ties) and explanation in text_of(built(study, CARD, student=student))


def _tiny(rows):
    log = CheckIns(pd.DataFrame(rows, columns=["student", "time", "place"]))
    listed = pd.DataFrame({"student": ["a", "absent"], "class": ["7B", "8A"], "gender": "F"})
    return Dataset(checkins=log, students=StudentList(listed))


@pytest.mark.parametrize(
    "make",
    [
        lambda: _tiny([("a", MONDAY + 60, "X")]),
        lambda: _tiny([(who, MONDAY + 60 + day * 86_400, "X") for who in "ab" for day in range(9)]),
        contacts_log,
        lambda: replace(contacts_log(1), students=None),
    ],
)
def test_every_tab_draws_for_thin_data_and_absent_students(window, make):
    data = make()
    show(window, data, "students")
    classes = [] if data.students is None else data.students.names("class")
    scopes = [{}, {"student": data.people()[1]}, *({"school_class": name} for name in classes)]
    for tab in range(len(PAGE.tabs)):
        assert first(show(window, None, "students", tab), Note).text
        for scope in [*scopes, {"student": data.people()[0], "mask_others": True}]:
            with suppress(InputError):
                notes = [block for block in built(Study(data), tab, **scope) if isinstance(block, Note)]
                assert notes and not re.search(r"\bnan|NaT", text_of(notes))
