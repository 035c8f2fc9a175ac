"""The table of codes beside the user's own student list. It has no export, and cannot be copied whole."""

from typing import Any

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QTableView

from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import fit_columns, plain_look

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY = Qt.ItemDataRole.DisplayRole


class _Rows(QAbstractTableModel):
    frame = pd.DataFrame()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.frame)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 1 + len(self.frame.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY:
            return None
        row, column = index.row(), index.column()
        return str(self.frame.iat[row, column - 1] if column else self.frame.index[row])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        named = orientation == Qt.Orientation.Horizontal and role == _DISPLAY
        return [tr("Code"), *self.frame.columns][section] if named else None


class RosterTable(QTableView):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.rows = _Rows(self)
        self.setModel(self.rows)
        plain_look(self)
        self.setAccessibleName(tr("Students and their codes"))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.selectionModel().selectionChanged.connect(self._selected)

    def show_rows(self, frame: pd.DataFrame, student: str = "") -> None:
        """`frame` has a row for each code."""
        self.rows.beginResetModel()
        self.rows.frame = frame
        self.rows.endResetModel()
        fit_columns(self)
        if student in frame.index:
            self.selectRow(frame.index.tolist().index(student))

    def _selected(self) -> None:
        for index in self.selectionModel().selectedRows():
            self.picked.emit(self.rows.frame.index[index.row()])
