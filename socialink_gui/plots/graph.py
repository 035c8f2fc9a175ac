"""Networks: dots joined by lines, placed freely or around a circle."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyqtgraph as pg

from socialink_gui.actions import Action
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.items import faded, flattened_on, segments

_WIDTHS = (1.0, 1.8, 3.0)
MOST_NAMES = 60
_NAME_RADIUS = 1.08
# In pixels: the smallest area on which a named graph is drawn, one letter, and a dot with its name under it.
_AREA, _LETTER, _NODE_HEIGHT = np.array([600.0, 340.0]), 7.5, 34.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Graph(Chart):
    names: Sequence[str]
    # (nodes, 2) coordinates, and (edges, 2) positions in `names`.
    positions: np.ndarray
    edges: np.ndarray
    weights: np.ndarray | None = None
    # Diameters in pixels.
    sizes: np.ndarray | float = 9
    # Each node's place in the theme's colours (-1 is grey), and what those colours mean.
    colours: np.ndarray | int = 0
    legend: Mapping[str, int] = field(default_factory=dict)
    remark: str = ""
    # What is written beside each node, if not just its name.
    labels: Sequence[str] = ()
    # The node whose ties stand out.
    highlight: int | None = None
    # Names are written when there are at most this many nodes.
    most_names: int = MOST_NAMES
    arrows: bool = False
    describe: Callable[[int], str] | None = None
    # Called with the node that was clicked, or None for empty space.
    on_click: Callable[[int | None], Action] | None = None
    height: int = 380

    def draw(self, canvas: Canvas) -> None:
        canvas.hide_axes()
        for name, colour in self.legend.items():
            canvas.add_legend(name, canvas.theme.colour(colour), "dot")
        if self.remark:
            canvas.add_legend(self.remark)
        if not len(self.names):
            return
        touching = (self.edges == (-1 if self.highlight is None else self.highlight)).any(axis=1)
        near = np.zeros(len(self.names), bool)
        near[self.edges[touching].ravel()] = True
        if self.highlight is not None:
            near[self.highlight] = True
        self._draw_edges(canvas, touching)
        # With no tie to point out, fading the others would only hide them.
        self._draw_nodes(canvas, near | ~touching.any())
        self._draw_names(
            canvas, np.arange(len(near)) if len(near) <= self.most_names else np.flatnonzero(near)[:25]
        )
        self._fit(canvas)
        xs, ys = self.positions.T
        describe = self.describe or (lambda node: str(self.names[node]))
        canvas.hover = lambda x, y: "" if (node := canvas.nearest(xs, ys, x, y)) is None else describe(node)
        if on_click := self.on_click:
            canvas.click = lambda x, y: on_click(canvas.nearest(xs, ys, x, y))

    def _label(self, node: int) -> str:
        return str((self.labels or self.names)[node])

    def _fit(self, canvas: Canvas) -> None:
        low, high = self.positions.min(axis=0), self.positions.max(axis=0)
        named = len(self.names) <= self.most_names
        # Names need the width more than the drawing needs its proportions.
        canvas.view.setAspectLocked(not named)
        longest = min(max(len(str(name)) for name in self.names), 40) if named else 0
        shares = np.array([0.04 + 0.007 * longest, 0.08]) if named else 0.02
        margin = np.maximum(high - low, 0.3 * (high - low).max() or 1) * shares
        (left, bottom), (right, top) = low - margin, high + margin
        canvas.view.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def _strokes(self, edges: np.ndarray, colour: object, width: float) -> pg.GraphicsObject:
        starts, ends = self.positions[edges[:, 0]], self.positions[edges[:, 1]]
        if self.arrows:
            along = ends - starts
            tips = starts + 0.7 * along
            along *= 0.02 * np.ptp(self.positions, axis=0).max() / (np.hypot(*along.T)[:, None] + 1e-12)
            across = along[:, ::-1] * (0.5, -0.5)
            starts = np.vstack([starts, tips - along + across, tips - along - across])
            ends = np.vstack([ends, tips, tips])
        return segments(starts, ends, colour, width)

    def _draw_edges(self, canvas: Canvas, touching: np.ndarray) -> None:
        # A few pens for all edges: one pen each would be far too slow.
        grades = np.zeros(len(self.edges), int)
        if self.weights is not None and len(self.weights):
            grades = np.searchsorted(np.quantile(self.weights, [1 / 3, 2 / 3]), self.weights)
        # Thousands of full lines would hide the dots.
        opacity = float(np.clip(1500 / (len(self.edges) + 1), 0.22, 0.5))
        usual = faded(canvas.theme.muted, min(opacity, 0.25) if touching.any() else opacity)
        usual = flattened_on(usual, canvas.theme.card)
        for chosen, colour in ((~touching, usual), (touching, canvas.theme.text)):
            for grade, width in enumerate(_WIDTHS):
                if (drawn := chosen & (grades == grade)).any():
                    canvas.add(self._strokes(self.edges[drawn], colour, width))

    def _draw_nodes(self, canvas: Canvas, bright: np.ndarray) -> None:
        count = len(self.names)
        sizes = np.broadcast_to(np.round(self.sizes), count)
        colours = np.broadcast_to(self.colours, count)
        colours = np.where(colours < 0, -1, colours % len(canvas.theme.series))
        if self.highlight is not None:
            x, y = self.positions[[self.highlight]].T
            canvas.dots(x, y, canvas.theme.text, sizes[self.highlight] + 7)
        kinds = pd.DataFrame({"bright": bright, "colour": colours, "size": sizes}).groupby(
            ["bright", "colour", "size"]
        )
        for (is_bright, colour, size), nodes in kinds.indices.items():
            x, y = self.positions[nodes].T
            canvas.dots(x, y, canvas.theme.colour(int(colour)), float(size), 1 if is_bright else 0.45)

    def _draw_names(self, canvas: Canvas, nodes: np.ndarray) -> None:
        for node in nodes:
            x, y = self.positions[node]
            canvas.text(self._label(node), x, y, anchor=(0.5, -0.5), fill=faded(canvas.theme.card, 0.7))

    def data(self) -> pd.DataFrame:
        names = np.asarray(self.names, object)
        table = pd.DataFrame({"from": names[self.edges[:, 0]], "to": names[self.edges[:, 1]]})
        return table if self.weights is None else table.assign(strength=self.weights)


def with_room_for_names(positions: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """The positions stretched over the drawing, then pushed apart until no name covers another."""
    if not 1 < len(names) <= MOST_NAMES:
        return positions
    room = np.array([max(_LETTER * min(max(map(len, names)), 14) + 6, 50), _NODE_HEIGHT])
    at = (positions - positions.min(axis=0)) / np.maximum(np.ptp(positions, axis=0), 1e-9) * _AREA / room
    nodes = np.arange(len(at))
    # Two nodes on one spot need a direction to part in, and no node pushes itself.
    nudge, itself = np.sign(nodes[:, None] - nodes)[..., None] * 1e-3, np.eye(len(at)) * 2
    for _ in range(300):
        apart = at[:, None] - at + nudge
        # This norm's circle is nearly the rectangle that a name needs.
        distance = np.linalg.norm(apart, 4, axis=2) + itself
        if distance.min() > 1.1:
            break
        push = (apart * np.maximum(1.15 / distance - 1, 0)[..., None]).sum(axis=1)
        at = np.clip(at + 0.4 * push, 0, _AREA / room)
    return at * room


def circle(count: int) -> np.ndarray:
    """Evenly spaced points, clockwise from the top."""
    angles = 2 * np.pi * np.arange(count) / max(count, 1)
    return np.column_stack([np.sin(angles), np.cos(angles)])


@dataclass(frozen=True, eq=False, kw_only=True)
class Chord(Graph):
    """A graph whose `positions` are a `circle`, with curved ties and names that point outwards."""

    most_names: int = 90

    def _fit(self, canvas: Canvas) -> None:
        longest = min(max(len(self._label(node)) for node in range(len(self.names))), 16)
        half_height = (self.height - 40) / 2
        reach = _NAME_RADIUS * half_height / (half_height - _LETTER * longest - 8)
        canvas.view.setRange(xRange=(-reach, reach), yRange=(-reach, reach), padding=0)

    def _strokes(self, edges: np.ndarray, colour: object, width: float) -> pg.GraphicsObject:
        starts, ends = self.positions[edges[:, 0], None], self.positions[edges[:, 1], None]
        # Neighbours bend gently; students far apart bend towards the centre.
        control = (
            (starts + ends)
            / 2
            * np.clip(0.8 - 0.6 * np.linalg.norm(starts - ends, axis=2, keepdims=True), 0, 1)
        )
        t = np.linspace(0, 1, 20)[None, :, None]
        curves = (1 - t) ** 2 * starts + 2 * t * (1 - t) * control + t**2 * ends
        x, y = np.concatenate([curves, np.full((len(edges), 1, 2), np.nan)], axis=1).reshape(-1, 2).T
        pen = pg.mkPen(colour, width=width if len(edges) < 300 else 1)
        return pg.PlotCurveItem(x, y, connect="finite", pen=pen, antialias=True)

    def _draw_names(self, canvas: Canvas, nodes: np.ndarray) -> None:
        for node in nodes:
            x, y = self.positions[node] * _NAME_RADIUS
            angle = np.degrees(np.arctan2(y, x)) + (180 if x < 0 else 0)
            canvas.text(self._label(node), x, y, anchor=(1 if x < 0 else 0, 0.5), angle=angle)
