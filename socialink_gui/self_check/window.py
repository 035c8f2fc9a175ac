"""Every tab of every page on every sample, and the dialogs, in the real window drawn off screen."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QTextBrowser

from socialink.samples import SAMPLES, write_sample
from socialink_gui.about import show_about
from socialink_gui.actions import Edit, select_student
from socialink_gui.blocks import Button, Note, flattened
from socialink_gui.launch import application
from socialink_gui.pages import PAGE_TITLES, load_page
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.picture import PICTURE_FORMATS, picture
from socialink_gui.project.import_dialog import ImportDialog
from socialink_gui.project.look_up_dialog import LookUpDialog
from socialink_gui.project.sources_dialog import SourcesDialog
from socialink_gui.self_check.checks import Check, expect
from socialink_gui.shell.guide import show_guide
from socialink_gui.shell.window import MainWindow


def pause(milliseconds: int) -> None:
    """Run the event loop. Unlike QTest.qWait, this lets background jobs have the interpreter."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def settle(window: MainWindow, seconds: float = 600) -> None:
    """Wait until every job is done and the page is drawn."""
    deadline = time.monotonic() + seconds
    pause(1)
    while window.busy:
        expect(time.monotonic() < deadline, "The window is still busy.")
        pause(5)
    pause(1)


class Tour:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        # By page: the tabs that have shown a result.
        self._filled: dict[str, set[str]] = {page: set() for page in PAGE_TITLES}

    def open_sample(self, name: str) -> None:
        window = self._window
        window.session.open(None)
        window.start_page.samples[name].click()
        settle(window)
        data = window.session.data
        expect(data is not None, "The sample did not open.")
        window.session.apply(select_student(data.people()[0]) if data else None)

    def visit(self, page: str) -> None:
        window = self._window
        for number, tab in enumerate(load_page(page).tabs):
            window.go(page, number)
            settle(window)
            if not self._has_result():
                self._accept_offers()
            window.grab()
            expect(not window.page_view.stopped, f"The tab {tab.title} failed.")
            if self._has_result():
                self._filled[page].add(tab.title)

    def _has_result(self) -> bool:
        """A tab that lacks its data only says so."""
        return any(not isinstance(block, Note | Button) for block in flattened(self._window.page_view.blocks))

    def _accept_offers(self) -> None:
        """Some analyses wait until a button turns them on."""
        for block in list(flattened(self._window.page_view.blocks)):
            if isinstance(block, Button) and isinstance(block.action, Edit):
                self._window.session.apply(block.action)
        settle(self._window)

    def all_filled(self) -> None:
        empty = [
            f"{PAGE_TITLES[page]}: {tab.title}"
            for page, filled in self._filled.items()
            for tab in load_page(page).tabs
            if tab.title not in filled
        ]
        expect(not empty, f"No sample gave a result on {', '.join(empty)}.")

    def export_chart(self) -> None:
        self._window.go("overview", 0)
        settle(self._window)
        chart = next(block for block in flattened(self._window.page_view.blocks) if isinstance(block, Chart))
        for kind in PICTURE_FORMATS:
            expect(kind.encode() in picture(chart, kind)[:400].lower(), f"No {kind} picture was made.")

    def _dialog(self, kind: type[QDialog]) -> QDialog:
        settle(self._window)
        shown = [dialog for dialog in self._window.findChildren(kind) if dialog.isVisible()]
        expect(shown, f"{kind.__name__} did not open.")
        shown[0].grab()
        return shown[0]

    def import_files(self) -> None:
        write_sample("campus", "to-import")
        self._window.projects.open_paths([Path("to-import")])
        self._dialog(ImportDialog).accept()
        settle(self._window)
        self._window.projects.show_sources()
        self._dialog(SourcesDialog).reject()
        self._window.projects.look_up()
        self._dialog(LookUpDialog).reject()

    def guide(self, name: str) -> None:
        dialog = show_guide(self._window, name)
        dialog.grab()
        expect(any(each.toPlainText() for each in dialog.findChildren(QTextBrowser)), "The guide is missing.")
        dialog.close()

    def about(self) -> None:
        dialog = show_about(self._window)
        settle(self._window)
        texts = [each.toPlainText() for each in dialog.findChildren(QPlainTextEdit)]
        dialog.close()
        expect(any("PySide6" in text for text in texts), "The licence notices are missing.")


def _unless_about_size_hints(_kind: object, _place: object, message: str) -> None:
    if "propagateSizeHints" not in message:
        print(message)


def checks() -> Iterator[Check]:
    application(on_screen=False)
    # Off screen, Qt remarks on every dialog that it has no window manager.
    usual = qInstallMessageHandler(_unless_about_size_hints)
    window = MainWindow()
    window.show()
    tour = Tour(window)
    try:
        for name in SAMPLES:
            yield f"open the {name} sample", partial(tour.open_sample, name)
            for page, title in PAGE_TITLES.items():
                yield f"{title} page on the {name} sample", partial(tour.visit, page)
        yield "every tab showed a result", tour.all_filled
        yield "import in the window", tour.import_files
        yield "export a chart", tour.export_chart
        for name in ("staff", "privacy"):
            yield f"{name} guide", partial(tour.guide, name)
        yield "About", tour.about
    finally:
        window.projects.document.open(None)
        settle(window)
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        qInstallMessageHandler(usual)
