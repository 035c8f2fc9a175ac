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
_PROCESSORS = Path("/proc/cpuinfo")
_copying = threading.Lock()


def _has_avx2() -> bool:
    if sys.platform == "win32":
        return bool(ctypes.windll.kernel32.IsProcessorFeaturePresent(_WINDOWS_AVX2))
    with suppress(OSError), _PROCESSORS.open() as lines:
        return _X86_64_V3.issubset(next((line for line in lines if line.startswith("flags")), "").split())
    return False


def processor_family() -> str:
    """LLVM's name for the best family of processors that this one belongs to, among those that ship."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        return "x86-64-v3" if _has_avx2() else "x86-64-v2"
    return "apple-m1" if sys.platform == "darwin" else "generic"


@cache
def _home() -> Path:
    with suppress(OSError):
        if os.access(home := user_folder().absolute(), os.W_OK):
            return home
    # Commands also run under accounts that have no home.
    scratch = tempfile.mkdtemp(prefix="socialink-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return Path(scratch)


def configure_numba() -> None:
    """Call this before numba is imported."""
    _home()  # Settled now, because the self-check moves the user's folder.
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__name__}.Locator"
    family = os.environ.setdefault("NUMBA_CPU_NAME", processor_family())
    # Left empty, numba would add every feature of this very processor. The whole family has this one.
    os.environ["NUMBA_CPU_FEATURES"] = "+sse2" if family.startswith("x86") else "+neon"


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
