"""Widgets for blocks. A rebuilt page keeps the widgets that still fit, and with them zoom, sort and focus."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from socialink_gui.blocks import Block, Button, Column, Custom, Note, Numbers, Row, Table
from socialink_gui.plots.chart import Chart
from socialink_gui.shell.widgets import Card, button, label

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow


def _identity(block: Block) -> object:
    """Blocks with the same identity can share a widget; None never matches."""
    if isinstance(block, Custom):
        return block.key if block.update else None
    if isinstance(block, Table):
        return Table, tuple(block.headers or block.frame.columns)
    if isinstance(block, Note | Button):
        return type(block), block.look if isinstance(block, Note) else block.primary
    return None if isinstance(block, Numbers) else Chart if isinstance(block, Chart) else type(block)


def _growth(block: Block) -> int:
    """A block's claim on spare height."""
    if isinstance(block, Row | Column):
        return max(map(_growth, block.blocks), default=0)
    if isinstance(block, Table):
        return block.height if 24 * len(block.frame) > block.height else 0
    return block.height if isinstance(block, Chart | Custom) else 0


def _numbers(block: Numbers) -> QWidget:
    card = Card()
    row = QHBoxLayout(card)
    row.setContentsMargins(14, 6, 14, 6)
    for name, value in block.values.items():
        pair = QVBoxLayout()
        pair.setSpacing(0)
        pair.addWidget(label(value, "number", wrap=False))
        pair.addWidget(label(name, "muted"), 1, Qt.AlignmentFlag.AlignTop)
        row.addLayout(pair, 1)
    return card


class _ButtonView(QWidget):
    block: Button

    def __init__(self, window: MainWindow, primary: bool) -> None:
        super().__init__()
        self._window = window
        self.button = button("", self._press, primary)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.button, 0, Qt.AlignmentFlag.AlignLeft)

    def show_block(self, block: Button) -> None:
        self.block = block
        self.button.setText(block.label.replace("&", "&&"))

    def _press(self) -> None:
        action = self.block.action
        if callable(action):
            action(self._window)
        else:
            self._window.session.apply(action)


class Stack(QWidget):
    """A column or a row of blocks."""

    def __init__(self, window: MainWindow, across: bool = False) -> None:
        super().__init__()
        self._window = window
        self._across = across
        self._views: list[tuple[object, Any]] = []
        self._layout = QBoxLayout(
            QBoxLayout.Direction.LeftToRight if across else QBoxLayout.Direction.TopToBottom, self
        )
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(8)
        self._layout.addStretch(0)

    def filling(self, blocks: Sequence[Block], weights: Sequence[int] = ()) -> Iterator[None]:
        """Show `blocks`, pausing after each slow one so that the window can answer the user."""
        shown = [
            (block, weights[at] if weights else 1)
            for at, block in enumerate(blocks)
            if block.only != "report"
        ]
        while len(self._views) > len(shown):
            self._discard(len(self._views) - 1)
        for at, (block, weight) in enumerate(shown):
            view, fresh = self._view_for(at, block)
            if self._across:
                weight = weight if weights or not isinstance(block, Button) else 0
                if weight:
                    view.setSizePolicy(_ignoring_width(view.sizePolicy()))
            self._layout.setStretch(at, weight if self._across else _growth(block))
            if isinstance(block, Row | Column):
                yield from view.filling(block.blocks, block.weights if isinstance(block, Row) else ())
            elif isinstance(block, Note):
                view.setText(block.text)
            elif isinstance(block, Custom):
                if block.update and not fresh:
                    block.update(view)
            elif not isinstance(block, Numbers):
                view.show_block(block)
                yield
        grows = any(self._layout.stretch(at) for at in range(len(shown)))
        self._layout.setStretch(len(shown), 0 if grows else 1)

    def _view_for(self, at: int, block: Block) -> tuple[Any, bool]:
        identity = _identity(block)
        if at < len(self._views):
            if identity is not None and self._views[at][0] == identity:
                return self._views[at][1], False
            self._discard(at)
        view = self._make(block)
        self._views.insert(at, (identity, view))
        self._layout.insertWidget(at, view)
        view.show()
        return view, True

    def _make(self, block: Block) -> QWidget:
        # These two load pandas and pyqtgraph, which must wait until the window shows.
        from socialink_gui.shell.chart_view import ChartView
        from socialink_gui.shell.table_view import TableView

        match block:
            case Note():
                note = label(look=block.look)
                note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                return note
            case Numbers():
                return _numbers(block)
            case Button():
                return _ButtonView(self._window, block.primary)
            case Custom():
                return block.make(self._window)
            case Row() | Column():
                return Stack(self._window, across=isinstance(block, Row))
        return TableView(self._window) if isinstance(block, Table) else ChartView(self._window)

    def _discard(self, at: int) -> None:
        _, view = self._views.pop(at)
        self._layout.removeWidget(view)
        view.hide()
        view.deleteLater()


def _ignoring_width(policy: QSizePolicy) -> QSizePolicy:
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    return policy
