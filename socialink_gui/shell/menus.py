"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from socialink_gui.i18n import tr
from socialink_gui.pages import PAGE_TITLES
from socialink_gui.shell.guide import show_guide

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow

_Key = QKeySequence.StandardKey


def _copy_command(window: MainWindow) -> None:
    from socialink_gui.cli.replay import command_for

    tab = window.page_view.tab
    if tab is None or not tab.command:
        return window.say(tr("This tab has no command."))
    path = window.projects.saved_path()
    QApplication.clipboard().setText(command_for(tab.command, path, window.session.settings))
    window.say(
        tr("Command copied.")
        if path
        else tr("Command copied. Save the project as school.socialink to run it.")
    )


def _show_about(window: MainWindow) -> None:
    from socialink_gui.about import show_about

    show_about(window)


def build_menus(window: MainWindow) -> None:
    needs_data: list[QAction] = []

    def add(
        menu: QMenu, text: str, do: Callable[[], object], keys: str | _Key = "", data: bool = False
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: do())
        if data:
            needs_data.append(action)
        return action

    file, edit, view, help_menu = (
        window.menuBar().addMenu(tr(name)) for name in ("&File", "&Edit", "&View", "&Help")
    )
    window.projects.fill_menu(file)
    file.addSeparator()
    add(file, tr("&Quit"), window.close, "Ctrl+Q")

    history = window.session.history
    undo, redo = history.createUndoAction(window, tr("&Undo")), history.createRedoAction(window, tr("&Redo"))
    undo.setShortcuts(_Key.Undo)
    redo.setShortcuts(_Key.Redo)
    edit.addActions([undo, redo])
    edit.addSeparator()
    add(edit, tr("&Find a student"), window.top_bar.search.setFocus, _Key.Find, data=True)
    add(edit, tr("Copy as &command"), partial(_copy_command, window), "Ctrl+Shift+C", data=True)
    add(edit, tr("&Stop the calculation"), window.jobs.cancel, "Esc")

    for number, (key, title) in enumerate(PAGE_TITLES.items(), 1):
        add(view, tr(title), partial(window.go, key), f"Ctrl+{number % 10}", data=True)
    view.addSeparator()
    themes = QActionGroup(window)
    for name, text in (("", tr("System theme")), ("light", tr("Light theme")), ("dark", tr("Dark theme"))):
        action = themes.addAction(add(view, text, partial(window.choose_theme, name)))
        action.setCheckable(True)
        action.setChecked(name == window.preferences.value("theme", ""))

    add(help_menu, tr("&Guide for staff"), partial(show_guide, window, "staff"), _Key.HelpContents)
    add(help_menu, tr("&Privacy and responsible use"), partial(show_guide, window, "privacy"))
    add(help_menu, tr("&About Socialink"), partial(_show_about, window))

    def enable() -> None:
        for action in needs_data:
            action.setEnabled(window.session.data is not None)

    window.session.data_changed.connect(enable)
    enable()
