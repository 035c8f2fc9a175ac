import numpy as np
import pytest

from benchmarks.planted_biclusters import log_of
from socialink.data.campus.simulator import sample_campus
from socialink.data.dataset import Dataset
from socialink.data.scope import Scope
from socialink.patterns.analysis import find_patterns
from socialink.patterns.parameters import PatternParameters
from socialink.study import Study
from socialink_gui.actions import Edit, select_student
from socialink_gui.blocks import Button, Note, Table, flattened
from socialink_gui.pages.patterns import PAGE
from socialink_gui.plots.bars import Bars
from socialink_gui.plots.graph import Graph
from socialink_gui.plots.heatmap import Heatmap
from socialink_gui.plots.xy import XY
from tests.driving import control, show

MATRIX, RULES, CHARTS, QUALITY, SUGGESTIONS = range(5)


@pytest.fixture(scope="module")
def sample():
    return sample_campus()


def first(blocks, kind):
    return next(block for block in blocks if isinstance(block, kind))


def test_the_matrix_outlines_biclusters_and_follows_the_filters(window, sample):
    matrix = first(show(window, sample, "patterns", MATRIX), Heatmap)
    assert len(matrix.outlines) == 3
    for top, left, down, across in matrix.outlines:
        assert (matrix.values[top : top + down, left : left + across] >= 2).mean() > 0.85
    window.session.apply(matrix.on_click(0, 0))
    assert window.session.study().get(Scope).student == matrix.rows[0]
    window.session.apply(Edit(Scope, {"school_class": "7A"}))
    listed = sample.students.frame
    assert set(first(show(window), Heatmap).rows) == set(listed["student"][listed["class"] == "7A"])


def test_rules_read_as_sentences_and_hidden_ones_can_be_shown(window, sample):
    table = first(show(window, sample, "patterns", RULES), Table)
    rule = table.frame.iloc[0]
    assert rule["rule"] == (
        f"{rule['students']} of {rule['cases']} who regularly visit {rule['if']} "
        f"also regularly visit {rule['then']}."
    )
    assert table.frame["productive"].all() and "clear" not in table.headers
    control(window, PatternParameters, "hide_chance").click()
    wider = first(show(window), Table)
    assert not wider.frame["clear"].all() and "clear" in wider.headers


def test_charts_quality_and_suggestions(window, sample):
    patterns = find_patterns(sample.checkins)
    blocks = show(window, sample, "patterns", CHARTS)
    assert first(blocks, XY).data()["Lift"].tolist() == patterns.rules["lift"].tolist()
    graph = first(blocks, Graph)
    assert graph.data()["if"].tolist() == patterns.table()["if"].tolist()
    assert len(np.unique(graph.positions.round(6), axis=0)) == len(graph.names)
    assert "no better rules" in first(show(window, None, "patterns", QUALITY), Note).text
    assert "Choose a student" in first(show(window, None, "patterns", SUGGESTIONS), Note).text
    student = patterns.membership().idxmax()
    window.session.apply(select_student(student))
    own = patterns.matrix.uses("regular")[[patterns.matrix.students.get_loc(student)]].indices
    suggested = first(show(window), Bars).names
    assert suggested and not set(suggested) & set(patterns.matrix.items[own])


def test_a_log_without_regulars_offers_single_visits(window):
    days = np.kron(np.eye(3, dtype=int), np.ones((30, 3), int))
    window.session.apply(first(show(window, Dataset(log_of(days)), "patterns", RULES), Button).action)
    assert len(first(show(window), Table).frame) == 18


def test_a_long_matrix_is_thinned_but_keeps_the_chosen_student():
    data = Dataset(log_of(np.kron(np.eye(3, dtype=int), np.ones((700, 30), int))))
    matrix = first(PAGE.tabs[MATRIX].build(Study(data).using(Scope(student="s00001"))), Heatmap)
    assert len(matrix.rows) <= 601 and len(matrix.columns) == 60 and "s00001" in matrix.rows
    assert "of 2,100 students and 60 of 90 places" in matrix.caption


@pytest.mark.parametrize("tab", PAGE.tabs, ids=lambda tab: tab.title)
@pytest.mark.parametrize("student", ["s00000", "nobody"])
def test_every_tab_leads_with_a_sentence_on_a_single_check_in(tab, student):
    study = Study(Dataset(log_of(np.ones((1, 1), int)))).using(Scope(student=student))
    assert first(flattened(tab.build(study)), Note).look == "lead"
