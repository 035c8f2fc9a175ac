"""Keeping a command from writing over what it reads."""

import argparse
from pathlib import Path

from socialink.errors import InputError


def refuse_overwriting_inputs(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    """Every FILE option is an output, apart from those that `add_inputs` made and `--list`."""
    inputs: list[Path] = []
    outputs: list[Path] = []
    for action in parser._actions:
        value = getattr(arguments, action.dest, None)
        if value and (action.metavar == "FILE" or not action.option_strings):
            is_read = not action.option_strings or action.dest.startswith("input.") or action.dest == "list"
            paths = [Path(name) for name in (value if isinstance(value, list) else [value])]
            (inputs if is_read else outputs).extend(path for path in paths if path.exists())
    for output in filter(Path.is_file, outputs):
        for source in inputs:
            if any(source.samefile(each) for each in (output, *output.resolve().parents)):
                raise InputError(
                    f"{output} is among the files being read, and would be lost. Write elsewhere."
                )
