"""Joining the ids in a source to students, through the other ids and the devices on student lists."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from socialink.data.reading.lists import DEVICE
from socialink.data.reading.source import Source
from socialink.data.reading.values import from_names, relabelled
from socialink.data.tables import PERSON_COLUMNS


def ids_in(frame: pd.DataFrame, columns: Sequence[str] = PERSON_COLUMNS) -> set[str]:
    found = (frame[name].astype("category").cat.categories.tolist() for name in columns if name in frame)
    return {name for names in found for name in names}


class Identities:
    """Knows every listed student's ids."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.listed: set[str] = set()
        # For each column of other ids: alias to student.
        self._columns: dict[str, dict[str, str]] = {}
        self._owners: dict[str, str] = {}
        self.shared_aliases = 0
        lists = [source for source in sources if source.kind == "students"]
        # A list with other ids says which id is the main one, so it goes first.
        for source in sorted(lists, key=lambda source: source.aliases is None):
            self.listed |= (
                {self.students_of(source).get(name, name) for name in ids_in(source.frame)}
                if source.aliases is None
                else ids_in(source.frame)
            )
            self._add(source, {})
        for source in sources:
            if source.kind == "devices":
                self._add(source, self.students_of(source))

    def _add(self, source: Source, students: dict[str, str]) -> None:
        if source.aliases is None:
            return
        for column, rows in source.aliases.groupby("column"):
            # An id that two students share says nothing about either.
            shared = rows["alias"].duplicated(keep=False)
            self.shared_aliases += rows["alias"][shared].nunique()
            known = self._owners if column == DEVICE else self._columns.setdefault(str(column), {})
            pairs = zip(rows["alias"][~shared].tolist(), rows["student"][~shared].tolist(), strict=True)
            known.update((alias, students.get(student, student)) for alias, student in pairs)

    def students_of(self, source: Source) -> dict[str, str]:
        """The source's ids that are not main ids, each with the student whom it stands for.

        The column that covers most of these ids goes first, so card 123 is not taken for student 123.
        """
        if not self._columns or (source.kind == "students" and source.aliases is not None):
            return {}
        ids = ids_in(source.frame)
        columns = sorted(self._columns.values(), key=lambda column: -len(ids & column.keys()))
        uses_main_ids = len(ids & self.listed) >= len(ids & columns[0].keys())
        students = {}
        for name in ids - self.listed if uses_main_ids else ids:
            if student := columns[0].get(name):
                students[name] = student
            elif name in self.listed:
                students[name] = f"{name} (unlisted)"
            elif student := next((column[name] for column in columns if name in column), ""):
                students[name] = student
        return students

    def student_with(self, name: str) -> str:
        """The main id that goes with any id."""
        others = (column[name] for column in self._columns.values() if name in column)
        return name if name in self.listed else next(others, name)

    def owner(self, device: str) -> str:
        return self._owners.get(device, "")

    def joined(self, source: Source) -> pd.DataFrame:
        """The source's rows with main ids, and with the owner of each device that had no student."""
        frame = source.frame
        if students := self.students_of(source):
            for name in set(PERSON_COLUMNS) & set(frame):
                ids = relabelled(frame[name].astype("category"), lambda each: students.get(each, each))
                frame = frame.assign(**{name: pd.Series(ids, frame.index).astype(frame[name].dtype.name)})
        if "device" in frame and self._owners:
            owner = relabelled(frame["device"], self.owner)
            if "student" in frame:
                stated = frame["student"].cat
                codes = np.where(owner.codes < 0, -1, owner.codes.astype(np.int32) + len(stated.categories))
                owner = from_names(
                    np.where(stated.codes < 0, codes, stated.codes), [*stated.categories, *owner.categories]
                )
            frame = frame.assign(student=owner)
        return frame
