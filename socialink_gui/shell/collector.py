"""Garbage collection on the interface thread only: a Qt object freed by a job's thread crashes the app."""

import gc

from PySide6.QtCore import QObject, QTimer


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        counts, limits = gc.get_count(), gc.get_threshold()
        due = [
            generation
            for generation in range(3)
            if limits[generation] and counts[generation] > limits[generation]
        ]
        if due:
            gc.collect(max(due))

    def stop(self) -> None:
        self._timer.stop()
        gc.enable()
