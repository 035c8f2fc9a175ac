"""Who is hard to reach."""

import pandas as pd

from socialink.data.scope import Scope
from socialink.schoolyard.reach import NEVER_SEEN, STATUSES, STOPPED_EARLY
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Block, Note
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.child_table import child_table
from socialink_gui.pages.schoolyard.results import about_part, other_parts, proximity_of, shown_children
from socialink_gui.plots.xy import XY, Series

_MOST_NAMED = 8
_COLOURS = {"within_reach": 0, "hard_to_reach": 5, "left_out": -1}
_COLUMNS = {
    "group": ("Class", "", ""),
    "status": ("Status", "", ""),
    "reason": ("Why", "", ""),
    "contacts": ("Contacts", "Separate spells of contact.", ""),
    "partners": ("Met", "How many different children.", ""),
    "contact_seconds": ("Seconds", "Time in contact with at least one child.", "{:,.0f}"),
    "availability_in": ("Reachable", "The same as V in, under Paths.", "{:.0%}"),
    "tag_heard": ("Tag heard", "The share of the recording for which the tag was heard.", "{:.0%}"),
}


def _answer(children: pd.DataFrame) -> str:
    hard = children.index[children["status"] == "hard_to_reach"]
    text = tr(
        "{count:,} of {total:,} [child|children] {verb} hard to reach",
        count=len(hard),
        total=len(children),
        verb=tr("was") if len(hard) == 1 else tr("were"),
    )
    text += f": {', '.join(hard)}." if 0 < len(hard) <= _MOST_NAMED else "."
    reasons = children.loc[hard, "reason"]
    if unseen := (reasons == NEVER_SEEN).sum():
        text += " " + tr(
            "Of these, {count:,} [has|have] no record at all, which may only mean absent or no tag.",
            count=unseen,
        )
    if early := (reasons == STOPPED_EARLY).sum():
        text += " " + tr("{count:,} of those listed may have left early.", count=early)
    if unknown := (children["status"] == "left_out").sum():
        text += " " + tr("For {count:,} more we cannot tell: too little was recorded.", count=unknown)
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
        y_label=tr("Reachable"),
        series=series,
        percent="y",
        x_range=(0, children["contact_seconds"].to_numpy().max(initial=1) / 60),
        y_range=(0, 1),
        height=170,
    )
    caption = tr("Reachable: how often a chain of contacts still led from the others to this child.")
    contrast = tr(
        '"Hard to reach" means far less contact than the others in this recording, whatever the cause. '
        '"Few ties seen", on the Students page, needs enough records to show a lack of regular company, '
        "so the two lists differ."
    )
    return [
        Note(about_part(study, _answer(children)), "lead"),
        Note(" ".join([contrast, *proximity_of(study).notes]), "muted"),
        *other_parts(study),
        chart,
        child_table(study, children, tr("Every child, hardest to reach first"), caption, _COLUMNS),
    ]
