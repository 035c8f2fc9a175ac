"""The closest pairs, and their three angles."""

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.study import Study
from socialink.ties.parameters import TieParameters
from socialink.wifi.closeness import angle_weights
from socialink.wifi.parameters import ClosenessParameters
from socialink_gui.actions import Action, Edit, Go
from socialink_gui.blocks import Block, Button, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.wifi.view import angle_names, show_pair
from socialink_gui.plots.xy import XY, Series

_MOST_DOTS = 2000


def _opener(pairs: pd.DataFrame, student: str, row: int) -> Action:
    """Opens a pair, keeping the selected student first if they are in it."""
    first, second = pairs["student_a"].iloc[row], pairs["student_b"].iloc[row]
    return show_pair(second, first) if second == student else show_pair(first, second)


def _scatter(pairs: pd.DataFrame, student: str) -> XY:
    names = angle_names()

    def dots(rows: pd.DataFrame, name: str, **look: object) -> Series:
        return Series(
            name,
            rows["order"],
            rows["overlap"],
            "dots",
            describe=lambda row: "{student_a}, {student_b}\n{name}: {spread:.1%}".format(
                name=names["spread"], **rows.iloc[row]
            ),
            on_click=lambda row: _opener(rows, student, row),
            **look,  # type: ignore[arg-type]
        )

    top = pairs.head(_MOST_DOTS)
    own = pairs[(pairs["student_a"] == student) | (pairs["student_b"] == student)].head(10)
    series = [dots(own, tr("{student}'s closest", student=student), colour=5, size=14)] if len(own) else []
    return XY(
        title=tr("The three angles of closeness"),
        caption=tr(
            "One dot for each of the {count:,} closest pairs. Companions lie far to the right; "
            "pairs that are high but to the left may only share a building.",
            count=len(top),
        ),
        series=[*series, dots(top, tr("Pairs"), shades=top["spread"] * 100, size=6)],
        x_label=names["order"],
        y_label=names["overlap"],
        shade_label=names["spread"] + ", %",
        percent="xy",
        height=250,
    )


def closeness_tab(study: Study) -> list[Block]:
    ties, student = study.ties("masts"), study.get(Scope).student
    pairs = ties.table(shown=study.shown(ties.students))
    if pairs.empty:
        return [Note(tr("No two of these students were seen at one place at the same time."), "lead")]
    weights = study.run(angle_weights, study.stays(), study.get(ClosenessParameters), study.data.survey)
    if np.ptp(weights):
        text = (
            "Strength, as learnt from the labels: {0:.0%} arrivals, {1:.0%} time and {2:.0%} places shared."
        )
    else:
        text = "Strength is the mean of three shares: arrivals together, time together and places shared."
    table = Table(
        tr("Closest pairs"),
        pairs,
        caption=tr(text).format(*weights),
        headers={
            "student_a": tr("Student"),
            "student_b": tr("With"),
            "strength": tr("Strength"),
            "meetings": tr("Meetings"),
            **angle_names(),
        },
        help={
            "order": tr("The share of their stays that they began together, in the same order."),
            "overlap": tr("The share of their time that they spent at the same place."),
            "spread": tr("The share of their places where they spent time together."),
        },
        formats={"strength": "{:.3f}", **dict.fromkeys(angle_names(), "{:.0%}")},
        on_select=lambda row: _opener(pairs, student, row),
        height=130,
        report_rows=20,
    )
    limit = tr("Closeness is not tested against chance: a shared timetable or dormitory raises it too.")
    use = Button(tr("Use in Ties and Groups"), [Edit(TieParameters, {"method": "masts"}), Go("ties")])
    return [
        Note(
            tr("In the Wi-Fi log, {student_a} and {student_b} are the closest pair.", **pairs.iloc[0]), "lead"
        ),
        _scatter(pairs, student),
        table,
        Row([Note(limit, "muted"), use], (3, 1)),
    ]
