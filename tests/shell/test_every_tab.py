"""What must hold for every tab of every page."""

import contextlib

import pandas as pd
import pytest

from socialink.data.dataset import Dataset
from socialink.data.tables import CheckIns, Contacts, Positions, StudentList
from socialink.errors import InputError
from socialink.study import Study
from socialink_gui.blocks import flattened
from socialink_gui.pages import PAGE_TITLES, load_page
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.picture import picture

NOON = 1_741_003_200
LISTED = StudentList(pd.DataFrame({"student": ["a", "b", "c"], "class": ["1", "1", "2"]}))
SCRAPS = {
    "one check-in": {"checkins": CheckIns(pd.DataFrame({"student": ["a"], "time": NOON, "place": "C"}))},
    "one meeting": {"checkins": CheckIns(pd.DataFrame({"student": ["a", "b"], "time": NOON, "place": "C"}))},
    "one contact": {"contacts": Contacts(pd.DataFrame({"student_a": ["a"], "student_b": "b", "time": 20}))},
    "one track": {
        "positions": Positions(pd.DataFrame({"student": "a", "time": [1, 2], "x": [0, 1], "y": 0}))
    },
    "no log": {},
}


def tabs():
    return [tab for page in PAGE_TITLES for tab in load_page(page).tabs]


@pytest.mark.parametrize("scrap", SCRAPS)
def test_a_scrap_of_data_gives_a_page_or_a_reason(qapp, scrap):
    study = Study(Dataset(students=LISTED, **SCRAPS[scrap]))
    for tab in tabs():
        with contextlib.suppress(InputError):
            blocks = list(flattened(tab.build(study)))
            assert blocks, tab.title
            assert all(picture(block, "png") for block in blocks if isinstance(block, Chart))
