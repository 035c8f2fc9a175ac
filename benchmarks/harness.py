"""Timing, memory and input files for the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
SOCIALINK = [sys.executable, "-m", "socialink_gui"]


@dataclass(frozen=True)
class Usage:
    seconds: float
    gigabytes: float


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs, in seconds, so that compiling and cold caches do not count."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(*command: object) -> Usage:
    """Wall time and peak memory of a command."""
    # A child inherits its parent's peak memory, so a small go-between starts the command.
    starter = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    # An installed program has its bytecode on disk.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    printed = subprocess.check_output(
        [sys.executable, "-c", starter, *map(str, command)], cwd=ROOT, text=True, env=environment
    )
    seconds, peak = map(float, printed.split())
    return Usage(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9)


def cached_file(name: str, write: Callable[[Path], object]) -> Path:
    """A generated input, written on first use. Delete `benchmarks/.data` after changing a simulator."""
    path = ROOT / "benchmarks" / ".data" / name
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        partial = path.with_name(f"{os.getpid()}-{name}")
        write(partial)
        partial.rename(path)
    return path
