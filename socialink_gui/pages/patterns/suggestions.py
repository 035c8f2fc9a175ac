"""The places that a chosen student's bicluster uses and they do not."""

import pandas as pd

from socialink.data.scope import Scope
from socialink.patterns.analysis import Patterns
from socialink.patterns.recommend import recommend
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Block, Column, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.patterns.common import biclusters_of, item_words, verb
from socialink_gui.plots.bars import Bars


def _chooser(patterns: Patterns, study: Study, student: str) -> Table:
    frame = patterns.membership()[study.shown(patterns.matrix.students)].reset_index()
    ids = pd.Index(frame["student"])
    return Table(
        tr("Students"),
        frame,
        headers={"student": tr("Student"), "bicluster": tr("Bicluster")},
        formats={"bicluster": {0: tr("none")}},
        on_select=lambda row: select_student(ids[row]),
        selected=ids.get_loc(student) if student in ids else None,
        height=420,
        only="screen",
    )


def _answer(patterns: Patterns, student: str) -> tuple[str, list[Block]]:
    heading, plural = item_words(patterns)
    words = {"student": student, "items": plural, "verb": verb(patterns)}
    if not student:
        return tr("Choose a student to see which {items} similar students use and they do not.", **words), []
    if student not in patterns.matrix.students:
        return tr("There are no records of student {student} on these dates.", **words), []
    number = patterns.membership()[student]
    found = recommend(patterns, student, method="bicluster" if number else "combined")
    if found.empty:
        return tr("Similar students use no {items} that student {student} does not.", **words), []
    words |= {"number": number, "item": found["item"][0], "share": found["share_of_bicluster"][0]}
    series = {tr("All students"): found["share_of_all"].to_numpy()}
    if number:
        lead = "In bicluster {number}, {share:.0%} {verb} {item}; student {student} is not among them."
        caption = "What the others in the bicluster use and this student does not."
        series = {tr("Bicluster {number}", **words): found["share_of_bicluster"].to_numpy(), **series}
    else:
        lead = "Student {student} is in no bicluster. Going by the {items} they do use, {item} comes next."
        caption = "In order of how often each goes with this student's own {items}."
    bars = Bars(
        title=tr("Other {items} for student {student}", **words),
        caption=tr(caption, **words)
        + " "
        + tr("The log cannot tell what is open to them, or what they like."),
        names=list(found["item"]),
        series=series,
        colours={tr("All students"): -1},
        percent=True,
        x_label=tr("Share of students who {verb} it", **words),
        y_label=heading,
        height=110 + 28 * len(found),
    )
    return tr(lead, **words), [bars]


def suggestions_tab(study: Study) -> list[Block]:
    patterns, student = biclusters_of(study), study.get(Scope).student
    lead, charts = _answer(patterns, student)
    return [Note(lead, "lead"), Row([_chooser(patterns, study, student), Column(charts)], (1, 3))]
