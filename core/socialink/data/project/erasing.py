"""Erasing students, and keeping them out of later imports."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from socialink.data.project.codes import all_ids, with_plain_cells, with_plain_names
from socialink.data.reading.identities import Identities, ids_in
from socialink.data.reading.source import Source
from socialink.data.tables import PERSON_COLUMNS, labels, rows_where
from socialink.parameters import Settings

# What an erased id was: a listed student's main id, one of their other ids or devices, or on no list.
MAIN, OTHER, UNLISTED = "main", "other", "unlisted"


@dataclass(frozen=True)
class Erased:
    """Salted hashes of the erased students' ids, as the project would store them."""

    salt: str
    marks: Mapping[str, str] = field(default_factory=dict)

    def _hash(self, name: str) -> str:
        return hashlib.sha256(f"{self.salt}{name}".encode()).hexdigest()[:32]

    def mark(self, name: str) -> str:
        return self.marks.get(self._hash(name), "")

    def label(self, name: str) -> str:
        return self._hash(name)[:4]

    def adding(self, names: set[str], mark: str) -> Self:
        fresh = {self._hash(name): mark for name in sorted(names) if mark != OTHER or not self.mark(name)}
        return replace(self, marks={**self.marks, **fresh})


def _without(source: Source, gone: set[str], erased: Erased, identities: Identities) -> Source:
    students = identities.students_of(source)
    frame, aliases = source.frame, source.aliases

    def is_gone(name: str) -> bool:
        student = students.get(name, name)
        # Another student's id may equal an erased card number.
        return student in gone or (student not in identities.listed and bool(erased.mark(name)))

    names = {name for name in ids_in(frame) if is_gone(name)}
    drop = np.zeros(len(frame), bool)
    for column in set(PERSON_COLUMNS) & set(frame):
        drop |= frame[column].isin(names).to_numpy()
    if "device" in frame:
        theirs = {
            name for name in ids_in(frame, ["device"]) if erased.mark(name) and not identities.owner(name)
        }
        theirs |= {name for name in ids_in(frame, ["device"]) if identities.owner(name) in gone}
        unnamed = frame["student"].isna() if "student" in frame else True
        drop |= (frame["device"].isin(theirs | set(frame["device"][drop])) & unnamed).to_numpy()
    frame = rows_where(frame, ~drop)
    for name in frame.select_dtypes("category"):
        frame[name] = labels(frame[name])
    if aliases is not None:
        aliases = aliases[~aliases["student"].isin(names)].reset_index(drop=True)

    def hide(text: str) -> str | None:
        # Each student gets another label, so that two recordings or places do not become one.
        return f"erased {erased.label(text)}" if erased.mark(text) else None

    source = with_plain_cells(replace(source, frame=frame, aliases=aliases), hide)
    return source if source.named_by_person and not names else with_plain_names(source, hide)


def purge(sources: Sequence[Source], erased: Erased) -> tuple[list[Source], Erased]:
    """The sources without the erased students, and `erased` with any newly found ids of theirs."""
    if not erased.marks:
        return list(sources), erased
    identities = Identities(sources)
    gone = {
        name
        for source in sources
        for name in all_ids(source)
        if erased.mark(name) == MAIN and name in identities.listed
    }
    gone |= {name for name in identities.listed if erased.mark(name) == UNLISTED}
    lists = [
        source.aliases.assign(student=source.aliases["student"].replace(identities.students_of(source)))
        for source in sources
        if source.aliases is not None
    ]
    for aliases in lists:
        marks = pd.Series(
            [erased.mark(name) for name in aliases["alias"].tolist()], aliases.index, dtype="str"
        )
        gone |= set(aliases["student"][marks == UNLISTED])
    erased = erased.adding(gone, MAIN)
    for aliases in lists:
        theirs = [name for name in set(aliases["student"]) if erased.mark(name) in (MAIN, UNLISTED)]
        erased = erased.adding(set(aliases["alias"][aliases["student"].isin(theirs)]), OTHER)
    return [_without(source, gone, erased, identities) for source in sources], erased


def _mentions(value: Any, student: str) -> bool:
    return (
        any(_mentions(each, student) for each in value)
        if isinstance(value, list | tuple)
        else value == student
    )


def settings_without(settings: Settings, student: str) -> Settings:
    """Settings in which no view has the student selected or listed."""
    values: dict[str, dict[str, Any]] = {}
    for key, group in settings.values.items():
        for name, value in group.items():
            if isinstance(value, list | tuple):
                value = tuple(each for each in value if not _mentions(each, student))
            if value != student:
                values.setdefault(key, {})[name] = value
    return Settings(values)
