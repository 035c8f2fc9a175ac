"""Help > About: the version, and the licences of what the app is built on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPlainTextEdit

from socialink import __version__
from socialink_gui.i18n import tr
from socialink_gui.notices import notices_text
from socialink_gui.project.dialogs import Dialog
from socialink_gui.shell.widgets import label
from socialink_resources import resource

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


def show_about(window: MainWindow) -> Dialog:
    dialog = Dialog(window, tr("About Socialink"))
    dialog.resize(720, 560)
    icon = QLabel()
    icon.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(48, 48))
    top = QHBoxLayout()
    top.addWidget(icon)
    top.addWidget(label(f"Socialink {__version__}", "title", wrap=False), 1)
    dialog.body.addLayout(top)
    dialog.body.addWidget(label(tr("Shows who spends time with whom at a school. Nothing is sent anywhere.")))
    dialog.body.addWidget(label(tr("Licences"), "heading"))
    notices = QPlainTextEdit(readOnly=True)
    notices.setAccessibleName(tr("Licences"))
    dialog.body.addWidget(notices, 1)
    dialog.finish(tr("Close"), cancel=False)
    window.jobs.start("about", lambda _: notices_text(), notices.setPlainText, quiet=True)
    dialog.finished.connect(lambda _: window.jobs.drop("about"))
    dialog.open()
    return dialog
