"""A seeded, impatient user, for the tests and for the long run in the benchmarks."""

import random
from dataclasses import replace

import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLabel,
    QListWidget,
)

from socialink.errors import InputError
from socialink.progress import Progress, StageCache
from socialink_gui.blocks import Note, Table, flattened
from socialink_gui.pages import PAGE_TITLES, load_page
from socialink_gui.shell.chart_view import ChartView
from socialink_gui.shell.table_view import TableView
from tests.driving import pause, settle


def stray_widgets():
    """Controls that belong to no window, which nothing will ever delete."""
    return sum(isinstance(each, QAbstractButton | QLabel) for each in QApplication.topLevelWidgets())


class Walk:
    def __init__(self, window, projects, seed, pages=tuple(PAGE_TITLES)):
        self.window, self.projects, self.pages = window, projects, pages
        self.random = random.Random(seed)
        self.checked = 0
        self.open_project()

    def step(self):
        weights = {
            self.change_parameter: 6,
            self.turn_page: 6,
            self.change_filter: 3,
            self.click_chart: 2,
            self.use_table: 2,
            self.window.session.history.undo: 2,
            self.window.session.history.redo: 1,
            self.window.jobs.cancel: 1,
            self.open_project: 0.5,
            self.change_theme: 0.2,
            self.check_not_stale: 1,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()
        pause(self.random.choice([0, 0, 2, 20, 60]))

    def pick(self, items):
        items = list(items)
        return self.random.choice(items) if items else None

    def shown(self, kind):
        return self.pick(view for view in self.window.page_view.findChildren(kind) if view.isVisible())

    def open_project(self):
        self.window.session.open(*self.pick(self.projects))

    def change_theme(self):
        self.window.choose_theme(self.pick(["light", "dark"]))

    def turn_page(self):
        page = self.pick(self.pages)
        self.window.go(page, self.random.randrange(len(load_page(page).tabs)))

    def change_parameter(self):
        self.window.side_panel.more.setChecked(True)
        entry = self.pick(each for each in self.window.side_panel.entries.values() if each.isVisible())
        field = entry and entry.control.field
        if isinstance(field, QDoubleSpinBox):
            field.stepBy(self.pick([-10, -3, -1, 1, 3]))
        elif isinstance(field, QComboBox) and field.count():
            field.setCurrentIndex(self.random.randrange(field.count()))
        elif isinstance(field, QCheckBox):
            field.toggle()
        elif isinstance(field, QListWidget) and field.count():
            state = self.pick([Qt.CheckState.Checked, Qt.CheckState.Unchecked])
            field.item(self.random.randrange(field.count())).setCheckState(state)

    def change_filter(self):
        bar, which = self.window.top_bar, self.random.randrange(4)
        if which == 0:
            bar.classes.setCurrentIndex(self.random.randrange(bar.classes.count()))
        elif which == 1 and (field := self.pick(each for each in (bar.first, bar.last) if each.isEnabled())):
            days = field.minimumDate().daysTo(field.maximumDate())
            field.setDate(field.minimumDate().addDays(self.random.randint(0, days)))
        elif which == 2:
            bar.search.setText(self.pick(self.window.session.data.people()))
            bar.search.returnPressed.emit()
        else:
            bar.clear.click()

    def click_chart(self):
        if view := self.shown(ChartView):
            area = view.surface.viewport()
            spot = QPoint(int(area.width() * self.random.random()), int(area.height() * self.random.random()))
            QTest.mouseMove(area, spot)
            QTest.mouseClick(area, Qt.MouseButton.LeftButton, pos=spot)
            QTest.keyClick(view.surface, self.pick([Qt.Key.Key_Plus, Qt.Key.Key_Left, Qt.Key.Key_0]))

    def use_table(self):
        if (view := self.shown(TableView)) and view.model.rowCount():
            view.grid.sortByColumn(
                self.random.randrange(view.model.columnCount()), Qt.SortOrder.DescendingOrder
            )
            view.grid.selectRow(self.random.randrange(view.model.rowCount()))

    def check_not_stale(self):
        """What is on show must be what the present settings give from scratch."""
        settle(self.window)
        view = self.window.page_view
        shown = list(flattened(view.blocks))
        if not shown or view.stopped:
            return
        fresh_study = replace(self.window.session.study(), progress=Progress(cache=StageCache()))
        try:
            fresh = list(flattened(view.tab.build(fresh_study)))
        except InputError as error:
            assert shown[0].text == str(error)
            return
        for on_show, expected in zip(shown, fresh, strict=True):
            if isinstance(expected, Note):
                assert on_show.text == expected.text
            elif isinstance(expected, Table):
                # A column of timings differs from run to run.
                same = [name for name in expected.frame if name != "seconds"]
                pd.testing.assert_frame_equal(on_show.frame[same], expected.frame[same])
        self.checked += 1
