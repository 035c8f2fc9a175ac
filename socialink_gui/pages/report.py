"""Report: choose the sections, see the pages, save the PDF."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QImage, QPixmap
from PySide6.QtWidgets import (
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from socialink.errors import Cancelled, InputError
from socialink.progress import Progress
from socialink.study import Study
from socialink_gui.actions import Edit
from socialink_gui.blocks import Block, Button, Custom, Note, Row
from socialink_gui.i18n import tr
from socialink_gui.pages import Page, Tab
from socialink_gui.report.content import Offer, build_report, offered_sections, subject_of
from socialink_gui.report.frame import report_title
from socialink_gui.report.parameters import ReportParameters
from socialink_gui.report.typeset import Drawer, prepare
from socialink_gui.report.writing import write_class_reports, write_report
from socialink_gui.shell.exports import save_as
from socialink_gui.shell.widgets import label

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow

_CHANNEL = "report preview"
_PREVIEW_DPI = 78


def _drawer(window: MainWindow, progress: Progress) -> Drawer:
    return lambda job: window.jobs.on_interface(job, progress)


class Preview(QWidget):
    """The list of sections beside the pages that they make."""

    def __init__(self, window: MainWindow, study: Study, offers: Sequence[Offer]) -> None:
        super().__init__()
        self._window = window
        self.sections = QListWidget()
        self.sections.setWordWrap(True)
        self.sections.setSpacing(2)
        self.sections.setAccessibleName(tr("Sections"))
        self.sections.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sections.setFixedWidth(250)
        self.sections.itemChanged.connect(self._ticked)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.sections)
        layout.addWidget(self._scroll, 1)
        self.show_study(study, offers)

    def show_study(self, study: Study, offers: Sequence[Offer]) -> None:
        window, self._offers = self._window, offers
        with QSignalBlocker(self.sections):
            if [offer.title for offer in offers] != [item.text() for item in self._items()]:
                self.sections.clear()
                self.sections.addItems([offer.title for offer in offers])
            for item, offer in zip(self._items(), offers, strict=True):
                item.setCheckState(Qt.CheckState.Checked if offer.chosen else Qt.CheckState.Unchecked)
        self._show_pages([], tr("Making the preview…"))
        ratio = self.devicePixelRatioF()

        def render(progress: Progress) -> list[QImage]:
            document = prepare(build_report(study.watched(progress)), progress, _drawer(window, progress))
            return [QImage.fromData(page) for page in document.pages(_PREVIEW_DPI * ratio)]

        window.jobs.start(_CHANNEL, render, self._show_pages, self._failed)

    def _items(self) -> list[QListWidgetItem]:
        return [self.sections.item(row) for row in range(self.sections.count())]

    def _ticked(self) -> None:
        ticks = [item.checkState() == Qt.CheckState.Checked for item in self._items()]
        changed = [
            (offer.key, on)
            for offer, on in zip(self._offers, ticks, strict=True)
            if on != offer.tab.reported_by_default
        ]
        values = {
            "add": [key for key, on in changed if on],
            "leave_out": [key for key, on in changed if not on],
        }
        self._window.session.apply(Edit(ReportParameters, values))

    def _failed(self, error: Exception) -> None:
        self._show_pages([], str(error) if isinstance(error, InputError) else tr("No preview was made."))
        if not isinstance(error, InputError | Cancelled):
            self._window.jobs.report_failure(error)

    def _show_pages(self, pages: Sequence[QImage], message: str = "") -> None:
        self.page_count, self.message = len(pages), message
        content = QWidget()
        column = QVBoxLayout(content)
        column.setContentsMargins(0, 0, 0, 0)
        if message:
            column.addWidget(label(message, "lead"))
            column.itemAt(0).setAlignment(Qt.AlignmentFlag.AlignCenter)
        for page in pages:
            page.setDevicePixelRatio(self.devicePixelRatioF())
            sheet = QLabel(pixmap=QPixmap.fromImage(page))
            sheet.setFrameShape(QFrame.Shape.StyledPanel)
            column.addWidget(sheet, 0, Qt.AlignmentFlag.AlignHCenter)
        if old := self._scroll.takeWidget():
            old.deleteLater()
        self._scroll.setWidget(content)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._window.jobs.drop(_CHANNEL)


def _save(study: Study, window: MainWindow) -> None:
    def write(path: Path, progress: Progress) -> None:
        write_report(study.watched(progress), path, _drawer(window, progress))

    save_as(window, report_title(study, subject_of(study)), {"pdf": tr("PDF report")}, write)


def _save_classes(study: Study, window: MainWindow) -> None:
    if chosen := QFileDialog.getExistingDirectory(
        window, tr("Folder for the reports"), str(window.export_folder)
    ):
        # A new folder, so that no earlier report is replaced unasked.
        names = (Path(chosen) / f"class-reports{f'-{n}' if n > 1 else ''}" for n in count(1))
        folder = next(path for path in names if not path.exists())
        window.jobs.start(
            "class reports",
            lambda progress: write_class_reports(study.watched(progress), folder, _drawer(window, progress)),
            lambda paths: window.say(
                tr("Saved {count} [report|reports] in {folder}", count=len(paths), folder=folder)
            ),
        )


def _report(study: Study) -> list[Block]:
    offers = offered_sections(study)
    buttons = [Button(tr("Save as PDF…"), partial(_save, study), primary=True)]
    if "class" in study.attributes():
        buttons.append(Button(tr("Save one for every class…"), partial(_save_classes, study)))
    title = report_title(study, subject_of(study))
    lead = tr("{title}. To report on a class or a student, choose one at the top.", title=title)
    preview = Custom(
        "report",
        lambda window: Preview(window, study, offers),
        lambda widget: cast(Preview, widget).show_study(study, offers),
        height=400,
    )
    return [Note(lead if subject_of(study) == "school" else title, "lead"), Row(buttons), preview]


PAGE = Page([Tab("Report", _report, [ReportParameters], "report")])
