"""The command that gives what the window shows."""

import argparse
import importlib
import os
import shlex
import subprocess
from pathlib import Path

from socialink.parameters import Settings
from socialink_gui.cli import COMMANDS
from socialink_gui.cli.options import option_name


def command_words(command: str, project: Path | None, settings: Settings) -> list[str]:
    """`command` is a subcommand with any fixed words of its own. Options spell out the other changes."""
    name, *fixed = shlex.split(command)
    parser = argparse.ArgumentParser()
    importlib.import_module(f"socialink_gui.cli.{COMMANDS[name][0]}").add_arguments(parser)
    offered = {action.dest: action for action in parser._actions}
    # Saved settings are left out, or a value since put back to its default would return.
    words = [name, str(project or "school.socialink"), "--fresh", *fixed]
    for group in parser.get_default("parameter_groups") or ():
        for field, value in settings.get(group).changed().items():
            option = option_name(field, group.declarations()[field])
            if f"{group.key}.{field}" in offered and option not in fixed:
                if isinstance(value, tuple):
                    words += [option, *map(str, value)]
                else:
                    words.append(option if isinstance(value, bool) else f"{option}={value}")
    if "out" in offered and "--out" not in fixed:
        is_folder = offered["out"].metavar in ("DIR", "FOLDER")
        words += ["--out", name if is_folder else f"{name}.pdf" if name == "report" else f"{name}.csv"]
    return words


def command_for(command: str, project: Path | None, settings: Settings) -> str:
    words = ["socialink", *command_words(command, project, settings)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
