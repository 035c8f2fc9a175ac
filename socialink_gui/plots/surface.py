"""The widget that holds one drawn chart, with hover, click and zoom."""

import html
from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QScrollArea, QToolTip, QWidget

from socialink_gui.actions import Action
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.theme import Theme

_PAN_KEYS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}


class Surface(pg.GraphicsLayoutWidget):
    canvas: Canvas | None = None

    def __init__(self, act: Callable[[Action], None] | None = None) -> None:
        super().__init__()
        self._act = act
        self._zoomed = False
        self._home: dict[str, Any] = {}
        self.ci.setContentsMargins(2, 2, 10, 2)
        self.ci.setSpacing(0)
        # Qt's index keeps pointers to removed items whose bounds follow the zoom, and then crashes.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._click)

    def draw(self, chart: Chart, theme: Theme) -> None:
        """Draw `chart`. The user's zoom is kept if it covers the same ground as the chart before."""
        before = self.canvas.view.viewRect() if self.canvas and self._zoomed else None
        extent = self._home.get("extent")
        self.wipe()
        self.setBackground(theme.card)
        self.setAccessibleName(chart.title)
        self.canvas = canvas = Canvas(self.ci, chart, theme, self._act)
        canvas.legend.fit(self.width() - 16)
        view = canvas.view
        automatic = view.autoRangeEnabled()
        bounds = zip(view.childrenBounds(), view.targetRange(), automatic, strict=True)
        self._home = {
            "range": view.targetRect(),
            "automatic": automatic,
            "extent": [found if auto else fixed for found, fixed, auto in bounds],
        }
        view.sigRangeChangedManually.connect(self._note_zoom)
        self._zoomed = before is not None and extent == self._home["extent"]
        if self._zoomed:
            view.setRange(before, padding=0)

    def wipe(self) -> None:
        if self.canvas:
            self.canvas.plot.clear()
            self.canvas.view.clear()
            self.canvas.hover = self.canvas.click = None
        self.canvas = None
        self.ci.clear()

    def reset_zoom(self) -> None:
        if self.canvas:
            self._zoomed = False
            self.canvas.view.setRange(self._home["range"], padding=0)
            self.canvas.view.enableAutoRange(x=self._home["automatic"][0], y=self._home["automatic"][1])

    def _note_zoom(self, *_: object) -> None:
        self._zoomed = True

    def _hover(self, scene_point: QPointF) -> None:
        point = self.canvas and self.canvas.data_point(scene_point)
        text = self.canvas.hover(*point) if self.canvas and self.canvas.hover and point else ""
        markup = f"<p style='white-space:pre'>{html.escape(text)}</p>" if text else ""
        QToolTip.showText(QCursor.pos(), markup, self)

    def _click(self, event: Any) -> None:
        canvas = self.canvas
        if canvas is None or event.button() != Qt.MouseButton.LeftButton or event.isAccepted():
            return
        if event.double():
            self.reset_zoom()
        elif canvas.click and (point := canvas.data_point(event.scenePos())):
            canvas.act(canvas.click(*point))

    def _page_scrolls(self) -> bool:
        widget: QWidget | None = self
        while widget is not None and not isinstance(widget, QScrollArea):
            widget = widget.parentWidget()
        return widget is not None and widget.verticalScrollBar().maximum() > 0

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._page_scrolls() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.canvas is None or key not in (*_PAN_KEYS, *_ZOOM_KEYS, Qt.Key.Key_0):
            return QGraphicsView.keyPressEvent(self, event)
        view = self.canvas.view
        self._zoomed = True
        if key in _ZOOM_KEYS:
            view.scaleBy((_ZOOM_KEYS[key],) * 2)
        elif key in _PAN_KEYS:
            right, up = _PAN_KEYS[key]
            up *= -1 if view.yInverted() else 1
            view.translateBy(x=right * view.viewRect().width() / 8, y=up * view.viewRect().height() / 8)
        else:
            self.reset_zoom()

    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight())

    def resizeEvent(self, event: Any) -> None:
        if self.canvas:
            self.canvas.legend.fit(self.width() - 16)
        super().resizeEvent(event)
