"""Asking for a passphrase."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import Dialog
from socialink_gui.shell.widgets import button, label

_SHORTEST = 8


def _hidden_field() -> QLineEdit:
    field = QLineEdit()
    field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


class UnlockDialog(Dialog):
    def __init__(self, parent: QWidget, message: str, entered: Callable[[str], object]) -> None:
        super().__init__(parent, tr("Passphrase"))
        self.setMinimumWidth(400)
        self.field = _hidden_field()
        self.field.setAccessibleName(tr("Passphrase"))
        self.body.addWidget(label(message))
        self.body.addWidget(self.field)
        self.finish(tr("Open"))
        self.accepted.connect(lambda: entered(self.field.text()))


class ProtectDialog(Dialog):
    """Calls `chosen` with the new passphrase, or with "" for none."""

    def __init__(self, parent: QWidget, chosen: Callable[[str], object]) -> None:
        super().__init__(parent, tr("Protect this project"))
        self.setMinimumWidth(480)
        self.first, self.second = _hidden_field(), _hidden_field()
        self._hint = label(look="muted")
        self.body.addWidget(
            label(tr("With a passphrase, nobody who gets hold of the file can read it."), "lead")
        )
        self.body.addWidget(
            label(tr("A forgotten passphrase cannot be recovered. A few unrelated words work well."))
        )
        form = QFormLayout()
        form.addRow(tr("Passphrase"), self.first)
        form.addRow(tr("Again"), self.second)
        form.addRow("", self._hint)
        self.body.addLayout(form)
        self.none = button(tr("Save without a passphrase"), self._go_without)
        self.finish(tr("Protect and save"), self.none)
        for field in self.first, self.second:
            field.textChanged.connect(self._check)
        self.accepted.connect(lambda: chosen(self.first.text()))
        self._check()

    def _go_without(self) -> None:
        self.first.clear()
        self.accept()

    def _check(self) -> None:
        short, same = len(self.first.text()) < _SHORTEST, self.first.text() == self.second.text()
        self._hint.setText(
            tr("At least {count} characters.", count=_SHORTEST)
            if short
            else ""
            if same
            else tr("The two differ.")
        )
        self.main_button.setEnabled(same and not short)
