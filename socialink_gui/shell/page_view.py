"""The middle of the window: builds the chosen tab in the background and shows its blocks."""

from __future__ import annotations

import importlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QTabBar, QVBoxLayout, QWidget

from socialink.errors import Cancelled, InputError, MissingData
from socialink.progress import Progress
from socialink_gui.blocks import Block, Button, Note
from socialink_gui.i18n import tr
from socialink_gui.pages import Choices, Page, Tab, load_page
from socialink_gui.shell.block_views import Stack
from socialink_gui.shell.widgets import label

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow

_CHANNEL = "page"
# Quick updates finish before the old result is veiled, so that nothing flickers.
_VEIL_AFTER_MS = 250


def load_views() -> None:
    for module in ("socialink.study", "socialink_gui.shell.chart_view", "socialink_gui.shell.table_view"):
        importlib.import_module(module)


def _page_with_views(key: str) -> Page:
    load_views()
    return load_page(key)


def _explained(error: Exception) -> list[Block]:
    if isinstance(error, MissingData):
        offer = Button(tr("Import files…"), lambda window: window.projects.import_files(), primary=True)
        return [Note(str(error), "lead"), offer]
    if isinstance(error, InputError):
        return [Note(str(error), "caution")]
    text = tr("Stopped before it was finished.") if isinstance(error, Cancelled) else tr("This page failed.")
    return [
        Note(text, "lead"),
        Button(tr("Run again"), lambda window: window.page_view.refresh(), primary=True),
    ]


class PageView(QWidget):
    tab_changed = Signal()
    choices_found = Signal(object)

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self.key = ""
        self.blocks: Sequence[Block] = ()
        # Whether the last run was cancelled or failed.
        self.stopped = False
        self._pages: dict[str, Page] = {}
        self._tab_by_page: dict[str, int] = {}
        self._drawing: Iterator[None] | None = None
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setProperty("look", "tabs")
        self.tabs.currentChanged.connect(lambda tab: self.show_page(self.key, tab))
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.stack = Stack(window)
        self._scroll.setWidget(self.stack)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 4, 0)
        layout.addWidget(self.tabs)
        layout.addWidget(self._scroll, 1)
        self._veil = label(tr("Working…"), "lead")
        self._veil.setParent(self._scroll)
        self._veil.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._veil.hide()
        self._veil_timer = QTimer(self, singleShot=True, interval=_VEIL_AFTER_MS)
        self._veil_timer.timeout.connect(self._show_veil)
        self._draw_timer = QTimer(self, interval=0)
        self._draw_timer.timeout.connect(self._draw_next)

    @property
    def tab_index(self) -> int:
        return self._tab_by_page.get(self.key, 0)

    @property
    def tab(self) -> Tab | None:
        page = self._pages.get(self.key)
        return page.tabs[min(self.tab_index, len(page.tabs) - 1)] if page else None

    @property
    def busy(self) -> bool:
        return self._drawing is not None or self._window.jobs.running(_CHANNEL)

    def show_page(self, key: str, tab: int | None = None) -> None:
        self.key = key
        self._tab_by_page[key] = self.tab_index if tab is None else tab
        self.clear()
        with QSignalBlocker(self.tabs):
            titles = [tr(each.title) for each in self._pages[key].tabs] if key in self._pages else []
            if titles != [self.tabs.tabText(at) for at in range(self.tabs.count())]:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for title in titles:
                    self.tabs.addTab(title)
            self.tabs.setCurrentIndex(self.tab_index)
        self.tabs.setVisible(len(titles) > 1)
        self.tab_changed.emit()
        self.refresh()

    def clear(self) -> None:
        self._window.jobs.drop(_CHANNEL)
        self._show([])
        self._draw_next()

    def refresh(self) -> None:
        if self._window.session.data is None or not self.key:
            return self.clear()
        self._drawing, self.stopped = None, False
        self._draw_timer.stop()
        if not self._veil_timer.isActive():
            self._veil_timer.start()
        key, tab = self.key, self.tab
        if tab is None:
            self._window.jobs.start(_CHANNEL, lambda _: _page_with_views(key), self._loaded, self._failed)
            return
        page, study = self._pages[key], self._window.session.study()

        def build(progress: Progress) -> tuple[Choices, Sequence[Block]]:
            watched = study.watched(progress)
            choices: Choices = {}
            try:
                choices = page.choices(watched) if page.choices else {}
                return choices, tab.build(watched)
            except InputError as error:
                return choices, _explained(error)

        self._window.jobs.start(_CHANNEL, build, self._built, self._failed)

    def redraw(self) -> None:
        if not self._window.jobs.running(_CHANNEL):
            self._show(self.blocks)

    def _loaded(self, page: Page) -> None:
        self._pages[self.key] = page
        self.show_page(self.key)

    def _built(self, outcome: tuple[Choices, Sequence[Block]]) -> None:
        self.choices_found.emit(outcome[0])
        self._show(outcome[1])

    def _failed(self, error: Exception) -> None:
        self.stopped = True
        self._show(_explained(error))
        self._window.jobs.report_failure(error)

    def _show(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self._drawing = self.stack.filling(blocks)
        self._draw_timer.start()

    def _draw_next(self) -> None:
        drawing, self._drawing = self._drawing, None
        if drawing is not None and next(drawing, "finished") is None:
            self._drawing = drawing
            return
        self._draw_timer.stop()
        self._veil_timer.stop()
        self._veil.hide()

    def _show_veil(self) -> None:
        colour = self._window.theme.window
        self._veil.setStyleSheet(f"background: #c8{colour[1:]};")
        self._veil.resize(self._scroll.size())
        self._veil.show()
        self._veil.raise_()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._veil.resize(self._scroll.size())
