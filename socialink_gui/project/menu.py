"""The File menu's items."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from socialink_gui.i18n import tr

if TYPE_CHECKING:
    from socialink_gui.project.controller import ProjectController


def fill_menu(menu: QMenu, projects: ProjectController) -> None:
    def add(text: str, do: Callable[[], object], keys: str = "", to: QMenu = menu) -> QAction:
        action = to.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: do())
        return action

    def list_recent() -> None:
        recent.clear()
        for path in projects.recent():
            add(str(path).replace("&", "&&"), partial(projects.open_paths, [path]), to=recent)
        if recent.isEmpty():
            recent.addAction(tr("None yet")).setEnabled(False)

    def enable() -> None:
        for action in need_data:
            action.setEnabled(projects.window.session.data is not None)

    add(tr("&Import files…"), projects.import_files, "Ctrl+I")
    add(tr("Import a &folder…"), projects.import_folder)
    add(tr("&Open a project…"), projects.open_project, "Ctrl+O")
    recent = menu.addMenu(tr("&Recent projects"))
    recent.aboutToShow.connect(list_recent)
    menu.addSeparator()
    need_data = [
        add(tr("&Save"), projects.save, "Ctrl+S"),
        add(tr("Save &as…"), projects.save_as, "Ctrl+Shift+S"),
        add(tr("&Passphrase…"), projects.change_passphrase),
        menu.addSeparator(),
        add(tr("So&urces, days and places…"), projects.show_sources),
        add(tr("&Look up a student…"), projects.look_up, "Ctrl+L"),
        menu.addSeparator(),
        add(tr("&Close project"), projects.close_project, "Ctrl+W"),
    ]
    projects.window.session.data_changed.connect(enable)
    enable()
