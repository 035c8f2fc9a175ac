"""Proposing a kind and roles for a sheet that has a header."""

import re
from collections.abc import Iterable
from itertools import pairwise

from socialink.data.reading.layout import Layout, Origin, Roles, name_looks_like_id
from socialink.data.reading.options import CONSTANT, FILE_NAME
from socialink.data.reading.sheet import MOMENT, NUMBER, Sheet
from socialink.data.reading.values import WIFI_SCAN, are_flags, is_address, mostly
from socialink.data.reading.vocabulary import KINDS, VAGUE, header_roles, repeatable

_PLACE_IN_NAME = re.compile(r"(?i)library|canteen|loans|bibliotheek|kantine|图书馆|食堂|借书|借阅")
_WIFI_HEADER = re.compile(
    r"(?i)^ap([\W_]|name|$)|access.?point|ssid|called|associat|acctstart|^start$|接入点|上线"
)
_LOGGER_HEADER = re.compile(r"(?i)alt|ele|speed|course|dist|essential|.dop|sat|head|acc")
_ABOUT_FRIENDS = re.compile(r"(?i)friend|vriend|朋友|好友")
_ID_LIKE = re.compile(r"\d{6,}|\S+@\S+|[A-Za-z]+\d{3,}[A-Za-z]?|(?=.*\d)[0-9A-Fa-f]{8,}")
_ID_HEADER = re.compile(
    r"(?i)(\b|_)(id|no|nr|number|code|uid)\W*$|nummer$|[号卡]$|card|chip|rfid|badge|login"
)
_MONEY = re.compile(r"\W*(EUR|GBP|USD)?\W*\d[\d., ]*(EUR|GBP|USD|元)?\W*")
_FULL_NAME = re.compile(r"\D+[ ,]\D+")
_CLASS_IN_NAME = re.compile(r"(?i)((class|klas|groep|form)[ _-]?)?[a-z]?\d{1,2}[a-z]{1,2}\d?|.*\d班")
_PAIR = ("student_a", "student_b")
_ABOUT_STUDENTS = {"class", "gender", "dormitory"}


def _free(sheet: Sheet, roles: Roles) -> list[int]:
    used = Layout("", roles).columns()
    return [column for column in range(len(sheet.header)) if column not in used]


def _holds_times(sheet: Sheet, column: int) -> bool:
    """Whether a column holds dates or times, and its header names nothing else: From and To may be either."""
    return set(header_roles(sheet.header[column])) <= set(_PAIR) and mostly(
        MOMENT.fullmatch, sheet.values(column)
    )


def _bears_out(values: list[str], role: str) -> bool:
    """Whether values confirm a vague header: "Transaction" may head kinds of sale, or their numbers."""
    if role == "amount":
        return mostly(_MONEY.fullmatch, values)
    return len(set(values)) <= 30 and mostly(lambda value: not re.search(r"^\d+$|\d{3}", value), values)


def _fits(sheet: Sheet, column: int, role: str) -> bool:
    if role not in header_roles(sheet.header[column]):
        return False
    if header_roles(sheet.header[column])[role] >= VAGUE:
        return _bears_out(sheet.values(column), role)
    return are_flags(sheet.values(column)) if role == "friend" else not _holds_times(sheet, column)


def _is_poor(sheet: Sheet, column: int, role: str) -> bool:
    """Whether a column is empty, or has people's names, which two students may share."""
    values = sheet.values(column)
    return not values or (role == "student" and mostly(_FULL_NAME.fullmatch, values))


def _by_header(sheet: Sheet, wanted: Iterable[str], taken: Roles) -> Roles:
    """Give each wanted role the free column whose header suggests it best, passing over poor columns."""
    roles = dict(taken)
    for role in wanted:
        ranked = [
            (_is_poor(sheet, column, role), header_roles(sheet.header[column])[role], column)
            for column in _free(sheet, roles)
            if role not in roles and _fits(sheet, column, role)
        ]
        if ranked:
            roles[role] = [min(ranked)[-1]]
    return roles


def _with_pair(sheet: Sheet, roles: Roles) -> Roles:
    """The two people of a contact or a survey, who may also be headed `student` and `friend`."""
    roles = _by_header(sheet, _PAIR, roles)
    for role, stand_in in zip(_PAIR, ("student", "friend"), strict=True):
        for column in _free(sheet, roles):
            is_answer = stand_in == "friend" and are_flags(sheet.values(column))
            if stand_in in header_roles(sheet.header[column]) and not is_answer:
                roles.setdefault(role, [column])
    return roles


def _values(sheet: Sheet, role: str, given: Roles) -> list[str]:
    origins = _by_header(sheet, (role,), given).get(role, [])
    return [value for origin in origins if isinstance(origin, int) for value in sheet.values(origin)]


def _log_kind(sheet: Sheet, found: set[str], given: Roles) -> str:
    if found & {"latitude", "longitude", "x", "y"} and "place" not in found:
        return "positions"
    wireless = (
        any(map(_WIFI_HEADER.search, sheet.header))
        or mostly(WIFI_SCAN.fullmatch, _values(sheet, "place", given))
        or mostly(is_address, _values(sheet, "device", given))
        or found & {"end", "duration"}
        or ("device" in found and "student" not in found)
    )
    if wireless and "amount" not in found:
        return "wifi"
    heard = re.search(r"(?i)sight|heard", sheet.stem) or any(
        name.lower().startswith("tag") for name in sheet.header
    )
    return "sightings" if heard and "place" not in found else "checkins"


def kind_from_header(sheet: Sheet, given: Roles) -> str:
    ranked = (pair for name in sheet.header for pair in header_roles(name).items())
    found = {*given, *(role for role, rank in ranked if rank < VAGUE)}
    moments = sum(_holds_times(sheet, column) for column in range(len(sheet.header)))
    timed = bool(found & {"time", "date"} or moments)
    if set(_PAIR) <= set(_with_pair(sheet, given)) and not (
        "student" in found and found & {"place", *_ABOUT_STUDENTS}
    ):
        return "contacts" if timed and not _ABOUT_FRIENDS.search(" ".join(sheet.header)) else "survey"
    ids = _values(sheet, "student", given)
    once_each = len(set(ids)) == len(ids) > 0
    # A student list may have a date, such as that of enrolment.
    if timed and not (once_each and found & _ABOUT_STUDENTS and "time" not in found):
        return _log_kind(sheet, found | {"end"} if moments > 1 and set(_PAIR) <= found else found, given)
    if (
        "place" in found
        and (found & {"building", "type"} or "student" not in found)
        and not found & {"amount", *_ABOUT_STUDENTS}
    ):
        return "places" if once_each or not ids else "checkins"
    if "student" not in found:
        return ""
    if "place" in found and not found & {"term", *_ABOUT_STUDENTS}:
        return "checkins"
    return "devices" if "device" in found and not found & _ABOUT_STUDENTS else "students"


def _list_role(sheet: Sheet, column: int) -> str:
    """What to do with a student list's other column. Names and other personal text get no role."""
    suggested, values = header_roles(sheet.header[column]), sheet.values(column)
    distinct = len(set(values))
    if {"private", "counter"} & set(suggested) or not values or mostly(MOMENT.fullmatch, values):
        return ""
    if "device" in suggested or mostly(is_address, values):
        return "device"
    if "student" in suggested:
        return "other_id"
    numbered = all(value.isdecimal() and len(value) == 5 for value in values)
    if distinct >= 0.9 * len(values) and (
        mostly(_ID_LIKE.fullmatch, values)
        or _ID_HEADER.search(sheet.header[column])
        or (numbered and distinct == len(values) >= 10)
    ):
        # Short numbers, such as seats and lockers, would be mistaken for the ids in a log.
        return "other_id" if mostly(lambda value: len(value) > 3, values) else ""
    sorts_into_kinds = (
        distinct <= max(len(values) / 2, min(len(values) - 1, 3)) and "student_b" not in suggested
    )
    return "attribute" if sorts_into_kinds or mostly(NUMBER.fullmatch, values) else ""


def _with_times(sheet: Sheet, kind: str, roles: Roles) -> Roles:
    """Times under a header that is not known."""
    if "time" in roles:
        return roles
    for column in _free(sheet, roles):
        if _holds_times(sheet, column):
            role = (
                "date"
                if not mostly(lambda value: ":" in value, sheet.values(column))
                else "end"
                if "time" in roles
                else "time"
            )
            if role in KINDS[kind].roles:
                roles.setdefault(role, [column])
    return roles


def _with_file_name(sheet: Sheet, kind: str, roles: Roles) -> Roles:
    """A student or a place from the file's name, if no column could hold it."""
    unknown = [name for column in _free(sheet, roles) if not header_roles(name := sheet.header[column])]
    missing = Layout(kind, roles).missing()
    logger = "latitude" in roles and all(map(_LOGGER_HEADER.match, unknown))
    if "student" in missing and (logger or (not unknown and name_looks_like_id(sheet))):
        roles["student"] = [FILE_NAME]
    if kind == "checkins" and "place" in missing and (named := _PLACE_IN_NAME.search(sheet.stem)):
        roles["place"] = [CONSTANT + named[0].capitalize()]
    return roles


def _counts_rows(sheet: Sheet, origins: list[Origin]) -> bool:
    """Whether a column headed only "ID" numbers the rows, and so is no student's id."""
    for column in origins:
        if isinstance(column, int) and sheet.header[column].casefold() == "id":
            numbers = [int(value) for value in sheet.values(column) if value.isdecimal() and len(value) < 20]
            return len(numbers) >= 20 and {later - each for each, later in pairwise(numbers)} in ({1}, {-1})
    return False


def roles_from_header(sheet: Sheet, kind: str, given: Roles) -> Roles:
    """The roles that are `given`, and those that the sheet suggests for this kind."""
    roles = _with_pair(sheet, given) if "student_a" in KINDS[kind].roles else given
    roles = _by_header(sheet, KINDS[kind].roles, roles)
    if (
        kind in ("checkins", "wifi")
        and "student" not in given
        and _counts_rows(sheet, roles.get("student", []))
    ):
        del roles["student"]
    if KINDS[kind].is_log:
        return _with_file_name(sheet, kind, _with_times(sheet, kind, roles))
    if kind == "students" and "class" not in roles and _CLASS_IN_NAME.fullmatch(sheet.tab or sheet.stem):
        roles["class"] = [FILE_NAME]
    # A list of a stated kind starts with whom or what it is about, whatever its headers are.
    for column, need in enumerate(KINDS[kind].needs):
        spare = column in _free(sheet, roles) and not {*header_roles(sheet.header[column])} & {
            *KINDS[kind].roles
        }
        if spare and need not in roles and kind != "groups":
            roles[need] = [column]
    for column in _free(sheet, roles):
        suggested = header_roles(sheet.header[column])
        role = next((each for each in ("student_b", "device") if each in suggested), "")
        role = _list_role(sheet, column) if kind == "students" else "member" if kind == "groups" else role
        if repeatable(kind, role) and role not in given:
            roles[role] = [*roles.get(role, []), column]
    return roles
