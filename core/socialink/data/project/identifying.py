"""Finding who a code stands for, in a student list that stays outside the project."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from socialink.data.project.codes import Secret, as_it_looks
from socialink.data.project.project import Project
from socialink.data.reading.batches import Batch, find_batches
from socialink.data.reading.layout import Layout
from socialink.data.reading.options import ImportOptions
from socialink.data.reading.rows import Rows
from socialink.data.reading.values import clean_id
from socialink.errors import InputError
from socialink.progress import SILENT, Progress

_NAME_HEADER = re.compile(
    r"(?i)(student|pupil|child|leerling|学生)?('s)?[\W_]*"
    r"((first|fore|last|sur|given|family|middle|full|voor|roep|achter)?[\W_]*(names?|naam)|tussenvoegsel|姓名)"
)


def _names_the_student(header: str) -> bool:
    """Not so a class's name, a user name or a parent's."""
    return bool(_NAME_HEADER.fullmatch(header))


def _coded_rows(project: Project, batch: Batch, progress: Progress) -> pd.DataFrame:
    """The batch's rows about the project's students, under their codes."""
    header, roles = batch.sheets[0].header, batch.layout.roles
    rows = Rows(batch.sheets, Layout("", {"attribute": [*range(len(header))]}), batch.options, progress)
    code = Secret(project.secret).code if project.coded else str
    candidates = [
        rows.labels("", lambda cell: (name := clean_id(cell)) and code(name), column)
        for role in ("student", "other_id")
        for column in roles.get(role, ())
    ]
    if not candidates:
        return pd.DataFrame()
    # Only the column that covers most students is believed, so card 123 is not taken for student 123.
    people = project.dataset(progress).people()
    codes = max(candidates, key=lambda codes: codes.categories.isin(people).sum())
    cells = {name: rows.labels("", clean_id, column) for column, name in enumerate(header)}
    return pd.DataFrame(cells, pd.Index(codes).astype("str")).astype("str")[codes.isin(people)]


def _plain(text: str) -> str:
    """Words without case, accents or punctuation, each after a space."""
    letters = (
        each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each)
    )
    return "".join(
        f" {word}" for word in re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", "".join(letters))
    )


def _in_order(text: str) -> str:
    """A sort key that puts Pupil 9 before Pupil 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), _plain(text))


class Roster:
    """Every student of a project beside their row in the user's own lists. It lives in memory only."""

    def __init__(self, project: Project, paths: Sequence[str | Path], progress: Progress = SILENT) -> None:
        batches = find_batches(paths, ImportOptions(kind="students"), progress)[0]
        listed = pd.concat([pd.DataFrame(), *(_coded_rows(project, batch, progress) for batch in batches)])
        if listed.empty:
            raise InputError(
                "The project's students are not on this list. It needs the ids that were imported."
            )
        listed = listed.groupby(level=0).first().dropna(axis=1, how="all")
        data = project.dataset(progress)
        self._header = listed.columns
        listed = listed[sorted(listed.columns, key=lambda name: not _names_the_student(name))]
        # A row for each code. Names come first, and a student who is on no list has empty cells.
        self.rows = listed.reindex(data.people().astype("str")).fillna("")
        self.rows = self.rows.sort_values(
            self.rows.columns[0], key=lambda cells: cells.replace("", None).map(_in_order, na_action="ignore")
        )
        self._words = pd.Series([_plain(" ".join(row)) for row in self.rows.to_numpy()], dtype="str")
        self._looks = self.rows.index.map(as_it_looks)
        self._classes = pd.Series(dtype="str")
        if data.students and "class" in data.students:
            self._classes = data.students.frame.astype({"student": "str"}).set_index("student")["class"]

    def row(self, student: str) -> dict[str, str]:
        """The filled cells of a student's row, in the list's order."""
        cells = self.rows.loc[student][self._header].items() if student in self.rows.index else ()
        return {str(name): cell for name, cell in cells if cell}

    def name(self, student: str) -> str:
        cells = self.row(student).items()
        return " ".join(cell for header, cell in cells if _names_the_student(header))

    def find(self, typed: str = "", school_class: str = "") -> pd.Index:
        """The students whose code, or whose row's words, start with what was typed."""
        found = np.ones(len(self.rows), bool)
        for word in _plain(typed).split():
            found &= self._words.str.contains(f" {word}", regex=False).to_numpy()
        if (start := as_it_looks(typed.strip())) and not typed.strip().isdecimal():
            # A name that fits is meant, rather than a code that happens to start like it.
            found = found if found.any() else self._looks.str.startswith(start)
        if school_class:
            found &= self.rows.index.isin(self._classes.index[self._classes == school_class])
        return self.rows.index[found]


def identify(project: Project, student: str, path: str | Path, progress: Progress = SILENT) -> dict[str, str]:
    """The filled cells of a student's row in the list at `path`, names included. Nothing is stored."""
    student = project.look_up(student)
    if not (row := Roster(project, [path], progress).row(student)):
        raise InputError("That student is not on this list. It needs the ids that were imported.")
    return row
