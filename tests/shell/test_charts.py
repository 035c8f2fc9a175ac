import io
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from PySide6.QtCore import QRectF

from socialink_gui.plots.bars import Bars, Boxes
from socialink_gui.plots.graph import Chord, Graph, circle, with_room_for_names
from socialink_gui.plots.heatmap import Heatmap, SparseHeatmap
from socialink_gui.plots.picture import picture
from socialink_gui.plots.xy import XY, Series

NAMES = ["<b>x</b>", "图书馆", "Łąka"]
TEXTS = {"title": "<i>T</i>", "x_label": "<u>X</u>"}
EDGES = np.array([[0, 1], [1, 2]])
CHARTS = [
    Bars(names=NAMES, series={"a": [1, 2, 3], "b": [3, np.nan, 1]}, **TEXTS),
    Boxes(samples=dict(zip(NAMES, ([1, 2, 5], [], [2]), strict=True)), **TEXTS),
    Heatmap(values=np.eye(3), rows=NAMES, columns=list("abc"), value_label="v", annotate=True, **TEXTS),
    XY(series=[Series(name, [1, 2], [1, 3], "marked", low=[0, 1], high=[2, 4]) for name in NAMES], **TEXTS),
    Graph(names=NAMES, positions=circle(3), edges=EDGES, highlight=0, arrows=True, **TEXTS),
    Chord(names=NAMES, positions=circle(3), edges=EDGES, weights=np.array([1.0, 2.0]), **TEXTS),
]


@pytest.mark.parametrize("chart", CHARTS, ids=lambda chart: type(chart).__name__)
def test_names_stay_text_in_vector_pictures(qapp, chart):
    drawn = "".join(ElementTree.fromstring(picture(chart, "svg")).itertext())
    printed = PdfReader(io.BytesIO(picture(chart, "pdf"))).pages[0].extract_text()
    for text in (*NAMES, "<i>T</i>"):
        assert text in drawn
        assert text in "".join(printed.split())
    assert set(NAMES) <= set(chart.data().to_numpy().ravel())


@given(st.integers(0, 1000), st.integers(1, 60), st.integers(1, 30))
def test_a_binned_heatmap_shows_each_bins_greatest_cell(seed, size, most):
    random = np.random.default_rng(seed)
    dense = np.where(random.random((size, size)) < 0.1, random.random((size, size)), np.nan)
    rows, columns = np.nonzero(np.isfinite(dense))
    names = list(map(str, range(size)))
    cells = {"cell_rows": rows, "cell_columns": columns, "cell_values": dense[rows, columns]}
    chart = SparseHeatmap(title="", rows=names, columns=names, value_label="", **cells)
    binned, area = chart.binned(QRectF(*random.uniform(-size / 2, size / 2, 2), size, size), most)
    down, across = round(area.height() / len(binned)), round(area.width() / binned.shape[1])
    for (row, column), value in np.ndenumerate(binned):
        top, left = round(area.top() + 0.5) + row * down, round(area.left() + 0.5) + column * across
        np.testing.assert_equal(value, np.fmax.reduce(dense[top : top + down, left : left + across], None))


@given(st.integers(0, 1000), st.integers(2, 45))
def test_names_in_a_small_graph_do_not_cover_each_other(seed, count):
    random = np.random.default_rng(seed)
    crowded = random.integers(0, 4, (count, 2)) + random.normal(0, 0.1, (count, 2))
    at = with_room_for_names(crowded, ["SAHK74OBBR"] * count)
    across, down = np.abs(at[:, None] - at)[np.triu_indices(count, 1)].T
    assert ((across > 70) | (down > 28)).all()
