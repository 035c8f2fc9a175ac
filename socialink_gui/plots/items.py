"""Many dots or lines as one item, quick on screen and compact in a PDF."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen


def faded(colour: Any, opacity: float) -> Any:
    result = pg.mkColor(colour)
    result.setAlphaF(opacity)
    return result


def flattened_on(colour: Any, background: Any) -> QColor:
    """The opaque colour that a see-through one makes on a background. It is many times faster to draw."""
    front, back = (np.array(pg.mkColor(each).getRgbF()) for each in (colour, background))
    return QColor.fromRgbF(*(back + front[3] * (front - back))[:3])


def _print_strokes(painter: QPainter, x: np.ndarray, y: np.ndarray, pen: QPen, length: float = 0) -> None:
    """Lines between successive pairs of points, as one path in page units."""
    x, y = pg.transformCoordinates(painter.transform(), np.vstack([x, y]))
    x[1::2] += length
    painter.resetTransform()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    pen = QPen(pen)
    # In a PDF, a see-through or cosmetic pen becomes an outline around each line, at ten times the cost.
    pen.setCosmetic(False)
    if len(x) > 2000:
        pen.setColor(flattened_on(pen.color(), "white"))
    painter.strokePath(pg.arrayToQPath(x, y, connect="pairs"), pen)


class Dots(pg.ScatterPlotItem):
    """Dots of one colour and one size, in pixels."""

    def __init__(self, x: np.ndarray, y: np.ndarray, colour: Any, size: float) -> None:
        super().__init__(x=x, y=y, size=size, pen=None, brush=pg.mkBrush(colour), antialias=True)
        self._print_pen = pg.mkPen(colour, width=size)
        self._print_pen.setCapStyle(Qt.PenCapStyle.RoundCap)

    def updateSpots(self, dataSet: np.ndarray | None = None) -> None:
        # The base class would look up the same symbol for every dot.
        super().updateSpots(self.data[:1])
        self.data["sourceRect"][1:] = self.data["sourceRect"][:1]

    def mouseClickEvent(self, event: Any) -> None:
        # The chart decides what a click means.
        event.ignore()

    def paint(self, painter: QPainter, option: Any, widget: Any) -> None:
        if self._exportOpts is False:
            return super().paint(painter, option, widget)
        # Very short round strokes; the base class would draw each dot from Python.
        x, y = (np.repeat(values, 2) for values in self.getData())
        _print_strokes(painter, x, y, self._print_pen, 0.01)


class _Segments(pg.PlotCurveItem):
    def paint(self, painter: QPainter, option: Any, widget: Any) -> None:
        if self._exportOpts is False:
            return super().paint(painter, option, widget)
        _print_strokes(painter, self.xData, self.yData, self.opts["pen"])


def segments(starts: np.ndarray, ends: np.ndarray, colour: Any, width: float = 1) -> pg.PlotCurveItem:
    """Straight lines between rows of two (n, 2) arrays."""
    points = np.stack([starts, ends], axis=1).reshape(-1, 2)
    # Smooth or wide lines are many times slower to draw.
    few = len(starts) <= 3000
    pen = pg.mkPen(colour, width=width if few else 1)
    item = _Segments(points[:, 0], points[:, 1], connect="pairs", pen=pen, antialias=few)
    item.setSegmentedLineMode("on")
    return item
