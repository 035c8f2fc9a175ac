"""Grids of coloured cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from socialink_gui.actions import Action
from socialink_gui.cells import number_text
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.items import faded, segments

# PDF viewers blur small images, so each cell becomes a block of pixels.
_PRINT_PIXELS = 900


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid(Chart):
    """What dense and sparse heatmaps share. Row 0 is at the top."""

    rows: Sequence[str]
    columns: Sequence[str]
    value_label: str
    # The values at the ends of the colour scale; by default the least and the greatest.
    levels: tuple[float, float] | None = None
    diverging: bool = False
    square: bool = False
    turn_columns: bool = False
    # Lines before these rows and columns.
    row_dividers: Sequence[int] = ()
    column_dividers: Sequence[int] = ()
    # Boxes as (first row, first column, row count, column count).
    outlines: Sequence[tuple[int, int, int, int]] = ()
    # Given a row and a column: the hover text, when the default will not do, and what a click does.
    describe: Callable[[int, int], str] | None = None
    on_click: Callable[[int, int], Action] | None = None

    def value(self, row: int, column: int) -> float:
        raise NotImplementedError

    def _scale(self, values: np.ndarray) -> tuple[float, float]:
        if self.levels:
            return self.levels
        known = values[np.isfinite(values)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
        if self.diverging:
            low, high = -max(-low, high), max(-low, high)
        return low, high if high > low else low + 1

    def _key(self, canvas: Canvas, levels: tuple[float, float]) -> None:
        canvas.colour_bar(self.value_label, *levels, self.diverging)

    def _frame(self, canvas: Canvas, levels: tuple[float, float]) -> pg.ImageItem:
        height, width = len(self.rows), len(self.columns)
        image = canvas.add(pg.ImageItem(levels=levels, colorMap=canvas.colour_map(self.diverging)))
        self._key(canvas, levels)
        canvas.name_axis("left", self.rows)
        canvas.name_axis("bottom", self.columns, self.turn_columns)
        canvas.view.invertY(True)
        canvas.view.setAspectLocked(self.square)
        canvas.view.setRange(QRectF(-0.5, -0.5, max(width, 1), max(height, 1)), padding=0)
        dividers = [(0, row, width, row) for row in self.row_dividers]
        dividers += [(column, 0, column, height) for column in self.column_dividers]
        sides = []
        for top, left, down, across in self.outlines:
            right, bottom = left + across, top + down
            sides += [(left, y, right, y) for y in (top, bottom)] + [
                (x, top, x, bottom) for x in (left, right)
            ]
        for lines, colour, thickness in (
            (dividers, faded(canvas.theme.text, 0.6), 1),
            (sides, canvas.theme.colour(5), 2),
        ):
            if lines:
                ends = np.array(lines) - 0.5
                canvas.add(segments(ends[:, :2], ends[:, 2:], colour, thickness))

        def cell(x: float, y: float) -> tuple[int, int] | None:
            return (round(y), round(x)) if 0 <= round(y) < height and 0 <= round(x) < width else None

        canvas.hover = lambda x, y: self._description(*at) if (at := cell(x, y)) else ""
        if on_click := self.on_click:
            canvas.click = lambda x, y: on_click(*at) if (at := cell(x, y)) else None
        return image

    def _description(self, row: int, column: int) -> str:
        if self.describe:
            return self.describe(row, column)
        value = number_text(self.value(row, column)) or "–"
        return f"{self.rows[row]}, {self.columns[column]}\n{self.value_label}: {value}"


def _paint(canvas: Canvas, image: pg.ImageItem, values: np.ndarray, area: QRectF) -> None:
    if not values.size:
        return
    if not canvas.on_screen:
        for axis, length in enumerate(values.shape):
            values = np.repeat(values, max(1, _PRINT_PIXELS // length), axis)
    image.setImage(values, autoLevels=False)
    image.setRect(area)


@dataclass(frozen=True, eq=False, kw_only=True)
class Heatmap(Grid):
    """`values` has one row per name in `rows`. Empty (NaN) cells stay blank."""

    values: np.ndarray
    # Write each value in its cell; for small grids.
    annotate: bool = False

    def value(self, row: int, column: int) -> float:
        return float(self.values[row, column])

    def draw(self, canvas: Canvas) -> None:
        values = np.asarray(self.values, np.float32)
        low, high = self._scale(values)
        image = self._frame(canvas, (low, high))
        _paint(canvas, image, values, QRectF(-0.5, -0.5, len(self.columns), len(self.rows)))
        if self.annotate and values.size <= 200:
            colours = canvas.colour_map(self.diverging)
            for row, column in np.argwhere(np.isfinite(values)):
                behind = colours.mapToQColor(float(values[row, column] - low) / (high - low))
                ink = "#000000" if behind.lightnessF() > 0.5 or behind.greenF() > 0.65 else "#ffffff"
                canvas.text(number_text(self.value(row, column)), column, row, color=ink)

    def data(self) -> pd.DataFrame:
        table = pd.DataFrame(self.values, columns=list(self.columns))
        table.insert(0, self.y_label, list(self.rows), allow_duplicates=True)
        return table


@dataclass(frozen=True, eq=False, kw_only=True)
class SparseHeatmap(Grid):
    """A grid too large to hold, given by its filled cells. Zoomed out, a dot shows its greatest cell."""

    cell_rows: np.ndarray
    cell_columns: np.ndarray
    cell_values: np.ndarray

    def value(self, row: int, column: int) -> float:
        found = self.cell_values[(self.cell_rows == row) & (self.cell_columns == column)]
        return float(found[0]) if found.size else np.nan

    def binned(self, area: QRectF, most: int = 250) -> tuple[np.ndarray, QRectF]:
        """The cells in `area` as at most `most` bins a side, and the area that those bins cover."""
        bins, spans = [], []
        for cells, low, high, count in (
            (self.cell_rows, area.top(), area.bottom(), len(self.rows)),
            (self.cell_columns, area.left(), area.right(), len(self.columns)),
        ):
            first, end = int(np.clip(low, 0, count)), int(np.clip(high + 2, 0, count))
            step = max(1, -(-(end - first) // most))
            first -= first % step
            bins.append((cells.astype(np.int64) - first) // step)
            spans.append((first, step, -(-(end - first) // step)))
        (top, down, height), (left, across, width) = spans
        inside = (bins[0] >= 0) & (bins[0] < height) & (bins[1] >= 0) & (bins[1] < width)
        greatest = np.full(height * width, -np.inf)
        np.maximum.at(greatest, (bins[0] * width + bins[1])[inside], self.cell_values[inside].astype(float))
        greatest[np.isinf(greatest)] = np.nan
        return greatest.reshape(height, width), QRectF(left - 0.5, top - 0.5, width * across, height * down)

    def draw(self, canvas: Canvas) -> None:
        image = self._frame(canvas, self._scale(self.cell_values))

        def repaint(*_: object) -> None:
            _paint(canvas, image, *self.binned(canvas.view.viewRect()))

        canvas.view.sigRangeChanged.connect(repaint)
        repaint()

    def data(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "row": np.asarray(self.rows, object)[self.cell_rows],
                "column": np.asarray(self.columns, object)[self.cell_columns],
                self.value_label: self.cell_values,
            }
        )
