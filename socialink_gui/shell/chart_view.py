"""A chart block on screen."""

from PySide6.QtWidgets import QSizePolicy

from socialink_gui.i18n import tr
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.surface import Surface
from socialink_gui.shell.exports import export_picture, export_table
from socialink_gui.shell.titled_card import TitledCard
from socialink_gui.shell.widgets import flat_button, tooltip


class ChartView(TitledCard):
    def build(self) -> None:
        self.surface = Surface(self.main_window.session.apply)
        self.surface.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.body.insertWidget(1, self.surface, 1)
        fit = flat_button(tr("Fit"))
        fit.setToolTip(
            tooltip(tr("Show the whole chart. Zoom with Ctrl and the wheel, or + and −; drag to move."))
        )
        fit.clicked.connect(self.surface.reset_zoom)
        self.heading.insertWidget(1, fit)
        self.menu.addAction(tr("Save picture…"), self.export_picture)
        self.menu.addAction(tr("Save data…"), self.export_data)

    def show_block(self, chart: Chart) -> None:
        self.chart = chart
        self.set_texts(chart.title, chart.caption)
        self.surface.setMinimumHeight(chart.height)
        self.surface.draw(chart, self.main_window.theme)

    def export_picture(self) -> None:
        export_picture(self.main_window, self.chart)

    def export_data(self) -> None:
        export_table(self.main_window, self.chart.title, self.chart.data)
