"""Two students' stays over a week, one row a day."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyqtgraph as pg

from socialink_gui.i18n import tr
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.items import segments

_MOST_COLOURS = 8
_HOUR = pd.Timedelta(hours=1)
# The top and the thickness of each lane within a day's row.
_LANES = {"first": (-0.35, 0.26), "together": (-0.07, 0.14), "second": (0.09, 0.26)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Timeline(Chart):
    """`stays` has `lane` (first, second or together), `student`, `place`, `kind`, `start` and `end`.

    Rows of the lane "together" also have `minutes` and `arrived_together`. `kinds` are coloured in turn.
    """

    stays: pd.DataFrame
    monday: pd.Timestamp
    kinds: list[str]

    def _hours(self) -> tuple[np.ndarray, np.ndarray]:
        start, end = (((self.stays[side] - self.monday) / _HOUR).to_numpy() for side in ("start", "end"))
        return start, end

    def draw(self, canvas: Canvas) -> None:
        days = pd.date_range(self.monday, periods=7)
        canvas.name_axis("left", list(days.strftime("%a %d %b")))
        canvas.plot.getAxis("bottom").setTicks([[(hour, f"{hour}:00") for hour in range(3, 24, 3)], []])
        canvas.view.invertY(True)
        canvas.view.setRange(xRange=(-0.1, 24.5), yRange=(-0.55, 6.55), padding=0)
        between_days = np.column_stack([np.zeros(6), np.arange(6) + 0.5])
        canvas.add(segments(between_days, between_days + np.array([24, 0]), canvas.theme.neutral))
        start, end = self._hours()
        lane = self.stays["lane"].to_numpy()
        top, thickness = np.array([_LANES[each] for each in lane]).reshape(-1, 2).T
        together = lane == "together"
        colours = pd.Index(self.kinds[:_MOST_COLOURS]).get_indexer(self.stays["kind"])
        # A stay that passes midnight is drawn on each day that it touches.
        left, right = (np.clip(hours[:, None] - 24 * np.arange(7), 0, 24) for hours in (start, end))

        def bars(name: str, chosen: np.ndarray, colour: str) -> None:
            row, day = np.nonzero(chosen[:, None] & (right > left))
            if len(row):
                edges = {"x0": left[row, day], "x1": right[row, day], "y0": day + top[row]}
                canvas.add(pg.BarGraphItem(**edges, height=thickness[row], brush=colour, pen=(0,) * 4))
                canvas.add_legend(name, colour)

        for index, kind in [*enumerate(self.kinds[:_MOST_COLOURS]), (-1, tr("Other"))]:
            bars(kind, ~together & (colours == index), canvas.theme.colour(index))
        bars(tr("Together"), (self.stays["minutes"] > 0).to_numpy() & together, canvas.theme.text)
        arrived = self.stays["arrived_together"].eq(True).to_numpy() & (start >= 0)
        if arrived.any():
            canvas.dots(start[arrived] % 24, start[arrived] // 24, canvas.theme.card, 12)
            canvas.dots(start[arrived] % 24, start[arrived] // 24, canvas.theme.text, 9)
            canvas.add_legend(tr("Arrived together"), canvas.theme.text, "dot")

        def describe(x: float, y: float) -> str:
            hour, offset = 24 * round(y) + x, y - round(y)
            hit = (
                (start <= hour) & (hour <= end) & (top - 0.03 <= offset) & (offset <= top + thickness + 0.03)
            )
            if not (hit.any() and 0 <= x <= 24):
                return ""
            return "{student}\n{place}\n{start:%a %H:%M} – {end:%a %H:%M}".format(
                **self.stays.iloc[hit.argmax()]
            )

        canvas.hover = describe

    def data(self) -> pd.DataFrame:
        return self.stays.drop(columns=["lane", "kind"])
