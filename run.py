#!/usr/bin/env python3
"""Set up a private environment in .venv if needed, then open Socialink or run its tests.

python3 run.py [ARGUMENTS...]        the `socialink` program
python3 run.py test [ARGUMENTS...]   the tests
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
QT_CHECK = "from socialink_gui.launch import check_system; check_system(on_screen=False)"


def set_up(for_tests: bool) -> None:
    """Install the project, unless this version of pyproject.toml is installed already."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    app_stamp, test_stamp = (ENVIRONMENT / f"{name}.installed" for name in ("app", "tests"))
    stamps = [app_stamp, test_stamp] if for_tests else [app_stamp]
    if all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print("Setting up. The first time takes a few minutes.", file=sys.stderr)
    if not app_stamp.exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
    subprocess.run([*install, ".[dev]" if for_tests else "."], cwd=ROOT, check=True)
    for stamp in stamps:
        stamp.write_text(wanted)


def run_tests(arguments: list[str]) -> int:
    command = [str(PYTHON), "-m", "pytest", *(arguments or ["-q", "-n", "auto", "--maxprocesses=4"])]
    check = subprocess.run([PYTHON, "-c", QT_CHECK], capture_output=True, text=True)
    if check.returncode:
        print("The window's tests are skipped.", check.stderr.splitlines()[-1].partition(": ")[2], flush=True)
        command += ["-p", "no:pytest-qt", "--without-qt"]
    return subprocess.run(command, cwd=ROOT).returncode


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Socialink needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        set_up(testing)
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed; see the message above.")
    if testing:
        return run_tests(arguments[1:])
    return subprocess.run([PYTHON, "-m", "socialink_gui", *arguments]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
