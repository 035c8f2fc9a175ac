"""Command-line options made from parameter declarations, and back."""

import argparse
import shlex
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from socialink.data.scope import Scope
from socialink.parameters import Declaration, Parameters, Settings
from socialink.ties.parameters import TieParameters
from socialink.wifi.parameters import CleaningParameters, ClosenessParameters


def option_name(name: str, declaration: Declaration) -> str:
    prefix = "--no-" if declaration.default is True else "--"
    return declaration.option or prefix + name.replace("_", "-")


def _number_or_word(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def add_parameters(
    parser: argparse.ArgumentParser, *groups: type[Parameters], skip: Iterable[str] = ()
) -> None:
    """Add an option for each parameter of `groups`, except those named in `skip`."""
    for group in groups:
        section = parser.add_argument_group(group.title.lower())
        for name, declaration in group.declarations().items():
            if name in skip:
                continue
            default, explanation = declaration.default, declaration.help
            details: dict[str, Any] = {"metavar": (declaration.unit or name).upper().replace("%", "PERCENT")}
            if isinstance(default, bool):
                details = {"action": "store_const", "const": not default}
                explanation = f"Turn off: {explanation}" if default else explanation
            elif isinstance(default, tuple):
                details["nargs"] = "+"
            elif default != "":
                details["type"] = str if isinstance(default, str) else _number_or_word
                explanation += f" ({declaration.allowed()}; default {default})"
            section.add_argument(
                option_name(name, declaration),
                dest=f"{group.key}.{name}",
                default=argparse.SUPPRESS,
                help=explanation.replace("%", "%%"),
                **details,
            )
    parser.set_defaults(parameter_groups=(*(parser.get_default("parameter_groups") or ()), *groups))


def add_tie_options(parser: argparse.ArgumentParser, skip: Iterable[str] = ("student", "all_pairs")) -> None:
    """Everything that decides which ties are found, with the date and class filters."""
    add_parameters(parser, TieParameters, Scope, skip=(*skip, "mask_others"))
    add_parameters(parser, CleaningParameters, ClosenessParameters)


def settings_from(arguments: argparse.Namespace, saved: Settings) -> Settings:
    """`saved` (a project's settings, or none) with the options that were given laid over it."""
    given = vars(arguments)
    for group in given.get("parameter_groups", ()):
        names = [name for name in group.declarations() if f"{group.key}.{name}" in given]
        saved = saved.using(
            replace(saved.get(group), **{name: given[f"{group.key}.{name}"] for name in names})
        )
    return saved


def fitted_options(fitted: TieParameters) -> str:
    """The options that give S-EBA these settings."""
    words = ["--method", "seba"]
    for name in ("q", "p", "alpha", "beta", "behaviour_weight"):
        words += ["--" + name.replace("_", "-"), f"{getattr(fitted, name):g}"]
    if fitted.activity_weights:
        words += ["--activity-weights", *fitted.activity_weights]
    return shlex.join(words)
