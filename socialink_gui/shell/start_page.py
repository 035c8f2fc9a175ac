"""What the window shows before any data is open."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from socialink_gui.i18n import tr
from socialink_gui.shell.widgets import Card, button, label, tooltip
from socialink_resources import resource

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


class StartPage(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        icon = QLabel()
        icon.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(72, 72))
        cards = QHBoxLayout()
        cards.setSpacing(16)
        layout = QVBoxLayout(self)
        layout.addStretch(2)
        for widget in (
            icon,
            label("Socialink", "title", wrap=False),
            label(tr("See who spends time with whom at your school."), "lead", wrap=False),
        ):
            layout.addWidget(widget, 0, Qt.AlignmentFlag.AlignHCenter)
        layout.addSpacing(22)
        layout.addLayout(cards)
        layout.addSpacing(14)
        promise = label(
            tr("Everything stays on this computer. Nothing is sent anywhere."), "muted", wrap=False
        )
        layout.addWidget(promise, 0, Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch(3)

        def card(title: str, text: str) -> QVBoxLayout:
            frame = Card()
            frame.setFixedWidth(280)
            cards.addWidget(frame)
            column = QVBoxLayout(frame)
            column.setContentsMargins(18, 16, 18, 18)
            column.setSpacing(8)
            column.addWidget(label(title, "heading"))
            column.addWidget(label(text), 1, Qt.AlignmentFlag.AlignTop)
            return column

        cards.addStretch(1)
        own = card(
            tr("Your own files"),
            tr("A card log, a Wi-Fi log or schoolyard sensor files, and a class list if you have one. ")
            + tr("You can also drop files or a folder here."),
        )
        own.addWidget(button(tr("Import files…"), window.projects.import_files, primary=True))
        own.addWidget(button(tr("Import a folder…"), window.projects.import_folder))
        samples = card(tr("Try a sample"), tr("Simulated schools, with no real students."))
        self.samples = {
            name: button(text, partial(window.open_sample, name))
            for name, text in (
                ("campus", tr("Campus cards")),
                ("wifi", tr("Wi-Fi")),
                ("schoolyard", tr("Schoolyard sensors")),
            )
        }
        for each in self.samples.values():
            samples.addWidget(each)
        self._projects = card(tr("Projects"), tr("Carry on with work that you saved."))
        self._projects.addWidget(button(tr("Open a project…"), window.projects.open_project))
        self._recent: list[QWidget] = []
        cards.addStretch(1)

    def showEvent(self, event: QShowEvent) -> None:
        for old in self._recent:
            old.hide()
            old.deleteLater()
        self._recent = []
        for path in self._window.projects.recent()[:4]:
            name = self.fontMetrics().elidedText(path.stem, Qt.TextElideMode.ElideMiddle, 210)
            entry = button(name, partial(self._window.projects.open_paths, [path]))
            entry.setToolTip(tooltip(str(path)))
            self._projects.insertWidget(self._projects.count() - 1, entry)
            self._recent.append(entry)
