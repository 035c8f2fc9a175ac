"""Placing a floor plan by known points or by dragging."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit

from socialink.schoolyard.parameters import MapParameters
from socialink.schoolyard.plan import Placement
from socialink.schoolyard.tracks import Ground
from socialink_gui.actions import Edit
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.map_panel import MapPanel
from socialink_gui.pages.schoolyard.plan_files import known_points, unless_kept
from socialink_gui.pages.schoolyard.yard_map import PlanItem, YardMap
from socialink_gui.plots.canvas import Canvas
from socialink_gui.shell.chart_view import ChartView
from socialink_gui.shell.widgets import button, label

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


def _corners(aspect: float) -> np.ndarray:
    """The plan points that stand for a placement made by dragging."""
    return np.array([(0, 0), (1, 0), (0, aspect)])


class PlanEditor(MapPanel):
    """The plan alone on the left, and over the tracks on the right."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        # Pairs clicked so far, as (across, down, x, y), and a plan point that awaits its ground point.
        self._pairs: list[list[float]] = []
        self._waiting: list[float] | None = None
        self._saved: object = None
        self.picture = ChartView(window)
        self.charts.insertWidget(0, self.picture, 2)
        self.hint = label()
        self.rows.insertWidget(0, self.hint)
        self.typed = QLineEdit()
        self.typed.setAccessibleName(tr("Coordinates of the point"))
        self.typed.returnPressed.connect(self._use_typed)
        self.use = button(tr("Use these coordinates"), self._use_typed)
        self.controls.addWidget(self.typed, 1)
        self.controls.addWidget(self.use)
        self.again = button(tr("Start again"), lambda: unless_kept(window, tr("Start again"), self._unplace))
        self.controls.addWidget(self.again)

    def present(self, yard: YardMap, ground: Ground) -> None:
        assert yard.plan is not None and yard.placement is not None
        self._yard, self._ground = yard, ground
        points, aspect = known_points(self.main_window), yard.plan.height() / yard.plan.width()
        if (saved := (points, yard.plan.cacheKey())) != self._saved:
            rows = np.reshape(points, (-1, 4)).astype(float)
            clicked = len(rows) and not np.array_equal(rows[:, :2], _corners(aspect))
            self._pairs = np.hstack([rows[:, :2], ground.to_metres(rows[:, 2:])]).tolist() if clicked else []
            self._waiting, self._saved = None, saved
        # Well inside the plan, so that they are on its drawing.
        spots = yard.placement.to_ground(np.array([(0.3, 0.3), (0.7, 0.7), (0.5, 0.5)]) * (1, aspect))
        marked = np.vstack([np.reshape(yard.bounds, (2, 2)), spots, *(pair[2:] for pair in self._pairs)])
        margin = 0.05 * np.ptp(marked, axis=0).max()
        framed = replace(yard, bounds=(*(marked.min(axis=0) - margin), *(marked.max(axis=0) + margin)))
        upright = Placement(np.diag([1.0, -1.0]), np.zeros(2))
        alone = YardMap(
            title=tr("The plan"), bounds=(0, -aspect, 1, 0), plan=yard.plan, placement=upright, dim_plan=False
        )
        on_plan, on_ground = self.drawn(self.picture, alone), self.drawn(self.map, framed)
        on_plan.hide_axes()
        on_plan.click, on_ground.click = self._click_plan, self._click_ground
        for number, (across, down, *point) in enumerate([*self._pairs, *filter(None, [self._waiting])], 1):
            _mark(on_plan, number, across, -down)
            if point:
                _mark(on_ground, number, *point)
        if self._waiting is None:
            self._add_handles(on_ground, yard.placement, spots, aspect)
        self.hint.setText(self._next_step(placed=bool(points)))
        self.again.setEnabled(bool(points or self._pairs or self._waiting))
        self.typed.setPlaceholderText(tr("Latitude, longitude") if ground.origin else tr("x, y in metres"))
        for widget in (self.typed, self.use):
            widget.setEnabled(self._waiting is not None)

    def _next_step(self, placed: bool) -> str:
        number = len(self._pairs) + 1
        if self._waiting:
            return tr(
                "Point {number}: now click the same spot among the tracks, or type its coordinates.",
                number=number,
            )
        if number == 2:
            return tr("Point 2 of 2: click another spot on the plan at the left, far from the first.")
        handles = tr("the square moves it, the circles scale and turn it.")
        if placed:
            return tr("Nothing more is needed. To adjust it, drag the handles: {handles}", handles=handles)
        return tr(
            "Point 1 of 2: click a spot that you know on the plan at the left. "
            "Or drag the handles: {handles}",
            handles=handles,
        )

    def _add_handles(self, canvas: Canvas, placement: Placement, spots: np.ndarray, aspect: float) -> None:
        plan = next(item for item in canvas.view.allChildren() if isinstance(item, PlanItem))
        corners = _corners(aspect)

        def dragged(index: int, handle: Any) -> Placement:
            """Turn and scale about the other circle, or shift; a mirrored plan stays mirrored."""
            to = np.array([handle.pos().x(), handle.pos().y()])
            if index == 2:
                return Placement(placement.matrix, placement.shift + to - spots[2])
            pivot = spots[1 - index]
            turn = complex(*(to - pivot)) / complex(*(spots[index] - pivot)) or 1
            matrix = np.array([[turn.real, -turn.imag], [turn.imag, turn.real]])
            return Placement(matrix @ placement.matrix, matrix @ (placement.shift - pivot) + pivot)

        def drop(index: int, handle: Any) -> None:
            self._pairs = []
            self._commit(np.hstack([corners, dragged(index, handle).to_ground(corners)]))

        self.handles = []
        for index, spot in enumerate(spots):
            look = {
                "symbol": "oos"[index],
                "size": 15,
                "pen": canvas.theme.card,
                "brush": canvas.theme.accent,
            }
            handle = canvas.add(pg.TargetItem(tuple(spot), **look), ignoreBounds=True)
            handle.sigPositionChanged.connect(lambda moved, index=index: plan.place(dragged(index, moved)))
            handle.sigPositionChangeFinished.connect(partial(drop, index))
            self.handles.append(handle)

    def _commit(self, pairs: np.ndarray) -> None:
        assert self._yard.plan is not None
        points = tuple(map(tuple, np.hstack([pairs[:, :2], self._ground.from_metres(pairs[:, 2:])]).tolist()))
        self._saved = points, self._yard.plan.cacheKey()
        self.main_window.session.apply(Edit(MapParameters, {"plan_points": points}))

    def _redraw(self) -> None:
        # Later, because the click that asks for it is still being delivered to the items.
        QTimer.singleShot(0, self, lambda: self.present(self._yard, self._ground))

    def _click_plan(self, x: float, y: float) -> None:
        self._waiting = [x, -y]
        self._redraw()

    def _click_ground(self, x: float, y: float) -> None:
        if self._waiting is not None:
            self._pairs.append([*self._waiting, x, y])
            self._waiting = None
            if len(self._pairs) > 1:
                self._commit(np.array(self._pairs))
            self._redraw()

    def _use_typed(self) -> None:
        numbers = [float(number.replace(",", ".")) for number in _NUMBER.findall(self.typed.text())]
        if len(numbers) != 2:
            self.hint.setText(tr("Type two numbers with a space between them, such as 52.1601 4.4970."))
            return
        if self._ground.origin and (abs(numbers[0]) > 90 or abs(numbers[1]) > 180):
            self.hint.setText(tr("Type the latitude and then the longitude, in degrees."))
            return
        self.typed.clear()
        self._click_ground(
            *self._ground.to_metres(np.array(numbers[::-1] if self._ground.origin else numbers))
        )

    def _unplace(self) -> None:
        self._pairs, self._waiting = [], None
        self.main_window.session.apply(Edit(MapParameters, {"plan_points": ()}))
        self._redraw()


def _mark(canvas: Canvas, number: int, x: float, y: float) -> None:
    canvas.dots(np.array([x]), np.array([y]), canvas.theme.colour(0), 10)
    # On the side of the map's middle, so that the edge never cuts it.
    middle = canvas.view.targetRect().center()
    anchor = 1.2 if x > middle.x() else -0.2, 0 if y > middle.y() else 1
    canvas.text(str(number), x, y, anchor, fill=canvas.theme.card)
