"""Passphrases on the command line. They are typed or come from the environment, never from an argument."""

import getpass
import os
import sys
from typing import TYPE_CHECKING

from socialink.data.project.format import is_encrypted
from socialink.errors import InputError
from socialink.progress import Progress

if TYPE_CHECKING:
    from socialink.data.project.project import Project


def _ask(*prompts: str) -> str:
    if stated := os.environ.get("SOCIALINK_PASSPHRASE"):
        return stated
    if sys.stdin is None or not sys.stdin.isatty():
        raise InputError("This needs a passphrase. Run it in a terminal, or set SOCIALINK_PASSPHRASE.")
    typed = {getpass.getpass(prompt) for prompt in prompts}
    if len(typed) > 1 or "" in typed:
        raise InputError("The passphrase is empty, or was typed in two ways.")
    return typed.pop()


def new_passphrase() -> str:
    return os.environ.get("SOCIALINK_NEW_PASSPHRASE") or _ask("New passphrase: ", "Again: ")


def unlock_project(path: str, progress: Progress) -> tuple["Project", str]:
    """A project, and the passphrase that opened it."""
    from socialink.data.project.storage import open_project

    passphrase = _ask("Passphrase: ") if is_encrypted(path) else ""
    return open_project(path, passphrase, progress), passphrase
