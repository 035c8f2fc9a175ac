"""The window's pages. Each is a module with a `PAGE`, loaded when it is first needed."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from socialink.parameters import Parameters
from socialink_gui.blocks import Block

if TYPE_CHECKING:
    from socialink.study import Study

# The key is the module's name.
PAGE_TITLES = {
    "overview": "Overview",
    "ties": "Ties",
    "groups": "Groups",
    "students": "Students",
    "wifi": "Wi-Fi",
    "schoolyard": "Schoolyard",
    "behaviour": "Behaviour",
    "patterns": "Patterns",
    "accuracy": "Accuracy",
    "report": "Report",
}

# By parameter name: the values on offer, or the values with their labels.
Choices = Mapping[str, Sequence[str] | Mapping[str, str]]


@dataclass(frozen=True)
class Tab:
    title: str
    # Runs off the interface thread after every change, so slow steps go through `study.run`.
    build: Callable[[Study], Sequence[Block]]
    # The side panel: whole groups, or a group with the names of the parameters to show.
    parameters: Sequence[type[Parameters] | tuple[type[Parameters], Sequence[str]]] = ()
    # The subcommand that gives this result, for "Copy as command".
    command: str = ""
    # The reports that may hold it: "school", "class", "student", "schoolyard". Under the first, the tab may
    # name anyone; under "class" and "student" it must name people only through `study.labels`.
    reports: tuple[str, ...] = ()
    # Whether a report holds it unless the user says otherwise.
    reported_by_default: bool = True
    # Whether reports leave it out when there is no card or Wi-Fi log.
    needs_places: bool = False

    def panel(self) -> dict[type[Parameters], Sequence[str]]:
        """The names of the parameters that this tab uses, by group."""
        entries = (
            each if isinstance(each, tuple) else (each, list(each.declarations())) for each in self.parameters
        )
        return dict(entries)


@dataclass(frozen=True)
class Page:
    tabs: Sequence[Tab]
    # Values that depend on the data, for text parameters (choose one) and tuples (choose several).
    choices: Callable[[Study], Choices] | None = None


def load_page(key: str) -> Page:
    return importlib.import_module(f"{__name__}.{key}").PAGE
