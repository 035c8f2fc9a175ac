"""The `socialink` program. With no command it opens the window.

A command is a module here with `add_arguments(parser)` and `run(arguments, progress)`.
"""

import argparse
import gc
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from socialink import __version__
from socialink.errors import OUT_OF_MEMORY, InputError

# Name: (module, summary). Only the chosen command's module is loaded.
COMMANDS = {
    "import": ("import_files", "read files into a project"),
    "ties": ("ties", "score who spends time with whom"),
    "why": ("why", "show one pair's meetings against chance"),
    "groups": ("groups", "find groups, or export the network"),
    "students": ("students", "list each student's status and ties"),
    "classes": ("classes", "measure each class's cohesion and mixing"),
    "change": ("change", "compare two periods"),
    "accuracy": ("accuracy", "score the methods against a survey"),
    "proximity": ("proximity", "measure and cluster schoolyard proximity"),
    "wifi": ("wifi", "clean a Wi-Fi log, and test closeness against labels"),
    "indicators": ("indicators", "compute behaviour indicators and effort groups"),
    "forecast": ("forecast", "forecast diners per 15 minutes"),
    "predict": ("predict", "predict a column of a table, such as grades"),
    "rules": ("rules", "mine biclusters and association rules"),
    "report": ("report", "write a PDF report"),
    "project": ("project", "inspect or edit a project; look up or erase a student"),
    "sample": ("sample", "write a simulated sample's files"),
    "self-check": ("self_check", "run every analysis and page on the samples"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _run_command(name: str, words: Sequence[str]) -> int:
    from socialink_gui.cli.outputs import refuse_overwriting_inputs
    from socialink_gui.cli.terminal import terminal_progress

    module_name, summary = COMMANDS[name]
    command = importlib.import_module(f"{__name__}.{module_name}")
    parser = _Parser(prog=f"socialink {name}", description=summary.capitalize() + ".", allow_abbrev=False)
    command.add_arguments(parser)
    arguments = parser.parse_intermixed_args(words)
    refuse_overwriting_inputs(parser, arguments)
    with terminal_progress() as progress:
        return command.run(arguments, progress) or 0


def _open_window(words: Sequence[str]) -> int:
    parser = _Parser(
        prog="socialink",
        usage="socialink [FILE ...] | socialink COMMAND ...",
        description="Shows who spends time with whom at a school. With no command, opens the window.",
        epilog="commands:\n" + "\n".join(f"  {name:12}{summary}" for name, (_, summary) in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="a project, or files to import")
    parser.add_argument("--version", action="version", version=f"Socialink {__version__}")
    from socialink_gui.launch import launch

    return launch(parser.parse_args(words).files)


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else list(words)
    try:
        return _run_command(words[0], words[1:]) if words and words[0] in COMMANDS else _open_window(words)
    except InputError as error:
        print("socialink: " + " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except MemoryError:
        print(f"socialink: {OUT_OF_MEMORY}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def program() -> int:
    """`main` for a process of its own."""
    # The libraries make a million lasting objects as they load; walking them wastes a third of a second.
    gc.set_threshold(200_000 if sys.argv[1:2] and sys.argv[1] in COMMANDS else gc.get_threshold()[0])
    status = main()
    gc.freeze()
    return status
