"""Loading and removing a floor plan."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from socialink.errors import InputError
from socialink.progress import Progress
from socialink.schoolyard.parameters import MapParameters
from socialink.schoolyard.plan import PLAN_SUFFIXES, plan_name
from socialink_gui.actions import Edit
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.plan_picture import check_plan_size, plan_picture
from socialink_gui.project.dialogs import ask

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


def known_points(window: MainWindow) -> tuple:
    return window.session.settings.get(MapParameters).plan_points


def unless_kept(window: MainWindow, answer: str, discard: Callable[[], None]) -> None:
    """Ask before a placement is lost."""
    if known_points(window):
        question = tr("The floor plan is in place. Discard its placement? Named areas are kept.")
        ask(window, question, {answer: discard}, safe=True)
    else:
        discard()


def _replace_plan(window: MainWindow, name: str | None, content: bytes | None) -> None:
    """Attach a plan, or none. The old plan's points would put a new picture in the wrong place."""
    old = plan_name(window.session.data.attachments) if window.session.data else None
    window.session.apply(Edit(MapParameters, {"plan_points": ()}))
    # Undo would bring those points back, but not their picture.
    window.session.history.clear()
    if name:
        window.projects.attach(name, content)
    if old and old != name:
        window.projects.attach(old, None)


def load_plan(window: MainWindow, path: Path) -> None:
    def read(progress: Progress) -> bytes:
        try:
            check_plan_size(path.name, path.stat().st_size)
            content = path.read_bytes()
        except OSError as error:
            raise InputError(tr("Cannot read {path}: {cause}.", path=path, cause=error.strerror)) from error
        plan_picture(path.name, content, progress)
        return content

    suffix = path.suffix.lower() if path.suffix.lower() in PLAN_SUFFIXES else ".png"

    def use(content: bytes) -> None:
        attach = partial(_replace_plan, window, f"floor-plan{suffix}", content)
        unless_kept(window, tr("Use the new plan"), attach)

    window.jobs.start("floor plan", read, use)


def choose_plan(window: MainWindow) -> None:
    patterns = " ".join(f"*{suffix}" for suffix in PLAN_SUFFIXES)
    name, _ = QFileDialog.getOpenFileName(
        window, tr("Load a floor plan"), "", f"{tr('Pictures')} ({patterns})"
    )
    if name:
        load_plan(window, Path(name))


def remove_plan(window: MainWindow) -> None:
    unless_kept(window, tr("Remove the plan"), partial(_replace_plan, window, None, None))
