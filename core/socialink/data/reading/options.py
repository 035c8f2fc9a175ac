"""Every choice made at import, as one object that the dialog, the command line and profiles share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from socialink.errors import InputError

DATE_ORDERS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}
TIME_NUMBERS = {
    "seconds": "seconds from the start",
    "frames": "video frames, 25 a second",
    "unix": "Unix seconds",
    "unix-ms": "Unix milliseconds",
    "excel": "Excel day numbers",
}
# In place of a column: the file's name, its folder's name, or "=" and a constant.
FILE_NAME, FOLDER_NAME, CONSTANT = "{file}", "{folder}", "="


class NeedsChoice(InputError):
    """A file can be read in more than one way. `option` names the field of `ImportOptions` that decides.

    `answers` has values of that option, each with what it would mean here. `hint` is for the command line.
    """

    def __init__(self, cause: str, option: str, hint: str, answers: Mapping[str, str] | None = None) -> None:
        super().__init__(f"{cause} {hint}")
        self.cause, self.option, self.answers = cause, option, answers or {}


def checked_zone(name: str) -> str:
    """`name` if it is a time zone, or the computer's zone if it is empty."""
    if not name:
        import tzlocal

        try:
            return tzlocal.get_localzone_name() or "UTC"
        except (LookupError, ValueError):
            raise InputError("This computer's time zone has no name. Set one with --timezone.") from None
    try:
        ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise InputError(f"{name!r} is not a time zone. Use a name like Europe/Amsterdam or UTC.") from None
    return name


@dataclass(frozen=True)
class ImportOptions:
    """How to read files. Whatever is left empty is worked out from the files."""

    kind: str = ""
    # Role: a header, a position from 1, FILE_NAME, FOLDER_NAME or a constant. "" takes a role away.
    # A role that several columns may have takes a list.
    columns: Mapping[str, str | list[str]] = field(default_factory=dict)
    # The header's line, from 1; 0 for no header.
    header_row: int | None = None
    sheet: str = ""
    encoding: str = ""
    date_order: str = ""
    # A key of TIME_NUMBERS, or a strptime format such as %m%d.
    time_format: str = ""
    # For dates with no year: "2013", or for each term "1=2013,2=2014". "2013-09" also fixes the month.
    years: str = ""
    # "." or ",": the decimal mark.
    decimal: str = ""
    timezone: str = ""
    # Rows to keep, each like "Access=1" or "Type!=top-up|refund".
    where: tuple[str, ...] = ()
    # Old place name: new name. Places given one name are merged.
    rename: Mapping[str, str] = field(default_factory=dict)
    keep_midnight: bool = False
    keep_top_ups: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "where", (self.where,) if isinstance(self.where, str) else tuple(self.where))
        if self.date_order not in ("", *DATE_ORDERS):
            raise InputError(f"The date order must be dmy, mdy or ymd, not {self.date_order!r}.")
        if self.time_format not in ("", *TIME_NUMBERS) and "%" not in self.time_format:
            raise InputError(f"The time format must be like %d.%m.%Y, or one of {', '.join(TIME_NUMBERS)}.")
        if self.decimal not in ("", ".", ","):
            raise InputError("The decimal mark must be a point or a comma.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row is a line number from 1, or 0 for no header.")
        if self.timezone:
            checked_zone(self.timezone)
