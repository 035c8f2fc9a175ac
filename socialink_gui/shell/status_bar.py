"""The bottom of the window: progress and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from socialink_gui.i18n import tr
from socialink_gui.shell.jobs import Jobs
from socialink_gui.shell.widgets import button, label

_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.setFixedHeight(30)
        self._doing = label(look="muted", wrap=False)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(200, 10)
        self.cancel = button(tr("Cancel"), jobs.cancel)
        for widget in (self._doing, self._bar, self.cancel):
            self.addPermanentWidget(widget)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._update)
        jobs.changed.connect(self._jobs_changed)
        self._update()

    def _jobs_changed(self) -> None:
        if self._jobs.status() is None:
            self._timer.stop()
            self._update()
        elif not self._timer.isActive():
            self._timer.start()

    def _update(self) -> None:
        status = self._jobs.status()
        for widget in (self._doing, self._bar, self.cancel):
            widget.setVisible(status is not None)
        if status:
            doing, finished = status
            self._doing.setText(tr(doing) if doing else tr("Working"))
            self._bar.setMaximum(0 if finished is None else _STEPS)
            self._bar.setValue(round((finished or 0) * _STEPS))
