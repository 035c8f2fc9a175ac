"""The window's state: the open data, the settings, and their undo history."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from socialink.errors import InputError, MissingData
from socialink.parameters import Parameters, Settings
from socialink.progress import Progress, StageCache
from socialink_gui.actions import Action, Edit, Go, steps_of
from socialink_gui.i18n import tr

if TYPE_CHECKING:
    from socialink.data.dataset import Dataset
    from socialink.study import Study

# Changes to the same parameters this close together, as from a slider, undo as one.
_MERGE_SECONDS = 0.6


class _Step(QUndoCommand):
    def __init__(
        self, session: Session, before: list[Parameters], after: list[Parameters], text: str
    ) -> None:
        super().__init__(text)
        self._session, self._before, self.after = session, before, after
        self.made = time.monotonic()

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if (
            not isinstance(other, _Step)
            or other.text() != self.text()
            or other.made - self.made > _MERGE_SECONDS
        ):
            return False
        if list(map(type, other.after)) != list(map(type, self.after)):
            return False
        self.after, self.made = other.after, other.made
        return True

    def redo(self) -> None:
        self._session.store(self.after)

    def undo(self) -> None:
        self._session.store(self._before)


class Session(QObject):
    # A different project; then any change of data, including that; then a change of settings.
    opened = Signal()
    data_changed = Signal()
    settings_changed = Signal()
    page_requested = Signal(str, int)
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.data: Dataset | None = None
        self.settings = Settings()
        self.history = QUndoStack(self)
        self.history.setUndoLimit(200)
        self._cache = StageCache()

    def open(self, data: Dataset | None, settings: Settings | None = None) -> None:
        """Show another project, or with None, the start page."""
        self.replace_data(data, settings or Settings())
        self.opened.emit()

    def replace_data(self, data: Dataset | None, settings: Settings | None = None) -> None:
        """Show the same project's changed data. New `settings` also clear the undo history."""
        if data is None or self.data is None or data.tables() != self.data.tables():
            self._cache = StageCache()
        self.data = data
        if settings is not None:
            self.settings = settings
            self.history.clear()
        self.data_changed.emit()

    def study(self) -> Study:
        """The present state. Take it on the interface thread, and hand it to a job with `watched`."""
        from socialink.study import Study

        if self.data is None:
            raise MissingData(tr("Import some files or open a sample first."))
        return Study(self.data, self.settings, Progress(cache=self._cache))

    def store(self, groups: list[Parameters]) -> None:
        self.settings = self.settings.using(*groups)
        self.settings_changed.emit()

    def apply(self, action: Action) -> None:
        steps = steps_of(action)
        self._edit([step for step in steps if isinstance(step, Edit)])
        for step in steps:
            if isinstance(step, Go):
                self.page_requested.emit(step.page, step.tab)

    def _edit(self, edits: list[Edit]) -> None:
        before = {edit.group: self.settings.get(edit.group) for edit in edits}
        after = dict(before)
        try:
            for edit in edits:
                after[edit.group] = replace(after[edit.group], **edit.values)
        except InputError as error:
            self.refused.emit(str(error))
            return
        if after != before:
            names = [tr(edit.group.declarations()[name].label) for edit in edits for name in edit.values]
            text = ", ".join(names) if len(names) < 3 else tr("settings")
            self.history.push(_Step(self, list(before.values()), list(after.values()), text))
