"""Choosing, saving and deleting import profiles."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from socialink.data.reading.drafts import Draft
from socialink.data.reading.options import ImportOptions
from socialink.data.reading.profiles import delete_profile, load_profile, profile_names, save_profile
from socialink.errors import InputError
from socialink_gui.i18n import tr
from socialink_gui.shell.widgets import button, label


class ProfileBar(QWidget):
    chosen = Signal(object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.name.setAccessibleName(tr("Profile"))
        self.name.lineEdit().setPlaceholderText(tr("Name"))  # type: ignore[union-attr]
        self.name.addItems(profile_names())
        self.name.setCurrentIndex(-1)
        self.name.activated.connect(lambda: self._with_name(self._load))
        self.save = button(tr("Save"), lambda: self._with_name(self._save))
        self._said = label(
            tr("Save these choices, and the next file with the same columns will use them."), "muted"
        )
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label(tr("Saved choices (profiles)"), "heading"), 0, 0)
        layout.addWidget(self._said, 1, 0, 1, 3)
        layout.addWidget(self.name, 2, 0)
        layout.addWidget(self.save, 2, 1)
        layout.addWidget(button(tr("Delete"), lambda: self._with_name(self._delete)), 2, 2)
        layout.setColumnStretch(0, 1)

    def show_draft(self, draft: Draft) -> None:
        self._draft = draft
        self.save.setEnabled(draft.source is not None)
        if draft.profile:
            self.name.setEditText(draft.profile)

    def _with_name(self, do: Callable[[str], None]) -> None:
        try:
            if not (name := self.name.currentText().strip()):
                raise InputError(tr("Type a name for the profile first."))
            do(name)
        except InputError as error:
            self.refused.emit(str(error))

    def _load(self, name: str) -> None:
        self.chosen.emit(self._draft.choosing(load_profile(name), name))

    def _save(self, name: str) -> None:
        save_profile(name, self._draft.options, self._draft.batch.sheets[0])
        if self.name.findText(name) < 0:
            self.name.addItem(name)
        self.chosen.emit(replace(self._draft, profile=name))

    def _delete(self, name: str) -> None:
        delete_profile(name)
        self.name.removeItem(self.name.findText(name))
        self.name.setCurrentIndex(-1)
        in_use = self._draft.profile == name
        self.chosen.emit(self._draft.choosing(ImportOptions()) if in_use else self._draft)
