"""A table with a row for each child, hardest to reach first."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.schoolyard.reach import STATUSES
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Table
from socialink_gui.i18n import tr

# By column: header, help and format.
Columns = Mapping[str, tuple[str, str, str]]


def child_table(study: Study, children: pd.DataFrame, title: str, caption: str, columns: Columns) -> Table:
    """Columns that the data do not fill are left out."""
    rank = children["status"].map({status: place for place, status in enumerate(STATUSES)})
    children = children.iloc[np.lexsort((children["contact_seconds"], rank))]
    frame, student = children.reset_index(), study.get(Scope).student
    filled = {name: each for name, each in columns.items() if name in frame and frame[name].notna().any()}
    formats: dict = {name: pattern for name, (_, _, pattern) in filled.items() if pattern}
    return Table(
        title,
        frame,
        caption,
        headers={"student": tr("Child")} | {name: tr(header) for name, (header, _, _) in filled.items()},
        help={name: tr(text) for name, (_, text, _) in filled.items() if text},
        formats=formats | {"status": {key: tr(text) for key, text in STATUSES.items()}},
        on_select=lambda row: select_student(children.index[row]),
        selected=children.index.get_loc(student) if student in children.index else None,
        height=160,
        report_rows=max(Table.report_rows, (children["status"] == "hard_to_reach").sum()),
    )
