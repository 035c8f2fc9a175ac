"""Overview: when and where the school is active."""

import calendar

import numpy as np
import pandas as pd

from socialink.data.activity import Activity, summarise_activity
from socialink.data.scope import Scope, is_dated
from socialink.data.tables import CheckIns, Contacts, StudentList
from socialink.progress import Progress
from socialink.study import Study
from socialink.ties.entropy_map import entropy_map
from socialink.ties.parameters import TieParameters
from socialink_gui.actions import Go
from socialink_gui.blocks import Block, Button, Note, Numbers, Row
from socialink_gui.i18n import tr
from socialink_gui.pages import Page, Tab
from socialink_gui.plots.bars import Bars
from socialink_gui.plots.heatmap import Heatmap

_MOST_PLACES = 40


def _weekdays() -> list[str]:
    return [tr(name) for name in calendar.day_abbr]


def _class_activity(
    log: CheckIns | Contacts, listed: StudentList | None, name: str, progress: Progress
) -> Activity:
    members = listed.frame["student"][listed.frame["class"] == name] if name and listed is not None else None
    return summarise_activity(log, members, progress)


def _activity(study: Study) -> Activity:
    log = study.log()
    study.shown(log.people())
    return study.run(_class_activity, log, study.data.students, study.get(Scope).school_class)


def _calendar(per_day: pd.Series, unit: str) -> Heatmap:
    monday = per_day.index[0] - pd.Timedelta(days=per_day.index[0].weekday())
    offsets = (per_day.index - monday).days.to_numpy()
    values = np.full((7, offsets[-1] // 7 + 1), np.nan)
    values[offsets % 7, offsets // 7] = per_day
    weeks = pd.date_range(monday, periods=values.shape[1], freq="7D")

    def describe(weekday: int, week: int) -> str:
        day = weeks[week] + pd.Timedelta(days=weekday)
        return f"{day:%a %Y-%m-%d}\n{unit}: {per_day[day]:,}" if day in per_day else ""

    return Heatmap(
        title=tr("Activity on each day"),
        caption=tr("One cell is one day. Holidays and gaps in the log show as days with little activity."),
        values=values,
        rows=_weekdays(),
        columns=list(weeks.strftime("%d %b" if len(weeks) < 50 else "%d %b %Y")),
        x_label=tr("Week beginning"),
        y_label=tr("Day"),
        value_label=unit,
        levels=(0, max(per_day.max(), 1)),
        describe=describe,
        height=180,
    )


def _when(study: Study) -> list[Block]:
    activity = _activity(study)
    unit = tr("Check-ins") if isinstance(study.log(), CheckIns) else tr("Contacts")
    if not len(activity.per_day):
        return [Note(tr("There are no records for this class and these dates."), "lead")]
    numbers = {tr("Students"): activity.students, unit: activity.per_day.sum()}
    numbers |= {tr("Places"): len(activity.per_place), tr("Days with records"): (activity.per_day > 0).sum()}
    week = Heatmap(
        title=tr("A typical week"),
        caption=tr("The average for each hour of each weekday."),
        values=activity.per_hour,
        rows=_weekdays(),
        columns=[f"{hour}:00" for hour in range(24)],
        x_label=tr("Hour"),
        y_label=tr("Day"),
        value_label=tr("{unit} an hour", unit=unit),
        height=180,
    )
    questions = [
        Button(tr("What groups are there?"), Go("groups")),
        Button(tr("Who seems to be alone?"), Go("students")),
        Button(tr("Who is with whom?"), Go("ties")),
        Button(tr("Make a report"), Go("report")),
    ]
    undated = Note(tr("Times in these files count from the start of recording, so there is no calendar."))
    dated = is_dated((activity.per_day.index[0], activity.per_day.index[-1]))
    return [
        Numbers({name: f"{count:,}" for name, count in numbers.items() if count}),
        *([_calendar(activity.per_day, unit), week] if dated else [undated]),
        Row(questions, only="screen"),
    ]


def _busiest(study: Study) -> list[Block]:
    study.checkins()
    places = _activity(study).per_place
    top = places.head(20)
    if top.empty:
        return [Note(tr("There are no records for this class and these dates."), "lead")]
    bars = Bars(
        title=tr("Busiest places"),
        caption=tr(
            "Check-ins at {shown} of {count:,} [place|places], busiest first.",
            shown=len(top),
            count=len(places),
        ),
        names=list(top.index),
        series={tr("Check-ins"): top.to_numpy()},
        x_label=tr("Check-ins"),
        y_label=tr("Place"),
        height=70 + 17 * len(top),
    )
    return [Note(tr("Busiest places: {names}.", names=", ".join(top.index[:5])), "lead"), bars]


def _crowding(study: Study) -> list[Block]:
    parameters = study.get(TieParameters)
    table = study.run(entropy_map, study.checkins(), parameters.gamma, parameters.p, _MOST_PLACES)
    if table.empty:
        return [Note(tr("This log has dates but no times of day."), "lead")]
    return [
        Heatmap(
            title=tr("How many different students use each place, through the day"),
            caption=tr(
                "Entropy is high where many different students come, and 0 where only one does. Meeting "
                "where it is high says little. The {count} busiest places, for the whole school.",
                count=len(table),
            ),
            values=table.to_numpy(),
            rows=list(table.index),
            columns=[f"{int(minute // 60)}:{int(minute % 60):02}" for minute in table.columns],
            x_label=tr("Time of day"),
            y_label=tr("Place"),
            value_label=tr("Entropy"),
            height=min(470, 120 + 15 * len(table)),
        )
    ]


PAGE = Page(
    [
        Tab("When", _when, reports=("school", "class")),
        Tab("Where", _busiest, reports=("school", "class"), needs_places=True),
        Tab("Crowding", _crowding, [(TieParameters, ("gamma", "p"))], reports=("school",), needs_places=True),
    ]
)
