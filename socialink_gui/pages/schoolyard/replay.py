"""Replaying positions and contacts with a time slider."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QComboBox, QSlider

from socialink.data.scope import Scope
from socialink.progress import Progress
from socialink.schoolyard.areas import tracks_of
from socialink.schoolyard.contacts import Touches
from socialink.schoolyard.parts import clock_text
from socialink.schoolyard.proximity import Proximity
from socialink.schoolyard.tracks import TIME_TOLERANCE, Tracks
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Block
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.base_map import empty_map
from socialink_gui.pages.schoolyard.map_panel import MapPanel
from socialink_gui.pages.schoolyard.results import proximity_of, shown_children
from socialink_gui.pages.schoolyard.yard_map import YardMap
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.shell.widgets import button, label

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow

_SPEEDS = (1, 5, 20, 60)
_MOST_IN_LEGEND = 10


@dataclass(frozen=True, eq=False)
class Recording:
    """`moments` are the whole seconds that have a fix, so the slider skips lessons and nights."""

    proximity: Proximity
    tracks: Tracks
    moments: np.ndarray
    episodes: Touches
    # Per tracked child: whether it is shown, and its group's place in `groups` (-1 for none).
    shown: np.ndarray
    colours: np.ndarray
    groups: list[str]
    # Per fix: until when it stands, and a key that sorts by child and then time.
    until: np.ndarray
    keys: np.ndarray

    @classmethod
    def of(cls, proximity: Proximity, children: tuple[str, ...], progress: Progress) -> Self:
        tracks = tracks_of(proximity)
        colours, groups = pd.factorize(
            proximity.children.reindex(index=tracks.children, columns=["group"])["group"], sort=True
        )
        return cls(
            proximity,
            tracks,
            np.unique(np.ceil(tracks.time - TIME_TOLERANCE)),
            proximity.touches.episodes(),
            tracks.children.isin(children),
            colours,
            list(groups),
            tracks.time + np.maximum(tracks.seconds(), 1),
            tracks.owners() + 1j * tracks.time,
        )

    def at(self, moment: float) -> tuple[np.ndarray, np.ndarray]:
        """Each tracked child's point (empty if not there), and the pairs in contact."""
        children = np.arange(len(self.tracks.children))
        latest = self.keys.searchsorted(children + 1j * (moment + TIME_TOLERANCE), "right") - 1
        present = self.shown & (latest >= self.tracks.starts[:-1]) & (self.until[latest] > moment)
        points = np.where(present[:, None], self.tracks.points[latest], np.nan)
        episodes = self.episodes.where(
            slice(self.episodes.time.searchsorted(moment + TIME_TOLERANCE, "right"))
        )
        going = episodes.where(episodes.time + episodes.duration > moment)
        pairs = self.tracks.children.get_indexer(going.children)[np.column_stack([going.first, going.second])]
        return points, pairs[((pairs >= 0) & present[pairs]).all(axis=1)]

    def clock(self, moment: float) -> str:
        nearest = min(
            self.proximity.part.breaks, key=lambda each: max(each.start - moment, moment - each.end)
        )
        return clock_text(moment + nearest.offset, "%Y-%m-%d %H:%M:%S")


class Players:
    """The children and their contacts, drawn over a map."""

    def __init__(self, canvas: Canvas, recording: Recording, student: str) -> None:
        self._recording, self._student = recording, student
        theme, groups = canvas.theme, recording.groups
        for number, name in enumerate(groups if len(groups) <= _MOST_IN_LEGEND else []):
            canvas.add_legend(tr("Class {name}", name=name), theme.colour(number), "dot")
        canvas.add_legend(tr("In contact"), theme.text, "line")
        self._lines = canvas.add(pg.PlotCurveItem(pen=pg.mkPen(theme.text, width=2), antialias=True))
        self.dots = canvas.add(pg.ScatterPlotItem(pen=theme.card))
        # The chart decides what a click means.
        self.dots.mouseClickEvent = lambda event: event.ignore()
        self._name = canvas.text(student, 0, 0, (0.5, 1.4), fill=theme.card)
        # The last brush is for children in no group.
        brushes = [pg.mkBrush(theme.colour(number)) for number in [*range(len(groups)), -1 if groups else 0]]
        self._brushes = np.array(brushes, object)[recording.colours]

        def under(x: float, y: float) -> str:
            near = canvas.nearest(self._points[:, 0], self._points[:, 1], x, y)
            return "" if near is None else recording.tracks.children[near]

        canvas.hover, canvas.click = under, lambda x, y: select_student(under(x, y))

    def show(self, moment: float) -> None:
        self._points, pairs = self._recording.at(moment)
        there = ~np.isnan(self._points[:, 0])
        followed = there & (self._recording.tracks.children == self._student)
        self.dots.setData(
            pos=self._points[there], brush=list(self._brushes[there]), size=np.where(followed, 17, 10)[there]
        )
        self._lines.setData(*self._points[pairs.ravel()].T, connect="pairs")
        self._name.setVisible(bool(followed.any()))
        if followed.any():
            self._name.setPos(*self._points[followed][0])


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame(Chart):
    """One moment of the replay, as it is exported."""

    yard: YardMap
    recording: Recording
    student: str
    moment: float = 0.0

    def draw(self, canvas: Canvas) -> None:
        self.yard.draw(canvas)
        Players(canvas, self.recording, self.student).show(self.moment)

    def data(self) -> pd.DataFrame:
        x, y = self.recording.at(self.moment)[0].T
        return pd.DataFrame({"student": self.recording.tracks.children, "x": x, "y": y}).dropna()


class Replay(MapPanel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.play = button(tr("Play"), lambda: self._set_playing(not self._timer.isActive()), primary=True)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(60)
        self.slider.setAccessibleName(tr("Time"))
        self.speed = QComboBox()
        self.speed.setAccessibleName(tr("Speed"))
        self.speed.addItems([f"{speed}×" for speed in _SPEEDS])
        self.speed.setCurrentIndex(1)
        self.clock = label(wrap=False)
        for widget in (self.play, self.speed, self.slider, self.clock):
            self.controls.addWidget(widget, widget is self.slider)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self.slider.valueChanged.connect(self._show_moment)
        self.speed.currentIndexChanged.connect(lambda _: self._set_playing(self._timer.isActive()))

    def present(self, yard: YardMap, recording: Recording, student: str) -> None:
        self._recording = recording
        self._frame = Frame(
            title=yard.title,
            x_label=yard.x_label,
            y_label=yard.y_label,
            yard=yard,
            recording=recording,
            student=student,
        )
        self.players = Players(self.drawn(self.map, yard), recording, student)
        self.slider.setMaximum(len(recording.moments) - 1)
        self._show_moment()

    def _show_moment(self) -> None:
        moment = self._recording.moments[self.slider.value()]
        self.players.show(moment)
        self.clock.setText(self._recording.clock(moment))
        self.map.chart = replace(self._frame, title=self.clock.text(), moment=moment)

    def _set_playing(self, playing: bool) -> None:
        self.play.setText(tr("Pause") if playing else tr("Play"))
        self._timer.stop()
        if playing:
            if self.slider.value() == self.slider.maximum():
                self.slider.setValue(0)
            self._timer.start(max(50, 1000 // _SPEEDS[self.speed.currentIndex()]))

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + max(1, _SPEEDS[self.speed.currentIndex()] // 20))
        if self.slider.value() == self.slider.maximum():
            self._set_playing(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)
        super().hideEvent(event)


def blocks(study: Study) -> list[Block]:
    yard, _ = empty_map(study, tr("Replay"))
    yard = replace(
        yard, caption=tr("Each dot is a child and each line a contact. Click a dot to follow that child.")
    )
    recording = study.run(Recording.of, proximity_of(study), tuple(shown_children(study).index))
    return [Replay.block((yard, recording, study.get(Scope).student))]
