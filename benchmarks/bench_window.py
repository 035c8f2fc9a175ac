"""The window at the paper's scale.

A simulated campus of 9,353 students over 145 days is opened in the real window, drawn off screen. Each time
runs from the action until the page is drawn. The stall is the longest gap seen by a 5 ms timer on the
interface thread during that action. Kernels are compiled beforehand, on the small sample.
"""

import gc
import os
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Qt, QTimer

from benchmarks.inputs import campus_files
from socialink.data.reading.files import read
from socialink.data.scope import Scope
from socialink.samples import load_sample
from socialink.ties.parameters import TieParameters
from socialink_gui.actions import Edit
from socialink_gui.pages import load_page
from socialink_gui.report.writing import write_report
from socialink_gui.shell.chart_view import ChartView
from tests.driving import closed, opened_window, pause, settle, show

PAGES = ("overview", "ties", "groups", "students", "behaviour", "patterns")


class Watch:
    def __init__(self, window):
        self.window, self.rows = window, []
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def _tick(self):
        now = time.perf_counter()
        self._stall, self._last = max(self._stall, now - self._last), now

    def measure(self, name, action, target=None):
        self._stall, self._last = 0.0, (start := time.perf_counter())
        self._timer.start()
        action()
        settle(self.window)
        seconds = time.perf_counter() - start
        pause(20)
        self._timer.stop()
        self.rows.append((name, seconds, target, self._stall))

    def table(self):
        rows, self.rows = self.rows, []
        return pd.DataFrame(rows, columns=["Action", "Seconds", "Target", "Longest stall, s"]).astype(
            {"Target": float}
        )


def change(window, **values):
    return partial(window.session.apply, Edit(TieParameters, values))


def pan(window):
    surface = next(view for view in window.page_view.findChildren(ChartView) if view.isVisible()).surface
    frames = []
    for _ in range(20):
        start = time.perf_counter()
        surface.canvas.view.translateBy(x=0.5)
        surface.viewport().repaint()
        frames.append(time.perf_counter() - start)
    return sum(frames) / len(frames)


def cancel_delay(window, gamma, after):
    change(window, gamma=gamma)()
    pause(after)
    start = time.perf_counter()
    window.status.cancel.click()
    while window.jobs.working():
        pause(2)
    return time.perf_counter() - start


def report(window, folder, scope):
    study = window.session.study().using(scope)

    def work(progress):
        write_report(
            study.watched(progress), folder / "r.pdf", lambda job: window.jobs.on_interface(job, progress)
        )

    window.jobs.start("report", work, lambda _: None)


def measure(window, folder):
    files = campus_files()
    data = read(files.checkins, students=files.students, places=files.places)
    show(window, load_sample("campus"))
    for page in PAGES:
        for tab in range(len(load_page(page).tabs)):
            show(window, page=page, tab=tab)
    change(window, method="seba")()
    show(window, page="groups")
    gc.freeze()
    watch = Watch(window)

    def open_groups():
        window.session.open(data)
        window.go("groups", 0)

    watch.measure("Whole-campus graph, from the opened data", open_groups, 5)
    watch.rows.append(("One frame while panning it", pan(window), None, float("nan")))
    watch.measure("School report", partial(report, window, folder, Scope()), 15)
    first_class = data.students.names("class")[0]
    watch.measure("Class report", partial(report, window, folder, Scope(school_class=first_class)), 3)
    show(window, page="ties")
    watch.measure("Change γ, default method", change(window, gamma=4.5), 3)
    watch.measure("Switch to S-EBA", change(window, method="seba"), 3)
    for name, values, target in (
        ("α", {"alpha": 0.3}, 0.2),
        ("γ", {"gamma": 4}, 3),
        ("q", {"q": 0.3}, 3),
        ("p", {"p": 20}, 3),
    ):
        watch.measure(f"Change {name}, table", change(window, **values), target)
    for beta, (name, page, tab) in enumerate((("heatmap", "ties", 2), ("graph", "groups", 0)), 6):
        show(window, page=page, tab=tab)
        watch.measure(f"Change β, {name}", change(window, beta=beta / 10), 0.2)
    worst = max(cancel_delay(window, 6 + turn, after) for turn, after in enumerate((50, 150, 300, 600, 900)))
    watch.rows.append(("Cancel, until the threads stop (worst of 5)", worst, 0.2, float("nan")))
    actions = watch.table()
    show(window, data)
    for page in PAGES:
        for number, tab in enumerate(load_page(page).tabs):
            watch.measure(f"{page.capitalize()}: {tab.title}", partial(window.go, page, number))
    return {"Actions": actions, "First visit to each tab, in order": watch.table().drop(columns="Target")}


def run():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SOCIALINK_HOME"] = folder
        window = opened_window()
        try:
            return measure(window, Path(folder))
        finally:
            closed(window)
