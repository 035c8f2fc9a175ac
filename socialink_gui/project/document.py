"""The open project: where it is saved, whether it has changed, and its recovery file."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from socialink.parameters import Settings
from socialink.progress import Progress
from socialink_gui.i18n import tr
from socialink_gui.project.recovery import Recovery

if TYPE_CHECKING:
    from socialink.data.dataset import Dataset
    from socialink.data.project.project import Project
    from socialink_gui.shell.window import MainWindow

_RECOVERY_MILLISECONDS = 10_000
_RECENT = 8


def _work_in(settings: Settings) -> object:
    """The settings that are worth a prompt: not the page on show, nor the filters above it."""
    return json.loads(
        json.dumps(
            {key: values for key, values in settings.values.items() if key not in ("window", "scope")},
            default=str,
        )
    )


class Document:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._session = window, window.session
        self.path: Path | None = None
        self.passphrase = ""
        # The lists in which codes are looked up. They are remembered only while this project is open.
        self.student_lists: list[Path] = []
        self._project: Project | None = None
        self._data: Dataset | None = None
        self._saved: Project | None = None
        self._saved_work: object = None
        self._recovery: Recovery | None = None
        self._edits = 0
        self._timer = QTimer(window, singleShot=True, interval=_RECOVERY_MILLISECONDS)
        self._timer.timeout.connect(self.write_recovery)
        self._session.data_changed.connect(self._data_changed)
        self._session.settings_changed.connect(self._changed)

    @property
    def project(self) -> Project | None:
        """The open project. Its settings may be behind the session's; `snapshot` has both."""
        return self._project

    def snapshot(self) -> Project:
        assert self._project is not None
        return replace(self._project, settings=self._session.settings)

    @property
    def data_is_saved(self) -> bool:
        return self.path is not None and self._project is self._saved

    @property
    def modified(self) -> bool:
        if self._project is not self._saved:
            return True
        return self.path is not None and _work_in(self._session.settings) != self._saved_work

    def open(
        self, project: Project | None, path: Path | None = None, passphrase: str = "", saved: bool = True
    ) -> None:
        """Show another project, whose data has been assembled."""
        self.drop_recovery()
        self._window.jobs.drop("summary")
        self.path, self.passphrase, self.student_lists = path, passphrase, []
        self._project, self._data = project, project.dataset() if project else None
        self._saved, self._saved_work = project if saved else None, project and _work_in(project.settings)
        self._session.open(self._data, project.settings if project else None)
        if path:
            self._remember(path)

    def change(self, project: Project, settings: Settings | None = None) -> None:
        self._project, self._data = project, project.dataset()
        self._session.replace_data(self._data, settings)

    def edit(
        self, change: Callable[[Project, Progress], Project], then: Callable[[], object] | None = None
    ) -> None:
        """Apply a change in the background. If the project changes meanwhile, it is applied again."""
        started, before = self._project, self.snapshot()

        def work(progress: Progress) -> Project:
            project = change(before, progress)
            project.assembly(progress)
            return project

        def done(project: Project) -> None:
            if self._project is started:
                self.change(project, None if project.settings is before.settings else project.settings)
                if then:
                    then()
            elif self._is_open(before):
                self.edit(change, then)

        self._edits += 1
        self._window.jobs.start(f"edit {self._edits}", work, done)

    def _is_open(self, project: Project) -> bool:
        """Whether the open project is this one or a change of it. Each project has its own salt."""
        return self._project is not None and self._project.erased.salt == project.erased.salt

    @property
    def busy(self) -> bool:
        return any(map(self._window.jobs.running, ("save", f"edit {self._edits}")))

    def _data_changed(self) -> None:
        data = self._session.data
        if data is not self._data:
            # Data that was put straight into the session, such as a sample, has nothing to lose.
            from socialink.data.project.project import Project

            self.drop_recovery()
            self._data, self.path, self.passphrase, self.student_lists = data, None, "", []
            self._project = self._saved = Project.of(data) if data else None
        self._changed()

    def _changed(self) -> None:
        if self._project is None:
            self._window.setWindowTitle("Socialink")
        else:
            unnamed = tr("Simulated sample") if self._project.simulated else tr("Unsaved project")
            self._window.setWindowTitle(f"{self.path.stem if self.path else unnamed}[*] – Socialink")
        self._window.setWindowModified(self.modified)
        if not self.modified:
            self.drop_recovery()
        elif not self._timer.isActive():
            self._timer.start()

    def save(self, path: Path, passphrase: str, then: Callable[[], object] | None = None) -> None:
        project, snapshot = self._project, self.snapshot()

        def write(progress: Progress) -> None:
            from socialink.data.project.storage import save_project

            save_project(snapshot, path, passphrase, progress)

        def written(_: None) -> None:
            self._remember(path)
            self._window.say(tr("Saved {name}", name=path.name))
            if self._is_open(snapshot):
                self.drop_recovery()
                self.path, self.passphrase = path, passphrase
                self._saved, self._saved_work = project, _work_in(snapshot.settings)
                self._changed()
            if then:
                then()

        self._window.jobs.start("save", write, written)

    def write_recovery(self) -> None:
        if not self.modified or self._project is None:
            return
        if self._window.jobs.running("recovery"):
            return self._timer.start()
        recovery = self._recovery = self._recovery or Recovery()
        state = self.snapshot(), self.path, self.passphrase
        self._window.jobs.start(
            "recovery",
            lambda progress: recovery.write(*state, progress),
            lambda _: None,
            lambda error: self._window.say(tr("No recovery file could be kept. {cause}", cause=error)),
            quiet=True,
        )

    def adopt_recovery(self, recovery: Recovery) -> None:
        self._recovery = recovery

    def drop_recovery(self) -> None:
        self._timer.stop()
        if self._recovery:
            self._window.jobs.drop("recovery")
            self._recovery.discard()
            self._recovery = None

    def _listed(self) -> list[str]:
        return json.loads(str(self._window.preferences.value("recent_projects", "[]")))

    def recent(self) -> list[Path]:
        return [path for path in map(Path, self._listed()) if path.is_file()]

    def _remember(self, path: Path) -> None:
        self._window.export_folder = path.resolve().parent
        names = list(dict.fromkeys([str(path.resolve()), *self._listed()]))
        self._window.preferences.setValue("recent_projects", json.dumps(names[:_RECENT]))
