"""Every module of the program loads, also those behind dialogs that no other check opens."""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import partial

from socialink_gui.self_check.checks import Check, expect


def _load_all(package: str) -> None:
    found = pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}.")
    names = [module.name for module in found if not module.name.endswith("__main__")]
    expect(names, "Its modules cannot be listed.")
    for name in names:
        importlib.import_module(name)


def checks() -> Iterator[Check]:
    for package in ("socialink", "socialink_gui"):
        yield f"load every module of {package}", partial(_load_all, package)
