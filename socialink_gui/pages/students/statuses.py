"""Who seems to be alone, and the table of all students."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.students.status import STATUSES
from socialink.study import Study
from socialink_gui.actions import Go, select_student
from socialink_gui.blocks import Block, Button, Note, Numbers, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.students import words
from socialink_gui.plots.xy import XY, Marker, Series


def in_order(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """The rows within the class filter: few ties seen, then cannot tell, each with the least company first."""
    table = table[study.shown(pd.Index(table["student"]))]
    rank = pd.Index(words.status_words()).get_indexer(table["status"])
    return table.iloc[np.lexsort([-table["records"], table["company_share"], rank])].reset_index(drop=True)


def limits(study: Study) -> list[Block]:
    """What the reader must know before acting on a status."""
    weakness = {
        "short": "The log is too short to say that anyone is usually alone.",
        "few_connected": "Company shows for too few students here to say that anyone lacks it.",
        "faint": "Regular company could go unseen in this log, so nobody is listed.",
    }.get(study.statuses().weakness)
    if weakness:
        return [Note(tr(weakness) + " " + tr("A longer or fuller log would tell more."), "caution")]
    if len(study.company().days) < 3:
        text = tr("This rests on a day or two, and anyone can have a quiet day. Record more before you act.")
        return [Note(text, "caution")]
    if study.company().unit == "visits":
        text = (
            "The log sees only who checks in together. Friends in class, online or outside school go unseen."
        )
    else:
        text = "Sensors see only who is face to face. A badly worn tag, and friends elsewhere, go unseen."
    return [Note(tr(text) + " " + tr("Take this as a reason to ask, not as a finding."), "muted")]


def _answer(study: Study, table: pd.DataFrame) -> Note:
    few = table["student"][table["status"] == "few_ties_seen"]
    values = {
        "where": words.where(study),
        "few": len(few),
        "all": len(table),
        "names": words.named(few),
        "unknown": int((table["status"] == "cannot_tell").sum()),
        "connected": int((table["status"] == "connected").sum()),
    }
    if len(few):
        text = tr("{where}, few ties were seen for {few:,} of {all:,} students{names}.", **values)
        return Note(
            text + (tr(" For {unknown:,} more we cannot tell.", **values) if values["unknown"] else ""),
            "lead",
        )
    if not values["unknown"]:
        return Note(tr("{where}, all {all:,} students were seen in regular company.", **values), "lead")
    text = tr(
        "{where}, {connected:,} of {all:,} students were seen in regular company. "
        "For the other {unknown:,} we cannot tell.",
        **values,
    )
    return Note(text, "lead")


def _table(study: Study, title: str, frame: pd.DataFrame, columns: Sequence[str], caption: str = "") -> Table:
    visits = study.company().unit == "visits"
    described = {
        "student": (tr("Student"), ""),
        "class": (tr("Class"), ""),
        "status": (tr("Status"), tr("Few ties seen: regular company would have shown, and did not.")),
        "reason": (tr("Why"), ""),
        "clear_ties": (tr("Clear ties"), tr("People they are with more often than chance explains.")),
        "strength": (tr("Strength"), tr("The strengths of their clear ties, added up.")),
        "company_share": (tr("In company"), words.share_word(study)),
        "betweenness": (tr("Betweenness"), tr("The share of pairs of others whom they link.")),
        "group": (tr("Group"), tr("As on the Groups page.")),
        "records": (tr("Visits") if visits else tr("Minutes"), tr("How much data there is on them.")),
        "days": (tr("Days"), tr("The days on which they were recorded.")),
    }
    shown = [name for name in columns if name != "class" or not study.get(Scope).school_class]
    return Table(
        title,
        frame,
        caption,
        headers={name: described[name][0] for name in shown},
        help={name: described[name][1] for name in shown},
        formats={
            "status": words.status_words(),
            "reason": words.reason_words(),
            "company_share": "{:.0%}",
            "strength": "{:,.0f}" if frame["strength"].max() >= 20 else "{:.2f}",
            "betweenness": "{:.4f}",
            "group": "{}",
        },
        on_select=lambda row: select_student(frame["student"].iloc[row]),
        selected=words.position_of_selected(study, frame["student"]),
        height=150,
        report_rows=60,
    )


def _picture(study: Study, table: pd.DataFrame) -> XY:
    def dots(status: str) -> Series:
        rows = table[table["status"] == status]
        names = rows["student"].array
        return Series(
            words.status_words()[status],
            rows["records"],
            rows["company_share"].fillna(0),
            "dots",
            words.STATUS_COLOURS[status],
            size=9 if len(table) < 100 else 6 if len(table) < 2000 else 4,
            describe=lambda at: f"{names[at]}: {words.status_words()[status]}",
            on_click=lambda at: words.open_card(names[at]),
        )

    fewest = study.statuses().fewest_records
    return XY(
        title=tr("Company against amount of data"),
        caption=tr(
            "Each dot is a student. Low and to the right means often recorded, yet seldom with anyone."
        ),
        series=[dots(status) for status in words.STATUS_COLOURS],
        markers=[Marker(tr("Too few records to the left"), fewest)],
        x_label=words.records_word(study),
        y_label=tr("In company"),
        x_range=(0, 1.03 * max(table["records"].max(), fewest, 1)),
        y_range=(0, max(np.nanmax([*table["company_share"], 0]), 0.1)),
        percent="y",
        height=190,
    )


def _card_button(study: Study) -> Button:
    student = study.get(Scope).student
    label = tr("Open the card of {student}", student=student) if student else tr("Open a student's card")
    return Button(label, Go("students", words.CARD_TAB), primary=True)


def who_seems_alone(study: Study) -> list[Block]:
    table = in_order(study, study.statuses().table)
    if table.empty:
        return [Note(tr("There are no students in the log."), "lead")]
    unsure = table[table["status"] != "connected"]
    counts = table["status"].value_counts()
    columns = ("student", "class", "status", "reason", "company_share", "records", "days")
    listed = (
        [_table(study, tr("Students not seen in regular company"), unsure, columns)] if len(unsure) else []
    )
    return [
        _answer(study, table),
        *limits(study),
        Numbers(
            {word: f"{counts.get(status, 0):,}" for status, word in words.status_words().items()},
            only="report",
        ),
        *listed,
        _picture(study, table),
        Row(
            [_card_button(study), Button(tr("List all students"), Go("students", words.ALL_TAB))],
            only="screen",
        ),
    ]


def all_students(study: Study) -> list[Block]:
    table = in_order(study, study.students())
    if table.empty:
        return [Note(tr("There are no students in the log."), "lead")]
    counts = table["status"].value_counts().reindex(STATUSES, fill_value=0)
    lead = tr(
        "{where}: {connected:,} connected, {few_ties_seen:,} with few ties seen, {cannot_tell:,} where we cannot tell.",
        where=words.where(study),
        **counts,
    )
    columns = (
        "student",
        "class",
        "status",
        "company_share",
        "clear_ties",
        "strength",
        "betweenness",
        "group",
        "records",
        "days",
    )
    caption = tr("A student with no clear tie is not necessarily alone: go by the status.")
    return [
        Note(lead, "lead"),
        _table(study, tr("All students"), table, columns, caption),
        Row([_card_button(study)], only="screen"),
    ]
