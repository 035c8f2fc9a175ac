"""What every target's build shares."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
REQUIREMENTS = HERE / "requirements.txt"
VERSION = re.findall(r'__version__ = "(.+)"', (ROOT / "core/socialink/__init__.py").read_text("utf-8"))[0]
SUMMARY = "Shows who spends time with whom at a school"
# The program's libraries. The name is our own, so that an uninstaller can remove the folder whole.
RUNTIME = "socialink-runtime"
LARGEST_MIB = 200


def run(*command: object, variables: Mapping[str, str] | None = None) -> None:
    """Run a command, or stop the build. Its output goes through a pipe, which Python under Wine needs."""
    words = list(map(str, command))
    print("+", *words, flush=True)
    with subprocess.Popen(
        words,
        env={**os.environ, **(variables or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            print(line, end="", flush=True)
    if process.returncode:
        sys.exit(f"The build stopped: {words[0]} failed.")


def need(*programs: str) -> None:
    if missing := [name for name in programs if not shutil.which(name)]:
        sys.exit(f"This build needs {', '.join(missing)}. See docs/installing.md.")


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def mebibytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 2**20


@dataclass(frozen=True)
class Toolchain:
    """A Python with the pinned libraries, and how to start programs of its system."""

    folder: Path
    python: Path
    starter: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)

    def run(self, *command: object, **variables: str) -> None:
        run(*self.starter, *command, variables={**self.variables, **variables})

    def freeze(self) -> Path:
        """Run the spec. Returns the folder that holds the program and its icons."""
        out = emptied(self.folder / "frozen")
        options = ["--noconfirm", "--log-level=WARN", "--distpath", out, "--workpath", self.folder / "work"]
        self.run(self.python, "-m", "PyInstaller", *options, HERE / "socialink.spec")
        return out

    def check_and_warm(self, program: Path, runtime: Path) -> None:
        """Run the frozen program's self-check, and ship the kernels that it compiled."""
        home = emptied(self.folder / "home")
        self.run(program, "self-check", SOCIALINK_HOME=str(home))
        if platform.machine().lower() in ("x86_64", "amd64"):
            # Again for processors without AVX2, such as the Celerons and Pentiums of many school computers.
            self.run(program, "self-check", SOCIALINK_HOME=str(home), NUMBA_CPU_NAME="x86-64-v2")
        (compiled,) = (home / "kernels").iterdir()
        shutil.copytree(compiled, runtime / "kernels")


def native_toolchain() -> Toolchain:
    """A private environment of the running Python."""
    if not (3, 11) <= sys.version_info < (3, 14):
        sys.exit("The pinned libraries need Python 3.11, 3.12 or 3.13.")
    folder = BUILD / f"{sys.platform}-{sys.version_info.major}.{sys.version_info.minor}"
    python = folder / "python" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        run(sys.executable, "-m", "venv", folder / "python")
    run(python, "-m", "pip", "install", "--quiet", "--no-deps", "--only-binary=:all:", "-r", REQUIREMENTS)
    return Toolchain(folder, python)
