"""The yard from above: floor plan, named areas, density and tracks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsPixmapItem

from socialink.schoolyard.density import Bounds, Density
from socialink.schoolyard.plan import Placement
from socialink_gui.i18n import tr
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.items import faded

_MOST_TRAIL_POINTS = 30_000


class PlanItem(QGraphicsPixmapItem):
    def __init__(self, picture: QImage, placement: Placement) -> None:
        super().__init__(QPixmap.fromImage(picture))
        self.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)
        self.setZValue(-10)
        self.place(placement)

    def place(self, placement: Placement) -> None:
        (xx, xy), (yx, yy) = placement.matrix / self.pixmap().width()
        self.setTransform(QTransform(xx, yx, xy, yy, *placement.shift))


@dataclass(frozen=True, eq=False)
class Trail:
    """The tracks of some children. `colour` is a place in the theme's colours, -1 for grey."""

    name: str
    tracks: Sequence[np.ndarray]
    colour: int = -1
    # Written at the end of its first track. A trail with a tag is drawn boldly, over the others.
    tag: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class YardMap(Chart):
    bounds: Bounds
    plan: QImage | None = None
    placement: Placement | None = None
    # In the dark theme, so that light marks show on it.
    dim_plan: bool = True
    areas: Sequence[tuple[str, np.ndarray]] = ()
    density: Density | None = None
    opacity: float = 0.75
    trails: Sequence[Trail] = ()
    trail_opacity: float = 0.35
    # Entries as (name, colour, mark).
    legend: Sequence[tuple[str, int, str]] = ()
    # A small multiple, with no room for axes, a colour bar or the areas' names.
    small: bool = False

    def draw(self, canvas: Canvas) -> None:
        canvas.view.setAspectLocked(True)
        if self.plan is not None and self.placement is not None:
            plan = canvas.add(PlanItem(self.plan, self.placement), ignoreBounds=True)
            plan.setOpacity(0.3 if self.dim_plan and canvas.theme.name == "dark" else 1)
        if self.density is not None:
            self._shade(canvas, self.density)
        self._draw_trails(canvas)
        for name, corners in () if self.small else self.areas:
            pen = pg.mkPen(faded(canvas.theme.text, 0.6), style=Qt.PenStyle.DashLine)
            canvas.add(pg.PlotCurveItem(*np.vstack([corners, corners[:1]]).T, pen=pen, antialias=True))
            canvas.text(name, corners[:, 0].mean(), corners[:, 1].max(), (0.5, 0.9))
        for name, colour, mark in self.legend:
            canvas.add_legend(name, canvas.theme.colour(colour), mark)
        if self.small:
            canvas.hide_axes()
        left, bottom, right, top = self._frame()
        canvas.view.setRange(xRange=(left, right), yRange=(bottom, top), padding=0.02)

    def _frame(self) -> np.ndarray:
        """The tracks and the areas near them. A plan may be far larger, or turned with blank corners."""
        tracks = np.reshape(self.bounds, (2, 2))
        slack = 0.5 * np.ptp(tracks, axis=0).max()
        shown = [tracks]
        for _, corners in self.areas:
            # The margin is for the name above the outline.
            outline = np.vstack([corners, corners + np.array([0, slack / 10])])
            if ((outline >= tracks[0] - slack) & (outline <= tracks[1] + slack)).all(axis=1).any():
                shown.append(outline.clip(tracks[0] - slack, tracks[1] + slack))
        points = np.vstack(shown)
        return np.concatenate([points.min(axis=0), points.max(axis=0)])

    def _shade(self, canvas: Canvas, density: Density) -> None:
        peak = float(density.values.max()) or 1.0
        colours = canvas.colour_map().getLookupTable(nPts=256, alpha=True)
        colours[:, 3] = 255 * self.opacity * np.linspace(0, 12, 256).clip(max=1)
        pixels = colours[(255 * density.values / peak).astype(np.uint8)]
        image = canvas.add(pg.ImageItem(pixels, levels=(0, 255)))
        cell = density.cell
        image.setRect(
            QRectF(
                density.x[0] - cell / 2, density.y[0] - cell / 2, cell * len(density.x), cell * len(density.y)
            )
        )
        if not self.small:
            canvas.colour_bar(tr("% of time per m²"), 0, 100 * peak)
        canvas.hover = lambda x, y: tr(
            "{x:.1f}, {y:.1f} m\n{share:.2%} of the time per m²", x=x, y=y, share=density.at(x, y)
        )

    def _draw_trails(self, canvas: Canvas) -> None:
        if not self.trails:
            return
        stride = 1 + sum(len(track) for trail in self.trails for track in trail.tracks) // _MOST_TRAIL_POINTS
        gap = np.full((1, 2), np.nan)
        lines = [
            np.vstack([gap, *(part for track in trail.tracks for part in (track[::stride], gap))])
            for trail in self.trails
        ]
        for trail, line in zip(self.trails, lines, strict=True):
            # A line that goes nowhere makes a faulty path in a PDF.
            if any(np.ptp(track, axis=0).any() for track in trail.tracks):
                colour = canvas.theme.colour(trail.colour)
                pen = pg.mkPen(faded(colour, self.trail_opacity))
                if trail.tag:
                    # Thick, solid tracks would hide a plan where children spend most time.
                    pen = pg.mkPen(faded(colour, 0.5)) if self.placement else pg.mkPen(colour, width=2)
                curve = canvas.add(pg.PlotCurveItem(*line.T, pen=pen, connect="finite", antialias=True))
                if trail.tag:
                    curve.setZValue(1)
                    canvas.text(trail.tag, *trail.tracks[0][-1], fill=canvas.theme.card, border=colour)
        x, y = np.vstack(lines).T
        names = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
        canvas.hover = lambda at_x, at_y: (
            "" if (near := canvas.nearest(x, y, at_x, at_y, 6)) is None else self.trails[names[near]].name
        )

    def data(self) -> pd.DataFrame:
        if self.density is not None:
            x, y = np.meshgrid(self.density.x, self.density.y)
            return pd.DataFrame({"x": x.ravel(), "y": y.ravel(), "share_per_m2": self.density.values.ravel()})
        lines = [(trail.name, track) for trail in self.trails for track in trail.tracks] or self.areas
        tables = [pd.DataFrame({"name": name, "x": line[:, 0], "y": line[:, 1]}) for name, line in lines]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=["name", "x", "y"])
