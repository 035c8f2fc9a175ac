"""Devices per day and per building, and what cleaning removed."""

from datetime import date

import numpy as np
import pandas as pd

from socialink.errors import InputError, MissingData
from socialink.study import Study
from socialink.wifi.parameters import CleaningParameters
from socialink.wifi.stays import Stays
from socialink.wifi.usage import network_usage
from socialink_gui.actions import Edit
from socialink_gui.blocks import Block, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.plots.bars import Bars
from socialink_gui.plots.xy import XY, Series

_MOST_BUILDINGS = 12


def _per_day(by_day: pd.DataFrame, parameters: CleaningParameters) -> XY:
    days: list[date] = list(by_day["day"].dt.date)
    numbers = np.array([day.toordinal() for day in days])
    marked = np.zeros(len(days), bool)
    for first, last in parameters.outage_spans():
        marked |= (numbers >= first) & (numbers <= last)
    quiet = by_day["quiet"].to_numpy() & ~marked

    def series(name: str, chosen: np.ndarray, colour: int) -> Series:
        return Series(
            name,
            np.arange(len(days)),
            by_day["devices"].where(chosen),
            "bars",
            colour,
            describe=lambda row: tr("{count:,} records", count=by_day["records"][row]),
            on_click=lambda row: Edit(CleaningParameters, {"outages": parameters.toggled(days[row])}),
        )

    kinds = [
        (tr("In use"), ~marked & ~quiet, 0),
        (tr("Unusually quiet"), quiet, 1),
        (tr("Left out as an outage"), marked, -1),
    ]
    return XY(
        title=tr("Devices on each day"),
        caption=tr("The whole network, before cleaning."),
        series=[series(*each) for each in kinds if each[1].any()],
        x_names=list(by_day["day"].dt.strftime("%d %b" if len(days) < 365 else "%d %b %Y")),
        y_range=(0, by_day["devices"].max() * 1.05),
        x_label=tr("Day"),
        y_label=tr("Devices"),
        height=250,
    )


def _per_building(by_building: pd.DataFrame) -> Bars:
    top = by_building.head(_MOST_BUILDINGS)
    return Bars(
        title=tr("Devices in each building"),
        caption=tr(
            "The {shown} busiest of {count:,}, before cleaning.", shown=len(top), count=len(by_building)
        ),
        names=list(top["building"]),
        series={tr("Devices"): top["devices"].to_numpy()},
        x_label=tr("Different devices"),
        y_label=tr("Building"),
        height=250,
    )


def _removed(stays: Stays) -> Table:
    removed = stays.removed.assign(share=stays.removed["records"] / stays.records)
    return Table(
        tr("What cleaning removed"),
        removed,
        headers={
            "rule": tr("Rule"),
            "records": tr("Records removed"),
            "share": tr("Share of the log"),
            "count": tr("Coming from"),
            "unit": "",
        },
        help={"records": tr("A record counts under the first rule that applies to it.")},
        formats={
            "share": "{:.1%}",
            **{name: {each: tr(each) for each in removed[name]} for name in ("rule", "unit")},
        },
        height=160,
    )


def devices_tab(study: Study) -> list[Block]:
    data = study.period()
    try:
        stays = study.stays()
    except InputError as error:
        if isinstance(error, MissingData) or data.wifi is None or not len(data.wifi):
            raise
        # The charts still help to find out why nothing is left.
        lead, table = Note(str(error), "caution"), []
    else:
        text = tr(
            "{records:,} Wi-Fi records became {stays:,} stays of {students:,} students in {places:,} places.",
            records=stays.records,
            stays=len(stays),
            students=len(stays.students),
            places=len(stays.places),
        )
        lead, table = Note(text, "lead"), [_removed(stays)]
    usage = study.run(network_usage, data.wifi, data.places)
    charts = [_per_day(usage.by_day, study.get(CleaningParameters)), _per_building(usage.by_building)]
    hint = Note(tr("Click the top of a day's bar to mark or unmark it as an outage."), "muted", only="screen")
    return [lead, Row(charts, (3, 2)), hint, *table]
