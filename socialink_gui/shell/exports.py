"""Asking where to save, and saving in the background."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from socialink.progress import Progress
from socialink_gui.i18n import tr

if TYPE_CHECKING:
    import pandas as pd

    from socialink_gui.plots.chart import Chart
    from socialink_gui.shell.window import MainWindow


def ask_path(window: MainWindow, name: str, formats: Mapping[str, str]) -> Path | None:
    """Ask for a file to write. `formats` maps endings, such as "csv", to their descriptions."""
    filters = {f"{description} (*.{ending})": ending for ending, description in formats.items()}
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")
    dialog = QFileDialog(window, tr("Save"), str(window.export_folder / stem), ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the ending itself, so that it can ask before replacing a file.
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        window.export_folder = path.parent
    return path


def save_as(
    window: MainWindow, name: str, formats: Mapping[str, str], write: Callable[[Path, Progress], object]
) -> None:
    if path := ask_path(window, name, formats):
        saved = tr("Saved {name}", name=path.name)
        window.jobs.start(
            f"export {path}", lambda progress: write(path, progress), lambda _: window.say(saved)
        )


def export_table(window: MainWindow, name: str, table: Callable[[], pd.DataFrame]) -> None:
    from socialink.data.export import write_table

    formats = {"csv": tr("CSV table"), "xlsx": tr("Excel workbook")}
    save_as(window, name, formats, lambda path, progress: write_table(table(), path, progress))


def export_picture(window: MainWindow, chart: Chart) -> None:
    from socialink.data.export import replacing
    from socialink_gui.plots.picture import picture

    formats = {"png": tr("PNG picture"), "svg": tr("SVG drawing"), "pdf": tr("PDF drawing")}

    def write(path: Path, progress: Progress) -> None:
        ending = path.suffix.lower().lstrip(".")
        drawn = window.jobs.on_interface(
            lambda: picture(chart, ending if ending in formats else "png"), progress
        )
        with replacing(path) as partial:
            partial.write_bytes(drawn)

    save_as(window, chart.title, formats, write)
