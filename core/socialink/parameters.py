"""Parameters are declared once; the side panel, command line, project file and report derive from that."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, ClassVar, Self, TypeVar

from socialink.errors import InputError


@dataclass(frozen=True)
class Declaration:
    """What a parameter is. Its type is the type of its default: bool, int, float, str or tuple."""

    default: Any
    label: str
    help: str
    unit: str = ""
    low: float = 0
    high: float = math.inf
    step: float | None = None
    # For text: the allowed values and their labels. For a number: words accepted in its place.
    choices: Mapping[str, str] = field(default_factory=dict)
    # The command-line option, when it is not the field's name. A true default's option turns it off.
    option: str = ""
    # The name of a sibling and the values of it under which this parameter matters.
    when: tuple[str, tuple[Any, ...]] | None = None
    # Whether it matters only to card and Wi-Fi logs, not to face-to-face contacts.
    needs_places: bool = False
    # Shown with a slider from `low` to `high`, for values that redraw at once.
    slider: bool = False
    # Folded under "More settings" in the side panel.
    advanced: bool = False
    # Set by clicking or dragging, or from the top bar: no control in the side panel.
    hidden: bool = False

    def checked(self, value: Any) -> Any:
        """Return `value` as this parameter's type, or raise an error that gives the allowed values."""
        if isinstance(self.default, tuple):
            return _frozen(value) if isinstance(value, list | tuple) else (value,)
        if isinstance(self.default, bool):
            return bool(value)
        if isinstance(value, str) and value in self.choices:
            return value
        if isinstance(self.default, str):
            if self.choices or not isinstance(value, str):
                raise InputError(f"{self.label} must be {self.allowed()}, not {value!r}.")
            return value
        whole = isinstance(self.default, int)
        is_number = isinstance(value, Real) and math.isfinite(value)
        if not is_number or not self.low <= value <= self.high or (whole and value != int(value)):
            raise InputError(f"{self.label} must be {self.allowed()}, not {value!r}.")
        return int(value) if whole else float(value)

    def allowed(self) -> str:
        if isinstance(self.default, str):
            return "one of " + ", ".join(self.choices) if self.choices else "text"
        kind = "a whole number" if isinstance(self.default, Integral) else "a number"
        span = f"from {self.low:g} to {self.high:g}" if self.high < math.inf else f"of at least {self.low:g}"
        return " or ".join([f"{kind} {span} {self.unit}".strip(), *self.choices])

    def text(self, value: Any) -> str:
        """The value as a reader would say it."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, str):
            return self.choices.get(value, value)
        if isinstance(value, tuple):
            return ", ".join(map(str, value))
        return f"{value:g} {self.unit}".strip()


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def parameter(default: Any, label: str, help: str, **details: Any) -> Any:
    """Declare a field of a `Parameters` dataclass; `details` are the fields of `Declaration`."""
    return field(default=default, metadata={"declaration": Declaration(default, label, help, **details)})


@dataclass(frozen=True)
class Parameters:
    """Base of every frozen parameter dataclass. Values are checked when it is made."""

    # Names the group in project files, so it never changes once released.
    key: ClassVar[str]
    title: ClassVar[str]

    def __post_init__(self) -> None:
        for name, declaration in self.declarations().items():
            object.__setattr__(self, name, declaration.checked(getattr(self, name)))

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {each.name: each.metadata["declaration"] for each in fields(cls)}

    def matters(self, name: str) -> bool:
        when = self.declarations()[name].when
        return when is None or getattr(self, when[0]) in when[1]

    def changed(self) -> dict[str, Any]:
        """The values that differ from their defaults."""
        values = {name: getattr(self, name) for name in self.declarations()}
        return {name: value for name, value in values.items() if value != self.declarations()[name].default}


Group = TypeVar("Group", bound=Parameters)


@dataclass(frozen=True)
class Settings:
    """Every value that the user has changed, as `{group key: {name: value}}`, ready for JSON."""

    values: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def get(self, group: type[Group]) -> Group:
        """A project may hold a value that this version does not know or allow; the default stands in."""
        known, usable = group.declarations(), {}
        for name, value in self.values.get(group.key, {}).items():
            with suppress(KeyError, InputError):
                usable[name] = known[name].checked(value)
        return group(**usable)

    def using(self, *groups: Parameters) -> Self:
        merged = {**self.values, **{group.key: group.changed() for group in groups}}
        return type(self)({key: values for key, values in merged.items() if values})
