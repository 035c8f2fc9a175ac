"""Proposing a layout for a sheet with no header, from what its columns hold."""

import re

from socialink.data.reading.layout import Layout, Roles, name_looks_like_id
from socialink.data.reading.options import CONSTANT, FILE_NAME
from socialink.data.reading.sheet import MOMENT, NUMBER, Sheet
from socialink.data.reading.values import are_flags, clean_id, is_address, mostly

Columns = list[list[str]]
_GENDERS = {"m", "f", "v", "male", "female", "男", "女", "unknown"}


def _are_genders(values: list[str]) -> bool:
    return mostly(lambda value: value.lower() in _GENDERS, values)


def _are_numbers(values: list[str]) -> bool:
    return mostly(NUMBER.fullmatch, values)


def _same_people(first: list[str], second: list[str]) -> bool:
    return bool(set(first) & set(second))


def _is_unix_time(value: str) -> bool:
    return bool(re.fullmatch(r"1\d{9}(\d{3})?", value))


def _log(sheet: Sheet, columns: Columns, when: list[int]) -> Layout:
    clocks = [column for column in when if ":" in columns[column][0] or _is_unix_time(columns[column][0])]
    dates = [column for column in when if column not in clocks]
    roles: Roles = {"time": [(clocks or dates)[0]]}
    if clocks and dates:
        roles["date"] = [dates[0]]
    others = [column for column in range(len(columns)) if column not in when]
    if when[0] == 0 and name_looks_like_id(sheet):
        roles["student"] = [FILE_NAME]
    elif len(others) > 1 and _same_people(columns[others[0]], columns[others[1]]) and when[0] != 1:
        return Layout("contacts", {**roles, "student_a": [others[0]], "student_b": [others[1]]})
    elif others:
        roles["student"] = [others.pop(0)]
    for column in others:
        if "place" in roles:
            roles.setdefault("amount" if _are_numbers(columns[column]) else "activity", [column])
        elif len(others) == 1 or not _are_numbers(columns[column]):
            roles["place"] = [column]
    if len(clocks) > 1:
        return Layout("wifi", {**roles, "end": [clocks[1]]})
    return Layout("checkins", roles)


def _sociopatterns(columns: Columns, kind: str) -> Layout | None:
    """`t i j`, perhaps with the two classes: a row for each 20 seconds of contact."""
    ticks = [int(value) for value in columns[0] if value.isdecimal() and len(value) < 15]
    if not 3 <= len(columns) <= 5 or len(ticks) < len(columns[0]) * 0.8 or _are_genders(columns[2]):
        return None
    roles: Roles = {"time": [0], "student_a": [1], "student_b": [2]}
    people = _same_people(columns[1], columns[2]) or (_are_numbers(columns[1]) and _are_numbers(columns[2]))
    if (
        len({tick % 20 for tick in ticks}) == 1
        and (people or kind == "contacts")
        and not are_flags(columns[2])
    ):
        return Layout("contacts", {**roles, "duration": [CONSTANT + "20"]})
    in_order = ticks == sorted(ticks) and _same_people(columns[1], columns[2]) and not are_flags(columns[2])
    return Layout("contacts", roles) if kind == "contacts" or in_order else None


def _list(sheet: Sheet, columns: Columns, kind: str) -> Layout:
    width = len(columns)
    if width in (2, 3) and kind != "students" and (kind == "survey" or _same_people(columns[0], columns[1])):
        roles: Roles = {"student_a": [0], "student_b": [1]}
        if width == 3:
            roles["friend" if _are_numbers(columns[2]) or are_flags(columns[2]) else "relationship"] = [2]
        return Layout("survey", roles)
    addresses = [mostly(is_address, values) for values in columns]
    if sorted(addresses) == [False, True]:
        return Layout("devices", {"student": [addresses.index(False)], "device": [addresses.index(True)]})
    few = [len(set(values)) <= max(len(values) / 2, 2) for values in columns]
    once_each = len(set(columns[0])) == len(columns[0]) >= 0.8 * len(sheet.sample)
    if kind == "students" or (1 < width <= 4 and once_each and all(few[1:])):
        roles = {"student": [0]}
        for column in range(1, width):
            if few[column]:
                roles.setdefault("gender" if _are_genders(columns[column]) else "class", [column])
        return Layout("students", roles)
    return Layout()


def without_header(sheet: Sheet, kind: str) -> Layout:
    """`kind` is the kind that the user stated, or ""."""
    columns = [[*map(clean_id, sheet.values(column))] for column in range(min(len(sheet.header), 12))]
    numeric = all(map(_are_numbers, columns))
    ragged = any(len(values) < 0.9 * len(sheet.sample) for values in columns)
    if kind == "groups" or (re.search(r"(?i)groups|groepen", sheet.stem) and numeric and ragged):
        return Layout("groups", {"member": list(range(len(sheet.header)))})
    if when := [column for column, values in enumerate(columns) if mostly(MOMENT.fullmatch, values)]:
        return _log(sheet, columns, when)
    # The UCY crowds: frame, id, x, z, y and three speeds, with z always 0.
    if len(columns) == 8 and numeric and set(columns[3]) == {"0"}:
        return Layout("positions", {"time": [0], "student": [1], "x": [2], "y": [4]}, "frames")
    if kind in ("", "contacts") and (contacts := _sociopatterns(columns, kind)):
        return contacts
    when = [column for column, values in enumerate(columns) if mostly(_is_unix_time, values)]
    if len(columns) > 2 and len(when) == 1 and when[0] and kind not in ("students", "survey"):
        return _log(sheet, columns, when)
    return _list(sheet, columns, kind)
