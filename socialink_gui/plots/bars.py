"""Bars and box plots, one row per name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyqtgraph as pg

from socialink_gui.actions import Action
from socialink_gui.cells import number_text
from socialink_gui.i18n import tr
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.items import faded, segments


def _name_rows(canvas: Canvas, names: Sequence[str]) -> None:
    canvas.name_axis("left", names)
    canvas.view.invertY(True)
    canvas.view.setYRange(-0.6, len(names) - 0.4, padding=0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(Chart):
    """Horizontal bars, so that long names stay readable. Each series has one value per name."""

    names: Sequence[str]
    series: Mapping[str, Any]
    stacked: bool = False
    percent: bool = False
    # Places in the theme's colours (-1 is grey), for series that should not take the next one.
    colours: Mapping[str, int] = field(default_factory=dict)
    on_click: Callable[[int], Action] | None = None

    def draw(self, canvas: Canvas) -> None:
        _name_rows(canvas, self.names)
        canvas.plot.getAxis("bottom").percent = self.percent
        rows = np.arange(len(self.names))
        left = np.zeros(len(rows))
        thickness = 0.76 if self.stacked else 0.76 / max(len(self.series), 1)
        for index, (name, values) in enumerate(self.series.items()):
            colour = canvas.theme.colour(self.colours.get(name, index))
            lengths = np.nan_to_num(np.asarray(values, float))
            top = rows - 0.38 + (0 if self.stacked else index * thickness)
            if len(rows):
                canvas.add(
                    pg.BarGraphItem(
                        x0=left, width=lengths, y0=top, height=thickness, brush=colour, pen=(0,) * 4
                    )
                )
            left = left + lengths if self.stacked else left
            if len(self.series) > 1:
                canvas.add_legend(name, colour)
        canvas.hover = lambda _, y: self._description(round(y)) if round(y) in rows else ""
        if on_click := self.on_click:
            canvas.click = lambda _, y: on_click(round(y)) if round(y) in rows else None

    def _description(self, row: int) -> str:
        values = {name: float(np.asarray(each)[row]) for name, each in self.series.items()}
        text = "{:.0%}".format if self.percent else number_text
        lines = [f"{name}: {text(value)}" for name, value in values.items() if value or not self.stacked]
        return "\n".join([str(self.names[row]), *lines])

    def data(self) -> pd.DataFrame:
        table = pd.DataFrame({name: np.asarray(values) for name, values in self.series.items()})
        table.insert(0, self.y_label or "name", list(self.names), allow_duplicates=True)
        return table


@dataclass(frozen=True, eq=False, kw_only=True)
class Boxes(Chart):
    """Box plots: quartiles, median, and whiskers to the least and greatest value."""

    samples: Mapping[str, Any]
    colours: Mapping[str, int] = field(default_factory=dict)

    def data(self) -> pd.DataFrame:
        summaries = {
            name: pd.Series(np.ravel(values), dtype=float).describe() for name, values in self.samples.items()
        }
        table = pd.DataFrame(summaries, index=["count", "min", "25%", "50%", "75%", "max"]).T
        return table.rename_axis("name").reset_index()

    def draw(self, canvas: Canvas) -> None:
        table = self.data()
        _name_rows(canvas, list(self.samples))
        canvas.add_legend(tr("Box: the middle half, with the median. Whiskers: least to greatest."))
        for row, (name, count, least, lower, median, upper, most) in enumerate(table.itertuples(index=False)):
            if not count:
                continue
            colour = canvas.theme.colour(self.colours.get(name, 0))
            box = pg.BarGraphItem(
                x0=[lower], x1=[upper], y=[row], height=0.6, brush=faded(colour, 0.5), pen=colour
            )
            canvas.add(box)
            lines = np.array(
                [(least, row, lower, row), (upper, row, most, row), (median, row - 0.3, median, row + 0.3)]
            )
            canvas.add(segments(lines[:, :2], lines[:, 2:], canvas.theme.text, 1.5))

        def describe(_: float, y: float) -> str:
            if not 0 <= round(y) < len(table):
                return ""
            name, count, _, lower, median, upper, _ = table.iloc[round(y)]
            quartiles = {
                "lower": number_text(lower),
                "median": number_text(median),
                "upper": number_text(upper),
            }
            text = "{name}\n{count:,.0f} values; median {median}; middle half {lower} to {upper}"
            return tr(text, name=name, count=count, **quartiles)

        canvas.hover = describe
