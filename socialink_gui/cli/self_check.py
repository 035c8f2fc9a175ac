"""`socialink self-check`: whether everything in this copy of the program works."""

import argparse
import importlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from itertools import chain

from socialink.progress import Progress
from socialink_gui.launch import check_system
from socialink_gui.self_check.checks import run_checks

PARTS = ("modules", "formats", "commands", "window")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=PARTS, help="run one part")


@contextmanager
def _apart_from_the_user() -> Iterator[None]:
    """A scratch folder to work in, which also takes the place of the user's secret and settings."""
    with (
        tempfile.TemporaryDirectory(prefix="socialink-", ignore_cleanup_errors=True) as folder,
        chdir(folder),
    ):
        ours = {
            "SOCIALINK_HOME": folder,
            "SOCIALINK_PASSPHRASE": "check",
            "SOCIALINK_NEW_PASSPHRASE": "check",
        }
        theirs = {name: os.environ[name] for name in ours if name in os.environ}
        os.environ.update(ours)
        try:
            yield
        finally:
            for name in ours:
                del os.environ[name]
            os.environ.update(theirs)


def run(arguments: argparse.Namespace, progress: Progress) -> int:
    check_system(on_screen=False)
    names = [arguments.only] if arguments.only else PARTS
    parts = [importlib.import_module(f"socialink_gui.self_check.{name}") for name in names]
    with _apart_from_the_user():
        return 0 if run_checks(chain.from_iterable(part.checks() for part in parts)) else 1
