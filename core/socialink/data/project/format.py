"""Recognising a project file, without loading what reads one."""

import zipfile
from pathlib import Path

from socialink.errors import InputError

SUFFIX = ".socialink"
VERSION = 1
MANIFEST = "socialink.json"
# The start of an encrypted project. The digit is the version of the encryption.
ENCRYPTED = b"Socialink encrypted 1\n"


class WrongPassphrase(InputError):
    """The project is encrypted, and the passphrase is missing or wrong."""


def _start(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(len(ENCRYPTED) + 40)
    except OSError:
        return b""


def is_encrypted(path: str | Path) -> bool:
    return Path(path).is_file() and _start(Path(path)).startswith(ENCRYPTED[:-2])


def is_project(path: str | Path) -> bool:
    path = Path(path)
    if path.suffix.lower() == SUFFIX:
        return not path.is_dir()
    # The manifest is the archive's first member.
    return is_encrypted(path) or (
        path.is_file() and zipfile.is_zipfile(path) and MANIFEST.encode() in _start(path)
    )
