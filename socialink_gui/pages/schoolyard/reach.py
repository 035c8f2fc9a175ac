"""Who is hard to reach."""

from typing import Literal

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.schoolyard.reach import NEVER_SEEN, STATUSES, STOPPED_EARLY
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Block, Note, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.results import about_part, other_parts, proximity_of, shown_children
from socialink_gui.plots.xy import XY, Series

_MOST_NAMED = 8
_COLOURS = {"within_reach": 0, "hard_to_reach": 5, "left_out": -1}
# Column: header, help, format.
_COLUMNS = {
    "student": ("Child", "", ""),
    "group": ("Group", "", ""),
    "status": ("Status", "", ""),
    "reason": ("Why", "", ""),
    "contacts": ("Contacts", "Separate spells of contact.", ""),
    "contact_seconds": ("Seconds", "Time in contact with at least one child.", "{:,.0f}"),
    "availability_in": (
        "V in",
        "How often the others still had a chain of contacts to this child.",
        "{:.0%}",
    ),
    "availability_out": (
        "V out",
        "How often this child still had a chain of contacts to the others.",
        "{:.0%}",
    ),
    "geodesic_in": ("G in", "Steps from the others, when there was a path. Read it beside V.", "{:.1f}"),
    "geodesic_out": ("G out", "Steps to the others, when there was a path.", "{:.1f}"),
    "temporal_in": ("P in (s)", "Waiting time from the others, when there was a path.", "{:,.0f}"),
    "temporal_out": ("P out (s)", "Waiting time to the others, when there was a path.", "{:,.0f}"),
    "spatiotemporal_in": ("S in (m)", "Metres from the others, when there was a path.", "{:.1f}"),
    "spatiotemporal_out": ("S out (m)", "Metres to the others, when there was a path.", "{:.1f}"),
    "tag_heard": ("Tag heard", "The share of the break for which the tag was heard.", "{:.0%}"),
}


def _answer(children: pd.DataFrame) -> str:
    hard = children.index[children["status"] == "hard_to_reach"]
    text = tr("{count:,} of {total:,} children were hard to reach", count=len(hard), total=len(children))
    text += f": {', '.join(hard)}." if 0 < len(hard) <= _MOST_NAMED else "."
    if away := children.loc[hard, "reason"].isin([NEVER_SEEN, STOPPED_EARLY]).sum():
        text += " " + tr("Of these, {count:,} may have been absent or left early.", count=away)
    if unknown := (children["status"] == "left_out").sum():
        text += " " + tr("For {count:,} we cannot tell, because too little was recorded.", count=unknown)
    return text


def _dots(name: str, rows: pd.DataFrame, colour: int, size: float = 8) -> Series:
    return Series(
        name,
        rows["contact_seconds"] / 60,
        rows["availability_in"],
        "dots",
        colour,
        size=size,
        describe=lambda row: rows.index[row],
        on_click=lambda row: select_student(rows.index[row]),
    )


def blocks(study: Study) -> list[Block]:
    children = shown_children(study)
    rank = children["status"].map({status: place for place, status in enumerate(STATUSES)})
    children = children.iloc[np.lexsort((children["contact_seconds"], rank))]
    student = study.get(Scope).student
    measured = children[children["availability_in"].notna()]
    series = [
        _dots(tr(STATUSES[key]), rows, colour)
        for key, colour in _COLOURS.items()
        if len(rows := measured[measured["status"] == key])
    ]
    if student in measured.index:
        series.insert(0, _dots(student, children.loc[[student]], 1, 17))
    chart = XY(
        title=tr("How easily the others reached each child"),
        caption=tr(
            "Each dot is a child; further left or lower is harder to reach. "
            "Sensors show who stood together, not who is happy or liked."
        ),
        x_label=tr("Minutes in contact"),
        y_label=tr("Availability V in"),
        series=series,
        percent="y",
        x_range=(0, children["contact_seconds"].to_numpy().max(initial=1) / 60),
        y_range=(0, 1),
        height=200,
    )
    columns = {name: column for name, column in _COLUMNS.items() if name == "student" or name in children}
    if children["tag_heard"].isna().all():
        del columns["tag_heard"]
    frame = children.reset_index()

    def table(title: str, names: list[str], only: Literal["screen", "report"]) -> Table:
        formats: dict = {name: columns[name][2] for name in names if columns[name][2]}
        return Table(
            title,
            frame,
            tr("Read V first: G, P and S average only the paths that exist, so few paths can look easy."),
            headers={name: tr(columns[name][0]) for name in names},
            help={name: tr(columns[name][1]) for name in names if columns[name][1]},
            formats=formats | {"status": {key: tr(text) for key, text in STATUSES.items()}},
            on_select=lambda row: select_student(children.index[row]),
            selected=children.index.get_loc(student) if student in children.index else None,
            height=190,
            report_rows=max(Table.report_rows, (children["status"] == "hard_to_reach").sum()),
            only=only,
        )

    names = list(columns)
    paths = [name for name in names if name.endswith(("_in", "_out"))]
    notes = proximity_of(study).notes
    return [
        Note(about_part(study, _answer(children)), "lead"),
        *([Note(" ".join(notes), "muted")] if notes else []),
        *other_parts(study),
        chart,
        table(tr("Every child, hardest to reach first"), names, only="screen"),
        table(
            tr("Every child, hardest to reach first"), names[: names.index("availability_out")], only="report"
        ),
        table(tr("Paths to and from each child"), ["student", *paths], only="report"),
    ]
