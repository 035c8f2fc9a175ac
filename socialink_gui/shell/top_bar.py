"""The top of the window: class, dates and student search, shared by every page."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from PySide6.QtCore import QDate, QSignalBlocker, QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QDateEdit, QHBoxLayout, QLineEdit, QWidget

from socialink.data.scope import Scope, is_dated
from socialink_gui.actions import Edit
from socialink_gui.i18n import natural_order, tr
from socialink_gui.shell.widgets import button, label, tooltip

if TYPE_CHECKING:
    from socialink.data.dataset import Dataset
    from socialink_gui.shell.window import MainWindow


@dataclass(frozen=True)
class _Offer:
    classes: tuple[str, ...] = ()
    students: tuple[str, ...] = ()
    span: tuple[date, date] | None = None


def _offer(data: Dataset) -> _Offer:
    listed = data.students
    classes = listed.names("class") if listed is not None and "class" in listed else ()
    return _Offer(tuple(sorted(classes, key=natural_order)), tuple(data.people().tolist()), data.span())


def _date_field() -> QDateEdit:
    field = QDateEdit()
    field.setCalendarPopup(True)
    field.setDisplayFormat("yyyy-MM-dd")
    field.setKeyboardTracking(False)
    return field


class TopBar(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session, self._offer = window, window.session, _Offer()
        self.classes = QComboBox(minimumContentsLength=12, maxVisibleItems=25)
        self.classes.currentIndexChanged.connect(
            lambda at: self._edit(school_class=("", *self._offer.classes)[at])
        )
        self.first, self.last = _date_field(), _date_field()
        self.search = QLineEdit(placeholderText=tr("Find a student"), clearButtonEnabled=True)
        self.search.setFixedWidth(170)
        self._names = QStringListModel(self)
        completer = QCompleter(self._names, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.activated.connect(self._find)
        self.search.setCompleter(completer)
        self.search.returnPressed.connect(lambda: self._find(self.search.text()))
        # The box must never show one student while the page shows another.
        self.search.editingFinished.connect(self._sync)
        self.search.textChanged.connect(lambda text: None if text else self._edit(student=""))
        self.clear = button(
            tr("Clear filters"), lambda: self._edit(**dict.fromkeys(self._scope().changed(), ""))
        )
        self.who = button(tr("Who is who?"), window.projects.look_up)
        self.who.setToolTip(tooltip(tr("Match the codes to your class list.")))
        self.simulated = label(tr("Simulated sample: no real students"), "muted", wrap=False)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 6, 10, 2)
        self._titles: dict[QWidget, QWidget] = {}
        for text, field in (
            (tr("Class"), self.classes),
            (tr("From"), self.first),
            (tr("To"), self.last),
            (tr("Student"), self.search),
        ):
            field.setAccessibleName(text)
            self._titles[field] = label(text, wrap=False)
            layout.addWidget(self._titles[field])
            layout.addWidget(field)
            layout.addSpacing(8)
        layout.addWidget(self.who)
        layout.addWidget(self.clear)
        layout.addStretch(1)
        layout.addWidget(self.simulated)
        self.first.dateChanged.connect(self._dates_edited)
        self.last.dateChanged.connect(self._dates_edited)
        self._session.data_changed.connect(self._load)
        self._session.settings_changed.connect(self._sync)
        self._session.refused.connect(self._sync)

    def _scope(self) -> Scope:
        return self._session.settings.get(Scope)

    def _edit(self, **values: str) -> None:
        self._session.apply(Edit(Scope, values))

    def _load(self) -> None:
        self._loaded(_Offer())
        self._window.jobs.drop("find")
        if data := self._session.data:
            self.simulated.setVisible(data.simulated)
            self._window.jobs.start("filters", lambda _: _offer(data), self._loaded, quiet=True)
        else:
            self._window.jobs.drop("filters")

    def _loaded(self, offer: _Offer) -> None:
        self._offer = offer
        project = self._window.projects.document.project
        self.who.setVisible(project is not None and project.coded)
        self._names.setStringList(list(offer.students))
        with QSignalBlocker(self.classes):
            self.classes.clear()
            self.classes.addItems([tr("Whole school"), *offer.classes])
        self.classes.setEnabled(bool(offer.classes))
        self.classes.setToolTip(
            "" if offer.classes else tooltip(tr("Import a student list with a class column."))
        )
        for field in (self.first, self.last):
            field.setEnabled(offer.span is not None and offer.span[0] != offer.span[1])
            for widget in (field, self._titles[field]):
                widget.setVisible(offer.span is None or is_dated(offer.span))
            if offer.span:
                with QSignalBlocker(field):
                    field.setDateRange(*(QDate(day.year, day.month, day.day) for day in offer.span))
        self._sync()

    def _sync(self) -> None:
        scope, offer = self._scope(), self._offer
        with QSignalBlocker(self.classes), QSignalBlocker(self.search):
            known = scope.school_class in offer.classes
            self.classes.setCurrentIndex(offer.classes.index(scope.school_class) + 1 if known else 0)
            self.search.setText(scope.student)
        for field, chosen, end in zip(
            (self.first, self.last), scope.days(), offer.span or (None, None), strict=True
        ):
            if day := chosen or end:
                with QSignalBlocker(field):
                    field.setDate(QDate(day.year, day.month, day.day))
        self.clear.setVisible(bool(scope.changed()))

    def _dates_edited(self) -> None:
        # A date at the data's own end is no filter, so that a month added later is not hidden.
        first, last = self.first.date(), self.last.date()
        self._edit(
            first_day="" if first == self.first.minimumDate() else first.toString(Qt.DateFormat.ISODate),
            last_day="" if last == self.last.maximumDate() else last.toString(Qt.DateFormat.ISODate),
        )

    def _find(self, text: str) -> None:
        wanted = text.strip()
        matches = [name for name in self._offer.students if name == wanted]
        matches = matches or [name for name in self._offer.students if name.casefold() == wanted.casefold()]
        if len(matches) == 1 or not wanted:
            self._edit(student=matches[0] if wanted else "")
        elif (project := self._window.projects.document.project) and project.coded:
            self._window.jobs.start(
                "find",
                lambda _: project.look_up(wanted),
                lambda code: self._edit(student=code),
                quiet=True,
            )
        else:
            self._window.warn(tr("No student has that id."))
