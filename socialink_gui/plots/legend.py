"""A legend that wraps above the plot, so that it never hides data."""

from collections.abc import Iterator
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from socialink_gui.theme import Theme, app_font

_LINE = 17


class Legend(pg.GraphicsWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._font = app_font(12)
        self._metrics = QFontMetricsF(self._font)
        self.entries: list[tuple[str, Any, str]] = []

    def add(self, name: str, colour: Any, mark: str) -> None:
        self.entries.append((self._metrics.elidedText(name, Qt.TextElideMode.ElideRight, 330), colour, mark))

    def _corners(self, width: float) -> Iterator[QPointF]:
        x = y = 0.0
        for name, _, mark in self.entries:
            needed = self._metrics.horizontalAdvance(name) + (22 if mark else 0)
            if x and x + needed > width:
                x, y = 0, y + _LINE
            yield QPointF(x, y)
            x += needed + 14

    def fit(self, width: float) -> None:
        self.setFixedHeight(max((corner.y() + _LINE + 2 for corner in self._corners(width)), default=0))
        self._width = width

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        for (name, colour, mark), corner in zip(self.entries, self._corners(self._width), strict=True):
            middle = corner + QPointF(9, _LINE / 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pg.mkBrush(colour))
            if mark == "dot":
                painter.drawEllipse(middle, 4.5, 4.5)
            elif mark == "box":
                painter.drawRect(QRectF(middle.x() - 5, middle.y() - 5, 10, 10))
            elif mark:
                painter.setPen(line_pen(colour, dashed=mark == "dashed"))
                painter.drawLine(middle - QPointF(8, 0), middle + QPointF(8, 0))
            painter.setPen(pg.mkPen(self._theme.text if mark else self._theme.muted))
            area = QRectF(corner.x() + (22 if mark else 0), corner.y(), 400, _LINE)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)


def line_pen(colour: Any, dashed: bool = False, width: float = 2) -> Any:
    return pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
