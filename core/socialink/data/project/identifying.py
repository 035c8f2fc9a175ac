"""Finding who a code stands for, in a student list that stays outside the project."""

from pathlib import Path

import numpy as np

from socialink.data.project.codes import Secret
from socialink.data.project.project import Project
from socialink.data.reading.batches import Batch, find_batches
from socialink.data.reading.layout import Layout
from socialink.data.reading.options import ImportOptions
from socialink.data.reading.rows import Rows
from socialink.data.reading.values import clean_id
from socialink.errors import InputError
from socialink.progress import SILENT, Progress


def _rows_about(student: str, project: Project, batch: Batch, progress: Progress) -> list[dict[str, str]]:
    header, roles = batch.sheets[0].header, batch.layout.roles
    rows = Rows(batch.sheets, Layout("", {"attribute": [*range(len(header))]}), batch.options, progress)
    code = Secret(project.secret).code if project.coded else str
    candidates = [
        rows.labels("", clean_id, column)
        for role in ("student", "other_id")
        for column in roles.get(role, ())
    ]
    if not candidates:
        return []
    # Only the column that covers most students is believed, so card 123 is not taken for student 123.
    people = set(project.dataset(progress).people())
    ids = max(candidates, key=lambda ids: len(people.intersection(map(code, ids.categories))))
    wanted = [name for name in ids.categories if code(name) == student]
    found = np.flatnonzero(ids.isin(wanted))[:1]
    texts = {name: rows.text(column) for column, name in enumerate(header)} if len(found) else {}
    return [
        {name: text.values[text.codes[row]].as_py().strip() for name, text in texts.items()} for row in found
    ]


def identify(project: Project, student: str, path: str | Path, progress: Progress = SILENT) -> dict[str, str]:
    """The filled cells of a student's row in the list at `path`, names included. Nothing is stored."""
    student = project.look_up(student)
    for batch in find_batches([path], ImportOptions(kind="students"), progress)[0]:
        for row in _rows_about(student, project, batch, progress):
            return {name: cell for name, cell in row.items() if cell}
    raise InputError("That student is not on this list. It needs the ids that were imported.")
