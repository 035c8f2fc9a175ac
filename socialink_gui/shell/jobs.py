"""Background work. A new job cancels the one before it on its channel, so a stale result cannot arrive."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from socialink.errors import OUT_OF_MEMORY, Cancelled, InputError
from socialink.progress import Progress

Result = TypeVar("Result")


@dataclass(eq=False)
class _Job:
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    quiet: bool
    status: tuple[str, float | None] = ("", None)
    progress: Progress = field(default_factory=Progress)


class Jobs(QObject):
    changed = Signal()
    refused = Signal(str)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: dict[str, _Job] = {}
        self._threads: list[threading.Thread] = []
        self._closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        channel: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Exception], object] | None = None,
        quiet: bool = False,
    ) -> None:
        """Run `work` on a thread, then `done` or `failed` on the interface thread.

        `failed` gets `Cancelled` if the user cancels, and neither is called if a newer job takes over.
        A `quiet` job shows no progress, and Cancel leaves it alone.
        """
        if self._closed:
            return
        self.drop(channel)
        job = self._running[channel] = _Job(done, failed or self.report_failure, quiet)
        job.progress = Progress(lambda *status: setattr(job, "status", status))
        thread = threading.Thread(target=self._run, args=(channel, job, work), name=f"socialink-{channel}")
        self._threads = [each for each in self._threads if each.is_alive()] + [thread]
        thread.start()
        self.changed.emit()

    def _run(self, channel: str, job: _Job, work: Callable[[Progress], object]) -> None:
        outcome: tuple[Callable[[Any], object], object]
        try:
            outcome = job.done, work(job.progress)
        except MemoryError:
            outcome = job.failed, InputError(OUT_OF_MEMORY)
        except Exception as error:
            outcome = job.failed, error
        self._posted.emit(lambda: self._finish(channel, job, *outcome))

    def _call(self, function: Callable[[], None]) -> None:
        function()

    def _finish(self, channel: str, job: _Job, deliver: Callable[[Any], object], outcome: object) -> None:
        if self._running.get(channel) is job:
            del self._running[channel]
            try:
                deliver(outcome)
            finally:
                self.changed.emit()

    def report_failure(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.refused.emit(str(error))
        elif not isinstance(error, Cancelled):
            sys.excepthook(type(error), error, error.__traceback__)

    def on_interface(self, function: Callable[[], Result], progress: Progress) -> Result:
        """From a job: run `function` on the interface thread, and wait for its result."""
        future: Future[Result] = Future()

        def run() -> None:
            try:
                progress.check()
                future.set_result(function())
            except Exception as error:
                future.set_exception(error)

        self._posted.emit(run)
        while not wait([future], timeout=0.05).done:
            progress.check()
        return future.result()

    def drop(self, channel: str) -> None:
        """Stop a channel's job without telling its owner."""
        if job := self._running.pop(channel, None):
            job.progress.cancel()
            self.changed.emit()

    def cancel(self) -> None:
        for channel, job in list(self._running.items()):
            if not job.quiet:
                self.drop(channel)
                job.failed(Cancelled())

    def running(self, channel: str | None = None) -> bool:
        return channel in self._running if channel else bool(self._running)

    def working(self) -> bool:
        """Whether any thread is alive, even one whose job was cancelled."""
        return any(thread.is_alive() for thread in self._threads)

    def status(self) -> tuple[str, float | None] | None:
        """What the newest job is doing and how far it is; None when there is nothing to show."""
        return next((job.status for job in reversed(self._running.values()) if not job.quiet), None)

    def close(self) -> None:
        self._closed = True
        for channel in list(self._running):
            self.drop(channel)
        for thread in self._threads:
            thread.join()
