"""Proposing a sheet's layout from its headers, its first rows and its name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from socialink.data.reading.layout import Layout, Origin, find_column, listed_header, name_looks_like_id
from socialink.data.reading.options import CONSTANT, FILE_NAME, FOLDER_NAME, ImportOptions
from socialink.data.reading.sheet import MOMENT, NUMBER, Sheet
from socialink.data.reading.values import NO_VALUE, is_address, parse_flag
from socialink.data.reading.vocabulary import KINDS, header_roles, repeatable
from socialink.errors import InputError

Roles = dict[str, list[Origin]]
_PLACE_IN_NAME = re.compile(r"(?i)library|canteen|loans?\b|bibliotheek|kantine|图书馆|食堂|借书|借阅")
_GENDERS = {"m", "f", "v", "male", "female", "男", "女", "unknown"}
WIFI_SCAN = re.compile(r"(in|near)\[(.*)\]")
_WIFI_HEADER = re.compile(r"(?i)^ap\b|access.?point|ssid|called|associat|acct|接入点|上线")
_ALIASES = {"start": "time", "access_point": "place", "lat": "latitude", "lon": "longitude", "tag": "student"}


def _mostly(test: Callable[[str], object], values: list[str]) -> bool:
    values = [value for value in values if value.lower() not in NO_VALUE]
    return bool(values) and sum(bool(test(value)) for value in values) >= 0.8 * len(values)


def _is_flags(values: list[str]) -> bool:
    return _mostly(lambda value: parse_flag(value) >= 0 and (len(value) == 1 or not value.isdigit()), values)


def _by_header(sheet: Sheet, wanted: Iterable[str], taken: Roles) -> Roles:
    """Give each wanted role the free column whose header suggests it best."""
    roles = dict(taken)
    for role in wanted:
        used = Layout("", roles).columns()
        ranks = {
            column: header_roles(name)[role]
            for column, name in enumerate(sheet.header)
            if column not in used and sheet.header_row and role in header_roles(name)
        }
        if role == "friend":
            ranks = {column: rank for column, rank in ranks.items() if _is_flags(sheet.values(column))}
        if ranks and role not in roles:
            roles[role] = [
                min(
                    ranks, key=lambda column: (bool(sheet.sample) and not sheet.values(column), ranks[column])
                )
            ]
    return roles


def _free(sheet: Sheet, roles: Roles) -> list[int]:
    used = Layout("", roles).columns()
    return [column for column in range(len(sheet.header)) if column not in used]


def _pair(sheet: Sheet, roles: Roles) -> Roles:
    """The two people of a contact or a survey, including `student, friend` and `student, friend 1, friend 2`."""
    roles = _by_header(sheet, ("student_a", "student_b"), roles)
    for role, stand_in in ("student_a", "student"), ("student_b", "friend"):
        for column in _free(sheet, roles):
            flags = stand_in == "friend" and _is_flags(sheet.values(column))
            if role not in roles and stand_in in header_roles(sheet.header[column]) and not flags:
                roles[role] = [column]
    return roles


def _kind_from_headers(sheet: Sheet, given: Roles) -> str:
    found = set(_by_header(sheet, ("student", "time", "date", "device", "place"), given))
    found |= {role for name in sheet.header for role in header_roles(name) if role != "place"}
    timed = bool(found & {"time", "date"}) or any(_moments(sheet))
    paired = {"student_a", "student_b"} <= set(_pair(sheet, given))
    if paired and not ({"class", "gender"} & found and "student" in found):
        return "contacts" if timed else "survey"
    if timed and ({"x", "y"} <= found or {"latitude", "longitude"} <= found) and "place" not in found:
        return "positions"
    ids = _by_header(sheet, ("student",), given).get("student", [""])[0]
    once_each = isinstance(ids, int) and len(set(sheet.values(ids))) == len(sheet.sample)
    if timed and not (
        once_each
        and "place" not in found
        and "time" not in found
        and len(sheet.header) > 2
        and "term" not in found
    ):
        scans = any(_mostly(WIFI_SCAN.fullmatch, sheet.values(column)) for column in range(len(sheet.header)))
        wireless = any(map(_WIFI_HEADER.search, sheet.header)) or found & {"end", "duration"}
        devices = _by_header(sheet, ("device",), given).get("device", [""])[0]
        addresses = isinstance(devices, int) and _mostly(is_address, sheet.values(devices))
        if scans or wireless or addresses or ("device" in found and not found & {"student", "amount"}):
            return "wifi"
        heard = re.search(r"(?i)sight|heard", sheet.stem) or any(
            name.lower().startswith("tag") for name in sheet.header
        )
        return "sightings" if heard and "place" not in found else "checkins"
    if "student" in found and not ("place" in found and found & {"building", "type"}):
        return "devices" if "device" in found and not found & {"class", "gender", "dormitory"} else "students"
    return "places" if "place" in found else ""


def _moments(sheet: Sheet) -> Iterable[bool]:
    """For each column, whether it holds times and its header says nothing else."""
    for column, name in enumerate(sheet.header):
        yield not header_roles(name) and _mostly(MOMENT.fullmatch, sheet.values(column))


def _list_role(sheet: Sheet, column: int) -> str:
    """What to do with a student list's other column. Names and other personal text get no role."""
    suggested, values = header_roles(sheet.header[column]), sheet.values(column)
    distinct = len(set(values)) >= 0.9 * len(values)
    if "private" in suggested or "counter" in suggested or not values or _mostly(MOMENT.fullmatch, values):
        return ""
    if "device" in suggested or _mostly(is_address, values):
        return "device"
    if "student" in suggested or (
        distinct and _mostly(re.compile(r"\d{6,}|\S+@\S+|[A-Za-z]+\d{3,}").fullmatch, values)
    ):
        return "other_id"
    if _mostly(NUMBER.fullmatch, values):
        return "attribute"
    return (
        "attribute"
        if len(set(values)) <= max(len(values) * 0.6, min(len(values) - 1, 4))
        and "student_b" not in suggested
        else ""
    )


def _complete(sheet: Sheet, kind: str, given: Roles) -> Roles:
    """Add to the roles that are `given` those that the sheet suggests for this kind."""
    roles = _pair(sheet, given) if "student_a" in KINDS[kind].roles else given
    roles = _by_header(sheet, (role for role in KINDS[kind].roles if role not in ("member",)), roles)
    if KINDS[kind].is_log and "time" not in roles:
        for column, is_moment in enumerate(_moments(sheet)):
            if is_moment and column in _free(sheet, roles):
                has_clock = _mostly(lambda value: ":" in value, sheet.values(column))
                roles.setdefault("time" if has_clock else "date", [column])
    for column in _free(sheet, roles):
        role = {"students": _list_role(sheet, column), "groups": "member"}.get(kind, "")
        suggested = header_roles(sheet.header[column])
        role = role or next((each for each in ("student_b", "device") if each in suggested), "")
        if repeatable(kind, role) and role not in given:
            roles[role] = [*roles.get(role, []), column]
    unknown = [column for column in _free(sheet, roles) if not header_roles(sheet.header[column])]
    missing = Layout(kind, roles).missing()
    if "student" in missing and KINDS[kind].is_log:
        logger = (
            kind == "positions"
            and "latitude" in roles
            and all(
                re.match(r"(?i)alt|ele|speed|course|dist|essential|.dop|sat|head|acc", sheet.header[column])
                for column in unknown
            )
        )
        if logger or (not unknown and name_looks_like_id(sheet)):
            roles["student"] = [FILE_NAME]
    if kind == "checkins" and "place" in missing and _PLACE_IN_NAME.search(sheet.stem):
        roles["place"] = [CONSTANT + _PLACE_IN_NAME.findall(sheet.stem)[0].capitalize()]
    return roles


def _shared(first: list[str], second: list[str]) -> bool:
    return bool(set(first) & set(second))


def _headerless_log(sheet: Sheet, columns: list[list[str]], when: list[int]) -> Layout:
    clocks = [column for column in when if ":" in columns[column][0]]
    dates = [column for column in when if column not in clocks]
    roles: Roles = {"time": [(clocks or dates)[0]]}
    if clocks and dates:
        roles["date"] = [dates[0]]
    others = [column for column in range(len(columns)) if column not in when]
    if when[0] == 0 and name_looks_like_id(sheet):
        roles["student"] = [FILE_NAME]
    elif len(others) > 1 and _shared(columns[others[0]], columns[others[1]]) and when[0] != 1:
        return Layout("contacts", {**roles, "student_a": [others[0]], "student_b": [others[1]]})
    elif others:
        roles["student"] = [others.pop(0)]
    for column in others:
        numeric = _mostly(NUMBER.fullmatch, columns[column])
        if "place" in roles or not (numeric and len(others) > 1):
            roles.setdefault(
                "place" if "place" not in roles else "amount" if numeric else "activity", [column]
            )
    if len(clocks) > 1:
        return Layout("wifi", {**roles, "end": [clocks[1]]})
    return Layout("checkins", roles)


def _without_header(sheet: Sheet, kind: str) -> Layout:
    width = len(sheet.header)
    columns = [sheet.values(column) for column in range(min(width, 12))]
    numeric = [_mostly(NUMBER.fullmatch, values) for values in columns]
    full = all(len(values) >= 0.9 * len(sheet.sample) for values in columns)
    if when := [column for column, values in enumerate(columns) if _mostly(MOMENT.fullmatch, values)]:
        return _headerless_log(sheet, columns, when)
    if kind == "groups" or (re.search(r"(?i)groups|groepen", sheet.stem) and all(numeric) and not full):
        return Layout("groups", {"member": list(range(width))})
    if (
        width == 8
        and all(numeric)
        and not any(float(value) for value in columns[3] if re.fullmatch(r"[\d.]+(e.\d+)?", value))
    ):
        return Layout("positions", {"time": [0], "student": [1], "x": [2], "y": [4]}, "frames")
    ticks = [int(value) for value in columns[0] if value.isdecimal() and len(value) < 15]
    every_20_s = numeric[0] and len(ticks) > 1 and len({tick % 20 for tick in ticks}) == 1
    if (
        width in (3, 5)
        and kind != "survey"
        and (every_20_s or kind == "contacts")
        and not _mostly(lambda value: value.lower() in _GENDERS, columns[2])
    ):
        roles: Roles = {"time": [0], "student_a": [1], "student_b": [2]}
        return Layout("contacts", {**roles, "duration": [CONSTANT + "20"]} if every_20_s else roles)
    if width in (2, 3) and kind != "students" and (kind == "survey" or _shared(columns[0], columns[1])):
        third: Roles = (
            {} if width == 2 else {"friend" if numeric[2] or _is_flags(columns[2]) else "relationship": [2]}
        )
        return Layout("survey", {"student_a": [0], "student_b": [1], **third})
    if width == 2 and _mostly(is_address, columns[0]) != _mostly(is_address, columns[1]):
        device = int(_mostly(is_address, columns[1]))
        return Layout("devices", {"student": [1 - device], "device": [device]})
    few = [len(set(values)) <= max(len(values) / 2, 2) for values in columns]
    if kind == "students" or (1 < width <= 4 and len(set(columns[0])) == len(sheet.sample) and all(few[1:])):
        roles = {"student": [0]}
        for column in range(1, len(columns)):
            if few[column]:
                roles.setdefault(
                    "gender"
                    if _mostly(lambda value: value.lower() in _GENDERS, columns[column])
                    else "class",
                    [column],
                )
        return Layout("students", roles)
    return Layout()


def _is_matrix(sheet: Sheet) -> bool:
    """A square table of results, with the same ids along the top and down the side."""
    return bool(sheet.header_row) and list(sheet.header[1:4]) == sheet.values(0)[:3] != []


def _given_roles(sheet: Sheet, options: ImportOptions) -> Roles:
    roles: Roles = {}
    for role, names in options.columns.items():
        roles[_ALIASES.get(role, role)] = [
            name
            if name in (FILE_NAME, FOLDER_NAME) or (name[0] == CONSTANT and name not in sheet.header)
            else find_column(sheet, name)
            for name in map(str, names if isinstance(names, list | tuple) else [names])
            if name
        ]
    return roles


def propose(sheet: Sheet, options: ImportOptions) -> Layout:
    """The layout that `options` states, completed from the sheet. It may still lack a kind or a role."""
    if options.kind not in ("", *KINDS):
        raise InputError(f"The kind of table must be one of {', '.join(KINDS)}, not {options.kind!r}.")
    given = _given_roles(sheet, options)
    fitting = [kind for kind in KINDS if set(given) <= set(KINDS[kind].roles)]
    if not fitting:
        known = dict.fromkeys(role for kind in KINDS.values() for role in kind.roles)
        raise InputError(
            f"No kind of table has the roles {', '.join(given)}. The roles are {', '.join(known)}."
        )
    if not given and not options.kind and _is_matrix(sheet):
        return Layout()
    stated = {role: origins for role, origins in given.items() if origins}
    guess = Layout() if sheet.header_row else _without_header(sheet, options.kind)
    kind = options.kind or guess.kind or _kind_from_headers(sheet, stated)
    if not options.kind and kind not in fitting:
        kind = next(
            (kind for kind in fitting if not Layout(kind, stated).missing()), fitting[0] if given else ""
        )
    if not kind:
        return Layout()
    if stray := [role for role in stated if role not in KINDS[kind].roles]:
        raise InputError(
            f"{KINDS[kind].title}: there is no role {stray[0]}, only {', '.join(KINDS[kind].roles)}."
        )
    # Once the user has named the columns of a file with no header, no other column is guessed.
    if guess.kind == kind or not given:
        taken = Layout(kind, stated).columns()
        guessed = {
            role: origins
            for role, origins in guess.roles.items()
            if role in KINDS[kind].roles
            and not taken & set(origins)
            and (Layout(kind, stated).missing() or isinstance(origins[0], str))
        }
        given = {**guessed, **given}
    roles = _complete(sheet, kind, given) if sheet.header_row else given
    return replace(
        guess if guess.kind == kind else Layout(),
        kind=kind,
        roles={role: origins for role, origins in roles.items() if origins},
    )


def check_layout(sheet: Sheet, layout: Layout) -> None:
    found = f"Its columns are {listed_header(sheet)}."
    if not layout.kind:
        raise InputError(
            f"{sheet.name}: cannot tell what kind of table this is. {found} "
            "Name them, as in --columns student=1,time=2,place=3."
        )
    if missing := layout.missing():
        example = ",".join(f"{role}=COLUMN" for role in missing)
        constant = (
            ", or give one place for every row with --columns place==Library" if "place" in missing else ""
        )
        raise InputError(
            f"{sheet.name}: found no column for {' or '.join(missing)}. {found} Name it with --columns {example}{constant}."
        )
