"""Small widgets with the app's looks."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QMessageBox, QPushButton, QToolButton, QWidget


def label(text: str = "", look: str = "", wrap: bool = True) -> QLabel:
    """A label that shows its text as typed. The looks are those of `theme.style_sheet`."""
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setWordWrap(wrap)
    result.setProperty("look", look)
    return result


def button(text: str, clicked: Callable[[], object], primary: bool = False) -> QPushButton:
    result = QPushButton(text.replace("&", "&&"))
    result.setProperty("look", "primary" if primary else "")
    result.clicked.connect(lambda: clicked())
    return result


def flat_button(text: str) -> QToolButton:
    result = QToolButton(autoRaise=True)
    result.setText(text)
    return result


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")


def tooltip(text: str) -> str:
    """Tooltips guess at markup, so text is escaped."""
    return f"<p>{html.escape(text)}</p>" if text else ""


def show_message(parent: QWidget, text: str) -> QMessageBox:
    """Say what went wrong, without blocking the event loop."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Socialink", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box
