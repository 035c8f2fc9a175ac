"""A table block on screen: sorting, filtering, choosing a row and export."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView

from socialink_gui.actions import Edit, steps_of
from socialink_gui.blocks import Table
from socialink_gui.cells import as_shown, cell_text, is_numeric, shown_headers
from socialink_gui.i18n import tr
from socialink_gui.shell.exports import export_table
from socialink_gui.shell.titled_card import TitledCard
from socialink_gui.shell.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_WIDEST_COLUMN = 520
_SENTENCE_WIDTH = 220


class TableModel(QAbstractTableModel):
    """`rows` holds the position in the frame of each row on screen."""

    def __init__(self) -> None:
        super().__init__()
        self.table = Table("", pd.DataFrame())
        self.names: list[str] = []
        self.rows = np.arange(0)
        self._headers: list[str] = []
        self._columns: list[pd.Series] = []
        self._texts: dict[tuple[int, int], str] = {}

    def arrange(self, table: Table, wanted: str, sort_column: int, ascending: bool) -> None:
        self.beginResetModel()
        headers = shown_headers(table)
        self.table, self.names, self._headers, self._texts = table, list(headers), list(headers.values()), {}
        self._columns = [table.frame[name].reset_index(drop=True) for name in self.names]
        self._alignments = [_RIGHT if is_numeric(column) else _LEFT for column in self._columns]
        self.rows = np.arange(len(table.frame))
        if 0 <= sort_column < len(self.names):
            self.rows = (
                self._columns[sort_column].sort_values(ascending=ascending, kind="stable").index.to_numpy()
            )
        if wanted:
            self.rows = self.rows[self._matching(wanted)[self.rows]]
        self.endResetModel()

    def _matching(self, wanted: str) -> np.ndarray:
        found = np.zeros(len(self.table.frame), bool)
        for name, column in zip(self.names, self._columns, strict=True):
            if not is_numeric(column):
                codes, values = pd.factorize(column)
                style = self.table.formats.get(name)
                texts = pd.Series([cell_text(each, style) for each in values] if style else values).astype(
                    "str"
                )
                found |= np.append(texts.str.contains(wanted, case=False, regex=False), False)[codes]
        return found

    def text(self, row: int, column: int) -> str:
        if (row, column) not in self._texts:
            value = self._columns[column].array[self.rows[row]]
            self._texts[row, column] = cell_text(value, self.table.formats.get(self.names[column]))
        return self._texts[row, column]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        if role == _ALIGNMENT:
            return self._alignments[index.column()]
        if role == _TOOLTIP and len(text := self.text(index.row(), index.column())) > 25:
            return tooltip(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.names):
            return None
        if role == _TOOLTIP:
            return tooltip(self.table.help.get(self.names[section], ""))
        if role == _ALIGNMENT:
            return self._alignments[section]
        return self._headers[section] if role == _DISPLAY else None


class _Grid(QTableView):
    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight())

    def paintEvent(self, event: QPaintEvent) -> None:
        # Entering Python once for the whole paint spares each cell a wait for the interpreter lock.
        super().paintEvent(event)


class TableView(TitledCard):
    def build(self) -> None:
        self.model = TableModel()
        self.model.setParent(self)
        self._arranging = False
        self.filter = QLineEdit(placeholderText=tr("Find in table"), clearButtonEnabled=True)
        self.filter.setMaximumWidth(130)
        self.filter.textChanged.connect(self._arrange)
        self.heading.insertWidget(1, self.filter)
        self.grid = grid = _Grid()
        grid.setModel(self.model)
        grid.setFrameShape(QTableView.Shape.NoFrame)
        grid.setShowGrid(False)
        grid.setWordWrap(False)
        grid.setTabKeyNavigation(False)
        grid.setAlternatingRowColors(True)
        grid.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        grid.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        grid.verticalHeader().hide()
        grid.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        grid.verticalHeader().setDefaultSectionSize(24)
        header = grid.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._arrange)
        grid.selectionModel().selectionChanged.connect(lambda: self._chosen(may_leave=False))
        grid.clicked.connect(lambda: self._chosen(may_leave=True))
        grid.activated.connect(lambda: self._chosen(may_leave=True))
        self.body.insertWidget(1, grid, 1)
        self.menu.addAction(tr("Save as shown…"), self.export_shown)
        self.menu.addAction(tr("Save all rows and columns, for analysis…"), self.export)

    def show_block(self, table: Table) -> None:
        self.table = table
        self.set_texts(table.title, table.caption)
        self.grid.setAccessibleName(table.title)
        self.grid.setMinimumHeight(min(table.height, 24 * len(table.frame) + 46))
        self.filter.setVisible(len(table.frame) > 12 or bool(self.filter.text()))
        self._arrange()

    def export(self) -> None:
        table = self.table
        export_table(self.main_window, table.title, lambda: table.frame)

    def export_shown(self) -> None:
        table, rows = self.table, self.model.rows
        export_table(self.main_window, table.title, lambda: as_shown(table, rows))

    def _arrange(self) -> None:
        header, scroll = self.grid.horizontalHeader(), self.grid.verticalScrollBar()
        ascending = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
        position, columns = scroll.value(), self.model.names
        self._arranging = True
        self.model.arrange(self.table, self.filter.text().strip(), header.sortIndicatorSection(), ascending)
        scroll.setValue(position)
        for row in np.flatnonzero(self.model.rows == self.table.selected):
            self.grid.selectRow(int(row))
        self._arranging = False
        if columns != self.model.names or self.sender() is None:
            self._fit_columns()

    def _fit_columns(self) -> None:
        measure = self.grid.fontMetrics().horizontalAdvance
        widths = []
        for column in range(len(self.model.names)):
            texts = [self.model.text(row, column) for row in range(min(len(self.model.rows), 30))]
            title = measure(self.model.headerData(column, Qt.Orientation.Horizontal)) + 22
            widths.append(min(_WIDEST_COLUMN, max(title, max(map(measure, texts), default=0) + 22)))
        # Columns of sentences take what is spare, and give up what is lacking.
        spare = self.width() - 38 - sum(widths)
        long = [column for column, width in enumerate(widths) if width > _SENTENCE_WIDTH]
        for column in long or range(len(widths)):
            least = _SENTENCE_WIDTH if long else widths[column]
            widths[column] = max(least, widths[column] + spare // len(long or widths))
        for column, width in enumerate(widths):
            self.grid.setColumnWidth(column, width)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _chosen(self, may_leave: bool) -> None:
        """Arrow keys only select; a click or Enter may also go to another page."""
        rows = self.grid.selectionModel().selectedRows()
        if rows and self.table.on_select and not self._arranging:
            action = steps_of(self.table.on_select(int(self.model.rows[rows[0].row()])))
            self.main_window.session.apply([step for step in action if may_leave or isinstance(step, Edit)])
