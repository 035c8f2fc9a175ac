"""What pages and reports are made of. Blocks are plain data, so they are built off the interface thread.

All text in a block is shown as typed, never as markup. Charts are blocks too: see `socialink_gui.plots`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from socialink_gui.actions import Action

if TYPE_CHECKING:
    import pandas as pd
    from PySide6.QtWidgets import QWidget

    from socialink_gui.shell.window import MainWindow


@dataclass(frozen=True, eq=False, kw_only=True)
class Block:
    # Where it appears. Hints such as "click a dot" belong on the screen only.
    only: Literal["screen", "report", None] = None


@dataclass(frozen=True, eq=False)
class Note(Block):
    """A sentence or two. `lead` states the answer, and `caution` a limit that the reader must not miss."""

    text: str
    look: Literal["plain", "lead", "heading", "muted", "caution"] = "plain"


@dataclass(frozen=True, eq=False)
class Numbers(Block):
    """A strip of headline figures, as `{label: formatted value}`."""

    values: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Table(Block):
    """A table that sorts, filters and exports. `frame` keeps the command line's column names."""

    title: str
    frame: pd.DataFrame
    caption: str = ""
    # Plain headers by column name. If given, only these columns are shown; exports hold them all.
    headers: Mapping[str, str] = field(default_factory=dict)
    # What each column means, shown on its header.
    help: Mapping[str, str] = field(default_factory=dict)
    # By column: a format such as "{:.0%}", or a mapping from values to words.
    formats: Mapping[str, str | Mapping[object, str]] = field(default_factory=dict)
    # Called with the position in `frame` of the row that was chosen.
    on_select: Callable[[int], Action] | None = None
    selected: int | None = None
    height: int = 260
    report_rows: int = 40


@dataclass(frozen=True, eq=False)
class Button(Block):
    """Screen only. `action` is an action, or a function of the window for dialogs and exports."""

    label: str
    action: Action | Callable[[MainWindow], None]
    primary: bool = False


@dataclass(frozen=True, eq=False)
class Custom(Block):
    """Screen only: a widget of the page's own.

    While a page is rebuilt with the same `key` at the same spot, the widget is kept and `update` is called
    with it; without `update` it is made anew.
    """

    key: str
    make: Callable[[MainWindow], QWidget]
    update: Callable[[QWidget], None] | None = None
    # Its claim on spare height, in pixels; 0 for none.
    height: int = 0


@dataclass(frozen=True, eq=False)
class Row(Block):
    """Blocks side by side, sharing the width by `weights`. A report puts them one under another."""

    blocks: Sequence[Block]
    weights: Sequence[int] = ()


@dataclass(frozen=True, eq=False)
class Column(Block):
    """Blocks one under another, inside a `Row`."""

    blocks: Sequence[Block]


def flattened(blocks: Sequence[Block], leave_out: str = "report") -> Iterator[Block]:
    """The blocks in reading order, rows and columns unpacked, without those meant only for `leave_out`."""
    for block in blocks:
        if block.only != leave_out:
            yield from flattened(block.blocks, leave_out) if isinstance(block, Row | Column) else (block,)
