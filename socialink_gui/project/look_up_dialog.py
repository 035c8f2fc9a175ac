"""Finding a student by real id, and erasing one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from socialink.data.project.project import Project
from socialink.errors import InputError
from socialink_gui.actions import select_student
from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import Dialog, ask
from socialink_gui.shell.widgets import button, label

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


class LookUpDialog(Dialog):
    def __init__(self, window: MainWindow, project: Project) -> None:
        super().__init__(window, tr("Look up a student"))
        self._window, self._project, self._student = window, project, ""
        self.setMinimumWidth(480)
        self.field = QLineEdit(placeholderText=tr("Student number, card number or code"))
        self.field.setAccessibleName(tr("Student number, card number or code"))
        self.answer = label(look="lead")
        self.answer.setMinimumHeight(44)
        coded = tr("This project shows codes in place of ids. What you type here is not stored.")
        self.body.addWidget(label(coded if project.coded else tr("Type any of the student's ids.")))
        self.body.addWidget(self.field)
        self.body.addWidget(self.answer)
        self.erase_button = button(tr("Erase this student…"), self._confirm)
        self.finish(tr("Show this student"), self.erase_button)
        self.field.textChanged.connect(self._search)
        self.accepted.connect(lambda: window.session.apply(select_student(self._student)))
        self.finished.connect(lambda _: window.jobs.drop("look up"))
        self._show("", "")

    def _show(self, student: str, text: str) -> None:
        self._student = student
        self.answer.setText(text)
        self.main_button.setEnabled(bool(student))
        self.erase_button.setEnabled(bool(student))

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

    def _failed(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._show("", str(error))
        else:
            self._window.jobs.report_failure(error)

    def _confirm(self) -> None:
        question = tr(
            "Erase every record of {student} from this project and its saved file, and keep them out of "
            "later "
            "imports? This cannot be undone. Reports and copies that you made earlier are not changed.",
            student=self._student,
        )
        ask(self, question, {tr("Erase"): self._erase}, safe=True)

    def _erase(self) -> None:
        self._window.projects.erase(self._student)
        self.reject()
