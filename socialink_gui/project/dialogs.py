"""What the project dialogs share. None blocks the event loop: each answers through a callback."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QHBoxLayout,
    QMessageBox,
    QPushButton,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from socialink_gui.i18n import tr
from socialink_gui.shell.widgets import button


class Dialog(QDialog):
    """Put content into `body`, then call `finish`."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(16, 14, 16, 14)
        self.body.setSpacing(10)

    def finish(self, action: str, *others: QWidget, cancel: bool = True) -> None:
        """Add the bottom row: `others` on the left, then Cancel and the main button."""
        row = QHBoxLayout()
        for widget in others:
            row.addWidget(widget)
        row.addStretch(1)
        if cancel:
            row.addWidget(button(tr("Cancel"), self.reject))
        self.main_button = button(action, self.accept, primary=True)
        row.addWidget(self.main_button)
        self.body.addLayout(row)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.main_button.setDefault(True)


def ask(
    parent: QWidget,
    question: str,
    answers: Mapping[str, Callable[[], object]],
    safe: bool = False,
    way_out: str = "",
) -> None:
    """A question with a button for each answer, and Cancel or a `way_out`. With `safe`, Enter cancels."""
    box = QMessageBox(QMessageBox.Icon.Question, "Socialink", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = {box.addButton(text, QMessageBox.ButtonRole.AcceptRole): do for text, do in answers.items()}
    cancel = box.addButton(way_out or tr("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.setEscapeButton(cancel)
    box.setDefaultButton(cancel if safe else next(iter(buttons)))
    box.finished.connect(lambda _: buttons.get(box.clickedButton(), lambda: None)())  # type: ignore[call-overload]
    box.open()


def choice(items: Mapping[str, str], name: str) -> QComboBox:
    """A list of texts, each standing for its key."""
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(12)
    for key, text in items.items():
        box.addItem(text, key)
    return box


def select(box: QComboBox, key: str) -> None:
    box.setCurrentIndex(max(box.findData(key), 0))


def grid() -> QTableWidget:
    table = QTableWidget()
    plain_look(table)
    return table


def plain_look(table: QTableView) -> None:
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    table.setAlternatingRowColors(True)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(24)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setStretchLastSection(True)


def fill(
    table: QTableWidget, header: list[str], rows: Iterable[Iterable[object]], narrowest: int = 70
) -> None:
    rows = list(rows)
    table.setRowCount(0)
    table.setColumnCount(len(header))
    table.setHorizontalHeaderLabels(header)
    table.setRowCount(len(rows))
    for row, cells in enumerate(rows):
        for column, cell in zip(range(len(header)), cells, strict=False):
            table.setItem(row, column, QTableWidgetItem(str(cell)[:200]))
    fit_columns(table, narrowest)


def fit_columns(table: QTableView, narrowest: int = 70) -> None:
    table.horizontalHeader().setResizeContentsPrecision(50)
    table.resizeColumnsToContents()
    # A last column that stretches already fills the rest.
    for column in range(table.model().columnCount() - table.horizontalHeader().stretchLastSection()):
        table.setColumnWidth(column, min(max(table.columnWidth(column) + 14, narrowest), 380))
