"""A layout says what kind of table a sheet is and where each role's values come from."""

import re
from dataclasses import dataclass, field

from socialink.data.reading.options import CONSTANT, FILE_NAME, FOLDER_NAME
from socialink.data.reading.sheet import Sheet
from socialink.data.reading.vocabulary import KINDS
from socialink.errors import InputError

# A column's position from 0, FILE_NAME, FOLDER_NAME, or CONSTANT and a value.
Origin = int | str
Roles = dict[str, list[Origin]]
_GENERIC = (
    "wi-?fi|locations?|gps|logs?|tracks?|data|export|positions?|dinn?ing|check-?ins?|swipes?|cards?|"
    "records?|sightings?|child|student|user|tag|file|table|sheet|book|part|week|day|month|term|copy"
)
_NOT_AN_ID = re.compile(
    rf"(?i)(?<![a-z\d])(({_GENERIC})(?![a-z\d])|\d{{4}}-\d\d-\d\d([ T_]\d\d-?\d\d(-?\d\d)?)?)|\(\d\)$"
)


@dataclass(frozen=True)
class Layout:
    # Empty when the kind cannot be told.
    kind: str = ""
    roles: Roles = field(default_factory=dict)
    # A format that the layout implies, as in `ImportOptions`.
    time_format: str = ""

    def columns(self) -> set[int]:
        return {origin for origins in self.roles.values() for origin in origins if isinstance(origin, int)}

    def missing(self) -> list[str]:
        """The first alternative of each need that no role meets."""
        needs = (need.split("|") for need in KINDS[self.kind].needs)
        return [roles[0] for roles in needs if not any(role in self.roles for role in roles)]

    def spelled(self, sheet: Sheet) -> dict[str, list[str]]:
        """The roles as `ImportOptions.columns` takes them."""
        return {
            role: [sheet.header[origin] if isinstance(origin, int) else origin for origin in origins]
            for role, origins in self.roles.items()
        }


def id_in_name(sheet: Sheet) -> str:
    """A file's name without dates and words like "wifi": `wifi_location_u00.csv.gz` gives `u00`."""
    return sheet.tab or _NOT_AN_ID.sub("", sheet.stem).strip(" _-.") or sheet.stem


def name_looks_like_id(sheet: Sheet) -> bool:
    name = id_in_name(sheet)
    is_date = re.fullmatch(r"20\d\d([01]\d([0-3]\d(\d\d)?)?)?", name)
    numbered = re.match(rf"(?i)({_GENERIC}|test|input|sample|bad|missing|no)", name) or (
        name.isdigit() and name != sheet.stem and not re.match(r"(?i).*(child|student|user|tag)", sheet.stem)
    )
    return bool(re.fullmatch(r"[A-Za-z]{0,3}\d{2,}", name)) and not is_date and not numbered


def fixed_value(origin: str, role: str, sheet: Sheet) -> str:
    if origin == FILE_NAME:
        return id_in_name(sheet) if role.startswith("student") else sheet.tab or sheet.stem
    return sheet.path.resolve().parent.name if origin == FOLDER_NAME else origin.removeprefix(CONSTANT)


def find_column(sheet: Sheet, name: str) -> int:
    """The position of a header, or of a number from 1."""
    headers = [header.casefold() for header in sheet.header]
    if name in sheet.header:
        return sheet.header.index(name)
    if name.strip().casefold() in headers:
        return headers.index(name.strip().casefold())
    if name.isdecimal() and 1 <= int(name) <= len(headers):
        return int(name) - 1
    raise InputError(f"{sheet.name} has no column {name!r}. Its columns are {listed_header(sheet)}.")


def listed_header(sheet: Sheet) -> str:
    return ", ".join(name[:30] for name in sheet.header[:15]) + (", …" if len(sheet.header) > 15 else "")
