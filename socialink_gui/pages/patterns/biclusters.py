"""The reordered matrix, with its biclusters outlined."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd
import pyqtgraph as pg

from socialink.data.scope import Scope
from socialink.patterns.analysis import Patterns
from socialink.patterns.matrix import LEVELS
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Block, Note, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.patterns.common import biclusters_of, item_words, scope_name
from socialink_gui.plots.axis import style_axis
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.heatmap import Heatmap

_MOST_ROWS, _MOST_COLUMNS = 600, 60


@dataclass(frozen=True, eq=False, kw_only=True)
class LevelMatrix(Heatmap):
    """`rows` are students, but the axis names their biclusters: `bands` gives each one's middle row."""

    bands: Sequence[tuple[float, str]]

    def _key(self, canvas: Canvas, levels: tuple[float, float]) -> None:
        for level, name in enumerate(LEVELS):
            canvas.add_legend(tr(name), canvas.colour_map().mapToQColor(level / levels[1]))

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        axis = pg.AxisItem("left")
        canvas.plot.setAxisItems({"left": axis})
        style_axis(axis, canvas.theme)
        axis.setLabel(self.y_label, color=canvas.theme.muted)
        axis.setTicks([list(self.bands)])


def _column_order(patterns: Patterns) -> np.ndarray:
    """Each bicluster's columns in turn, then the most used of the rest."""
    room = max(_MOST_COLUMNS // max(len(patterns.biclusters), 1), 3)
    busiest = np.argsort(-patterns.matrix.levels.sum(axis=0), kind="stable")
    own = [each.columns[:room] for each in patterns.biclusters]
    return pd.unique(np.concatenate([*own, busiest]))[: max(_MOST_COLUMNS, sum(map(len, own)))]


def _row_order(membership: np.ndarray, shown: np.ndarray, chosen: np.ndarray) -> list[np.ndarray]:
    """The rows of each bicluster, then the rest. A long list is thinned evenly, but keeps `chosen`."""
    parts = [np.flatnonzero(shown & (membership == number)) for number in np.unique(membership[shown])]
    if shown.sum() > _MOST_ROWS:
        room = _MOST_ROWS // len(parts)
        parts = [np.union1d(rows[:: -(-len(rows) // room)], rows[chosen[rows]]) for rows in parts]
    return sorted(parts, key=lambda rows: membership[rows[0]] == 0)


def _runs(flags: np.ndarray) -> list[tuple[int, int]]:
    """The start and length of each run of true values."""
    runs = (list(run) for flag, run in groupby(range(len(flags)), flags.__getitem__) if flag)
    return [(run[0], len(run)) for run in runs]


def _matrix(patterns: Patterns, shown: np.ndarray, student: str) -> LevelMatrix:
    matrix, membership = patterns.matrix, patterns.membership().to_numpy()
    parts, columns = _row_order(membership, shown, matrix.students == student), _column_order(patterns)
    rows, tops = np.concatenate(parts), np.cumsum([0, *map(len, parts)])
    levels, days = (each[rows][:, columns].toarray() for each in (matrix.levels, matrix.days))
    students, items = matrix.students[rows], matrix.items[columns]
    outlines, bands = [], []
    for top, part in zip(tops, parts, strict=False):
        number = membership[part[0]]
        bands.append((top + (len(part) - 1) / 2, scope_name(number) if number else tr("In none")))
        if number:
            own = np.isin(columns, patterns.biclusters[number - 1].columns)
            outlines += [(top, left, len(part), width) for left, width in _runs(own)]

    def describe(row: int, column: int) -> str:
        return tr(
            "Student {student}, {item}\n{level}; days: {days:,}",
            student=students[row],
            item=items[column],
            level=tr(LEVELS[levels[row, column]]),
            days=days[row, column],
        )

    heading, plural = item_words(patterns)
    caption = tr(
        "A row is a student. Each box is a bicluster: students, and the {items} they share.", items=plural
    )
    if student in students:
        caption += " " + tr("The line across is student {student}.", student=student)
    if len(rows) < shown.sum() or len(columns) < len(matrix.items):
        caption += " " + tr(
            "Showing {rows:,} of {students:,} students and {columns} of {count:,} {items}.",
            rows=len(rows),
            students=shown.sum(),
            columns=len(columns),
            count=len(matrix.items),
            items=plural,
        )
    return LevelMatrix(
        title=tr("Who uses which {items}", items=plural),
        caption=caption,
        values=levels,
        rows=list(students),
        columns=list(items),
        bands=bands,
        x_label=heading,
        y_label=tr("Students"),
        value_label=tr("How often"),
        levels=(0, len(LEVELS) - 1),
        turn_columns=True,
        outlines=outlines,
        row_dividers=[
            edge for row in np.flatnonzero(students == student).tolist() for edge in (row, row + 1)
        ],
        describe=describe,
        on_click=lambda row, _: select_student(students[row]),
        height=305,
    )


def _table(patterns: Patterns, shown: np.ndarray) -> Table:
    motifs = patterns.motifs()
    words = {"Sometimes": tr("At least once"), "Regularly": tr("Regularly"), "Very often": tr("Very often")}
    by_level = motifs.groupby(["bicluster", "at_least"])["item"].agg(", ".join).reset_index()
    described = by_level["at_least"].map(words) + ": " + by_level["item"] + "."
    frame = described.groupby(by_level["bicluster"]).agg(" ".join).rename("items").reset_index()
    frame.insert(1, "students", [int(shown[each.rows].sum()) for each in patterns.biclusters])
    return Table(
        tr("Biclusters"),
        frame,
        headers={
            "bicluster": tr("Bicluster"),
            "students": tr("Students"),
            "items": tr("What most of them share"),
        },
        height=120,
    )


def biclusters_tab(study: Study) -> list[Block]:
    patterns = biclusters_of(study)
    shown, plural = study.shown(patterns.matrix.students), item_words(patterns)[1]
    if not shown.any():
        return [Note(tr("There are no records for this class and these dates."), "lead")]
    matrix = _matrix(patterns, shown, study.get(Scope).student)
    if not patterns.biclusters:
        text = tr("No set of students shares {items} more than chance would give.", items=plural)
        return [Note(text, "lead"), matrix]
    text = tr(
        "{members:,} of {students:,} students share a set of {items} with others, at whatever times.",
        members=(patterns.membership()[shown] > 0).sum(),
        students=shown.sum(),
        items=plural,
    )
    return [Note(text, "lead"), matrix, _table(patterns, shown)]
