"""Replacing ids with codes. A code is a keyed hash of the id, so one secret gives one code in every file."""

import base64
import hmac
import os
import re
import secrets
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from socialink.data.folders import user_folder
from socialink.data.reading.identities import ids_in
from socialink.data.reading.lists import DEVICE
from socialink.data.reading.source import Source
from socialink.data.reading.values import relabelled
from socialink.data.tables import PERSON_COLUMNS
from socialink.errors import InputError

Change = Callable[[str], str]
# Gives what to write in place of an id, and None for other text.
Hide = Callable[[str], str | None]
_DATE = re.compile(r"20\d\d(0[1-9]|1[0-2])(([0-2]\d|3[01])(\d\d){0,3})?")
_MAY_HOLD_ID = re.compile(r"\d|S[A-Z]{9}")
# Shorter ids are too common in any name to point at a person.
_SHORTEST_TELLING_ID = 3
# In a cell, shorter numbers are rooms and tills far more often than they are students.
_SHORTEST_ID_IN_A_CELL = 6
_LONGEST_ID = 40
_LOOK_ALIKES = str.maketrans("01L258", "OIIZSB")


def secret_path() -> Path:
    return Path(os.environ.get("SOCIALINK_SECRET") or user_folder() / "secret.key")


def _make_secret(path: Path) -> None:
    handle = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with os.fdopen(handle, "w") as file:
            file.write(secrets.token_hex(32) + "\n")
            file.flush()
            os.fsync(handle)
    except OSError:
        # Half a secret, left by a full disk, would block every later import.
        path.unlink()
        raise


class Secret:
    """The key behind the codes. `expected` is the fingerprint of the secret that a project was coded with."""

    def __init__(self, expected: str = "") -> None:
        path = secret_path()
        try:
            if not expected and not path.exists():
                _make_secret(path)
            self._key = bytes.fromhex(path.read_text("ascii"))
        except OSError as error:
            advice = " Copy secret.key there from the computer that made the project." * bool(expected)
            raise InputError(
                f"Cannot use the secret behind the codes, {path}: {error.strerror}.{advice}"
            ) from None
        except ValueError:
            self._key = b""
        if len(self._key) != 32:
            raise InputError(f"The secret in {path} is damaged. Put back a copy of it.")
        self.fingerprint = hmac.digest(self._key, b"\0fingerprint", "sha256")[:8].hex()
        if expected and expected != self.fingerprint:
            raise InputError(
                f"This project's codes come from another secret than {path}. "
                "Use the computer that made the project, or name its secret file in SOCIALINK_SECRET."
            )

    def code(self, name: str) -> str:
        """Ten characters that no spreadsheet takes for a number or a date."""
        return "S" + base64.b32encode(hmac.digest(self._key, name.encode(), "sha256")[:10])[:9].decode()


def as_it_looks(code: str) -> str:
    """One spelling for a code and its misreadings, such as 0 for O and 1 for I."""
    return code.upper().translate(_LOOK_ALIKES)


def all_ids(source: Source) -> set[str]:
    """The ids of people in a source, other ids included."""
    aliases = source.aliases
    others = [] if aliases is None else aliases["alias"][aliases["column"] != DEVICE].tolist()
    return ids_in(source.frame).union(others)


def has_devices(source: Source) -> bool:
    return "device" in source.frame or (
        source.aliases is not None and (source.aliases["column"] == DEVICE).any()
    )


def without_ids(text: str, hide: Hide, shortest: int = _SHORTEST_TELLING_ID) -> str:
    """A name, with each stretch of words and numbers that `hide` knows replaced."""
    edges = sorted({edge for run in re.finditer(r"\d+|[^\W\d_]+", text) for edge in run.span()})
    for start in edges:
        for end in reversed(edges):
            if shortest <= end - start <= _LONGEST_ID and (hidden := hide(text[start:end])):
                return text[:start] + hidden + without_ids(text[end:], hide, shortest)
    return text


def hider(codes: Mapping[str, str], known: Collection[str], secret: Secret) -> Hide:
    """Hides the ids of this import, and those whose codes are `known` to the project."""

    @cache
    def hide(text: str) -> str | None:
        return codes.get(text) or (code if known and (code := secret.code(text)) in known else None)

    return hide


def wary(hide: Hide, secret: Secret) -> Hide:
    """Also hides long numbers, which may prove to be ids later."""

    def hide_more(text: str) -> str | None:
        unexplained = text.isdecimal() and len(text) > 4 and not _DATE.fullmatch(text)
        return secret.code(text) if unexplained else hide(text)

    return hide_more


def _changed(column: pd.Series, change: Change) -> pd.Series:
    changed = pd.Series(relabelled(column.astype("category"), change), column.index)
    return changed if isinstance(column.dtype, pd.CategoricalDtype) else changed.astype("str")


def with_plain_names(source: Source, hide: Hide) -> Source:
    """The source with no id in the names of its files and recordings."""
    if "recording" in source.frame:
        recording = _changed(source.frame["recording"], lambda name: without_ids(name, hide))
        source = replace(source, frame=source.frame.assign(recording=recording))
    if source.named_by_person:
        return replace(source, files=tuple(f"file {number}" for number in range(1, len(source.files) + 1)))
    return replace(source, files=tuple(without_ids(name, hide) for name in source.files))


def with_plain_cells(source: Source, hide: Hide) -> Source:
    """The source with no id in text such as "Locker 20190001" or "Paid for 20190001"."""

    def plain(text: str) -> str:
        return without_ids(text, hide, _SHORTEST_ID_IN_A_CELL) if _MAY_HOLD_ID.search(text) else text

    def plain_place(text: str) -> str:
        # A place that is only a number has a numbering of its own.
        return text if text.isdecimal() else plain(text)

    columns = {}
    for name in source.frame.select_dtypes(["category", "str"]):
        if name not in (*PERSON_COLUMNS, "device", "recording"):
            change = plain_place if name == "place" else plain
            if any(change(text) != text for text in ids_in(source.frame, [name])):
                columns[name] = _changed(source.frame[name], change)
    rename = {plain_place(old): plain_place(new) for old, new in source.rename.items()}
    excluded = tuple(map(plain_place, source.excluded_places))
    return replace(source, frame=source.frame.assign(**columns), rename=rename, excluded_places=excluded)


def with_device_codes(source: Source, secret: Secret) -> Source:
    frame, aliases = source.frame, source.aliases
    if "device" in frame:
        frame = frame.assign(device=_changed(frame["device"], secret.code))
    if aliases is not None:
        aliases = aliases.assign(
            alias=aliases["alias"].where(aliases["column"] != DEVICE, _changed(aliases["alias"], secret.code))
        )
    return replace(source, frame=frame, aliases=aliases)


def with_codes(source: Source, codes: Mapping[str, str]) -> Source:
    """The source with each id in `codes` replaced in the columns that hold ids."""

    def code(name: str) -> str:
        return codes.get(name, name)

    frame, aliases = source.frame, source.aliases
    columns = {name: _changed(frame[name], code) for name in PERSON_COLUMNS if name in frame}
    if aliases is not None:
        aliases = aliases.assign(
            student=_changed(aliases["student"], code), alias=_changed(aliases["alias"], code)
        )
    return replace(source, frame=frame.assign(**columns), aliases=aliases)
