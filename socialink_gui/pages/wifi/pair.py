"""Two students: their week side by side, and when and where they are together."""

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.data.tables import DAY, WifiLog
from socialink.errors import InputError
from socialink.progress import Progress
from socialink.study import Study
from socialink.wifi.pairs import context_similarity, pair_angles, shared_stays
from socialink.wifi.parameters import ClosenessParameters, PeriodParameters
from socialink.wifi.stays import Stays
from socialink_gui.blocks import Block, Note, Numbers, Row
from socialink_gui.i18n import tr
from socialink_gui.pages.wifi.timeline import Timeline
from socialink_gui.pages.wifi.view import PairView, angle_names
from socialink_gui.plots.bars import Bars

_WEEK = pd.Timedelta(days=7)


def _mondays(moments: pd.Series) -> pd.Series:
    return moments.dt.normalize() - pd.to_timedelta(moments.dt.day_of_week, unit="D")


def week_choices(log: WifiLog, progress: Progress) -> dict[str, str]:
    days = pd.unique(log.frame["local"].to_numpy() // DAY).astype("datetime64[D]")
    mondays = _mondays(pd.Series(days)).drop_duplicates().sort_values()
    weeks = {str(monday.date()): tr("From {day}", day=monday.date()) for monday in mondays}
    return {"": tr("Most time together"), **weeks}


def _chosen_pair(study: Study, stays: Stays) -> tuple[str, str]:
    """The selected student and the chosen partner; where either is missing, whoever is closest."""
    shown = study.shown(stays.students)
    selected, partner = study.get(Scope).student, study.get(PairView).partner
    if selected:
        shown = shown | (np.arange(len(shown)) == stays.position(selected))
    chosen = [each for each in dict.fromkeys([selected, partner]) if each in stays.students[shown]]
    if len(chosen) == 2:
        return selected, partner
    pairs = study.ties("masts").table(shown=shown)[["student_a", "student_b"]]
    if chosen:
        pairs = pairs[pairs.eq(chosen[0]).any(axis=1)]
    if pairs.empty:
        raise InputError(
            tr("No close pair was seen here. Choose a student above, and another to compare with.")
        )
    first, second = pairs.iloc[0]
    return (second, first) if second in chosen else (first, second)


def _timeline(study: Study, stays: Stays, first: str, second: str, shared: pd.DataFrame) -> Timeline:
    own = pd.concat(
        [stays.trajectory(first).assign(lane="first"), stays.trajectory(second).assign(lane="second")]
    )
    week = study.get(PairView).week
    if week and week in study.run(week_choices, study.period().wifi):
        monday = pd.Timestamp(week)
    else:
        basis = shared if len(shared) else own
        monday = basis["minutes"].groupby(_mondays(basis["start"])).sum().idxmax()
    rows = pd.concat([own, shared.assign(lane="together", student=tr("Together"))], ignore_index=True)
    by_type = stays.place_types.notna().any()
    rows["kind"] = rows["type" if by_type else "place"].astype("str")
    rows = rows[(rows["end"] >= monday) & (rows["start"] < monday + _WEEK)]
    # Types keep their colours from pair to pair; places are too many for that.
    time_at = (
        stays.place_types.value_counts() if by_type else rows.groupby("kind")["minutes"].sum()
    ).sort_index()
    return Timeline(
        title=tr("The week from {day}", day=monday.date()),
        caption=tr("On each day, {first} is above and {second} below.", first=first, second=second),
        stays=rows,
        monday=monday,
        kinds=list(time_at.sort_values(ascending=False, kind="stable").index),
        x_label=tr("Time of day"),
        y_label=tr("Day"),
        height=360,
    )


def pair_tab(study: Study) -> list[Block]:
    stays, closeness = study.stays(), study.get(ClosenessParameters)
    first, second = _chosen_pair(study, stays)
    two = stays.of([first, second])
    a, b = np.array([[0], [1]])
    shared = shared_stays(two, first, second, closeness)
    angles = pair_angles(two, a, b, closeness, [closeness.tolerance])[0, 0]
    context = context_similarity(two, a, b, closeness, study.get(PeriodParameters)).iloc[0]
    lead = tr(
        "{first} and {second} were at the same place for {hours:,.1f} hours, "
        "and arrived together {count:,} [time|times].",
        first=first,
        second=second,
        hours=shared["minutes"].sum() / 60,
        # From `order`, so that one arrival is not counted for each brief stay that it matches.
        count=round(angles[0] * len(two) / 2),
    )
    bars = Bars(
        title=tr("When and where"),
        caption=tr("The share of their time in each period and type of place that they spent together."),
        names=[tr(name) for name in context.index],
        series={tr("Time together"): context.to_numpy()},
        percent=True,
        x_label=tr("Time together"),
        y_label=tr("Period or type of place"),
        height=360,
    )
    return [
        Note(lead, "lead"),
        Numbers({name: f"{value:.0%}" for name, value in zip(angle_names().values(), angles, strict=True)}),
        Row([_timeline(study, two, first, second, shared), bars], (2, 1)),
        Note(tr("The log shows that two devices were in one building, not that two people talked."), "muted"),
    ]
