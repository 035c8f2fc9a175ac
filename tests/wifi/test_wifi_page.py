import pytest
from pyqtgraph import GraphicsLayoutWidget

from socialink.data.dataset import Dataset
from socialink.data.reading.files import read
from socialink.data.scope import Scope
from socialink.parameters import Settings
from socialink.study import Study
from socialink.ties.parameters import TieParameters
from socialink.wifi.parameters import CleaningParameters, ClosenessParameters, TypeParameters
from socialink_gui.actions import Edit
from socialink_gui.blocks import Button, Table, flattened
from socialink_gui.pages.wifi import PAGE
from socialink_gui.pages.wifi.timeline import Timeline
from socialink_gui.pages.wifi.tree_chart import TreeChart
from socialink_gui.pages.wifi.view import PairView
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.graph import Graph
from socialink_gui.plots.xy import XY
from socialink_gui.theme import LIGHT
from tests.driving import control, show
from tests.wifi.logs import log_of


def first(blocks, kind):
    return next(block for block in blocks if isinstance(block, kind))


def test_clicking_a_day_marks_an_outage(window, sample):
    window.session.apply(first(show(window, sample, "wifi"), XY).series[0].on_click(2))
    removed = first(show(window), Table).frame.set_index("rule")
    assert control(window, CleaningParameters, "outages").text() == "2025-03-05"
    assert removed.loc["Outage days", "count"] == 1


def test_a_pair_opens_on_the_timeline_and_follows_the_panel(window, sample):
    table = first(show(window, sample, "wifi", 1), Table)
    window.session.apply(table.on_select(3))
    stays = first(show(window), Timeline).stays
    assert set(stays["student"]) == {*table.frame.iloc[3, :2], "Together"}
    control(window, ClosenessParameters, "min_overlap").setValue(120)
    control(window, PairView, "week").setCurrentIndex(2)
    timeline = first(show(window), Timeline)
    minutes = timeline.stays.query("lane == 'together'")["minutes"]
    assert timeline.title.endswith("2025-03-10")
    assert len(minutes) and not minutes.between(1, 119).any()


def test_the_class_filter_and_the_selected_student_choose_the_pair(window, sample):
    show(window, sample, "wifi", 2)
    window.session.apply(Edit(Scope, {"school_class": "Class 02", "student": "W030"}))
    lanes = first(show(window), Timeline).stays.groupby("lane")["student"].first()
    assert lanes["first"] == "W030"
    assert "W025" <= lanes["second"] <= "W048"


def test_the_timeline_names_the_stay_under_the_mouse(window):
    log = log_of([("A", "<b>Hall", 23 * 60, 26 * 60), ("B", "<b>Hall", 25 * 60, 27 * 60)])
    timeline = first(show(window, Dataset(wifi=log), "wifi", 2), Timeline)
    surface = GraphicsLayoutWidget()
    hover = Canvas(surface.ci, timeline, LIGHT, None).hover
    assert hover(0.5, 0.8) == "A\n<b>Hall\nMon 23:00 – Tue 02:00"
    assert hover(1.5, 1) == "Together\n<b>Hall\nTue 01:00 – Tue 02:00"
    assert hover(0.5, 1.2) == ""


def test_types_stay_off_until_asked_for(window, sample):
    blocks = show(window, sample, "wifi", 5)
    assert not any(isinstance(block, Chart | Table) for block in blocks)
    window.session.apply(first(blocks, Button).action)
    assert len(first(show(window), TreeChart).nodes) > 5
    assert "held-out pairs" in show(window, None, "wifi", 4)[1].text
    assert sum(isinstance(block, XY) for block in show(window, None, "wifi", 3)) == 4


def test_no_report_ties_an_estimated_type_to_a_student(sample):
    study = Study(sample, Settings().using(TypeParameters(types=True)))
    for tab in PAGE.tabs[4:]:
        assert tab.reports == ("school",) and not tab.reported_by_default
        for block in flattened(tab.build(study), leave_out="screen"):
            if isinstance(block, Chart | Table):
                table = block.data() if isinstance(block, Chart) else block.frame
                assert not table.isin(list(sample.people())).any(axis=None)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([("A", "X", 0, 0)], "No two of these students"),
        ([("A", "X", 0, 0), ("B", "X", 0, 0)], "A and B are the closest"),
        ([(None, "X", 0, 5, "guest")], "Cleaning left no"),
    ],
)
def test_tiny_logs_give_a_result_or_a_reason(window, sample, rows, said):
    show(window, Dataset(wifi=log_of(rows), survey=sample.survey), "wifi")
    window.session.apply(Edit(TypeParameters, {"types": True}))
    leads = [show(window, None, "wifi", tab)[0].text for tab in range(len(PAGE.tabs))]
    assert said in leads[1]
    assert not any("failed" in lead for lead in leads)


def test_studentlife_goes_from_files_to_a_graph(window, shared_data):
    data = read(shared_data / "studentlife", timezone="America/New_York")
    show(window, data, "wifi", 1)
    window.session.apply(first(show(window), Button).action)
    assert window.session.study().get(TieParameters).method == "masts"
    assert len(window.session.study().stays().students) == 48
    assert len(first(show(window, None, "groups"), Graph).data()) > 40
