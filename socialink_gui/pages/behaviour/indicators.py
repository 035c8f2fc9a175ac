"""What each indicator means, and every student's values."""

from socialink.data.scope import Scope
from socialink.study import Study
from socialink_gui.blocks import Block, Note, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.behaviour.common import student_table


def build(study: Study) -> list[Block]:
    indicators = study.indicators()
    table = indicators.table
    if not table.shape[1]:
        return [
            Note(tr("Nothing in these files tells the students apart, so there are no indicators."), "lead")
        ]
    shown = study.shown(table.index)
    summary = indicators.summary(shown)
    headers = {"family": tr("Family"), "label": tr("Indicator"), "median": tr("Typical")}
    if (student := study.get(Scope).student) in table.index:
        summary["value"] = table.loc[student].to_numpy()
        headers["value"] = student
    lead = tr(
        "The files give {count} behaviour [indicator|indicators] for {students:,} students.",
        count=table.shape[1],
        students=shown.sum(),
    )
    found = {about.family for about in indicators.about.values()}
    needs = {
        "spending": tr("Spending needs amounts in the log."),
        "learning": tr("Learning needs library or classroom records, or columns such as attendance."),
        "research": tr("Research needs laboratory records, or columns such as papers."),
    }
    missing = " ".join(text for family, text in needs.items() if family not in found)
    meanings = Table(
        tr("What each indicator means"),
        summary,
        headers=headers | {"explanation": tr("Meaning")},
        help={"median": tr("The median of the students shown.")},
        formats=dict.fromkeys(("median", "value"), "{:,.2f}"),
        report_rows=len(summary),
    )
    values = student_table(
        study,
        tr("Each student"),
        table,
        {name: tr(about.label) for name, about in indicators.about.items()},
        help={name: tr(about.explanation) for name, about in indicators.about.items()},
        formats=dict.fromkeys(indicators.derived(), "{:,.2f}"),
        only="screen",
        height=220,
    )
    return [Note(lead, "lead"), *([Note(missing, "muted")] if missing else []), meanings, values]
