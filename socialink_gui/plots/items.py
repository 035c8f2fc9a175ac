"""Many dots or lines as one item, quick on screen and compact in a PDF."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter


def faded(colour: Any, opacity: float) -> Any:
    result = pg.mkColor(colour)
    result.setAlphaF(opacity)
    return result


class Dots(pg.ScatterPlotItem):
    """Dots of one colour and one size, in pixels."""

    def __init__(self, x: np.ndarray, y: np.ndarray, colour: Any, size: float) -> None:
        super().__init__(x=x, y=y, size=size, pen=None, brush=pg.mkBrush(colour), antialias=True)
        self._print_pen = pg.mkPen(colour, width=size)
        self._print_pen.setCapStyle(Qt.PenCapStyle.RoundCap)

    def mouseClickEvent(self, event: Any) -> None:
        # The chart decides what a click means.
        event.ignore()

    def paint(self, painter: QPainter, option: Any, widget: Any) -> None:
        if self._exportOpts is False:
            return super().paint(painter, option, widget)
        # One path of very short round strokes; the base class would draw each dot from Python.
        x, y = pg.transformCoordinates(painter.transform(), np.vstack(self.getData()))
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        path = pg.arrayToQPath(np.column_stack([x, x + 0.01]).ravel(), np.repeat(y, 2), connect="pairs")
        painter.strokePath(path, self._print_pen)


def segments(starts: np.ndarray, ends: np.ndarray, colour: Any, width: float = 1) -> pg.PlotCurveItem:
    """Straight lines between rows of two (n, 2) arrays."""
    points = np.stack([starts, ends], axis=1).reshape(-1, 2)
    # Smooth or wide lines are many times slower to draw.
    few = len(starts) <= 3000
    pen = pg.mkPen(colour, width=width if few else 1)
    item = pg.PlotCurveItem(points[:, 0], points[:, 1], connect="pairs", pen=pen, antialias=few)
    item.setSegmentedLineMode("on")
    return item
