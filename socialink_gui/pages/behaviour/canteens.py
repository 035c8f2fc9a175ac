"""Diners per 15 minutes: the forecast against what happened, and the coming week."""

from dataclasses import replace

import numpy as np
import pandas as pd

from socialink.behaviour.diners import SLOT
from socialink.behaviour.forecast import forecast_diners
from socialink.behaviour.parameters import ForecastParameters, PlaceParameters
from socialink.data.scope import Scope
from socialink.study import Study
from socialink_gui.blocks import Block, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.behaviour.common import model_names, score_table
from socialink_gui.plots.heatmap import Heatmap
from socialink_gui.plots.xy import XY, Series

_SLOTS_IN_VIEW = 130


class _OpenHours(XY):
    """Its x is a position among the slots in which the canteen serves; exports name the slot."""

    def data(self) -> pd.DataFrame:
        table = super().data()
        return table.assign(**{self.x_label: np.asarray(self.x_names)[table[self.x_label]]})


def _against_actual(name: str, tested: pd.DataFrame) -> XY:
    slots = np.arange(len(tested))
    return _OpenHours(
        title=tr("{canteen}: forecast against what happened", canteen=name),
        caption=tr("The last of the tested days, without the hours in which nobody ever comes."),
        series=[
            Series(tr("Actual"), slots, tested["actual"], "bars", colour=-1),
            Series(tr("Forecast, made a week ahead"), slots, tested["forecast"], colour=0),
        ],
        x_names=list(tested["time"].dt.strftime("%a %d %b %H:%M")),
        x_range=(slots[-_SLOTS_IN_VIEW:][0], slots[-1]),
        x_label=tr("Time"),
        y_label=tr("Diners per 15 minutes"),
        height=230,
    )


def _coming_week(name: str, coming: pd.DataFrame) -> Heatmap:
    day = coming["time"].dt.normalize()
    clock = coming["time"] - day
    grid = coming.pivot_table("forecast", day, clock)
    grid = grid.reindex(columns=pd.timedelta_range(clock.min(), clock.max(), freq=f"{SLOT}s"), fill_value=0)
    slots = coming.set_index("time")

    def describe(row: int, column: int) -> str:
        time = grid.index[row] + grid.columns[column]
        lines = [f"{time:%a %Y-%m-%d %H:%M}", tr("About {count:.0f} diners", count=grid.iloc[row, column])]
        if time in slots.index and pd.notna(slots.loc[time, "high"]):
            lines.append(tr("Nine times in ten, {low:.0f} to {high:.0f}", **slots.loc[time]))
        return "\n".join(lines)

    return Heatmap(
        title=tr("{canteen}: the coming week", canteen=name),
        caption=tr("Each day's total is beside its name. The forecast knows nothing of holidays or events."),
        values=grid.to_numpy(),
        rows=[f"{date:%a %d %b} ({total:,.0f})" for date, total in grid.sum(axis=1).items()],
        columns=[f"{time.seconds // 3600}:{time.seconds // 60 % 60:02}" for time in grid.columns],
        x_label=tr("Time of day"),
        y_label=tr("Day"),
        value_label=tr("Diners per 15 minutes"),
        describe=describe,
        height=200,
    )


def build(study: Study) -> list[Block]:
    parameters = study.get(ForecastParameters)
    forecast = study.run(
        forecast_diners,
        study.checkins(),
        study.data.places,
        study.get(PlaceParameters),
        replace(parameters, canteen=""),
    )
    canteens = forecast.canteens()
    name = parameters.canteen if parameters.canteen in canteens["canteen"].array else canteens["canteen"][0]
    tested, coming = (table[table["canteen"] == name] for table in (forecast.tested, forecast.coming))
    blocks: list[Block] = [Note(tr(forecast.verdict()), "lead")]
    if study.get(Scope).school_class:
        blocks.append(Note(tr("Canteens serve everyone, so the class filter does not apply here."), "muted"))
    each = Table(
        tr("Each canteen on the tested days"),
        canteens,
        headers={
            "canteen": tr("Canteen"),
            "diners_a_day": tr("Diners a day"),
            "mae_forecast": tr("Error"),
            "mae_last_week": tr("Last week's error"),
        },
        help={"mae_last_week": tr("The mean error of taking the same slot a week before.")},
        formats={"diners_a_day": "{:,.0f}", "mae_forecast": "{:.2f}", "mae_last_week": "{:.2f}"},
        height=170,
    )
    scores = score_table(
        tr("Each model"), forecast.scores, model_names(tr("Same slot last week")), height=170
    )
    slots = Table(
        tr("The coming week, for all canteens"),
        forecast.coming,
        headers={
            "canteen": tr("Canteen"),
            "time": tr("From"),
            "forecast": tr("Diners"),
            "low": tr("Low"),
            "high": tr("High"),
        },
        formats={"time": "{:%a %Y-%m-%d %H:%M}"} | dict.fromkeys(("forecast", "low", "high"), "{:,.0f}"),
        only="screen",
    )
    return [
        *blocks,
        _against_actual(name, tested),
        _coming_week(name, coming),
        Row([each, scores], (5, 4)),
        slots,
    ]
