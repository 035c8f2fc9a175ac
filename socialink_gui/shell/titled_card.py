"""The frame around a chart or a table: title, caption and Export menu."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QVBoxLayout

from socialink_gui.i18n import tr
from socialink_gui.shell.widgets import Card, flat_button, label

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


class TitledCard(Card):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self.main_window = window
        self._title, self._caption = label(look="heading"), label(look="muted")
        self.menu = QMenu(self)
        export = flat_button(tr("Export"))
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        export.setMenu(self.menu)
        self.heading = QHBoxLayout()
        self.heading.addWidget(self._title, 1)
        self.heading.addWidget(export)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(10, 6, 8, 8)
        self.body.setSpacing(3)
        self.body.addLayout(self.heading)
        self.body.addWidget(self._caption)
        self.build()

    def build(self) -> None:
        """Put the content into `body`, at position 1."""

    def set_texts(self, title: str, caption: str) -> None:
        self._title.setText(title)
        self._caption.setText(caption)
        self._caption.setVisible(bool(caption))
