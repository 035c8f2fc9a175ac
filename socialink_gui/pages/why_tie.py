"""Why this tie? One pair's meetings against what chance predicts."""

import numpy as np
import pandas as pd

from socialink.study import Study
from socialink.ties.evidence.why import Explanation, explain_tie
from socialink.ties.parameters import TieParameters
from socialink_gui.blocks import Block, Note, Numbers, Row
from socialink_gui.i18n import tr
from socialink_gui.plots.bars import Bars
from socialink_gui.plots.xy import XY, Series

_PLACES_SHOWN = 6
_GREY = -1


def _seconds(table: pd.DataFrame) -> np.ndarray:
    return table["time"].to_numpy().astype("datetime64[s]").astype(np.int64)


def _timeline(why: Explanation) -> XY:
    met, could = _seconds(why.meetings), _seconds(why.chance)
    first, last = np.r_[met, could].min(), np.r_[met, could].max()
    steps, so_far = np.r_[first, np.repeat(met, 2), last], np.repeat(np.arange(len(met) + 1), 2)
    by_chance = np.r_[0, why.chance["expected"].cumsum(), why.expected]
    return XY(
        title=tr("Meetings so far, against chance"),
        caption=tr("A line that pulls away from the dashed one is company. A flat stretch has no meetings."),
        series=[
            Series(tr("Recorded"), steps, so_far),
            Series(tr("By chance"), np.r_[first, could, last], by_chance, "dashed", _GREY),
        ],
        x_is_time=True,
        x_label=tr("Date"),
        y_label=tr("Meetings"),
        height=170,
    )


def _places(why: Explanation) -> Bars:
    places = why.by_place().set_index("place")
    if len(places) > _PLACES_SHOWN + 1:
        rest = places.iloc[_PLACES_SHOWN:].sum().to_frame(tr("All other places")).T
        places = pd.concat([places.iloc[:_PLACES_SHOWN], rest])
    return Bars(
        title=tr("Where they met"),
        caption=tr("Friends usually meet beyond chance at several places."),
        names=list(places.index),
        series={tr("Recorded"): places["meetings"], tr("By chance"): places["expected"]},
        colours={tr("By chance"): _GREY},
        x_label=tr("Meetings"),
        y_label=tr("Place"),
        height=190,
    )


def _lags(why: Explanation) -> XY:
    def dots(name: str, rows: pd.DataFrame, colour: int) -> Series:
        places = rows["place"].to_list()
        return Series(
            name, _seconds(rows), rows["seconds_apart"], "dots", colour, describe=places.__getitem__
        )

    together = why.meetings["company"] > 0.5
    return XY(
        title=tr("How close in time"),
        caption=tr("Each dot is a meeting. Two who come together are seconds apart."),
        series=[
            dots(tr("Probably together"), why.meetings[together], 0),
            dots(tr("Could be chance"), why.meetings[~together], _GREY),
        ],
        x_is_time=True,
        x_label=tr("Date"),
        y_label=tr("Seconds apart"),
        height=190,
    )


def _lengths(why: Explanation) -> XY:
    return XY(
        title=tr("How long each contact lasted"),
        caption=tr("Each dot is an unbroken contact. Brief ones are often two people passing."),
        series=[Series(tr("Contact"), _seconds(why.meetings), why.meetings["seconds"], "dots")],
        x_is_time=True,
        x_label=tr("Date"),
        y_label=tr("Seconds"),
        height=190,
    )


def why_tie(study: Study, student_a: str, student_b: str) -> list[Block]:
    parameters = study.get(TieParameters)
    why = explain_tie(
        study.log(), student_a, student_b, parameters.gamma, study.data.students, study.progress
    )
    template, values = why.wording()
    values |= dict(zip("ab", study.labels(pd.Index([student_a, student_b])), strict=True))
    blocks: list[Block] = [Note(tr(template, **values), "lead")]
    if why.meetings.empty:
        return blocks
    figures = {
        tr("Clear tie"): tr("Yes") if why.clear else tr("No"),
        tr("Meetings"): f"{len(why.meetings):,}",
        tr("By chance"): f"{why.expected:,.1f}",
        tr("Strength, 0 to 1"): f"{why.strength:.2f}",
        tr("Doubt (q)"): f"{why.q_value:.3f}" if why.q_value >= 0.001 else tr("under 0.001"),
    }
    details = Row([_places(why), _lags(why)]) if "place" in why.meetings else _lengths(why)
    limit = tr("The lower the doubt (the q-value), the surer the tie; 0.05 or less is clear.")
    limit += " " + tr("Logs show who is together, not who likes whom.")
    if parameters.method != "evidence":
        limit += " " + tr("These figures come from the recommended method, not the one selected.")
    return [*blocks, Numbers(figures), _timeline(why), details, Note(limit, "muted")]
