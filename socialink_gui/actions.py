"""What a click on a chart, a table or a button asks the window to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from socialink.data.scope import Scope
from socialink.parameters import Parameters


@dataclass(frozen=True)
class Edit:
    """Change some parameters of one group, as a step that can be undone."""

    group: type[Parameters]
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Go:
    """Show a page, by its key, and one of its tabs."""

    page: str
    tab: int = 0


Action = Edit | Go | Sequence[Edit | Go] | None


def steps_of(action: Action) -> list[Edit | Go]:
    return [action] if isinstance(action, Edit | Go) else list(action or ())


def select_student(student: str) -> Edit:
    return Edit(Scope, {"student": student})
