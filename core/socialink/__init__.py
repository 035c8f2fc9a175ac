"""Who spends time with whom at a school. The names here load on first use, so importing is instant."""

import importlib
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "read": "data.reading.files",
    "write_table": "data.export",
    "load_sample": "samples",
    "Study": "study",
    "Dataset": "data.dataset",
    "CheckIns": "data.tables",
    "StudentList": "data.tables",
    "Scope": "data.scope",
    "TieParameters": "ties.parameters",
    "NetworkParameters": "network.parameters",
    "Progress": "progress",
    "InputError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
