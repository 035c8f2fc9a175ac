"""Curves, scatter plots and histograms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyqtgraph as pg

from socialink_gui.actions import Action
from socialink_gui.cells import number_text
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.items import faded, segments
from socialink_gui.plots.legend import line_pen

_COLOUR_STEPS = 16


@dataclass(frozen=True, eq=False)
class Series:
    """`marked` is a line with a dot at each point; `bars` are centred on `x` and as wide as its spacing."""

    name: str
    x: Any
    y: Any
    style: Literal["line", "dashed", "marked", "dots", "bars"] = "line"
    # A place in the theme's colours (-1 is grey); by default the series' own place.
    colour: int | None = None
    # An interval around `y`: a band for lines, whiskers for dots.
    low: Any = None
    high: Any = None
    # For dots: values that colour them, on the chart's `shade_label` scale.
    shades: Any = None
    size: float = 7
    # Given a point's position: its name in the hover text, and what a click on it does.
    describe: Callable[[int], str] | None = None
    on_click: Callable[[int], Action] | None = None


@dataclass(frozen=True)
class Marker:
    """A vertical line. With `on_move` it can be dragged."""

    name: str
    x: float
    on_move: Callable[[float], Action] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class XY(Chart):
    series: Sequence[Series]
    markers: Sequence[Marker] = ()
    # x is wall-clock seconds since 1970.
    x_is_time: bool = False
    # Names for x = 0, 1, 2... and for y likewise.
    x_names: Sequence[str] = ()
    y_names: Sequence[str] = ()
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    percent: Literal["", "x", "y", "xy"] = ""
    log_y: bool = False
    shade_label: str = ""

    def _heights(self, values: Any) -> np.ndarray:
        values = np.asarray(values, float)
        return np.log10(np.where(values > 0, values, np.nan)) if self.log_y else values

    def draw(self, canvas: Canvas) -> None:
        self._draw_axes(canvas)
        points = [(np.asarray(each.x, float), self._heights(each.y)) for each in self.series]
        for index, (series, (x, y)) in enumerate(zip(self.series, points, strict=True)):
            colour = canvas.theme.colour(index if series.colour is None else series.colour)
            if np.isfinite(y).any():
                self._draw_series(canvas, series, x, y, colour)
            if series.name and series.shades is None:
                mark = {"dots": "dot", "bars": "box", "dashed": "dashed"}.get(series.style, "line")
                canvas.add_legend(series.name, colour, mark)
        for marker in self.markers:
            _draw_marker(canvas, marker)
        owners = [(series, len(x)) for series, (x, _) in zip(self.series, points, strict=True)]
        xs, ys = (np.concatenate([[], *(each[axis] for each in points)]) for axis in (0, 1))

        def under(x: float, y: float) -> tuple[Series, int] | None:
            index = canvas.nearest(xs, ys, x, y, pixels=25)
            if index is not None:
                for series, count in owners:
                    if index < count:
                        return series, index
                    index -= count
            return None

        canvas.hover = lambda x, y: self._description(*found) if (found := under(x, y)) else ""
        canvas.click = lambda x, y: (
            hit[0].on_click(hit[1]) if (hit := under(x, y)) and hit[0].on_click else None
        )

    def _draw_axes(self, canvas: Canvas) -> None:
        if self.x_is_time:
            canvas.time_axis()
        for letter, side, names in (("x", "bottom", self.x_names), ("y", "left", self.y_names)):
            if len(names):
                canvas.name_axis(side, names)
            canvas.plot.getAxis(side).percent = letter in self.percent
        canvas.plot.getAxis("left").logMode = self.log_y
        if self.x_range:
            canvas.view.setXRange(*self.x_range, padding=0.02)
        if self.y_range:
            canvas.view.setYRange(*self._heights(self.y_range), padding=0.04)

    def _draw_series(self, canvas: Canvas, series: Series, x: np.ndarray, y: np.ndarray, colour: str) -> None:
        if series.low is not None:
            low, high = self._heights(series.low), self._heights(series.high)
            if series.style in ("dots", "bars"):
                canvas.add(
                    segments(np.column_stack([x, low]), np.column_stack([x, high]), faded(colour, 0.4))
                )
            else:
                edges = [pg.PlotCurveItem(x, edge, connect="finite") for edge in (low, high)]
                canvas.add(pg.FillBetweenItem(*edges, brush=faded(colour, 0.2)))
        known = np.isfinite(x) & np.isfinite(y)
        if series.style == "bars":
            width = 0.92 * (np.diff(np.unique(x)).min() if len(np.unique(x)) > 1 else 1)
            floor = -0.3 if self.log_y else 0
            canvas.add(
                pg.BarGraphItem(x=x[known], y0=floor, y1=y[known], width=width, brush=colour, pen=(0,) * 4)
            )
        elif series.style != "dots":
            pen = line_pen(colour, series.style == "dashed", 2 if len(x) <= 1500 else 1)
            canvas.add(pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True))
        if series.shades is not None:
            shades = np.asarray(series.shades, float)
            least, most = np.nanmin(shades), max(np.nanmax(shades), np.nanmin(shades) + 1e-6)
            steps = np.round((shades - least) / (most - least) * _COLOUR_STEPS)
            canvas.colour_bar(self.shade_label, least, most)
            canvas.dots(x[known], y[known], canvas.theme.neutral, series.size + 1.5)
            for step in np.unique(steps[known & np.isfinite(steps)]):
                shade = canvas.colour_map().mapToQColor(step / _COLOUR_STEPS)
                canvas.dots(x[known & (steps == step)], y[known & (steps == step)], shade, series.size)
        elif series.style in ("dots", "marked"):
            canvas.dots(x[known], y[known], colour, series.size, 1 if len(x) < 200 else 0.6)

    def _description(self, series: Series, index: int) -> str:
        lines = [series.describe(index) if series.describe else series.name]
        for letter, label, values, names in (
            ("x", self.x_label, series.x, self.x_names),
            ("y", self.y_label, series.y, self.y_names),
        ):
            value = float(np.asarray(values)[index])
            if letter == "x" and self.x_is_time:
                text = f"{pd.Timestamp(value, unit='s'):%a %Y-%m-%d %H:%M}"
            elif 0 <= round(value) < len(names):
                text = names[round(value)]
            else:
                text = f"{value:.1%}" if letter in self.percent else number_text(value)
            lines.append(f"{label}: {text}" if label else text)
        return "\n".join(filter(None, lines))

    def data(self) -> pd.DataFrame:
        tables = []
        for each in self.series:
            x = pd.to_datetime(np.asarray(each.x), unit="s") if self.x_is_time else each.x
            columns = {
                self.x_label or "x": x,
                self.y_label or "y": each.y,
                "low": each.low,
                "high": each.high,
            }
            columns[self.shade_label] = each.shades
            given = {name: np.asarray(values) for name, values in columns.items() if values is not None}
            tables.append(pd.DataFrame({"series": each.name, **given}))
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _draw_marker(canvas: Canvas, marker: Marker) -> None:
    on_move = marker.on_move
    pen, held = line_pen(canvas.theme.text, dashed=True), line_pen(canvas.theme.accent, width=4)
    line = canvas.add(pg.InfiniteLine(marker.x, pen=pen, hoverPen=held, movable=on_move is not None))
    canvas.add_legend(marker.name, canvas.theme.text, "dashed")
    if on_move:
        line.sigPositionChangeFinished.connect(lambda moved: canvas.act(on_move(float(moved.value()))))
