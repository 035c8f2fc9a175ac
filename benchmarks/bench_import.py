"""Importing

A simulated campus's card log is read and cleaned: ids and places trimmed, places given one spelling, times
parsed, unreadable rows dropped and repeats merged. The peer is pandas' `read_csv` with date parsing and the
same cleaning, on its default engine and on its pyarrow engine. Both must give the same rows. The project
is the same log with codes for ids. Opening it includes joining and checking its tables.
"""

import os
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import pandas as pd

from benchmarks.harness import SOCIALINK, best_time, run_process
from benchmarks.inputs import campus_files
from socialink.data.project.storage import open_project, save_project
from socialink.data.reading.files import read

_NAMES = ["student", "time", "place", "amount", "activity"]


def with_pandas(path: Path, engine: str) -> pd.DataFrame:
    header = list(pd.read_csv(path, nrows=0))
    labels = dict.fromkeys([header[0], header[2], header[4]], "category")
    frame = pd.read_csv(path, engine=engine, dtype=labels, parse_dates=[header[1]], na_values={"*"})
    frame.columns = _NAMES
    frame["student"] = frame["student"].map(str.strip)
    for name in "place", "activity":
        frame[name] = frame[name].map(lambda text: text.strip().casefold())
    return frame.dropna(subset=_NAMES[:3]).drop_duplicates()


def run() -> dict[str, pd.DataFrame]:
    path = campus_files().checkins
    rows = len(read(path).checkins)
    ours = best_time(partial(read, path))
    reading = []
    for engine in "c", "pyarrow":
        assert len(with_pandas(path, engine)) == rows
        peer = best_time(partial(with_pandas, path, engine), 2)
        reading.append((f"{rows:,}", f"pandas, {engine} engine", ours, peer, peer / ours))
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, SOCIALINK_HOME=folder):
        plain, locked = Path(folder, "plain.socialink"), Path(folder, "locked.socialink")
        usage = run_process(*SOCIALINK, "import", path, "--out", plain)
        project = open_project(plain)
        steps = [("socialink import, start to end", usage.seconds, usage.gigabytes)]
        for name, file, passphrase in ("", plain, ""), (", with a passphrase", locked, "a few words"):
            steps.append((f"Save{name}", best_time(partial(save_project, project, file, passphrase)), None))
            steps.append((f"Open{name}", best_time(partial(open_project, file, passphrase)), None))
        size = plain.stat().st_size / 1e6
    return {
        "Reading and cleaning a CSV file": pd.DataFrame(
            reading, columns=["Rows", "Peer", "Ours (s)", "Peer (s)", "Ratio"]
        ),
        f"A project of {size:.0f} MB": pd.DataFrame(steps, columns=["Step", "Time (s)", "Memory (GB)"]),
    }
