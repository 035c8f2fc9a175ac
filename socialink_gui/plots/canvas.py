"""The surface that a chart draws on."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from socialink_gui.actions import Action
from socialink_gui.plots.axis import NameAxis, NumberAxis, TimeAxis, style_axis
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.items import Dots, faded
from socialink_gui.plots.legend import Legend
from socialink_gui.theme import Theme, app_font

pg.setConfigOptions(imageAxisOrder="row-major")


class Canvas:
    """A plot with its legend. `plot` is a pyqtgraph PlotItem; the methods keep users' text plain."""

    def __init__(
        self, layout: pg.GraphicsLayout, chart: Chart, theme: Theme, act: Callable[[Action], None] | None
    ) -> None:
        self.theme = theme
        self.on_screen = act is not None
        self.act: Callable[[Action], None] = act or (lambda _: None)
        # Given a point in data coordinates: the text to show under the mouse, and what a click does.
        self.hover: Callable[[float, float], str] | None = None
        self.click: Callable[[float, float], Action] | None = None
        self._layout = layout
        self._titles = {"bottom": chart.x_label, "left": chart.y_label}
        self.legend = Legend(theme)
        layout.addItem(self.legend, row=1, col=0)
        axes = {side: NumberAxis(side) for side in self._titles}
        self.plot = layout.addPlot(row=2, col=0, enableMenu=False, axisItems=axes)
        self.plot.hideButtons()
        self.view = self.plot.getViewBox()
        for side in self._titles:
            self._style(side)
        chart.draw(self)

    def _style(self, side: str) -> None:
        axis = self.plot.getAxis(side)
        style_axis(axis, self.theme)
        if self._titles[side]:
            axis.setLabel(html.escape(self._titles[side]), color=self.theme.muted)

    def add(self, item: Any, **options: Any) -> Any:
        self.plot.addItem(item, **options)
        return item

    def add_legend(self, name: str, colour: Any = None, mark: str = "box") -> None:
        """`mark` is "box", "dot", "line" or "dashed". With no colour the entry is a plain remark."""
        self.legend.add(name, colour, mark if colour is not None else "")

    def name_axis(self, side: str, names: Sequence[str], turned: bool = False) -> None:
        """Label 0, 1, 2... on "left" or "bottom" with names; `turned` stands bottom names on end."""
        axis = NameAxis(side, names, turned)
        self.plot.setAxisItems({side: axis})
        self._style(side)
        axis.fit(bool(self._titles[side]))

    def time_axis(self) -> None:
        """Read x as wall-clock seconds since 1970."""
        self.plot.setAxisItems({"bottom": TimeAxis()})
        self._style("bottom")

    def hide_axes(self) -> None:
        """For drawings whose coordinates mean nothing; keeps circles round."""
        self.plot.showAxes(False)
        self.view.setAspectLocked(True)

    def colour_map(self, diverging: bool = False) -> pg.ColorMap:
        return pg.ColorMap(None, self.theme.diverging if diverging else self.theme.sequential)

    def colour_bar(self, label: str, low: float, high: float, diverging: bool = False) -> None:
        colours = self.colour_map(diverging)
        bar = pg.ColorBarItem(
            (low, high),
            width=12,
            colorMap=colours,
            interactive=False,
            colorMapMenu=False,
            pen=self.theme.line,
        )
        for side in ("left", "right", "top", "bottom"):
            style_axis(bar.getAxis(side), self.theme)
        bar.axis.tickStrings = NumberAxis("right").tickStrings
        bar.axis.setWidth(None)
        bar.axis.setStyle(hideOverlappingLabels=False)
        bar.getAxis("left").setLabel(html.escape(label), color=self.theme.muted)
        self.plot.layout.addItem(bar, 2, 5)
        self.plot.layout.setColumnFixedWidth(4, 6)
        self.plot.layout.setContentsMargins(1, 7, 1, 1)

    def dots(self, x: np.ndarray, y: np.ndarray, colour: Any, size: float = 7, opacity: float = 1) -> Dots:
        return self.add(Dots(x, y, faded(colour, opacity), size))

    def text(
        self, text: str, x: float, y: float, anchor: tuple[float, float] = (0.5, 0.5), **options: Any
    ) -> pg.TextItem:
        item = pg.TextItem(text, **{"color": self.theme.text, "anchor": anchor, **options})
        item.textItem.document().setDocumentMargin(1)
        item.setFont(app_font(11))
        item.setPos(x, y)
        item.setZValue(20)
        return self.add(item, ignoreBounds=True)

    def nearest(self, xs: np.ndarray, ys: np.ndarray, x: float, y: float, pixels: float = 12) -> int | None:
        """The position of the point closest to (x, y) on screen, if one is within `pixels`."""
        width, height = self.view.viewPixelSize()
        distance = np.nan_to_num(np.hypot((xs - x) / width, (ys - y) / height), nan=np.inf)
        return int(distance.argmin()) if len(distance) and distance.min() <= pixels else None

    def data_point(self, scene_point: QPointF) -> tuple[float, float] | None:
        if not self.view.sceneBoundingRect().contains(scene_point):
            return None
        point = self.view.mapSceneToView(scene_point)
        return point.x(), point.y()
