"""Finding a student by name, real id or code, and erasing one."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QFileDialog, QHBoxLayout, QLineEdit

from socialink.data.project.identifying import Roster
from socialink.data.project.project import Project, WasErased
from socialink.data.reading.source import in_brief
from socialink.data.scope import Scope
from socialink.errors import InputError
from socialink_gui.actions import select_student
from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import Dialog, ask
from socialink_gui.project.roster_table import RosterTable
from socialink_gui.shell.widgets import button, label

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow

_LONGEST_ROW = 280


class LookUpDialog(Dialog):
    def __init__(self, window: MainWindow, project: Project) -> None:
        super().__init__(window, tr("Look up a student"))
        self._window, self._project, self._student = window, project, ""
        self._roster: Roster | None = None
        scope = window.session.settings.get(Scope)
        self._class = scope.school_class
        self.setMinimumWidth(720)
        self.field = QLineEdit(placeholderText=tr("Student number, card number or code"))
        self.field.setAccessibleName(tr("Find a student"))
        self.only_class = QCheckBox(tr("Only class {name}", name=self._class.replace("&", "&&")))
        self.only_class.setChecked(bool(self._class))
        self.answer, self.table = label(look="lead"), RosterTable()
        self.origin = label(
            tr("Socialink stores no names. To see them here beside the codes, choose your own class list."),
            "muted",
        )
        row = QHBoxLayout()
        row.addWidget(self.field, 1)
        row.addWidget(self.only_class)
        self.body.addLayout(row)
        self.body.addWidget(self.answer)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.origin)
        self.table.hide()
        self.only_class.hide()
        self.erase_button = button(tr("Erase this student…"), self._confirm)
        choose = button(tr("Choose my class list…"), self._choose_list)
        self.finish(tr("Show this student"), choose, self.erase_button)
        self.field.textChanged.connect(self._search)
        self.only_class.toggled.connect(lambda: self._list(self._student))
        self.table.picked.connect(self._pick)
        self.table.doubleClicked.connect(self.main_button.click)
        self.accepted.connect(lambda: window.session.apply(select_student(self._student)))
        self.finished.connect(self._finished)
        self._pick(scope.student)
        self._read_lists(window.projects.document.student_lists)

    def _finished(self) -> None:
        self._roster = None
        for channel in "look up", "roster":
            self._window.jobs.drop(channel)

    def _choose_list(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(
            self, tr("Choose your class list"), str(self._window.export_folder)
        )
        self._read_lists([*map(Path, names)])

    def _read_lists(self, paths: list[Path]) -> None:
        if paths:
            self._window.jobs.start(
                "roster",
                partial(Roster, self._project, paths),
                partial(self._show_roster, paths),
                self._list_failed,
                quiet=True,
            )

    def _list_failed(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.origin.setText(tr("No names could be read from that file. {cause}", cause=error))
        else:
            self._window.jobs.report_failure(error)

    def _show_roster(self, paths: list[Path], roster: Roster) -> None:
        self._window.projects.document.student_lists, self._roster = paths, roster
        self.origin.setText(
            tr(
                "Names are from your file {name}, read just now. They are not stored or exported.",
                name=in_brief([path.name for path in paths]),
            )
        )
        self.field.setPlaceholderText(tr("Name, student number, card number or code"))
        self.only_class.setVisible(bool(self._class))
        if self.table.isHidden():
            middle = self.geometry().center()
            self.table.show()
            self.resize(780, min(620, self._window.height() - 60))
            self.move(middle.x() - self.width() // 2, max(middle.y() - self.height() // 2, 0))
        if self._student:
            self._pick(self._student)
            self._list(self._student)
        else:
            self._search(self.field.text())

    def _list(self, student: str = "") -> list[str]:
        """Show the rows that fit what was typed, with the chosen student's among them."""
        if not self._roster:
            return []
        typed = self.field.text()
        school_class = self._class if self.only_class.isChecked() else ""
        found = list(self._roster.find(typed, school_class)) or list(self._roster.find(typed))
        if student in self._roster.rows.index and student not in found:
            found.insert(0, student)
        self.table.show_rows(self._roster.rows.loc[found], student)
        return found

    def _who(self) -> str:
        name = self._roster.name(self._student) if self._roster else ""
        return f"{name} ({self._student})" if name else self._student

    def _pick(self, student: str) -> None:
        self._student = student
        nobody = (
            tr("Type a name, number or code, or click a row.")
            if self._roster
            else tr("Type an id or a code.")
        )
        chosen = tr("In this project the student is {who}.", who=self._who())
        self.answer.setText(chosen if student else nobody)
        for each in self.main_button, self.erase_button:
            each.setEnabled(bool(student))

    def _search(self, typed: str) -> None:
        self._window.jobs.drop("look up")
        self._pick("")
        self._list()
        if typed.strip():
            project = self._project
            self._window.jobs.start(
                "look up", lambda _: project.look_up(typed), self._found, self._not_an_id, quiet=True
            )

    def _found(self, student: str) -> None:
        self._pick(student)
        self._list(student)

    def _not_an_id(self, error: Exception) -> None:
        found = self.table.rows.frame.index
        if not isinstance(error, InputError):
            self._window.jobs.report_failure(error)
        elif isinstance(error, WasErased) or not self._roster:
            self.answer.setText(str(error))
        elif len(found) == 1:
            self._found(found[0])
        elif not self._student:
            several = tr("{count:,} students fit. Click one, or type more.", count=len(found))
            self.answer.setText(several if len(found) else tr("No student has that name, number or code."))

    def _confirm(self) -> None:
        row = self._roster.row(self._student) if self._roster else {}
        typed = self.field.text().strip()
        known = " · ".join(f"{name}: {cell}" for name, cell in row.items())[:_LONGEST_ROW]
        if not known and typed and not self._roster and typed.upper() != self._student.upper():
            known = tr("You typed {typed}.", typed=typed)
        consequence = tr(
            "Every record of this student is removed from the project and its saved file, and kept out of "
            "later imports. This cannot be undone. Reports and copies that you made earlier are not changed."
        )
        question = "\n\n".join(filter(None, [tr("Erase {who}?", who=self._who()), known, consequence]))
        ask(self, question, {tr("Erase"): partial(self._erase, self._student, self._who())}, safe=True)

    def _erase(self, student: str, who: str) -> None:
        self._window.projects.erase(student, who)
        self.reject()
