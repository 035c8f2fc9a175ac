import shlex
from dataclasses import replace

import pandas as pd
import pytest
from PySide6.QtCore import QDate, QPointF, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMessageBox

from socialink.data.campus.files import write_campus
from socialink.data.campus.simulator import simulate_campus
from socialink.data.dataset import Dataset
from socialink.data.project.project import Project
from socialink.data.project.storage import save_project
from socialink.data.scope import Scope
from socialink.data.tables import Contacts
from socialink.network.parameters import NetworkParameters
from socialink.study import Study
from socialink.ties.parameters import TieParameters
from socialink_gui.actions import Edit
from socialink_gui.blocks import Button, Note, Table
from socialink_gui.cli import main
from socialink_gui.i18n import tr
from socialink_gui.plots.graph import Graph
from socialink_gui.report.content import offered_sections, subject_of
from socialink_gui.shell import exports
from socialink_gui.shell.chart_view import ChartView
from socialink_gui.shell.table_view import TableView
from tests.driving import control, settle, show

SEBA = TieParameters(method="seba")


@pytest.fixture(scope="module")
def campus():
    return simulate_campus(90, 30, seed=1).dataset


def first(blocks, kind):
    return next(block for block in blocks if isinstance(block, kind))


def visible(window, kind):
    return next(view for view in window.page_view.findChildren(kind) if view.isVisible())


def menu_action(window, text):
    return next(action for action in window.findChildren(QAction) if text in action.text().replace("&", ""))


def test_one_click_opens_the_sample_and_shows_its_groups(window, qtbot):
    assert not menu_action(window, "Copy as command").isEnabled()
    qtbot.mouseClick(window.start_page.samples["campus"], Qt.MouseButton.LeftButton)
    graph = first(show(window), Graph)
    assert len(graph.names) == 400
    assert len(set(graph.colours)) > 40
    assert menu_action(window, "Copy as command").isEnabled()


def test_a_parameter_changes_the_result_and_undo_restores_it(window, campus):
    before = first(show(window, campus, "ties"), Table).frame
    control(window, TieParameters, "method").setCurrentText("S-EBA")
    control(window, TieParameters, "alpha").setValue(0.6)
    expected = Study(campus).using(replace(SEBA, alpha=0.6)).ties().table()
    pd.testing.assert_frame_equal(first(show(window), Table).frame, expected)
    for _ in range(2):
        menu_action(window, "Undo").trigger()
    pd.testing.assert_frame_equal(first(show(window), Table).frame, before)
    assert not control(window, TieParameters, "alpha").isVisible()


def test_a_class_changes_the_view_and_dates_change_the_data(window, campus):
    everyone = first(show(window, campus, "ties"), Table).frame
    window.top_bar.classes.setCurrentIndex(1)
    in_class = first(show(window), Table).frame
    assert 0 < len(in_class) == len(in_class.merge(everyone)) < len(everyone)
    window.top_bar.last.setDate(QDate(campus.span()[1]).addDays(-7))
    shorter = first(show(window), Table).frame.merge(in_class, on=["student_a", "student_b"])
    assert shorter["meetings_x"].sum() < shorter["meetings_y"].sum()
    window.top_bar.clear.click()
    assert window.session.settings.get(Scope) == Scope()


def test_clicking_a_dot_selects_that_student_on_every_page(window, qtbot, campus):
    chord = first(show(window, campus, "ties", 4), Graph)
    surface = visible(window, ChartView).surface
    surface.grab()
    spot = surface.mapFromScene(surface.canvas.view.mapViewToScene(QPointF(*chord.positions[3])))
    assert chord.names[3] in surface.canvas.hover(*chord.positions[3])
    qtbot.mouseClick(surface.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    graph = first(show(window, page="groups"), Graph)
    assert graph.names[graph.highlight] == chord.names[3] == window.top_bar.search.text()


def test_moving_the_threshold_changes_the_network(window, campus):
    show(window, campus, "ties", 3)
    strengths = window.session.study().network().weights
    line = next(
        item for item in visible(window, ChartView).surface.canvas.plot.items if hasattr(item, "movable")
    )
    line.setValue(strengths[20])
    line.sigPositionChangeFinished.emit(line)
    threshold = window.session.settings.get(NetworkParameters).threshold
    assert threshold == pytest.approx(strengths[20], rel=0.01)
    assert len(first(show(window, page="groups"), Graph).edges) == (strengths >= threshold).sum()


def test_a_sorted_and_filtered_table_selects_the_right_pair(window, campus):
    pairs = first(show(window, campus, "ties"), Table).frame
    view = visible(window, TableView)
    student = pairs["student_a"].mode()[0]
    view.grid.sortByColumn(2, Qt.SortOrder.AscendingOrder)
    view.filter.setText(student.lower())
    view.grid.selectRow(0)
    weakest = pairs[pairs[["student_a", "student_b"]].eq(student).any(axis=1)].iloc[-1]
    assert window.session.settings.values["pair"] == {
        "first": weakest["student_a"],
        "second": weakest["student_b"],
    }


def test_a_page_without_its_data_offers_the_import(window, campus):
    blocks = show(window, campus, "wifi")
    assert "Wi-Fi log" in first(blocks, Note).text
    assert "Import" in first(blocks, Button).label


def test_cancel_leaves_no_old_result_on_show(window, campus):
    show(window, campus, "ties")
    window.session.apply(Edit(TieParameters, {"gamma": 9}))
    window.jobs.cancel()
    assert [type(block) for block in show(window)] == [Note, Button]
    window.page_view.refresh()
    assert len(first(show(window), Table).frame)


def test_the_copied_command_gives_the_exported_table(window, campus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    window.projects.open_dataset(campus, window.session.settings)
    show(window, page="ties")
    window.session.apply(
        [Edit(TieParameters, {"method": "seba", "q": 0.3}), Edit(Scope, {"school_class": "7A"})]
    )
    settle(window)
    monkeypatch.setattr(exports, "ask_path", lambda *_: tmp_path / "window.csv")
    visible(window, TableView).export()
    menu_action(window, "Copy as command").trigger()
    settle(window)
    save_project(Project.of(campus), tmp_path / "school.socialink")
    assert main(shlex.split(QApplication.clipboard().text())[1:]) == 0
    assert len(pd.read_csv("ties.csv")) > 10
    assert (tmp_path / "ties.csv").read_bytes() == (tmp_path / "window.csv").read_bytes()


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_a_chart_saves_as_a_picture(window, campus, tmp_path, monkeypatch, ending, start):
    show(window, campus, "groups")
    path = tmp_path / f"chart.{ending}"
    monkeypatch.setattr(exports, "ask_path", lambda *_: path)
    visible(window, ChartView).export_picture()
    settle(window)
    assert path.read_bytes().startswith(start)
    assert path.stat().st_size > 5000


def test_a_real_id_finds_its_student_in_a_coded_project(window, campus, tmp_path):
    write_campus(campus, tmp_path)
    project = tmp_path / "school.socialink"
    assert main(["import", str(tmp_path / "checkins.csv"), "--out", str(project)]) == 0
    window.projects.open_paths([project])
    settle(window)
    window.top_bar.search.setText("S07")
    window.top_bar.search.returnPressed.emit()
    settle(window)
    code = window.projects.document.project.look_up("S07")
    assert window.session.settings.get(Scope).student == window.top_bar.search.text() == code != "S07"


@pytest.mark.parametrize(
    ("days", "page", "subject"), [(1, "schoolyard", "schoolyard"), (3, "overview", "school")]
)
def test_contacts_open_on_what_they_can_show(window, days, page, subject):
    rows = [
        (f"c{turn % 5}", f"c{turn % 4 + 5}", day * 86400 + turn * 20)
        for day in range(days)
        for turn in range(40)
    ]
    show(window, Dataset(contacts=Contacts(pd.DataFrame(rows, columns=["student_a", "student_b", "time"]))))
    assert (window.page_view.key, subject_of(window.session.study())) == (page, subject)
    assert any(
        "no calendar" in block.text for block in show(window, page="overview") if isinstance(block, Note)
    )
    assert not window.top_bar.first.isVisible()
    show(window, page="ties")
    assert control(window, TieParameters, "method").isVisible()
    assert not control(window, TieParameters, "gamma").isVisible()
    assert "overview-where" not in [offer.key for offer in offered_sections(window.session.study())]


def test_words_agree_with_the_number_before_them(qapp):
    text = "{some} of {count:,} [pair|pairs]; {some} [is|are] clear in {name}"
    assert tr(text, some=1, count=2000, name="[a|b]") == "1 of 2,000 pairs; 1 is clear in [a|b]"


def test_an_unknown_id_never_stays_in_the_box_over_another_student(window, qtbot, campus):
    show(window, campus, "report")
    search = window.top_bar.search
    for typed in ("S07", "70105"):
        search.selectAll()
        qtbot.keyClicks(search, typed)
        qtbot.keyClick(search, Qt.Key.Key_Return)
    assert search.text() == window.session.settings.get(Scope).student == "S07"
    assert "No student" in window.findChild(QMessageBox).text()


def test_a_table_saves_as_it_is_shown(window, campus, tmp_path, monkeypatch):
    show(window, campus, "students", 1)
    view = visible(window, TableView)
    view.filter.setText("Connected")
    view.grid.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    monkeypatch.setattr(exports, "ask_path", lambda *_: tmp_path / "shown.csv")
    view.export_shown()
    settle(window)
    saved = pd.read_csv(tmp_path / "shown.csv")
    assert set(saved["Status"]) == {"Connected"}
    assert saved["Student"].is_monotonic_decreasing
    assert saved["Visits"].dtype.kind == "i"


def test_a_class_graph_counts_the_ties_that_it_cannot_draw(window, campus):
    everyone = first(show(window, campus, "groups"), Graph)
    window.session.apply(Edit(Scope, {"school_class": "7A"}))
    graph = first(show(window), Graph)
    marked = [int(label.partition(" +")[2] or 0) for label in graph.labels]
    inside = everyone.data()[["from", "to"]].isin(graph.names).sum(axis=1)
    assert sum(marked) == (inside == 1).sum() > 0
