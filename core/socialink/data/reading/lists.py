"""Turning rows into tables with no time: student lists, device owners, groups, surveys and places."""

import re
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pandas as pd

from socialink.data.reading.layout import Origin
from socialink.data.reading.logs import pair
from socialink.data.reading.rows import Rows
from socialink.data.reading.source import Source
from socialink.data.reading.values import (
    NO_VALUE,
    NOT_FRIENDS,
    clean_device,
    clean_id,
    clean_person,
    clean_place,
    from_names,
    is_rounded,
    mostly,
    parse_flag,
    same_spellings,
)
from socialink.data.tables import PERSON_COLUMNS

# Stands for the header in `Source.aliases` when the alias is a device.
DEVICE = "(device)"
# Between the students in one cell. A space separates only numbers, since names have spaces.
_SEPARATOR = re.compile(r"[,;|，；、\n]|(?<=\d) +(?=\d)")
_MOST_NAMED = 100
# Column names that mean something else in a table.
_RESERVED = {*PERSON_COLUMNS, "class", "dormitory", "gender", "term", "local", "place", "device", "recording"}


def _text(column: pd.Categorical) -> pd.Series:
    return pd.Series(column).astype("str")


def _one_spelling(column: pd.Categorical) -> pd.Series:
    return _text(column).replace(same_spellings([pd.Series(column)]))


def one_row_each(frame: pd.DataFrame, keys: list[str]) -> tuple[pd.DataFrame, int]:
    """Merge rows with the same keys. Cells that contradict each other are left empty, and counted."""
    if not frame.duplicated(keys).any():
        return frame, 0
    groups = frame.groupby(keys, sort=False, dropna=False)
    clash = groups.nunique() > 1
    return groups.first().mask(clash).reset_index(), int(clash.to_numpy().sum())


def _listed(rows: Rows, frame: pd.DataFrame, keys: list[str], aliases: pd.DataFrame | None = None) -> Source:
    merged, clashes = one_row_each(frame, keys)
    note = f"{clashes:,} cells were left empty because two rows for one {keys[0]} disagree."
    return Source(
        rows.layout.kind,
        merged.reset_index(drop=True),
        aliases=aliases,
        rows_merged=len(frame) - len(merged),
        skipped=rows.skipped(),
        notes=(note,) if clashes else (),
    )


def _aliases(rows: Rows, student: pd.Series) -> pd.DataFrame | None:
    parts = [
        pd.DataFrame(
            {
                "student": student,
                "alias": _text(rows.labels(role, clean, origin)),
                "column": name or rows.name(origin),
            }
        )
        for role, clean, name in (("other_id", clean_id, ""), ("device", clean_device, DEVICE))
        for origin in rows.layout.roles.get(role, ())
    ]
    if not parts:
        return None
    aliases = pd.concat([part[rows.kept()] for part in parts]).dropna().drop_duplicates(ignore_index=True)
    usable = [name.lower() not in NO_VALUE and not is_rounded(name) for name in aliases["alias"].tolist()]
    return aliases[np.array(usable, bool)].reset_index(drop=True)


def _students(rows: Rows) -> Source:
    student = _text(rows.ids("student"))
    frame = pd.DataFrame({"student": student})
    for role in "class", "dormitory", "gender":
        if role in rows:
            frame[role] = _one_spelling(rows.labels(role, clean_id))
    aliases = _aliases(rows, student)
    ids = {*student.tolist(), *([] if aliases is None else aliases["alias"].tolist())}
    for origin in rows.layout.roles.get("attribute", ()):
        name = rows.name(origin) or "attribute"
        name = f"{name} (2)" if name in _RESERVED else name
        if isinstance(origin, int) and len(name) > 2 and clean_id(name) in ids:
            rows.notes.append(f"Column {origin + 1} was left out, because its header is a student's id.")
        # Short ids cannot be told from marks and ranks.
        elif mostly(
            lambda value: len(value) > 3 and value in ids,
            rows.labels("", clean_id, origin).categories[:500].tolist(),
        ):
            rows.notes.append(f"The column {name} was left out, because it holds students' ids.")
        else:
            values = rows.numbers_or_text(origin)
            frame[name] = _one_spelling(pd.Categorical(values)) if isinstance(values, pd.Series) else values
    if "term" not in rows:
        return _listed(rows, frame[rows.kept()], ["student"], aliases)
    frame["term"] = _text(rows.labels("term", clean_id)).fillna("")
    source = _listed(rows, frame[rows.kept()], ["student", "term"], aliases)
    return replace(source, frame=_by_term(source.frame))


def _by_term(frame: pd.DataFrame) -> pd.DataFrame:
    """One row for each student: a column for each number and term, and the latest term's text."""
    terms = sorted(frame["term"].unique(), key=lambda term: term.zfill(20))
    numeric = list(frame.select_dtypes("number"))
    latest = frame.sort_values("term", key=lambda column: column.str.zfill(20)).drop(
        columns=[*numeric, "term"]
    )
    wide = frame.pivot(index="student", columns="term", values=numeric)
    numbers = {f"{name} {term}".strip(): wide[name, term] for name in numeric for term in terms}
    return latest.groupby("student").last().assign(**numbers).reset_index()


def _devices(rows: Rows) -> Source:
    student = _text(rows.ids("student"))
    aliases = _aliases(rows, student)
    return Source(
        "devices",
        student[rows.kept()].drop_duplicates().to_frame("student").reset_index(drop=True),
        aliases=aliases,
        skipped=rows.skipped(),
    )


def _groups(rows: Rows) -> Source:
    members = pd.DataFrame(
        {origin: _text(rows.ids("member", origin, required=False)) for origin in rows.layout.roles["member"]}
    )
    rows.skip(members.count(axis=1).to_numpy() < 2, "Fewer than two members", fault=False)
    members = members[rows.kept()]
    names = [f"Group {number:0{len(str(len(members)))}}" for number in range(1, len(members) + 1)]
    frame = members.assign(group=pd.array(names, "str")).melt("group", value_name="student").dropna()
    return _listed(rows, frame[["student", "group"]], ["student"])


def _named(rows: Rows, origin: Origin, respondents: set[str]) -> list[pd.Categorical]:
    """Whom a column names. A form may put several students in one cell, but "Li, Jo" is one."""
    text = rows.text(origin, "student_b")
    cells = text.values.to_pylist()
    parts = [[*map(clean_person, _SEPARATOR.split(cell.strip(), _MOST_NAMED))] for cell in cells]
    several = [(cell, names) for cell, names in zip(cells, parts, strict=True) if len(names) > 1]
    as_one = sum(clean_id(cell) in respondents for cell, _ in several)
    if as_one >= sum(not respondents.isdisjoint(names) for _, names in several):
        return [rows.ids("student_b", origin, required=False)]
    return [from_names(text.codes, list(names)) for names in zip_longest(*parts, fillvalue="")]


def _survey(rows: Rows) -> Source:
    first = rows.ids("student_a")
    details = {}
    if "relationship" in rows:
        details["relationship"] = _one_spelling(rows.labels("relationship"))
        if (strangers := details["relationship"].str.lower().isin(NOT_FRIENDS)).any():
            details["friend"] = ~strangers
    if "friend" in rows:
        text = rows.text(rows.origin("friend"))
        flags = np.array([parse_flag(value) for value in text.values.to_pylist()])[text.codes]
        rows.skip(np.isnan(flags), "Friend or not cannot be read; use yes or no, 1 or 0")
        details["friend"] = pd.Series(flags == 1)
    respondents = set(first.categories.tolist())
    seconds = [
        each for origin in rows.layout.roles["student_b"] for each in _named(rows, origin, respondents)
    ]
    rows.skip(np.logical_and.reduce([second.codes < 0 for second in seconds]), "Names nobody", fault=False)
    if len(seconds) == 1:
        pair(rows, first, seconds[0])
    parts = [
        pd.DataFrame({"student_a": _text(first), "student_b": _text(second), **details})[rows.kept()]
        for second in seconds
    ]
    frame = pd.concat(parts).dropna(subset="student_b")
    frame = frame[frame["student_a"] != frame["student_b"]]
    distinct = frame.drop_duplicates(ignore_index=True)
    return Source("survey", distinct, rows_merged=len(frame) - len(distinct), skipped=rows.skipped())


def _places(rows: Rows) -> Source:
    place = rows.labels("place", clean_place)
    rows.skip(place.codes < 0, "No place")
    frame = pd.DataFrame({"place": _one_spelling(place)})
    for role in "building", "type":
        if role in rows:
            frame[role] = _one_spelling(rows.labels(role))
    for role in "x", "y", "latitude", "longitude":
        if role in rows:
            frame[role] = rows.numbers(role)
    return _listed(rows, frame[rows.kept()], ["place"])


def read_list(rows: Rows) -> Source:
    readers = {
        "students": _students,
        "devices": _devices,
        "groups": _groups,
        "survey": _survey,
        "places": _places,
    }
    return readers[rows.layout.kind](rows)
