from dataclasses import replace

import pytest
from PySide6.QtWidgets import QPushButton

from socialink.data.campus.simulator import simulate_campus
from socialink.data.tables import Survey
from socialink.samples import load_sample
from socialink.study import Study
from socialink.ties.accuracy.parameters import AccuracyParameters
from socialink.ties.parameters import TieParameters
from socialink_gui.blocks import Note, Table, flattened
from socialink_gui.pages.accuracy import PAGE
from socialink_gui.plots.heatmap import Heatmap
from tests.driving import settle, show


@pytest.fixture(scope="module")
def campus():
    return simulate_campus(100, 25, seed=1).dataset


def press(window, label):
    buttons = window.page_view.findChildren(QPushButton)
    next(button for button in buttons if button.text() == label and button.isVisible()).click()
    settle(window)


def text(blocks):
    return " ".join(block.text for block in flattened(blocks) if isinstance(block, Note))


def test_from_comparing_to_using_the_fitted_settings(window, campus):
    blocks = show(window, campus, "accuracy")
    table = next(block for block in blocks if isinstance(block, Table)).frame
    assert len(table) == 7 and f"{table['average_precision'].max():.2f}" in text(blocks)
    press(window, "Fit to my survey")
    grid = next(block for block in show(window) if isinstance(block, Heatmap))
    for tab, words in ((1, "of the 20 strongest pairs"), (2, "Lower MSE"), (3, "The best fit")):
        assert words in text(show(window, None, "accuracy", tab))
    press(window, "Use S-EBA with these settings")
    used = window.session.settings.get(TieParameters)
    assert used.method == "seba"
    assert grid.value(grid.rows.index(f"{used.p:g}"), grid.columns.index(f"{used.q:g}")) == grid.values.max()


def test_contacts_are_judged_by_the_methods_that_suit_them(qapp):
    yard = load_sample("schoolyard")
    strongest = Study(yard).using(TieParameters("count")).ties().pairs.head(25)
    study = Study(replace(yard, survey=Survey(strongest))).using(
        TieParameters("pgt"), AccuracyParameters(fit=True)
    )
    pages = [text(tab.build(study)) for tab in PAGE.tabs]
    assert list(study.accuracy().summary["method"]) == ["evidence", "lte", "count", "blend"]
    assert "may be luck" in pages[0] and "S-EBA needs places" in pages[3]
