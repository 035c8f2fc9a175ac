"""One batch in the import dialog: its kind, its columns' roles, how it reads, and any question about it."""

import re
from dataclasses import replace
from datetime import date
from functools import partial

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QSpinBox, QVBoxLayout, QWidget

from socialink.data.reading.batches import FILTER_ADVICE, suggested_filter
from socialink.data.reading.drafts import Draft
from socialink.data.reading.non_visits import TOP_UP, OnlyTopUps
from socialink.data.reading.options import CONSTANT, FILE_NAME, NeedsChoice
from socialink.data.reading.vocabulary import KINDS, ROLE_TITLES
from socialink.errors import InputError
from socialink_gui.i18n import tr
from socialink_gui.project.dialogs import choice, fill, grid, select
from socialink_gui.shell.widgets import button, label

_ROWS, _COLUMNS = 30, 120


def role_title(role: str) -> str:
    return tr(ROLE_TITLES.get(role, role))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    return "" if pd.isna(value) else f"{value:.10g}" if isinstance(value, float) else str(value)


class DraftView(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.kind = choice(
            {"": tr("Choose…")} | {key: tr(kind.title) for key, kind in KINDS.items()}, tr("Kind of table")
        )
        self.kind.setMinimumContentsLength(16)
        self.kind.activated.connect(lambda: self._choose(kind=self.kind.currentData(), columns={}))
        self._name = label(look="lead")
        self.raw, self.result = grid(), grid()
        self.raw.horizontalHeader().setStretchLastSection(False)
        self.raw.setAccessibleName(tr("The file's first rows"))
        self.result.setAccessibleName(tr("The rows as they will be read"))
        self.roles: list[QComboBox] = []
        self.status, self.question = label(), label(look="caution")
        self.answers = QWidget()
        self._answer_row = QHBoxLayout(self.answers)
        self._answer_row.setContentsMargins(0, 0, 0, 0)
        self._shown: tuple = ()
        top = QHBoxLayout()
        top.addWidget(self._name, 1)
        top.addWidget(label(tr("Kind of table"), wrap=False))
        top.addWidget(self.kind)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(top)
        layout.addWidget(
            label(tr("Check what each column holds. Columns that are not used are never stored."), "muted")
        )
        layout.addWidget(self.raw, 5)
        for widget in self.question, self.answers, self.status:
            layout.addWidget(widget)
        layout.addWidget(self.result, 4)

    def _choose(self, **values: object) -> None:
        self.chosen.emit(self._draft.choosing(replace(self._draft.options, **values)))  # type: ignore[arg-type]

    def _give_role(self, origin: int | str, role: str) -> None:
        self.chosen.emit(self._draft.with_role(origin, role))

    def show_draft(self, draft: Draft) -> None:
        self._draft = draft
        self._name.setText(draft.batch.label)
        if not draft.pending or self._shown[:1] != (draft.batch.sheets[0],):
            self._show_columns(draft)
        while item := self._answer_row.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        self.question.setVisible(draft.problem is not None)
        self.status.setVisible(draft.problem is None)
        if draft.problem:
            self.question.setText(self._ask(draft, draft.problem))
        elif draft.source and (suggested := suggested_filter(draft.batch)):
            column, values = suggested
            self._offer(
                label(tr("Some rows are refused swipes."), wrap=False),
                button(
                    tr('Leave out "{values}"', values=", ".join(values)[:50]),
                    partial(self._choose, where=(f"{column}!={'|'.join(values)}",)),
                ),
            )
        self._offer_top_ups(draft)
        self._answer_row.addStretch(1)
        self.answers.setVisible(self._answer_row.count() > 1)
        self.result.setVisible(draft.problem is None)
        preview = pd.DataFrame() if draft.preview is None else draft.preview.iloc[:_ROWS, :_COLUMNS]
        fill(
            self.result,
            [role_title(name) for name in preview],
            (map(_cell, row) for row in preview.itertuples(index=False)),
            130,
        )
        self.status.setText(self._outcome(draft))

    def _offer_top_ups(self, draft: Draft) -> None:
        keep = button(tr("Keep top-ups"), partial(self._choose, keep_top_ups=True))
        if isinstance(draft.problem, OnlyTopUps):
            self._offer(keep)
        elif draft.source and (count := draft.source.skipped_as(TOP_UP)):
            text = tr(
                "{count:,} [top-up or refund is|top-ups and refunds are] left out: "
                "[it is not a visit|they are not visits].",
                count=count,
            )
            self._offer(label(text, wrap=False), keep)
        elif draft.source and draft.options.keep_top_ups:
            self._offer(
                label(tr("Top-ups and refunds count as visits."), wrap=False),
                button(tr("Leave out top-ups"), partial(self._choose, keep_top_ups=False)),
            )

    def _show_columns(self, draft: Draft) -> None:
        sheet, layout = draft.batch.sheets[0], draft.batch.layout
        select(self.kind, layout.kind)
        if self._shown != (sheet, layout.kind):
            self._shown = sheet, layout.kind
            header = [
                name if sheet.header_row else tr("Column {number}", number=name)
                for name in sheet.header[:_COLUMNS]
            ]
            fill(self.raw, header, [[], *(cells for _, cells in sheet.sample[:_ROWS])], 142)
            self.raw.setRowHeight(0, 32)
            roles = {"": tr("(not used)")} | {
                role: role_title(role) for role in (KINDS[layout.kind].roles if layout.kind else ())
            }
            self.roles = [choice(roles, tr("What {column} holds", column=name)) for name in header]
            for column, box in enumerate(self.roles):
                box.setEnabled(bool(layout.kind))
                box.activated.connect(
                    lambda _, column=column, box=box: self._give_role(column, box.currentData())
                )
                self.raw.setCellWidget(0, column, box)
        for column, box in enumerate(self.roles):
            select(box, next((role for role, origins in layout.roles.items() if column in origins), ""))
            font = box.font()
            font.setBold(box.currentIndex() > 0)
            box.setFont(font)

    def _outcome(self, draft: Draft) -> str:
        if not (source := draft.source):
            return tr("Reading…")
        text = tr("{count:,} rows can be used.", count=source.rows_read - len(source.skipped))
        if len(source.skipped):
            reason = source.skipped["reason"].value_counts().index[0]
            text += " " + tr(
                "{count:,} will be skipped (most often: {reason}).",
                count=len(source.skipped),
                reason=reason[0].lower() + reason[1:],
            )
        # The dialog shows these two in its own way.
        shown = re.compile(f"There is no header|.*{FILTER_ADVICE}")
        text = " ".join([text, *(note for note in source.notes if not shown.match(note))])
        if draft.profile:
            text += " " + tr('Your saved choices "{name}" are in use; see More options.', name=draft.profile)
        return text + " " + tr("The rows will be read like this:")

    def _offer(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._answer_row.addWidget(widget)

    def _ask(self, draft: Draft, problem: InputError) -> str:
        """The problem in the window's words. Adds a button for each way out."""
        layout = draft.batch.layout
        if not layout.kind:
            return tr("What kind of table is this? Choose at the top right.")
        if missing := layout.missing():
            if missing[0] == "place":
                place = QLineEdit(placeholderText=tr("such as Library"))
                self._offer(
                    place,
                    button(
                        tr("All rows are at this place"),
                        lambda: self._give_role(place.text().strip() and CONSTANT + place.text(), "place"),
                    ),
                )
            if missing[0] == "student" and KINDS[layout.kind].is_log:
                self._offer(
                    button(
                        tr("Each file is named after its student"),
                        partial(self._give_role, FILE_NAME, "student"),
                    )
                )
            return tr(
                'Which column holds "{role}"? Choose it in the list under the name of that column.',
                role=role_title(missing[0]),
            )
        if isinstance(problem, OnlyTopUps):
            return tr("This file holds no visits, only top-ups and refunds. You do not need to import it.")
        if not isinstance(problem, NeedsChoice):
            return str(problem)
        if problem.option == "years":
            year = QSpinBox(minimum=1990, maximum=2099, value=date.today().year - 1)
            self._offer(
                label(tr("The first records are from"), wrap=False),
                year,
                button(tr("Use this year"), lambda: self._choose(years=str(year.value()))),
            )
        for value, text in problem.answers.items():
            self._offer(button(text, partial(self._choose, **{problem.option: value})))
        return problem.cause + (" " + tr("Which is meant?") if len(problem.answers) > 1 else "")
