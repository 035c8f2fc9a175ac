"""A decision tree, read from left to right."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyqtgraph as pg

from socialink_gui.i18n import tr
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.items import segments

_LONGEST_NAME = 24


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "..."


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeChart(Chart):
    """`nodes` is `GainRatioTree.nodes()` with a `question` for each branch. `types` fixes the colours."""

    nodes: pd.DataFrame
    types: list[str]

    def _positions(self) -> tuple[np.ndarray, np.ndarray]:
        """Leaves line up on the right, a row each; a question sits midway between its two answers."""
        leaf, depth = self.nodes["feature"].isna().to_numpy(), self.nodes["depth"].to_numpy()
        parent, y = self.nodes["parent"].to_numpy(), np.where(leaf, leaf.cumsum(), 0.0)
        for node in range(len(y) - 1, 0, -1):
            y[parent[node]] += y[node] / 2
        return np.where(leaf, depth.max(), depth).astype(float), y

    def draw(self, canvas: Canvas) -> None:
        theme, (x, y) = canvas.theme, self._positions()
        canvas.plot.showAxes(False)
        canvas.view.setRange(xRange=(-0.55, x.max() + 1.1), yRange=(0.4, y.max() + 0.6), padding=0)
        parent = self.nodes["parent"].to_numpy()[1:]
        points, corners = np.column_stack([x, y]), np.column_stack([x[parent], y[1:]])
        if len(parent):
            canvas.add(
                segments(
                    np.vstack([points[parent], corners]), np.vstack([corners, points[1:]]), theme.neutral, 1.5
                )
            )
        for node in self.nodes.itertuples():
            at = x[node.Index], y[node.Index]
            if node.parent >= 0:
                answer = tr("yes") if node.above else tr("no")
                spot = min(x[node.parent] + 0.5, at[0] - 0.5) if node.question else at[0] - 0.25
                canvas.text(
                    answer, spot - 0.25 * bool(node.question), at[1], color=theme.muted, fill=theme.card
                )
            if node.question:
                canvas.text(
                    _short(tr(node.feature)) + node.question,
                    *at,
                    fill=theme.window,
                    border=pg.mkPen(theme.neutral),
                )
            else:
                canvas.dots(
                    x[[node.Index]], y[[node.Index]], theme.colour(self.types.index(node.estimate)), 14
                )
                text = tr(
                    "{type}: {share:.0%} of {rows:,}",
                    type=_short(node.estimate),
                    share=node.share,
                    rows=node.rows,
                )
                canvas.text("   " + text, *at, anchor=(0, 0.5))

        def describe(at_x: float, at_y: float) -> str:
            found = canvas.nearest(x, y, at_x, at_y, pixels=40)
            if found is None:
                return ""
            text = "{rows:,} labelled pairs come here.\nCommonest: {estimate}, {share:.0%}"
            return tr(text, **self.nodes.iloc[found])

        canvas.hover = describe

    def data(self) -> pd.DataFrame:
        return self.nodes.drop(columns="question").rename_axis("node").reset_index()
