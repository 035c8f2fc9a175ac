"""An axis that shows numbers, times or names."""

import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from socialink_gui.theme import Theme, app_font

_LONGEST_NAME = 150
_Align = Qt.AlignmentFlag


def style_axis(axis: pg.AxisItem, theme: Theme) -> None:
    axis.setPen(theme.line)
    axis.setTickPen(theme.line)
    axis.setTextPen(theme.muted)
    axis.setStyle(tickFont=app_font(11), maxTickLevel=1, maxTextLevel=1)
    axis.enableAutoSIPrefix(False)
    axis.label.setFont(app_font(12))


class NumberAxis(pg.AxisItem):
    """Ticks as people write them: 12,000 rather than 1.2e4, and 40% when `percent` is set."""

    percent = False

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [f"{10**value:,.10g}" if abs(value - round(value)) < 1e-9 else "" for value in values]
        factor, sign = (100, "%") if self.percent else (1, "")
        return [f"{round(value * factor, 10) + 0.0:,.8g}{sign}" for value in values]

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list:
        levels = super().tickValues(minVal, maxVal, size)
        if not self.logMode:
            return levels
        low, high = sorted((max(minVal, -300), min(maxVal, 300)))
        stride = max(1, math.ceil((high - low) * 30 / max(size, 1)))
        return [(1.0, list(map(float, range(math.ceil(low), math.floor(high) + 1, stride))))]


class TimeAxis(pg.DateAxisItem):
    """Wall-clock times. A finer tick gives way where its label would run into a coarser one's."""

    def __init__(self) -> None:
        super().__init__(utcOffset=0)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list:
        coarse, *finer = super().tickValues(minVal, maxVal, size)

        def has_room(tick: float) -> bool:
            return all(abs(tick - other) > 0.8 * self.minSpacing for other in coarse[1])

        return [coarse, *((spacing, list(filter(has_room, ticks))) for spacing, ticks in finer)]


class NameAxis(pg.AxisItem):
    """One name per whole number. Names are thinned, shortened or turned so that they never overlap."""

    def __init__(self, side: str, names: Sequence[str], turned: bool) -> None:
        super().__init__(side)
        self._names = names
        self._turned = turned
        self._font = app_font(11)
        self._metrics = QFontMetricsF(self._font)
        longest = sorted(map(str, names[:2000]), key=len)[-30:]
        self._name_width = min(
            _LONGEST_NAME, max(map(self._metrics.horizontalAdvance, longest), default=0) + 2
        )

    def fit(self, titled: bool) -> None:
        title = 20 if titled else 0
        if self.orientation == "left":
            self.setWidth(self._name_width + 8 + title)
        else:
            self.setHeight((self._name_width + 8 if self._turned else 20) + title)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list:
        return []

    def boundingRect(self) -> QRectF:
        return super().boundingRect().adjusted(-40, -8, 40, 8)

    def paint(self, painter: QPainter, option: Any, widget: Any) -> None:
        super().paint(painter, option, widget)
        view, size = self.linkedView(), self.size()
        upright = self.orientation == "left"
        low, high = sorted(self.range)
        if view is None or high <= low:
            return
        length = size.height() if upright else size.width()
        needed = self._metrics.height() if upright or self._turned else self._name_width + 10
        stride = max(1, math.ceil(needed * (high - low) / max(length, 1)))
        # Powers of two fall on whole hours and weeks more often than other steps do.
        stride = 1 << (stride - 1).bit_length()
        painter.setFont(self._font)
        painter.setPen(self.textPen())
        first = math.ceil(max(low, 0) / stride) * stride
        for index in range(first, min(math.floor(high) + 1, len(self._names)), stride):
            name = self._metrics.elidedText(
                str(self._names[index]), Qt.TextElideMode.ElideRight, _LONGEST_NAME
            )
            at = view.mapFromViewToItem(self, QPointF(index, index))
            painter.save()
            painter.translate(QPointF(size.width(), at.y()) if upright else QPointF(at.x(), 0))
            if upright or self._turned:
                painter.rotate(0 if upright else -90)
                painter.drawText(QRectF(-205, -10, 200, 20), _Align.AlignRight | _Align.AlignVCenter, name)
            else:
                painter.drawText(QRectF(-100, 3, 200, 20), _Align.AlignHCenter | _Align.AlignTop, name)
            painter.restore()
