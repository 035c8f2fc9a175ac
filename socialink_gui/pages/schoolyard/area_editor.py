"""Drawing and removing named areas."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QComboBox, QLineEdit

from socialink.schoolyard.parameters import MapParameters
from socialink.schoolyard.tracks import Ground
from socialink_gui.actions import Edit
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.map_panel import MapPanel
from socialink_gui.pages.schoolyard.yard_map import YardMap
from socialink_gui.shell.widgets import button

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


class AreaEditor(MapPanel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._corners: list[tuple[float, float]] = []
        self.name = QLineEdit(placeholderText=tr("Name, such as Sandpit"))
        self.name.setAccessibleName(tr("Area name"))
        self.name.textChanged.connect(self._refresh)
        self.name.returnPressed.connect(self._save)
        self.save = button(tr("Add area"), self._save, primary=True)
        self.back = button(tr("Undo corner"), self._drop_corner)
        self.existing = QComboBox()
        self.existing.setAccessibleName(tr("Area to remove"))
        self.remove = button(tr("Remove area"), self._remove)
        for widget in (self.name, self.save, self.back, self.existing, self.remove):
            self.controls.addWidget(widget, widget is self.name)

    def present(self, yard: YardMap, ground: Ground) -> None:
        self._ground = ground
        canvas = self.drawn(self.map, yard)
        colour = canvas.theme.colour(5)
        self._outline = canvas.add(
            pg.PlotDataItem(pen=pg.mkPen(colour, width=2), symbol="o", symbolSize=7, symbolBrush=colour),
            ignoreBounds=True,
        )
        canvas.click = self._add_corner
        self.existing.clear()
        self.existing.addItems(list(dict.fromkeys(name for name, _ in yard.areas)))
        self._refresh()

    def _areas(self) -> tuple:
        return self.main_window.session.settings.get(MapParameters).areas

    def _refresh(self) -> None:
        self._outline.setData(*np.reshape(self._corners + self._corners[:1], (-1, 2)).T)
        self.save.setEnabled(len(self._corners) >= 3 and bool(self.name.text().strip()))
        self.back.setEnabled(bool(self._corners))
        for widget in (self.existing, self.remove):
            widget.setVisible(self.existing.count() > 0)

    def _add_corner(self, x: float, y: float) -> None:
        self._corners.append((x, y))
        self._refresh()

    def _drop_corner(self) -> None:
        self._corners.pop()
        self._refresh()

    def _save(self) -> None:
        if self.save.isEnabled():
            area = self.name.text().strip(), self._ground.from_metres(np.array(self._corners)).tolist()
            self._corners = []
            self.name.clear()
            self.main_window.session.apply(Edit(MapParameters, {"areas": (*self._areas(), area)}))

    def _remove(self) -> None:
        kept = [area for area in self._areas() if area[0] != self.existing.currentText()]
        self.main_window.session.apply(Edit(MapParameters, {"areas": kept}))
