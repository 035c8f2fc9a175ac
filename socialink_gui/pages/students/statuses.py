"""Who seems to be alone, and the table of all students."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.students.parameters import StatusParameters
from socialink.students.regularity import OUTINGS_WANTED
from socialink.students.status import STATUSES
from socialink.study import Study
from socialink_gui.blocks import Block, Note, Numbers, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.students import words
from socialink_gui.plots.xy import XY, Marker, Series

_COLOURS = {"connected": 0, "cannot_tell": -1, "stopped": 3, "few_ties_seen": 1}


def in_order(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """The rows within the class filter, by reason and then with the least company first."""
    table = table[study.shown(pd.Index(table["student"]))]
    rank = pd.Index(words.reason_words()).get_indexer(table["reason"])
    return table.iloc[np.lexsort([-table["records"], table["company_share"], rank])].reset_index(drop=True)


def _why_too_weak(study: Study) -> str:
    weakness, company = study.statuses().weakness, study.company()
    if weakness == "short" and company.unit == "visits":
        return tr(
            "The log is too short to show who is alone. That usually takes about {wanted:,.0f} days "
            "with records, and it has {days:,}.",
            wanted=OUTINGS_WANTED * study.get(StatusParameters).regular_days,
            days=len(company.days),
        )
    text = {
        "short": "One break or school day is too little to say that anyone is usually alone.",
        "few_connected": "So many students show little company that the log must miss much of it.",
        "faint": "Regular company could go unseen in this log.",
    }[weakness]
    return tr(text) + " " + tr("A longer or fuller log is needed to show who is alone.")


def limits(study: Study) -> list[Note]:
    """What the reader must know before acting on a status."""
    if study.statuses().weakness:
        return [Note(_why_too_weak(study), "caution")]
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
    stopped = table["student"][table["reason"] == "company_stopped"]
    connected = int((table["status"] == "connected").sum())
    unknown = len(table) - connected - len(few)
    values = {"where": words.where(study), "all": len(table), "count": len(few) or connected}
    if len(few):
        text = tr("{where}, few ties were seen for {count:,} of {all:,} [student|students]", **values)
        text += words.named(few)
    else:
        text = tr("{where}, regular company was seen for {count:,} of {all:,} [student|students]", **values)
    if unknown:
        text += tr(". For {count:,} we cannot tell", count=unknown)
    if len(stopped):
        text += tr(", including {count:,} whose company seems to have stopped", count=len(stopped))
        text += words.named(stopped)
    return Note(text + ".", "lead")


def _amount_help(study: Study) -> str:
    if study.company().unit == "visits":
        return tr("How often they were recorded anywhere; swipes within minutes of each other count once.")
    if study.company().heard:
        return tr("How long their tag was heard.")
    return tr("From their first to their last contact of each day, added up.")


def _table(study: Study, title: str, frame: pd.DataFrame, columns: Sequence[str], caption: str) -> Table:
    visits = study.company().unit == "visits"
    described = {
        "student": (tr("Student"), ""),
        "class": (tr("Class"), ""),
        "status": (tr("Status"), tr("Few ties are seen when regular company would have shown, and did not.")),
        "reason": (tr("Why"), ""),
        "clear_ties": (tr("Clear ties"), tr("People they are with more often than chance explains.")),
        "strength": (tr("Total strength"), tr("The strengths of their clear ties, added up.")),
        "company_share": (tr("In company"), ""),
        "betweenness": (tr("Betweenness"), tr("The share of pairs of others whom they link.")),
        "group": (tr("Group"), tr("As on the Groups page.")),
        "records": (tr("Visits") if visits else tr("Minutes"), _amount_help(study)),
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
            "strength": "{:.2f}",
            "betweenness": "{:.4f}",
            "group": "{}",
        },
        on_select=lambda row: words.open_card(frame["student"].iloc[row]),
        selected=words.position_of_selected(study, frame["student"]),
        height=190,
        report_rows=60,
    )


def _picture(study: Study, table: pd.DataFrame) -> XY:
    kind = table["status"].mask(table["reason"] == "company_stopped", "stopped")
    called = words.status_words() | {"stopped": words.reason_words()["company_stopped"]}

    def dots(status: str) -> Series:
        rows = table[kind == status]
        names = rows["student"].array
        return Series(
            called[status],
            rows["records"],
            rows["company_share"].fillna(0),
            "dots",
            _COLOURS[status],
            size=9 if len(table) < 100 else 6 if len(table) < 2000 else 4,
            describe=lambda at: f"{names[at]}: {called[status]}",
            on_click=lambda at: words.open_card(names[at]),
        )

    fewest = study.statuses().fewest_records
    reading = "Low and to the right means often recorded, yet seldom with anyone."
    if study.statuses().weakness:
        reading = "In this log, a low dot does not mean that a student is alone."
    return XY(
        title=tr("Company against amount of data"),
        caption=tr("Each dot is a student.") + " " + tr(reading),
        series=[dots(status) for status in _COLOURS if (kind == status).any()],
        markers=[Marker(tr("Too few records to the left"), fewest)],
        x_label=words.records_word(study),
        y_label=tr("In company"),
        x_range=(0, 1.03 * max(table["records"].max(), fewest, 1)),
        y_range=(0, max(np.nanmax([*table["company_share"], 0]), 0.1)),
        percent="y",
        height=190,
    )


def _hint() -> Note:
    return Note(tr("Click a student to open their card."), "muted", only="screen")


def _in_company(study: Study) -> str:
    if study.company().unit == "visits":
        return tr("In company: the share of their visits made with a clear tie, beyond chance.")
    return tr("In company: the share of their time spent face to face with anyone.")


def _without_bare_zeros(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """A 0% beside "cannot tell" would read as a finding, which it is only where sensors measured it."""
    measured = table["reason"].isin(["little_but_tied", "some_company"]) & (study.company().unit == "minutes")
    unknown = (table["status"] == "cannot_tell") & ~measured
    return table.assign(company_share=table["company_share"].mask(unknown))


def who_seems_alone(study: Study) -> list[Block]:
    table = in_order(study, study.statuses().table)
    if table.empty:
        return [Note(tr("There are no students in the log."), "lead")]
    counts = table["status"].value_counts()
    figures = {word: f"{counts.get(status, 0):,}" for status, word in words.status_words().items()}
    blocks: list[Block] = [_answer(study, table), *limits(study), Numbers(figures, only="report")]
    # In a log that can list nobody, a list of those not seen in company would be read as one all the same.
    unsure = _without_bare_zeros(study, table[table["status"] != "connected"])
    if len(unsure) and not study.statuses().weakness:
        columns = ["student", "class", "status", "reason", "company_share", "records", "days"]
        if unsure["company_share"].notna().any():
            title, caption = tr("Few ties seen, or cannot tell"), _in_company(study)
            caption += " " + tr("Cannot tell does not mean alone.")
        else:
            title, caption = (
                tr("Students for whom we cannot tell"),
                tr("Cannot tell does not mean alone."),
            )
            columns.remove("company_share")
        blocks.append(_table(study, title, unsure, columns, caption))
    return [*blocks, _picture(study, table), _hint()]


def all_students(study: Study) -> list[Block]:
    table = _without_bare_zeros(study, in_order(study, study.students()))
    if table.empty:
        return [Note(tr("There are no students in the log."), "lead")]
    lead = tr(
        "{where}: {connected:,} connected, {few_ties_seen:,} with few ties seen, "
        "{cannot_tell:,} where we cannot tell.",
        where=words.where(study),
        **table["status"].value_counts().reindex(STATUSES, fill_value=0),
    )
    columns = [
        "student",
        "class",
        "status",
        "company_share",
        "clear_ties",
        "strength",
        "betweenness",
        "group",
    ]
    caption = _in_company(study) + tr(
        " A student with no clear tie is not necessarily alone: go by the status."
    )
    listing = _table(study, tr("All students"), table, [*columns, "records", "days"], caption)
    cautions = [note for note in limits(study) if note.look == "caution"]
    if study.ties().method != "evidence":
        text = tr("Groups and betweenness follow the chosen method. The rest always rests on clear ties.")
        cautions.append(Note(text, "muted"))
    return [Note(lead, "lead"), *cautions, listing, _hint()]
