"""The import dialog. Files are read in the background at each change, so the preview is the real result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from socialink.data.project.project import Project
from socialink.data.reading.drafts import Draft, find_drafts
from socialink.data.reading.source import Source
from socialink.data.reading.vocabulary import KINDS
from socialink.errors import InputError
from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import Dialog
from socialink_gui.project.draft_view import DraftView
from socialink_gui.project.options_panel import OptionsPanel
from socialink_gui.project.profile_bar import ProfileBar
from socialink_gui.shell.widgets import button, label, show_message, tooltip

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


@dataclass(frozen=True)
class Request:
    paths: list[Path]
    sources: list[Source]
    timezone: str
    coded: bool
    # Add to the open project, rather than start a new one.
    add: bool
    student_lists: list[Path]


class ImportDialog(Dialog):
    def __init__(
        self,
        window: MainWindow,
        paths: list[Path],
        drafts: list[Draft],
        left_out: list[str],
        project: Project | None,
        chosen: Callable[[Request], object],
    ) -> None:
        super().__init__(window, tr("Import"))
        self._window, self._project, self._chosen = window, project, chosen
        self._paths: list[Path] = []
        self.drafts: list[Draft] = []
        self._reading: Draft | None = None
        self.resize(min(1180, window.width() - 40), min(660, window.height() - 40))
        self.files, self.view, self.options, self.profiles = (
            QListWidget(),
            DraftView(),
            OptionsPanel(),
            ProfileBar(),
        )
        self._left_out = label(look="muted")
        self.coded = QCheckBox(tr("Replace ids with codes"))
        self.coded.setToolTip(
            tooltip(
                tr(
                    "Students then appear as codes like SAHK74OBBR, and no real id is stored or exported. "
                    "File > Look up a student tells who is who. Untick this only if the ids are already "
                    "anonymous."
                )
            )
        )
        self.add = QCheckBox(tr("Add to the open project"))
        self.add.setChecked(project is not None)
        self.remember = QCheckBox(tr("Remember my choices"))
        self.remember.setChecked(True)
        self.remember.setToolTip(
            tooltip(tr("The next file with the same columns will be read the same way."))
        )
        self.add_files = button("", self._add_files)
        self.more = button(tr("More options"), lambda: self._side.setVisible(self.more.isChecked()))
        self.more.setCheckable(True)
        self._lay_out()
        self.finish(tr("Import"), self.add_files, self.more, self.coded, self.add, self.remember)
        self.add.setVisible(project is not None)
        for part in self.view, self.options, self.profiles:
            part.chosen.connect(self._change)
        for refusing in self.options, self.profiles:
            refusing.refused.connect(partial(show_message, self))
        self.add.toggled.connect(self._follow_project)
        self.files.currentRowChanged.connect(self._show)
        self.files.itemChanged.connect(self._update)
        self.finished.connect(self._finished)
        self._follow_project()
        self._found(paths, (drafts, left_out))

    def _lay_out(self) -> None:
        self.files.setAccessibleName(tr("Files to import"))
        self.files.setFixedWidth(210)
        self.files.setSpacing(2)
        self.files.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._side = QWidget(visible=False)
        self._side.setFixedWidth(330)
        side = QVBoxLayout(self._side)
        side.setContentsMargins(6, 0, 0, 0)
        side.addWidget(self.options)
        side.addStretch(1)
        side.addWidget(self.profiles)
        row = QHBoxLayout()
        row.setSpacing(12)
        row.addWidget(self.files)
        row.addWidget(self.view, 1)
        row.addWidget(self._side)
        self.body.addLayout(row, 1)
        self.body.addWidget(self._left_out)

    def _follow_project(self) -> None:
        """A project has codes throughout, or nowhere."""
        adding = self._project is not None and self.add.isChecked()
        self.coded.setEnabled(not adding)
        self.coded.setChecked(self._project.coded if self._project and adding else True)

    def _add_files(self) -> None:
        if paths := self._window.projects.choose_files():
            self._window.jobs.start("more files", partial(find_drafts, paths), partial(self._found, paths))

    def _found(self, paths: list[Path], found: tuple[list[Draft], list[str]]) -> None:
        drafts, left_out = found
        first = len(self.drafts)
        self._paths += paths
        self.drafts += drafts
        any_known = any(draft.batch.layout.kind for draft in drafts)
        with QSignalBlocker(self.files):
            for draft in drafts:
                wanted = draft.batch.layout.kind or draft.profile or not draft.batch.optional or not any_known
                QListWidgetItem(self.files).setCheckState(
                    Qt.CheckState.Checked if wanted else Qt.CheckState.Unchecked
                )
        self.files.setVisible(len(self.drafts) > 1)
        self._left_out.setText(" ".join([tr("Left out:"), *left_out[:2], *["…"] * (len(left_out) > 2)]))
        self._left_out.setVisible(bool(left_out))
        self.files.setCurrentRow(first)

    def _included(self) -> list[Draft]:
        return [
            draft
            for row, draft in enumerate(self.drafts)
            if self.files.item(row).checkState() == Qt.CheckState.Checked
        ]

    def _show(self) -> None:
        draft = self.drafts[self.files.currentRow()]
        for part in self.view, self.options, self.profiles:
            part.show_draft(draft)
        self._update()

    def _change(self, draft: Draft) -> None:
        row = self.files.currentRow()
        self.drafts = [*self.drafts[:row], draft, *self.drafts[row + 1 :]]
        with QSignalBlocker(self.files):
            self.files.item(row).setCheckState(Qt.CheckState.Checked)
        self._show()

    def _update(self) -> None:
        """Bring the list and the Import button up to date, and read whatever is next."""
        with QSignalBlocker(self.files):
            for row, draft in enumerate(self.drafts):
                kind = (
                    tr(KINDS[draft.batch.layout.kind].title)
                    if draft.batch.layout.kind
                    else tr("Not recognised")
                )
                state = (
                    tr("{kind}: needs your help", kind=kind)
                    if draft.problem and draft.batch.layout.kind
                    else kind
                )
                self.files.item(row).setText(f"{draft.batch.label}\n{state}")
                self.files.item(row).setToolTip(tooltip(draft.batch.label))
        included = self._included()
        kinds = {draft.batch.layout.kind for draft in included}
        kinds |= {source.kind for source in self._project.sources} if self._project else set()
        self.add_files.setText(
            tr("Add files…") if "students" in kinds else tr("Add a class list or more files…")
        )
        self.remember.setVisible(any(draft.lasting_options() for draft in included))
        self.main_button.setEnabled(bool(included) and all(draft.source for draft in included))
        waiting = [draft for draft in [self.drafts[self.files.currentRow()], *included] if draft.pending]
        if waiting and not any(self._reading is draft for draft in self.drafts):
            self._reading = waiting[0]
            self._window.jobs.start("preview", waiting[0].tried, partial(self._tried, waiting[0]), quiet=True)

    def _tried(self, before: Draft, after: Draft) -> None:
        self.drafts = [after if draft is before else draft for draft in self.drafts]
        self.drafts = [draft.answered_like(self.drafts) for draft in self.drafts]
        current = self.drafts[self.files.currentRow()]
        unsolved = [draft for draft in self._included() if draft.problem]
        if after.problem and after in unsolved and current.source and not self._side.isVisible():
            self.files.setCurrentRow(self.drafts.index(after))
        else:
            self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in a field applies that field; it must not import what was read before the change.
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not self._side.isAncestorOf(
            self.focusWidget()
        ):
            super().keyPressEvent(event)

    def _finished(self, accepted: int) -> None:
        for part in self.view, self.options, self.profiles:
            part.blockSignals(True)
        for channel in "preview", "more files":
            self._window.jobs.drop(channel)
        included, self.drafts = self._included(), []
        if accepted:
            timezone = next(filter(None, (draft.options.timezone for draft in included)), "")
            sources = [draft.source for draft in included if draft.source]
            lists = [draft.batch.sheets for draft in included if draft.batch.layout.kind == "students"]
            paths = sorted({sheet.path for sheets in lists for sheet in sheets})
            if self.remember.isChecked():
                self._remember(included)
            self._chosen(
                Request(self._paths, sources, timezone, self.coded.isChecked(), self.add.isChecked(), paths)
            )

    def _remember(self, drafts: list[Draft]) -> None:
        try:
            for draft in drafts:
                draft.remember()
        except InputError as error:
            self._window.say(str(error))
