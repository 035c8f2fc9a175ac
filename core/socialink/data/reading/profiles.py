"""Import options saved under a name, for the next export of the same system."""

import json
from dataclasses import asdict, fields
from itertools import count
from pathlib import Path

from socialink.data.export import replacing
from socialink.data.folders import user_folder
from socialink.data.reading.options import ImportOptions
from socialink.data.reading.sheet import Sheet
from socialink.errors import InputError


def _path() -> Path:
    return user_folder() / "profiles.json"


def _saved() -> dict[str, dict]:
    try:
        return dict(json.loads(_path().read_text("utf-8"))) if _path().exists() else {}
    except (OSError, ValueError, TypeError):
        raise InputError(f"The import profiles in {_path()} are damaged. Mend or delete that file.") from None


def _write(profiles: dict[str, dict]) -> None:
    with replacing(_path()) as partial:
        partial.write_text(json.dumps(profiles, indent=1, ensure_ascii=False), "utf-8")


def profile_names() -> list[str]:
    return sorted(_saved())


def free_name(stem: str) -> str:
    taken = _saved()
    return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)


def load_profile(name: str) -> ImportOptions:
    if name not in (saved := _saved()):
        raise InputError(f"There is no import profile {name!r}. Saved: {', '.join(saved) or 'none'}.")
    known = {field.name for field in fields(ImportOptions)}
    return ImportOptions(**{key: value for key, value in saved[name].items() if key in known})


def save_profile(name: str, options: ImportOptions, sheet: Sheet | None = None) -> None:
    """With a `sheet`, the profile is proposed for later files that have the same header."""
    others = {key: profile for key, profile in _saved().items() if key != name}
    header = sheet.header if sheet and sheet.header_row else None
    _write({**others, name: {**asdict(options), "header": header}})


def delete_profile(name: str) -> None:
    _write({key: profile for key, profile in _saved().items() if key != name})


def profile_for(sheet: Sheet) -> str:
    """The latest profile that was saved for this header, or ""."""
    names = [name for name, profile in _saved().items() if profile.get("header") == list(sheet.header)]
    return names[-1] if names else ""
