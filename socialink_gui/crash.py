"""Unexpected errors: a dialog, and a log that holds no student data.

An error's message, its file paths and its variables can all hold ids. So a report is put together from the
program's own names alone: the kind of error, and the module, function and line of each step that led to it.
"""

import platform
import sys
import threading
import traceback
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from socialink import __version__
from socialink.data.folders import user_folder
from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import Dialog
from socialink_gui.shell.widgets import button, label

_REPORTS_KEPT = 20
_STEPS_KEPT = 60


def describe(error: BaseException) -> str:
    """Where `error` and the errors behind it arose, with nothing that came from a user."""
    lines = [f"Socialink {__version__}, Python {platform.python_version()}, {sys.platform}"]
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) is not None and cause not in chain:
        chain.append(cause)
    for each in chain:
        lines.append("Caused by " * (each is not error) + f"{type(each).__module__}.{type(each).__name__}")
        steps = list(traceback.walk_tb(each.__traceback__))[-_STEPS_KEPT:]
        lines += [
            f"  {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_name}"
            for frame, line in reversed(steps)
        ]
    return "\n".join(lines)


def write_log(report: str) -> Path | None:
    """Add to the log of the latest reports. Returns None if it cannot be written, as on a full disk."""
    try:
        log = user_folder() / "crash.log"
        earlier = log.read_text("utf-8", "replace").strip().split("\n\n") if log.exists() else []
        reports = [*earlier, f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{report}"]
        log.write_text("\n\n".join(reports[-_REPORTS_KEPT:]) + "\n", "utf-8")
    except OSError:
        return None
    return log


class CrashDialog(Dialog):
    def __init__(self, parent: QWidget, report: str, log: Path | None, out_of_memory: bool) -> None:
        super().__init__(parent, "Socialink")
        self.resize(640, 420)
        if out_of_memory:
            lead, advice = (
                tr("The computer ran out of memory."),
                tr("Close other programs, or use fewer days."),
            )
        else:
            lead, advice = tr("Something went wrong in Socialink."), tr("It is not your fault.")
        self.body.addWidget(label(lead, "heading"))
        self.body.addWidget(
            label(advice + " " + tr("The last step was not finished. Save your work, then try again."))
        )
        self.body.addWidget(
            label(tr("This report helps to mend it. It holds no student data, and is not sent."))
        )
        self.details = QPlainTextEdit(report, readOnly=True)
        self.details.setAccessibleName(tr("Report"))
        self.body.addWidget(self.details, 1)
        where = label(tr("Saved in {path}", path=log) if log else tr("It could not be saved."), "muted")
        where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body.addWidget(where)
        copy = button(tr("Copy the report"), lambda: QApplication.clipboard().setText(report))
        self.finish(tr("Close"), copy, cancel=False)


class CrashReporter(QObject):
    """Takes over the errors that nothing caught, on any thread."""

    _caught = Signal(str, object, bool)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._latest = ""
        self._log: Path | None = None
        self._dialog: CrashDialog | None = None
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch
        threading.excepthook = self._catch_in_thread

    def _catch_in_thread(self, failure: threading.ExceptHookArgs) -> None:
        if failure.exc_value is not None:
            self._catch(failure.exc_type, failure.exc_value, failure.exc_traceback)

    def _catch(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            return QApplication.exit(130)
        # Only to a terminal: a desktop would keep the message in its own log.
        if sys.stderr is not None and sys.stderr.isatty():
            traceback.print_exception(kind, error, trace)
        report = describe(error)
        # An error while painting repeats many times a second.
        if report != self._latest:
            self._latest, self._log = report, write_log(report)
        self._caught.emit(report, self._log, isinstance(error, MemoryError))

    def _show(self, report: str, log: Path | None, out_of_memory: bool) -> None:
        if self._dialog is None:
            self._dialog = CrashDialog(
                QApplication.activeModalWidget() or self._window, report, log, out_of_memory
            )
            self._dialog.destroyed.connect(self._forget)
            # Not modal, so that work can be saved even if the error keeps coming.
            self._dialog.show()

    def _forget(self) -> None:
        self._dialog = None
