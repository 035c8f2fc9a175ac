"""The import summary, where sources can be removed, days and places excluded, and places renamed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QTabWidget, QVBoxLayout, QWidget

from socialink.data.project.outcome import Outcome
from socialink.data.project.project import Project
from socialink.data.reading import summary
from socialink.progress import Progress
from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import Dialog, fill, grid
from socialink_gui.project.place_names import PlaceNames, has_directions
from socialink_gui.shell.exports import export_table
from socialink_gui.shell.widgets import button, label

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_SKIPPED_SHOWN = 200


@dataclass(frozen=True)
class Facts:
    project: Project
    headline: str
    remarks: list[str]
    sources: pd.DataFrame
    skipped: pd.DataFrame
    days: pd.DataFrame
    places: dict[str, str]

    @property
    def noteworthy(self) -> bool:
        """Whether there is something to check or to decide."""
        doors = has_directions(self.places.values())
        return bool(self.remarks or len(self.skipped) or self.days["low"].any() or doors)


def describe(project: Project, progress: Progress) -> Facts:
    assembly = project.assembly(progress)
    return Facts(
        project,
        summary.headline(assembly),
        [*summary.non_visits(assembly.sources), *summary.remarks(assembly)],
        summary.source_table(assembly),
        summary.skipped_rows(assembly, _SKIPPED_SHOWN),
        summary.daily_records(assembly.data),
        project.place_names(),
    )


def _page(*widgets: QWidget) -> QWidget:
    page = QWidget()
    layout = QVBoxLayout(page)
    for widget in widgets:
        layout.addWidget(
            widget,
            alignment=Qt.AlignmentFlag.AlignLeft
            if widget.inherits("QAbstractButton")
            else Qt.AlignmentFlag(0),
        )
    return page


class SourcesDialog(Dialog):
    def __init__(self, window: MainWindow, facts: Facts, outcome: Outcome | None = None) -> None:
        super().__init__(window, tr("What was imported"))
        self._window, self._facts = window, facts
        self.resize(820, 540)
        self.body.addWidget(label(facts.headline, "lead"))
        self.outcome = label(tr("This import: {outcome}", outcome=outcome))
        self.body.addWidget(self.outcome)
        self.outcome.setVisible(outcome is not None)
        self.tabs = QTabWidget()
        self.body.addWidget(self.tabs, 1)
        self.days, self.places = QListWidget(self), PlaceNames(facts.places, facts.project.excluded_places)
        self._excluded = self.places.excluded()
        self._add_sources()
        self._add_skipped()
        self._add_days()
        self.tabs.addTab(self.places, tr("Places ({count:,})", count=len(facts.places)))
        self.tabs.setTabVisible(self.tabs.count() - 1, bool(facts.places))
        self.finish(tr("Done"), button(tr("Import more files…"), self._import_more), cancel=False)
        self._then: Callable[[], None] | None = None
        self.accepted.connect(self._apply)

    def _add_sources(self) -> None:
        self.sources = grid()
        header = [tr("Files"), tr("Kind"), tr("Rows read"), tr("Repeats merged"), tr("Skipped"), ""]
        rows = self._facts.sources.itertuples(index=False)
        fill(
            self.sources,
            header,
            ([files, tr(kind), *(f"{count:,}" for count in counts)] for files, kind, *counts in rows),
        )
        self.removals = [QCheckBox(tr("Remove")) for _ in self._facts.project.sources]
        for row, box in enumerate(self.removals):
            self.sources.setCellWidget(row, len(header) - 1, box)
        coded = tr("Ids are replaced with codes. File > Look up a student tells who is who.")
        privacy = coded if self._facts.project.coded else tr("Ids are as they were imported.")
        self.remarks = QListWidget()
        self.remarks.setWordWrap(True)
        self.remarks.setSpacing(2)
        self.remarks.setAccessibleName(tr("Good to know"))
        self.remarks.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.remarks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.remarks.addItems([*self._facts.remarks, privacy])
        page = _page(self.sources, label(tr("Good to know"), "heading"), self.remarks)
        self.tabs.addTab(page, tr("Sources"))

    def _add_skipped(self) -> None:
        if not (total := int(self._facts.sources["skipped"].sum())):
            return
        table, assembly = grid(), self._facts.project.assembly()
        fill(table, [tr("File"), tr("Line"), tr("Reason")], self._facts.skipped.itertuples(index=False))
        shown = (
            tr("These rows were left out.")
            if total == len(self._facts.skipped)
            else tr(
                "These are the first rows that were left out for each reason. The saved list has them all."
            )
        )
        save = button(
            tr("Save the list…"),
            lambda: export_table(self._window, tr("skipped rows"), lambda: summary.skipped_rows(assembly)),
        )
        self.tabs.addTab(_page(label(shown), table, save), tr("Skipped rows ({count:,})", count=total))

    def _add_days(self) -> None:
        days, excluded = self._facts.days, set(self._facts.project.excluded_days)
        texts = {day: tr("excluded") for day in excluded}
        low = {*days["day"][days["low"]]} - excluded
        for day, records, usual, _ in days[days["low"] | (days["records"] > 0)].itertuples(index=False):
            few = tr("only {records:,} records, where {usual:,} is usual", records=records, usual=usual)
            texts.setdefault(day, few if day in low else tr("{records:,} records", records=records))
        self.days.setAccessibleName(tr("Days to exclude"))
        for day in sorted(texts, key=lambda day: (day not in low and day not in excluded, day)):
            item = QListWidgetItem(f"{day:%a %d %b %Y}: {texts[day]}", self.days)
            item.setData(Qt.ItemDataRole.UserRole, day.isoformat())
            item.setData(Qt.ItemDataRole.UserRole + 1, day in low)
            item.setCheckState(_CHECKED if day in excluded else _UNCHECKED)
        explanation = tr(
            "Tick the days to exclude. A day with few records may be a holiday, or a day on which the "
            "system was down."
        )
        self.all_low = button(tr("Tick all days with few records"), self._tick_low)
        self.all_low.setEnabled(bool(low))
        title = tr("Days ({count:,} with few records)", count=len(low)) if low else tr("Days")
        self.tabs.addTab(_page(label(explanation), self.days, self.all_low), title)
        self.tabs.setTabVisible(self.tabs.count() - 1, bool(texts))

    def _items(self) -> list[QListWidgetItem]:
        return [self.days.item(row) for row in range(self.days.count())]

    def _tick_low(self) -> None:
        for item in self._items():
            if item.data(Qt.ItemDataRole.UserRole + 1):
                item.setCheckState(_CHECKED)

    def _import_more(self) -> None:
        self._then = self._window.projects.import_files
        self.accept()

    def _apply(self) -> None:
        ticked = [
            item.data(Qt.ItemDataRole.UserRole) for item in self._items() if item.checkState() == _CHECKED
        ]
        days = tuple(sorted(map(date.fromisoformat, ticked)))
        removed = [position for position, box in enumerate(self.removals) if box.isChecked()]
        names, renamed = self.places.names(), self.places.names() != self._facts.places
        excluded = self.places.excluded()

        def change(project: Project, _: Progress) -> Project:
            project = replace(project.renaming(names) if renamed else project, excluded_days=days)
            project = project.with_excluded_places(excluded)
            for position in reversed(removed):
                project = project.without_source(position)
            return project

        if removed or renamed or excluded != self._excluded or days != self._facts.project.excluded_days:
            self._window.projects.document.edit(change, self._then)
        elif self._then:
            self._then()
