"""What changed between two periods."""

from datetime import date, timedelta

import pandas as pd

from socialink.data.scope import Scope
from socialink.students.change import Change
from socialink.study import Study
from socialink_gui.blocks import Block, Column, Note, Numbers, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages import Choices
from socialink_gui.pages.students import words
from socialink_gui.pages.ties import explain_pair
from socialink_gui.plots.xy import XY, Series

# The school's own change is mentioned from this ratio, and from this difference in shares.
_SCHOOL_SHIFT, _LEAST_SHIFT = 0.7, 0.02
_BRIEF = timedelta(13)
_COLOURS = {"none": -1, "rose": 0, "companions_away": 2, "may_have_fallen": 3, "fell": 1}


def _change_words() -> dict[object, str]:
    return {
        "fell": tr("Company fell"),
        "may_have_fallen": tr("May have fallen"),
        "rose": tr("Company rose"),
        "companions_away": tr("Companions recorded less"),
        "none": tr("No clear change"),
        "lost": tr("Lost"),
        "gained": tr("Gained"),
        "split": tr("Split"),
        "merged": tr("Merged"),
    }


def period_choices(study: Study) -> Choices:
    """Days to split the log at: Mondays, or every day of a short log."""
    span = study.period().span()
    days = pd.date_range(*span)[1:].date if span else []
    starts = [day for day in days if day.weekday() == 0 or len(days) < 21]
    return {
        name: {"": tr("Automatic")} | {day.isoformat(): f"{day:%a %d %b %Y}" for day in offered}
        for name, offered in (("later_from", starts), ("earlier_to", [day - timedelta(1) for day in starts]))
    }


def _span(period: tuple[date, date]) -> str:
    return tr("{first:%d %b %Y} to {last:%d %b %Y}", first=period[0], last=period[1])


def _well_recorded(study: Study, students: pd.DataFrame) -> pd.Series:
    """Which students have enough records in both periods for their shares to mean something."""
    fewest = students[["records_earlier", "records_later"]].min(axis=1)
    return (fewest > study.statuses().fewest_records / 4) | (students["change"] != "none")


def _lead(study: Study, change: Change, alone: bool) -> Note:
    students, ties = change.students, change.ties["change"]
    fell = students["student"][students["change"] == "fell"]
    values = {
        "since": f"{change.later[0]:%d %b %Y}",
        "lost": int((ties == "lost").sum()),
        "gained": int((ties == "gained").sum()),
    }
    tie_counts = tr(" Ties lost: {lost:,}; gained: {gained:,}.", **values) if len(ties) else ""
    if alone:
        shares = ": {before:.0%} of records before, {after:.0%} after."
        sentence = {
            "fell": "From {since}, {student} was in company less" + shares,
            "may_have_fallen": "From {since}, {student} may have been in company less" + shares,
            "rose": "From {since}, {student} was in company more" + shares,
            "companions_away": "From {since}, {student}'s usual companions were recorded less.",
        }.get(next(iter(students["change"]), ""), "No clear change shows for {student} from {since}.")
        if not _well_recorded(study, students).any():
            sentence = "{student} has too few records to compare the periods."
        before, after = students[["share_earlier", "share_later"]].sum()
        text = tr(sentence, student=study.get(Scope).student, before=before, after=after, **values)
    elif len(fell):
        text = tr(
            "{where}, company fell from {since} for {count:,} of {all:,} [student|students]{names}.",
            where=words.where(study),
            count=len(fell),
            all=len(students),
            names=words.named(fell),
            **values,
        )
    else:
        text = tr("{where}, nobody's company clearly fell from {since}.", where=words.where(study), **values)
    perhaps = students["student"][students["change"] == "may_have_fallen"]
    if len(perhaps) and not alone:
        text += tr(
            " Company may have fallen for {count:,}{names}.", count=len(perhaps), names=words.named(perhaps)
        )
    return Note(text + tie_counts, "lead")


def _picture(study: Study, students: pd.DataFrame) -> XY:
    def dots(kind: str) -> Series:
        rows = students[students["change"] == kind]
        names = rows["student"].array
        return Series(
            _change_words()[kind],
            rows["share_earlier"],
            rows["share_later"],
            "dots",
            _COLOURS[kind],
            size=9 if kind != "none" or len(students) < 100 else 5,
            describe=lambda at: names[at],
            on_click=lambda at: words.open_card(names[at]),
        )

    top = max(students["share_earlier"].max(), students["share_later"].max(), 0.1)
    return XY(
        title=words.share_word(study),
        caption=tr("Each dot is a student with enough records. Far below the line, company fell."),
        series=[
            Series("", [0, top], [0, top], "dashed", -1),
            *(dots(kind) for kind in _COLOURS if (students["change"] == kind).any()),
        ],
        x_label=tr("Earlier period"),
        y_label=tr("Later period"),
        percent="xy",
        height=260,
    )


def _students_table(study: Study, frame: pd.DataFrame) -> Table:
    if "class" in study.attributes() and not study.get(Scope).school_class:
        frame = frame.assign(**{"class": study.attribute("class", pd.Index(frame["student"])).array})
    headers = {
        "student": tr("Student"),
        "class": tr("Class"),
        "change": tr("Change"),
        "share_earlier": tr("Earlier"),
        "share_later": tr("Later"),
    }
    return Table(
        tr("Students whose company changed"),
        frame,
        tr("May have fallen is unproven: chance alone lists a student or so in a thousand.")
        if (frame["change"] == "may_have_fallen").any()
        else "",
        headers=headers,
        formats={"change": _change_words(), "share_earlier": "{:.0%}", "share_later": "{:.0%}"},
        on_select=lambda row: words.open_card(frame["student"].iloc[row]),
        height=140,
        report_rows=25,
    )


def _ties_table(change: Change) -> Table:
    frame = change.ties
    headers = {
        "student_a": tr("Student"),
        "student_b": tr("With"),
        "change": tr("Tie"),
        "together_earlier": tr("Earlier"),
        "together_later": tr("Later"),
    }
    return Table(
        tr("Ties lost and gained"),
        frame,
        tr("Meetings beyond chance in each period.")
        if change.unit == "visits"
        else tr("Minutes in contact."),
        headers=headers,
        formats={"change": _change_words()},
        on_select=lambda row: explain_pair(*sorted(frame.iloc[row, :2])),
        height=140,
        report_rows=25,
    )


def _groups_table(change: Change) -> Table:
    return Table(
        tr("Groups that split or merged"),
        change.groups[["change"]].assign(
            largest=[", ".join(parts[0]) for parts in change.groups["parts"]],
            rest=["; ".join(map(", ".join, parts[1:])) for parts in change.groups["parts"]],
        ),
        headers={"change": tr("Group"), "largest": tr("Largest part"), "rest": tr("Who left or joined")},
        formats={"change": _change_words()},
        height=95,
        report_rows=15,
    )


def _named_as_allowed(study: Study, change: Change) -> Change:
    """In a student's report, their companions keep the numbers that they have on the card."""
    scope, people = study.get(Scope), change.involved()
    if scope.mask_others and scope.student:
        people = pd.Index(study.card(scope.student).ties["with"]).append(people).unique()
    return change.renamed(dict(zip(people, study.labels(people), strict=True)))


def changes(study: Study) -> list[Block]:
    scope, whole = study.get(Scope), study.change()
    alone = bool(scope.mask_others and scope.student)
    everyone = pd.Index(whole.students["student"])
    change = whole.about(everyone[everyone == scope.student if alone else study.shown(everyone)])
    change = _named_as_allowed(study, change)
    students = change.students
    changed = students[students["change"] != "none"]
    method = tr(
        "{earlier} against {later}. Only changes beyond chance, and beyond how often each student was "
        "recorded, are listed; smaller ones go unseen.",
        earlier=_span(change.earlier),
        later=_span(change.later),
    )
    tables: list[Block] = [_students_table(study, changed)] if len(changed) and not alone else []
    tables += [_ties_table(change)] if len(change.ties) else []
    tables += [_groups_table(change)] if len(change.groups) else []
    head = [_lead(study, change, alone), Note(method, "muted")]
    before, after = whole.students[["share_earlier", "share_later"]].mean()
    shifted = min(before, after) < _SCHOOL_SHIFT * max(before, after) and abs(before - after) >= _LEAST_SHIFT
    if shifted and not study.statuses().weakness:
        text = (
            "The whole school's share in company went from {before:.0%} to {after:.0%}. "
            "Only students who changed beyond that are listed."
        )
        head.append(Note(tr(text, before=before, after=after), "caution"))
    if not len(study.company().pairs):
        head.append(Note(tr("This log shows no clear ties, so it could not show a tie changing."), "caution"))
    elif study.statuses().weakness:
        text = "This log is short or shows little company, so most changes over time would go unseen."
        head.append(Note(tr(text), "caution"))
    elif min(last - first for first, last in (change.earlier, change.later)) < _BRIEF:
        text = "One of the periods compared is under two weeks, so a few quiet days can pass for a change."
        head.append(Note(tr(text), "caution"))
    drawn = students[_well_recorded(study, students)]
    if alone:
        shares = drawn[["share_earlier", "share_later"]].dropna().to_numpy().ravel()
        labels = tr("In company, earlier"), tr("In company, later")
        figures = {label: f"{share:.0%}" for label, share in zip(labels, shares, strict=False)}
        return [*head, *([Numbers(figures)] if figures else []), *tables]
    picture = [_picture(study, drawn)] if len(drawn) else []
    return [*head, Row([Column(tables), *picture])] if tables else [*head, *picture]
