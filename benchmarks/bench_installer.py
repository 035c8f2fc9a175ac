"""The installers.

Measures what `python3 packaging/build.py deb tar` left in `dist/`; build it from the current source first.
The Linux program is unpacked, and every "first" run gets an empty user folder, as after installing. The
window is timed on Xvfb, from starting the process until the window is mapped. A kernel's time is that of a
`socialink ties` command on a simulated campus, less the same command on a tiny one. "Installed" is the Python
package, compiled for this very processor. The frozen program is also run with its kernels for processors
without AVX2; that ratio has no target, as the package would slow down there too.
"""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.harness import ROOT, SOCIALINK, best_time
from benchmarks.inputs import campus_files

DIST = ROOT / "dist"
# By method: the students and days of its campus.
CAMPUSES = {"seba": (9353, 145), "evidence": (9353, 145), "walk2friends": (1500, 145)}


def unpacked(folder: Path) -> Path | None:
    for archive in DIST.glob("*.tar.xz"):
        subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
        return folder / "socialink/socialink"
    for package in DIST.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
        return folder / "opt/socialink/socialink"
    return None


def sizes() -> pd.DataFrame:
    rows = [(path.name, path.stat().st_size / 2**20, 200) for path in sorted(DIST.glob("socialink*"))]
    return pd.DataFrame(rows, columns=["File", "MiB", "Limit"])


def seconds(command: Sequence[object], home: Path, repeats: int = 1, **variables: str) -> float:
    environment = {**os.environ, "SOCIALINK_HOME": str(home), **variables}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    words = list(map(str, command))
    return best_time(
        partial(subprocess.run, words, env=environment, cwd=home.parent, check=True, capture_output=True),
        repeats,
    )


@contextmanager
def screen() -> Iterator[str]:
    """The name of a new virtual display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


def time_to_window(program: Path, home: Path, display: str) -> float:
    environment = {**os.environ, "SOCIALINK_HOME": str(home), "DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
    search = ["xdotool", "search", "--onlyvisible", "--name", "^Socialink$"]
    start = time.perf_counter()
    with subprocess.Popen([program], env=environment) as process:
        while subprocess.run(search, env=environment, capture_output=True).returncode:
            assert process.poll() is None, "the program stopped before its window showed"
            time.sleep(0.01)
        shown = time.perf_counter() - start
        process.kill()
    return shown


def window(program: Path, folder: Path) -> pd.DataFrame:
    with screen() as display:
        first, *later = (time_to_window(program, folder / "window", display) for _ in range(4))
    rows = [("First start", first, 1.5), ("Later starts, slowest of 3", max(later), 1.5)]
    return pd.DataFrame(rows, columns=["Until the window shows", "Seconds", "Target"])


def first_and_second(program: Path, folder: Path) -> pd.DataFrame:
    for sample in ("campus", "wifi", "schoolyard"):
        seconds([program, "sample", sample, "--out", sample], folder / "samples")
    shipped = len(list(program.parent.glob("*/kernels/*.nbc")))
    jobs = {
        "Groups, campus sample": ["groups", "campus", "--out", "groups.csv"],
        "Student statuses, Wi-Fi sample": ["students", "wifi", "--out", "students.csv"],
        "Proximity, schoolyard sample": ["proximity", "schoolyard", "--out", "proximity"],
        "Groups, the paper's scale": ["groups", campus_files().checkins, "--out", "groups.csv"],
    }
    rows = []
    for number, (name, words) in enumerate(jobs.items()):
        home = folder / f"user-{number}"
        first, second = (seconds([program, *words], home) for _ in range(2))
        rows.append((name, first, second, first / second, len(list(home.rglob("*.nbc"))) - shipped))
    return pd.DataFrame(rows, columns=["Analysis", "First, s", "Second, s", "Ratio", "Kernels compiled"])


def kernels(program: Path, folder: Path) -> pd.DataFrame:
    def kernel_seconds(method: str, starter: Sequence[object], **variables: str) -> float:
        command = [*starter, "ties", "--method", method, "--out", "ties.csv"]
        tiny, whole = (
            seconds([*command, campus_files(*size).checkins], folder / "user", 2, **variables)
            for size in ((100, 10), CAMPUSES[method])
        )
        return whole - tiny

    rows = []
    for method, (students, _) in CAMPUSES.items():
        installed, frozen = kernel_seconds(method, SOCIALINK), kernel_seconds(method, [program])
        older = kernel_seconds(method, [program], NUMBA_CPU_NAME="x86-64-v2")
        rows.append((method, students, installed, frozen, frozen / installed, older / installed))
    columns = ["Method", "Students", "Installed, s", "Frozen, s", "Ratio", "Ratio without AVX2"]
    return pd.DataFrame(rows, columns=columns)


def run() -> dict[str, pd.DataFrame]:
    def skipped(reason: str) -> dict[str, pd.DataFrame]:
        return {"Not measured": pd.DataFrame({"Reason": [reason]})}

    if missing := [name for name in ("Xvfb", "xdotool") if not shutil.which(name)]:
        return skipped(f"Install {' and '.join(missing)} first.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if (program := unpacked(folder)) is None:
            return skipped("`dist/` holds no Linux build. Run `python3 packaging/build.py deb tar` first.")
        return {
            "Size": sizes(),
            "Start": window(program, folder),
            "The first analysis after installing (target: at most 1.5)": first_and_second(program, folder),
            "Frozen against installed (target: at most 1.5)": kernels(program, folder),
        }
