"""Lets the frozen program use the kernels that its build compiled.

numba keys a frozen program's cache on the working directory and on the exact processor. Here it is keyed on
the build and on a family of processors. `Locator` mirrors a private interface, so numba's version is pinned.
"""

import atexit
import ctypes
import os
import platform
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from socialink.data.folders import user_folder

_X86_64_V3 = {"avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe"}
_WINDOWS_AVX2 = 40
_copying = threading.Lock()


def processor_family() -> tuple[str, str] | None:
    """LLVM's name and a feature of the family that kernels ship for, if this processor belongs to it."""
    if sys.platform == "win32":
        modern = ctypes.windll.kernel32.IsProcessorFeaturePresent(_WINDOWS_AVX2)
    elif sys.platform == "darwin":
        return ("apple-m1", "+neon") if platform.machine() == "arm64" else ("x86-64-v2", "+sse4.2")
    else:
        with Path("/proc/cpuinfo").open() as lines:
            modern = _X86_64_V3.issubset(
                next((line for line in lines if line.startswith("flags")), "").split()
            )
    return ("x86-64-v3", "+avx2") if modern else None


@cache
def _home() -> Path:
    with suppress(OSError):
        if os.access(home := user_folder(), os.W_OK):
            return home
    # Commands also run under accounts that have no home.
    scratch = tempfile.mkdtemp(prefix="socialink-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return Path(scratch)


def configure_numba() -> None:
    """Call this before numba is imported. Other processors compile their own kernels, once."""
    _home()  # Settled now, because the self-check moves the user's folder.
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__name__}.Locator"
    if family := processor_family():
        os.environ["NUMBA_CPU_NAME"], os.environ["NUMBA_CPU_FEATURES"] = family


def users_copy(runtime: Path, home: Path) -> Path:
    """A writable copy of the shipped kernels. It appears whole or not at all, and replaces older builds'."""
    folder = home / "kernels" / (runtime / "build-id").read_text()
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        for old in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(old, ignore_errors=True)
        # A second start may get there first, and during the build there is nothing to copy yet.
        with suppress(OSError), tempfile.TemporaryDirectory(dir=home) as scratch:
            copy = Path(scratch, "kernels")
            copy.mkdir()
            for shipped in (runtime / "kernels").iterdir():
                shutil.copyfile(shipped, copy / shipped.name)
            copy.rename(folder)
    return folder


@cache
def _folder() -> Path:
    return users_copy(Path(sys._MEIPASS), _home())  # type: ignore[attr-defined]


class Locator:
    def __init__(self, function: Callable) -> None:
        self._function = function
        with _copying:
            self._folder = _folder()

    @classmethod
    def from_function(cls, function: Callable, source_file: str) -> "Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return f"{self._function.__module__}-{self._function.__code__.co_firstlineno}"
