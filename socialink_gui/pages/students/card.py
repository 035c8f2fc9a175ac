"""One student's card: their ties, and their places, times and weeks."""

import calendar
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.errors import InputError
from socialink.students.card import Card
from socialink.study import Study
from socialink_gui.blocks import Block, Note, Numbers, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.students import words
from socialink_gui.pages.students.statuses import in_order, limits
from socialink_gui.pages.ties import explain_pair
from socialink_gui.plots.bars import Bars
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.graph import Graph, circle
from socialink_gui.plots.heatmap import Heatmap
from socialink_gui.plots.xy import XY, Series

_MOST_DRAWN, _MOST_PLACES = 10, 8


@dataclass(frozen=True, eq=False, kw_only=True)
class _OwnNetwork(Graph):
    def _draw_names(self, canvas: Canvas, nodes: np.ndarray) -> None:
        """Names sit on the outer side of their dots, clear of the lines."""
        for name, (x, y) in zip(self.names, self.positions, strict=True):
            canvas.text(name, x, y, anchor=(0.5, 1.55 if y > 0.01 else -0.7), fill=canvas.theme.card)

    def _fit(self, canvas: Canvas) -> None:
        canvas.view.setRange(xRange=(-1.9, 1.9), yRange=(-1.45, 1.45), padding=0)


def _subject(study: Study) -> tuple[pd.Series, list[Block]]:
    """The selected student's row; with nobody selected, that of the first on the list, and a hint."""
    student = study.get(Scope).student
    table = study.statuses().table
    rows = table[table["student"] == student] if student else in_order(study, table)
    if rows.empty:
        raise InputError(tr("There is no student {id!r} in the data.", id=student))
    hint = Note(
        tr("Nobody is selected, so this is the first on the list. Search at the top for another."), "muted"
    )
    return rows.iloc[0], [] if student else [hint]


def _verdict(study: Study, row: pd.Series) -> Note:
    how_much = "in company for {share:.0%} of {amount} (typical: {typical:.0%})"
    sentences = {
        "company_seen": "{who} is connected: " + how_much + ".",
        "company_stopped": "{who} had regular company, but little since about {stopped:%d %b %Y}. "
        "We cannot tell how things stand now.",
        "little_company": "Few ties were seen for {who}: "
        + how_much
        + ". There were enough records to show regular company.",
        "little_but_tied": "For {who} we cannot tell: they have a clear tie, but were only " + how_much + ".",
        "some_company": "For {who} we cannot tell: there are signs of company in {amount}, but few.",
        "few_records": "For {who} we cannot tell: there is too little to go by in {amount}.",
        "not_in_log": "For {who} we cannot tell: the log has no record of them with a time of day.",
        "log_too_weak": "For {who} we cannot tell: this log could have missed their company.",
    }
    who = f"{row['student']} ({row['class']})" if pd.notna(row.get("class")) else row["student"]
    values = {
        "share": row["company_share"],
        "typical": study.statuses().typical_share,
        "stopped": row["stopped_from"],
    }
    text = tr(sentences[row["reason"]], who=who, amount=words.amount(study, row["records"]), **values)
    return Note(text, "lead")


def _why_ties_differ(row: pd.Series) -> list[Note]:
    """An explanation wherever the status and the number of clear ties seem to disagree."""
    if row["clear_ties"]:
        text = {
            "little_company": "The ties below are clear, but add up to much less than regular company.",
            "company_stopped": "The ties below cover the whole log, and come mostly from before that day.",
            "some_company": "The ties below are clear, but do not add up to regular company for certain.",
            "few_records": "The ties below are clear, but so few records cannot show what is usual.",
            "log_too_weak": "The ties below are clear, but do not add up to regular company for certain.",
        }.get(row["reason"])
    elif row["reason"] == "company_seen":
        text = "Their time is spread over many others, so no single tie stands out as clear."
    else:
        text = None
    return [Note(tr(text))] if text else []


def _recent_fall(study: Study, row: pd.Series) -> list[Note]:
    """A status covers the whole log, so a connected student's card also says if their company fell."""
    with suppress(InputError):
        change = study.change()
        own = change.students[change.students["student"] == row["student"]]
        if row["status"] == "connected" and own["change"].isin(["fell", "may_have_fallen"]).any():
            text = tr(
                "That is over the whole log. From {since:%d %b %Y}, their share in company went from "
                "{before:.0%} to {after:.0%}: see Change.",
                since=change.later[0],
                before=own["share_earlier"].item(),
                after=own["share_later"].item(),
            )
            return [Note(text, "caution")]
    return []


def _week_names(card: Card) -> list[str]:
    return list(card.weeks.index.strftime("%d %b" if len(card.weeks) < 50 else "%d %b %Y"))


def _own_network(card: Card, names: list[str]) -> Graph:
    count = min(len(names), _MOST_DRAWN)
    spokes = np.column_stack([np.zeros(count, int), np.arange(count) + 1])
    links = card.links[(card.links < count).all(axis=1)] + 1
    strength = card.ties["strength"].to_numpy()[:count]
    return _OwnNetwork(
        title=tr("Own network"),
        caption=tr(
            "Bold lines are their clear ties; faint lines join companions who are tied to each other."
        ),
        names=[card.student, *names[:count]],
        # With an odd number of seats, no line between companions crosses the centre.
        positions=np.vstack([[0, 0], circle(count + 1 - count % 2)[:count] * (1.5, 1)]),
        edges=np.vstack([spokes, links]),
        weights=np.append(strength, np.full(len(links), strength.min())),
        sizes=12,
        colours=np.append(0, np.full(count, 4)),
        remark=tr("The {count} strongest ties", count=count) if count < len(names) else "",
        highlight=0,
        on_click=lambda node: words.open_card(card.ties["with"].iloc[node - 1]) if node else None,
        height=200,
    )


def _ties_by_week(study: Study, card: Card, names: list[str]) -> Heatmap:
    values = card.weekly_ties[:_MOST_DRAWN].round()
    visits = study.company().unit == "visits"
    return Heatmap(
        title=tr("Ties day by day") if card.daily else tr("Ties week by week"),
        caption=tr("Time together beyond chance." if visits else "Time in contact.")
        + " "
        + tr("Blank where this student has no record."),
        values=np.where(card.weeks["records"].to_numpy() > 0, values, np.nan),
        levels=(0, max(values.max(), 1)),
        rows=names[:_MOST_DRAWN],
        columns=_week_names(card),
        x_label=tr("Day") if card.daily else tr("Week beginning"),
        y_label=tr("With"),
        value_label=tr("Meetings") if visits else tr("Minutes"),
        height=200,
    )


def _ties_table(student: str, pairs: pd.DataFrame, names: list[str], title: str, caption: str = "") -> Table:
    described = {
        "with": (tr("With"), ""),
        "strength": (tr("Strength"), tr("How far above chance the pair is.")),
        "meetings": (tr("Meetings"), tr("How often the two met, within the meeting window.")),
        "expected": (tr("By chance"), tr("What crowds, habits and timetables alone would give.")),
        "days": (tr("Days"), tr("The days on which they were seen close together.")),
        "places": (tr("Places"), tr("The places at which they were seen close together.")),
        "usual_place": (tr("Most often at"), ""),
        "usual_hour": (tr("Hour"), tr("The commonest hour of their meetings.")),
        "last_day": (tr("Last seen"), tr("Their last meeting, which may have been chance.")),
    }
    return Table(
        title,
        pairs.assign(**{"with": names}),
        caption,
        headers={name: header for name, (header, _) in described.items()},
        help={name: text for name, (_, text) in described.items()},
        formats={
            "strength": "{:.2f}",
            "expected": "{:,.1f}",
            "usual_hour": "{:02.0f}:00",
            "last_day": "{:%Y-%m-%d}",
        },
        on_select=lambda at: explain_pair(*sorted((student, pairs["with"].iloc[at]))),
        height=166,
        report_rows=15,
    )


def _records_by_week(study: Study, card: Card) -> XY:
    weeks = np.arange(len(card.weeks))
    return XY(
        title=tr("Records and company over time"),
        caption=tr("If both fall together, the student was recorded less; that is not a loss of company."),
        series=[
            Series(words.records_word(study), weeks, card.weeks["records"].round(), "bars", -1),
            Series(tr("Of them in company"), weeks, card.weeks["in_company"].round(), "bars", 0),
        ],
        x_names=_week_names(card),
        x_label=tr("Day") if card.daily else tr("Week beginning"),
        y_label=words.records_word(study),
        height=170,
    )


def _without_ties(study: Study, card: Card) -> list[Block]:
    blocks: list[Block] = []
    if len(card.nearest):
        names = study.labels(pd.Index(card.nearest["with"]))
        caption = tr("Chance, or a routine that the two share, could explain each of these.")
        if study.company().unit == "minutes":
            caption = tr("None of these stands out clearly from their other contacts.")
        blocks.append(
            _ties_table(card.student, card.nearest, names, tr("No clear tie; the nearest to one"), caption)
        )
    if card.weeks["records"].any():
        blocks.append(replace(_records_by_week(study, card), only="screen"))
    return blocks


def student_card(study: Study) -> list[Block]:
    row, hint = _subject(study)
    card = study.card(row["student"])
    figures = {
        tr("Status"): words.status_words()[row["status"]],
        tr("Clear ties"): f"{row['clear_ties']:,}",
        words.records_word(study): f"{row['records']:,}",
        tr("Days recorded"): f"{row['days']:,}",
    }
    blocks: list[Block] = [
        _verdict(study, row),
        *_why_ties_differ(row),
        *_recent_fall(study, row),
        *hint,
        Numbers(figures, only="report"),
    ]
    if card.ties.empty:
        return [*blocks, *limits(study), *_without_ties(study, card)]
    names = study.labels(pd.Index(card.ties["with"]))
    return [
        *blocks,
        *(limits(study) if row["reason"] != "company_seen" else []),
        Row([_own_network(card, names), _ties_by_week(study, card, names)], (2, 3)),
        _ties_table(card.student, card.ties, names, tr("Strongest ties, and why")),
        Note(
            tr("Click a tie in the table to see its meetings, or a dot to open that card."),
            "muted",
            only="screen",
        ),
    ]


def _hours(study: Study, card: Card) -> Heatmap:
    used = np.flatnonzero(card.hours.any(axis=0))
    hours = range(used[0], used[-1] + 1)
    values = card.hours[:, hours]
    return Heatmap(
        title=tr("Usual times"),
        caption=tr("Added up over all weeks."),
        values=np.where(values > 0, values, np.nan),
        levels=(0, values.max()),
        rows=[tr(name) for name in calendar.day_abbr],
        columns=[f"{hour:02}:00" for hour in hours],
        x_label=tr("Hour"),
        y_label=tr("Day"),
        value_label=tr("Visits") if study.company().unit == "visits" else tr("Contact minutes"),
        height=190,
    )


def _places(card: Card) -> Bars:
    places = card.places.head(_MOST_PLACES)
    series = {
        tr("With a clear tie"): places["in_company"],
        tr("Other visits"): places["records"] - places["in_company"],
    }
    return Bars(
        title=tr("Usual places"),
        caption=tr("The most visited of {count:,} [place|places].", count=len(card.places)),
        names=list(places["place"]),
        series=series,
        colours=dict(zip(series, (0, -1), strict=True)),
        stacked=True,
        x_label=tr("Visits"),
        y_label=tr("Place"),
        height=190,
    )


def places_and_times(study: Study) -> list[Block]:
    row, hint = _subject(study)
    card = study.card(row["student"])
    if not row["records"] and not card.hours.any():
        return [
            Note(tr("The log shows no places or times for {student}.", student=card.student), "lead"),
            *hint,
        ]
    values = {"student": card.student, "days": row["days"], "all": len(study.company().days)}
    lead = tr("{student} was recorded on {days:,} of {all:,} [day|days]", **values)
    if row["days"] == values["all"]:
        lead = tr("{student} was recorded on every day of the log", **values)
    if len(card.places):
        lead += tr(", most often at {places}", places=tr(" and ").join(card.places["place"].head(2)))
    charts: list[Block] = [_places(card)] if len(card.places) else []
    charts += [_hours(study, card)] if card.hours.any() else []
    return [Note(lead + ".", "lead"), *hint, Row(charts), _records_by_week(study, card)]
