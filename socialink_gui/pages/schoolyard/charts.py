"""The heatmap of children, box plots and the dendrogram."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyqtgraph as pg

from socialink.schoolyard.linkage import Tree
from socialink_gui.actions import select_student
from socialink_gui.i18n import tr
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.heatmap import Heatmap
from socialink_gui.plots.items import faded, segments

_MOST_NAMED = 60
# A page cannot be zoomed, so it names every child or none.
MOST_PRINTED = 32
QUANTILES = {"low": 0.05, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "high": 0.95}


def _fit(names: Sequence[str], canvas: Canvas) -> bool:
    return len(names) <= (_MOST_NAMED if canvas.on_screen else MOST_PRINTED)


@dataclass(frozen=True, eq=False, kw_only=True)
class BlockHeatmap(Heatmap):
    """With too many children to name, the axes name each one's class or cluster instead."""

    blocks: Sequence[str]

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if not _fit(self.blocks, canvas):
            canvas.name_axis("left", self.blocks)
            canvas.name_axis("bottom", self.blocks, turned=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Boxes(Chart):
    """`boxes` has a `group`, a `series` and the columns of `QUANTILES`."""

    boxes: pd.DataFrame

    def draw(self, canvas: Canvas) -> None:
        place, groups = pd.factorize(self.boxes["group"])
        kind, series = pd.factorize(self.boxes["series"])
        width = 0.8 / max(len(series), 1)
        xs = place + (kind - (len(series) - 1) / 2) * width
        canvas.name_axis("bottom", list(groups), turned=len(groups) > 5)
        canvas.add(pg.InfiniteLine(0, angle=0, pen=canvas.theme.line))
        for number, name in enumerate(series):
            colour, x = canvas.theme.colour(number), xs[kind == number]
            low, lower, median, upper, high = self.boxes.loc[kind == number, list(QUANTILES)].to_numpy().T
            for bottom, top in ((low, lower), (upper, high)):
                canvas.add(segments(np.column_stack([x, bottom]), np.column_stack([x, top]), colour))
            canvas.add(
                pg.BarGraphItem(
                    x=x, y0=lower, y1=upper, width=0.8 * width, brush=faded(colour, 0.6), pen=colour
                )
            )
            left, right = (np.column_stack([x + side * width, median]) for side in (-0.4, 0.4))
            canvas.add(segments(left, right, canvas.theme.text, 2))
            canvas.add_legend(name, colour)
        canvas.view.setRange(xRange=(-0.5, len(groups) - 0.5), yRange=(-1, 1), padding=0.05)

        def describe(x: float, _: float) -> str:
            box = self.boxes.iloc[np.abs(xs - x).argmin()]
            return tr("{group}, {series}\nMedian: {median:.2f}", **box[["group", "series", "median"]])

        canvas.hover = describe

    def data(self) -> pd.DataFrame:
        return self.boxes


@dataclass(frozen=True, eq=False, kw_only=True)
class Dendrogram(Chart):
    tree: Tree
    names: Sequence[str]
    # Each leaf's cluster, from 1; 0 for none.
    clusters: np.ndarray

    def draw(self, canvas: Canvas) -> None:
        order = self.tree.leaves()
        x, y = np.argsort(order).astype(float), np.zeros(len(order))
        cluster = self.clusters.copy()
        lines: dict[int, list[tuple[float, ...]]] = {}
        for (a, b), height in zip(self.tree.merges, self.tree.heights, strict=True):
            cluster[a] *= cluster[a] == cluster[b]
            fork = [(x[a], y[a], x[a], height), (x[a], height, x[b], height), (x[b], y[b], x[b], height)]
            lines.setdefault(cluster[a], []).extend(fork)
            x[a], y[a] = (x[a] + x[b]) / 2, height
        for number, ends in sorted(lines.items()):
            colour = canvas.theme.colour(number - 1)
            canvas.add(segments(np.array(ends)[:, :2], np.array(ends)[:, 2:], colour, 1.5))
            if number and self.clusters.max() <= len(canvas.theme.series):
                canvas.add_legend(tr("Cluster {number}", number=number), colour, "line")
        names = [self.names[leaf] for leaf in order]
        # A few names among hundreds of leaves say nothing, and take the tree's room.
        canvas.name_axis("bottom", names if _fit(names, canvas) else [""] * len(names), turned=True)

        def under(x: float) -> str:
            return names[round(x)] if 0 <= round(x) < len(names) else ""

        canvas.hover = lambda x, _: under(x)
        canvas.click = lambda x, _: select_student(under(x)) if under(x) else None

    def data(self) -> pd.DataFrame:
        kept, absorbed = np.asarray(self.names, object)[self.tree.merges].T
        return pd.DataFrame({"cluster_of": kept, "joins_cluster_of": absorbed, "distance": self.tree.heights})
