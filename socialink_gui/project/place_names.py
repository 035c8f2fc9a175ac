"""Renaming, merging and leaving out places."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTableView, QVBoxLayout, QWidget

from socialink_gui.i18n import tr
from socialink_gui.shell.widgets import button, label

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_LEAVE_OUT = 2
_DIRECTION = re.compile(
    r"(?i)\s*[\[(（【](in|out|uit|entry|exit|进门?|出门?)[\])）】]$|[\s_-]+(in|out|uit|entry|exit)$"
)


def has_directions(names: Iterable[str]) -> bool:
    """Whether any place is named as a way in or out."""
    return any(map(_DIRECTION.search, names))


class _Names(QAbstractTableModel):
    def __init__(self, names: Mapping[str, str], excluded: Iterable[str], parent: QWidget) -> None:
        super().__init__(parent)
        unwanted = {name.casefold() for name in excluded}
        self.excluded = {name for name in names if name.casefold() in unwanted}
        self.rows = [list(pair) for pair in names.items()]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 3

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if index.column() == _LEAVE_OUT:
            left_out = self.rows[index.row()][0] in self.excluded
            state = Qt.CheckState.Checked if left_out else Qt.CheckState.Unchecked
            return state if role == Qt.ItemDataRole.CheckStateRole else None
        shown = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole)
        return self.rows[index.row()][index.column()] if shown else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        named = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return (tr("In the files"), tr("Shown as"), tr("Leave out"))[section] if named else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        extra = Qt.ItemFlag.NoItemFlags, Qt.ItemFlag.ItemIsEditable, Qt.ItemFlag.ItemIsUserCheckable
        return super().flags(index) | extra[index.column()]

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        row = self.rows[index.row()]
        if index.column() != _LEAVE_OUT:
            row[1] = " ".join(str(value).split()) or row[0]
        elif Qt.CheckState(value) == Qt.CheckState.Checked:
            self.excluded.add(row[0])
        else:
            self.excluded.discard(row[0])
        self.dataChanged.emit(index, index)
        return True


class PlaceNames(QWidget):
    """Edits `names`: each place as it was imported, and its present name."""

    def __init__(self, names: Mapping[str, str], excluded: Iterable[str]) -> None:
        super().__init__()
        self.model = _Names(names, excluded, self)
        self.table = QTableView()
        self.table.setModel(self.model)
        self.table.setAccessibleName(tr("Places"))
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(24)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setSectionResizeMode(
            _LEAVE_OUT, QHeaderView.ResizeMode.ResizeToContents
        )
        self.directions = button(tr("Merge entrances and exits"), self._merge_directions)
        door = next(filter(_DIRECTION.search, names.values()), "")
        example = label(
            tr('So "{door}" becomes "{place}".', door=door, place=_DIRECTION.sub("", door)), "muted"
        )
        row = QHBoxLayout()
        row.addWidget(button(tr("Merge the selected places"), self._merge_selected))
        row.addWidget(self.directions)
        row.addWidget(example, 1)
        row.addStretch(0)
        layout = QVBoxLayout(self)
        explanation = tr(
            'Double-click a name under "Shown as" to change it. Places with the same name count as one. '
            'Tick "Leave out" where nobody really meets, such as an online shop; you can untick it later.'
        )
        layout.addWidget(label(explanation))
        layout.addWidget(self.table)
        layout.addLayout(row)
        for widget in self.directions, example:
            widget.setVisible(bool(door))

    def excluded(self) -> set[str]:
        return set(self.model.excluded)

    def names(self) -> dict[str, str]:
        return {row[0]: row[1] for row in self.model.rows}

    def _merge_selected(self) -> None:
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        for row in rows[1:]:
            self.model.setData(self.model.index(row, 1), self.model.rows[rows[0]][1])

    def _merge_directions(self) -> None:
        for row, (_, name) in enumerate(self.model.rows):
            self.model.setData(self.model.index(row, 1), _DIRECTION.sub("", name))
