"""The import dialog's further options."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QSpinBox, QWidget

from socialink.data.reading.drafts import Draft
from socialink.data.reading.options import CONSTANT, DATE_ORDERS, FILE_NAME, FOLDER_NAME, TIME_NUMBERS
from socialink.data.reading.rows import parse_filter
from socialink.data.reading.vocabulary import KINDS
from socialink.errors import InputError
from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import choice, select
from socialink_gui.shell.widgets import tooltip

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "GBK (Chinese)",
    "big5": "Big5 (Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "cp1252": "Windows, Western",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "mac-roman": "Mac Roman",
}


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())


class OptionsPanel(QWidget):
    """Shows a draft's options, and emits the draft with each change that the user makes."""

    chosen = Signal(object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._draft: Draft | None = None
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        automatic = {"": tr("Automatic")}
        self.header_row = QSpinBox(minimum=-1, maximum=200)
        self.header_row.setSpecialValueText(tr("Automatic"))
        self.header_row.setKeyboardTracking(False)
        self.header_row.setToolTip(tr("0 if the file has no header"))
        self.header_row.valueChanged.connect(
            lambda line: self._set(header_row=None if line < 0 else line, columns={})
        )
        self.form.addRow(tr("Header on line"), self.header_row)
        self.lists = {
            "encoding": self._list(tr("Text encoding"), automatic | _ENCODINGS),
            "decimal": self._list(
                tr("Decimal mark"), automatic | {".": tr("Point: 4.5"), ",": tr("Comma: 4,5")}
            ),
            "date_order": self._list(
                tr("Date order"), automatic | {key: tr(text) for key, text in DATE_ORDERS.items()}
            ),
            "time_format": self._list(
                tr("Time format"), automatic | {key: tr(text) for key, text in TIME_NUMBERS.items()}
            ),
            "timezone": self._list(
                tr("Time zone"), {"": tr("The project's or computer's")} | {zone: zone for zone in _zones()}
            ),
        }
        self.lists["time_format"].setToolTip(tr("Or type a format, like %d.%m.%Y %H:%M"))
        for name, box in self.lists.items():
            box.activated.connect(lambda _, name=name: self._set_from_list(name))
            if name in ("time_format", "timezone"):
                box.setEditable(True)
                box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
                box.lineEdit().editingFinished.connect(lambda name=name: self._set_from_list(name))  # type: ignore[union-attr]
        self.years = self._line(
            tr("Year, if missing"),
            tr("2013, or by term 1=2013,2=2014"),
            lambda: self._set(years=self.years.text().strip()),
        )
        self.student = self._list(
            tr("Student from"),
            {"": tr("A column"), FILE_NAME: tr("The file's name"), FOLDER_NAME: tr("The folder's name")},
        )
        self.student.activated.connect(lambda: self._set_role("student", self.student.currentData()))
        self.place = self._line(tr("One place for all"), tr("such as Library"), self._set_place)
        self._add_filter()
        self.midnight = QCheckBox(tr("Swipes at exactly 0:00 are real"))
        self.midnight.setToolTip(
            tooltip(tr("Many swipes at exactly 0:00 usually have lost their time, so they make no meetings."))
        )
        self.midnight.clicked.connect(lambda checked: self._set(keep_midnight=checked))
        self.form.addRow(self.midnight)

    def _list(self, title: str, items: dict[str, str]) -> QComboBox:
        box = choice(items, title)
        self.form.addRow(title, box)
        return box

    def _line(self, title: str, example: str, edited: Callable[[], None]) -> QLineEdit:
        line = QLineEdit(placeholderText=example)
        line.editingFinished.connect(edited)
        self.form.addRow(title, line)
        return line

    def _add_filter(self) -> None:
        self.filter_column = self._list(tr("Keep rows where"), {})
        self.filter_test = choice({"=": tr("is"), "!=": tr("is not")}, tr("Test"))
        self.filter_test.setMinimumContentsLength(4)
        self.filter_value = choice({}, tr("Value"))
        self.filter_value.setMinimumContentsLength(6)
        self.filter_value.setEditable(True)
        self.filter_value.setToolTip(tr("Separate several values with |"))
        row = QHBoxLayout()
        row.addWidget(self.filter_test)
        row.addWidget(self.filter_value, 1)
        self.form.addRow("", row)
        self.filter_column.activated.connect(self._filter_column_chosen)
        self.filter_test.activated.connect(self._set_filter)
        self.filter_value.activated.connect(self._set_filter)
        self.filter_value.lineEdit().editingFinished.connect(self._set_filter)  # type: ignore[union-attr]

    def _offer_values(self) -> None:
        column = self.filter_column.currentIndex() - 1
        self.filter_value.clear()
        if self._draft and column >= 0:
            self.filter_value.addItems(list(dict.fromkeys(self._draft.batch.sheets[0].values(column)))[:50])
        for widget in self.filter_test, self.filter_value:
            widget.setEnabled(column >= 0)

    def _filter_column_chosen(self) -> None:
        self._offer_values()
        self._set_filter()

    def _set_filter(self) -> None:
        column = self.filter_column.currentData()
        first = (
            [f"{column}{self.filter_test.currentData()}{self.filter_value.currentText()}"] if column else []
        )
        if self._draft:
            self._set(where=(*first, *self._draft.options.where[1:]))

    def _set_from_list(self, name: str) -> None:
        box = self.lists[name]
        position = box.findText(box.currentText())
        self._set(**{name: box.currentText().strip() if position < 0 else box.itemData(position)})

    def _set_place(self) -> None:
        if self.place.isModified():
            self.place.setModified(False)
            self._set_role("place", self.place.text().strip() and CONSTANT + self.place.text().strip())

    def _set_role(self, role: str, origin: str) -> None:
        if self._draft:
            self.chosen.emit(self._draft.with_role(origin, role))

    def _set(self, **values: Any) -> None:
        if self._draft is None:
            return
        try:
            options = replace(self._draft.options, **values)
        except InputError as error:
            self.refused.emit(str(error))
            return
        if options != self._draft.options:
            self.chosen.emit(self._draft.choosing(options))

    def show_draft(self, draft: Draft) -> None:
        options, layout, sheet = draft.options, draft.batch.layout, draft.batch.sheets[0]
        same = self._draft is not None and self._draft.batch is draft.batch and self._draft.options == options
        self._draft = None
        if not same:
            self.header_row.setValue(-1 if options.header_row is None else options.header_row)
            for name, box in self.lists.items():
                select(box, getattr(options, name))
                if box.isEditable() and box.findData(getattr(options, name)) < 0:
                    box.setEditText(getattr(options, name))
            self.years.setText(options.years)
            self.midnight.setChecked(options.keep_midnight)
            select(self.student, str(layout.roles.get("student", [""])[0]))
            place = layout.roles.get("place", [0])[0]
            self.place.setText(place.removeprefix(CONSTANT) if isinstance(place, str) else "")
        self._draft = draft
        if not same:
            self._show_filter(sheet.header, options.where)
        roles = KINDS[layout.kind].roles if layout.kind else ()
        timed = (self.lists["date_order"], self.lists["time_format"], self.lists["timezone"], self.years)
        needs = {
            **dict.fromkeys(timed, "time"),
            self.student: "student",
            self.place: "place",
            self.midnight: "activity",
        }
        for widget, role in needs.items():
            self.form.setRowVisible(widget, role in roles and "time" in roles)

    def _show_filter(self, header: tuple[str, ...], where: tuple[str, ...]) -> None:
        self.filter_column.clear()
        for key, text in {"": tr("(keep all rows)"), **{name: name for name in header}}.items():
            self.filter_column.addItem(text, key)
        column, keep, values = parse_filter(where[0]) if where else ("", True, [])
        select(self.filter_column, column)
        self._offer_values()
        select(self.filter_test, "=" if keep else "!=")
        self.filter_value.setEditText("|".join(values))
