"""The base of the widgets that put controls under a map."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from socialink_gui.blocks import Custom
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.chart import Chart
from socialink_gui.shell.chart_view import ChartView

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


class MapPanel(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.main_window = window
        self.map = ChartView(window)
        self.charts, self.controls = QHBoxLayout(), QHBoxLayout()
        self.charts.addWidget(self.map, 3)
        self.rows = QVBoxLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.addLayout(self.charts, 1)
        self.rows.addLayout(self.controls)

    @classmethod
    def block(cls, content: tuple) -> Custom:
        """A block that shows `content`, the arguments of `present`, in a widget kept across reruns."""

        def update(panel: Any) -> Any:
            panel.present(*content)
            return panel

        return Custom(cls.__name__, lambda window: update(cls(window)), update, height=420, only="screen")

    @staticmethod
    def drawn(view: ChartView, chart: Chart) -> Canvas:
        view.show_block(chart)
        assert view.surface.canvas is not None
        return view.surface.canvas
