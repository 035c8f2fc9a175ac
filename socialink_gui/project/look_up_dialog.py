"""Finding a student by real id or by code, and erasing one."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit

from socialink.data.project.identifying import identify
from socialink.data.project.project import Project
from socialink.data.scope import Scope
from socialink.errors import InputError
from socialink_gui.actions import select_student
from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import Dialog, ask
from socialink_gui.shell.widgets import button, label, tooltip

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow

_LONGEST_ROW = 280


class LookUpDialog(Dialog):
    def __init__(self, window: MainWindow, project: Project) -> None:
        super().__init__(window, tr("Look up a student"))
        self._window, self._project, self._student = window, project, ""
        self.setMinimumWidth(640)
        self.field = QLineEdit(placeholderText=tr("Student number, card number or code"))
        self.field.setAccessibleName(tr("Student number, card number or code"))
        self.answer = label(look="lead")
        coded = tr("Type an id to find its code, or a code to find who it is. Nothing here is stored.")
        self.body.addWidget(label(coded if project.coded else tr("Type any of the student's ids.")))
        self.body.addWidget(self.field)
        self.body.addWidget(self.answer)
        self.row = label()
        self.row.setMinimumHeight(60)
        self.row.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.body.addWidget(self.row)
        self.erase_button = button(tr("Erase this student…"), self._confirm)
        self.who_button = button(tr("Find the name in my list…"), self._choose_list)
        self.who_button.setToolTip(
            tooltip(tr("Choose your student list to see this student's row in it. Nothing is stored."))
        )
        self.finish(tr("Show this student"), self.who_button, self.erase_button)
        self.field.textChanged.connect(self._search)
        self.accepted.connect(lambda: window.session.apply(select_student(self._student)))
        self.finished.connect(lambda _: window.jobs.drop("look up"))
        self._show("", "")
        self.field.setText(window.session.settings.get(Scope).student)
        self.field.selectAll()

    def _show(self, student: str, text: str) -> None:
        self._student = student
        self.answer.setText(text)
        self.row.setText("")
        for each in self.main_button, self.who_button, self.erase_button:
            each.setEnabled(bool(student))

    def _search(self, typed: str) -> None:
        self._show("", "")
        self._window.jobs.drop("look up")
        if typed.strip():
            project = self._project
            self._window.jobs.start(
                "look up", lambda _: project.look_up(typed), self._found, self._failed, quiet=True
            )

    def _found(self, student: str) -> None:
        self._show(student, tr("In this project the student is {student}.", student=student))
        self._identify()

    def _choose_list(self) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self, tr("Choose your student list"), str(self._window.export_folder)
        )
        if name:
            self._window.projects.document.student_list = Path(name)
            self._identify()

    def _identify(self) -> None:
        def show(row: dict[str, str]) -> None:
            self.row.setText(" · ".join(f"{name}: {cell}" for name, cell in row.items())[:_LONGEST_ROW])

        if path := self._window.projects.document.student_list:
            find = partial(identify, self._project, self._student, path)
            self._window.jobs.start("look up", find, show, self._failed, quiet=True)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, InputError):
            (self.row if self._student else self.answer).setText(str(error))
        else:
            self._window.jobs.report_failure(error)

    def _confirm(self) -> None:
        question = tr(
            "Erase every record of {student} from this project and its saved file, and keep them out of "
            "later imports? This cannot be undone. Reports and copies that you made earlier are not "
            "changed.",
            student=self._student,
        )
        ask(self, question, {tr("Erase"): self._erase}, safe=True)

    def _erase(self) -> None:
        self._window.projects.erase(self._student)
        self.reject()
