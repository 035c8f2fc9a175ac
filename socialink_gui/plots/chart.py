"""The base of every chart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from socialink_gui.blocks import Block

if TYPE_CHECKING:
    import pandas as pd

    from socialink_gui.plots.canvas import Canvas


@dataclass(frozen=True, eq=False, kw_only=True)
class Chart(Block):
    title: str
    # How to read the chart, in a sentence.
    caption: str = ""
    x_label: str = ""
    y_label: str = ""
    # The least height in pixels; on screen a chart grows to fill the page.
    height: int = 240

    def draw(self, canvas: Canvas) -> None:
        """Add items to `canvas`. This runs on the interface thread, so it must be quick."""
        raise NotImplementedError

    def data(self) -> pd.DataFrame:
        """The numbers behind the chart, for export."""
        raise NotImplementedError
