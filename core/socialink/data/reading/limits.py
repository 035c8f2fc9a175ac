"""The sizes past which a file is refused."""

from socialink.errors import InputError

ROWS = 60_000_000
STUDENTS = PLACES = 1_000_000
COLUMNS = 5_000
LINE_BYTES = 1 << 20
TEXT_BYTES = 16 << 30
WORKBOOK_BYTES = 1 << 30
WORKBOOK_CELLS = 30_000_000
GPX_BYTES = 200 << 20
PICTURE_BYTES = 50 << 20
PROJECT_BYTES = 6 << 30


def check_rows(rows: float, name: str) -> None:
    if rows > ROWS:
        raise InputError(f"{name}: more than the limit of {ROWS:,} rows. Import a shorter period.")


def check_columns(columns: int, name: str) -> None:
    if columns > COLUMNS:
        raise InputError(f"{name} has more than the limit of {COLUMNS:,} columns.")


def check_names(count: int, role: str, name: str) -> None:
    """Refuse too many students or places. Most often the column is really a serial number."""
    limit, what = (PLACES, "places") if role == "place" else (STUDENTS, "students")
    if count > limit:
        raise InputError(f"{name}: more than the limit of {limit:,} {what}. Is the right column chosen?")


def check_bytes(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise InputError(f"{name} unpacks to more than the limit of {limit >> 20:,} MB.")
