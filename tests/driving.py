"""Driving the real window, from tests, benchmarks and scripts."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from socialink_gui.blocks import flattened
from socialink_gui.launch import application
from socialink_gui.shell.window import MainWindow


def opened_window():
    application(on_screen=False).setStyle("Fusion")
    window = MainWindow()
    window.show()
    return window


def closed(window):
    window.projects.may_close = lambda: True
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def pause(milliseconds):
    """Run the event loop. Unlike QTest.qWait, this lets background jobs have the interpreter."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def settle(window, seconds=200):
    """Wait until every job is done and the page is drawn."""
    deadline = time.monotonic() + seconds
    pause(1)
    while window.busy:
        assert time.monotonic() < deadline, "the window is still busy"
        pause(2)
    pause(1)


def show(window, data=None, page=None, tab=0):
    """Open `data` and a tab, and return that tab's blocks, rows and columns unpacked."""
    if data is not None:
        window.session.open(data)
    if page:
        window.go(page, tab)
    settle(window)
    return list(flattened(window.page_view.blocks))


def control(window, group, name):
    """The side panel's input widget for a parameter."""
    return window.side_panel.entries[group, name].control.field


def screenshot(window, path):
    settle(window)
    pause(50)
    window.grab().save(str(path))
