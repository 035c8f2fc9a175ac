from dataclasses import replace

import numpy as np
import pytest

from socialink.behaviour.parameters import EffortParameters, ForecastParameters, IndicatorParameters
from socialink.data.campus.simulator import simulate_campus
from socialink.data.dataset import Dataset
from socialink.data.scope import Scope
from socialink.data.tables import StudentList
from socialink.study import Study
from socialink_gui.actions import Edit
from socialink_gui.blocks import Note, Table, flattened
from socialink_gui.pages.behaviour import PAGE
from socialink_gui.plots.chart import Chart
from tests.driving import control, show

EFFORT, CANTEENS, GRADES, REASONS, INDICATORS = range(5)


@pytest.fixture(scope="module")
def campus():
    return simulate_campus(120, 28, seed=3).dataset


def of(kind, blocks):
    return [block for block in blocks if isinstance(block, kind)]


def with_grades(data, grades):
    return replace(data, students=StudentList(data.students.frame.assign(latest_grade=grades)))


def test_the_side_panel_changes_the_groups_and_the_canteen(window, campus):
    assert len(of(Table, show(window, campus, "behaviour", EFFORT))[0].frame) == 8
    control(window, EffortParameters, "groups").setValue(3)
    assert of(Chart, show(window))[0].values.shape[1] == 3
    window.session.apply(Edit(ForecastParameters, {"canteen": "South Canteen"}))
    tested, coming = of(Chart, show(window, None, "behaviour", CANTEENS))
    assert tested.title.startswith("South Canteen") and coming.values.shape[0] == 7
    assert tested.data()["Time"].str.contains(":").all()


def test_grades_follow_the_class_and_the_selected_student(window, campus):
    show(window, campus, "behaviour", GRADES)
    listed = campus.students.frame
    chosen = listed["class"][0]
    window.session.apply(Edit(Scope, {"school_class": chosen}))
    (table,) = of(Table, show(window))
    assert set(table.frame["student"]) == set(listed["student"][listed["class"] == chosen])
    window.session.apply(table.on_select(2))
    student = table.frame["student"][2]
    assert any(note.text.startswith(f"{student}: likely from") for note in of(Note, show(window)))
    reasons = show(window, None, "behaviour", REASONS)
    assert "Tie measures" in reasons[0].text and "gender (a personal attribute)" in reasons[-1].text
    assert student in of(Table, show(window, None, "behaviour", INDICATORS))[0].headers.values()


def test_a_model_that_fails_shows_nobody(window, campus):
    window.session.open(with_grades(campus, np.random.default_rng(0).normal(70, 9, 120)))
    window.session.apply(Edit(IndicatorParameters, {"ties": False}))
    blocks = show(window, None, "behaviour", GRADES)
    assert "no forecast" in blocks[0].text and not of(Chart, blocks)
    assert not any("student" in table.frame for table in of(Table, blocks))


def test_letter_grades_from_a_list_alone_are_predicted_as_classes(campus):
    passed = np.where(campus.students.frame["earlier_grade"] > 70, "pass", "fail")
    students = StudentList(campus.students.frame.drop(columns="latest_grade").assign(result=passed))
    blocks = list(flattened(PAGE.tabs[GRADES].build(Study(Dataset(students=students)))))
    assert np.trace(of(Chart, blocks)[0].values) > 110 and "probability" in of(Table, blocks)[0].frame
