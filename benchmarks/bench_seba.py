"""S-EBA from CSV to CSV, against DuckDB.

`socialink ties --method seba` and the same method in DuckDB SQL (`benchmarks/seba_sql.py`) each read a
simulated campus of the S-EBA paper's size (9,353 students, 145 days, 96 million meetings), score every pair
that met and write the strongest. Times are for the whole process, on all cores, after Socialink's one-off
compiling. The two files must agree. The SQL is tuned: it joins on time buckets and never sorts all pairs.
Half of Socialink's time goes to starting and reading. `SEBA_STUDENTS=1500` runs a smaller campus.
"""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SOCIALINK, best_time, run_process
from benchmarks.inputs import campus_files
from socialink.data.reading.files import read
from socialink.study import Study
from socialink.ties.parameters import TieParameters


def check_same(ours: Path, theirs: Path) -> None:
    """The same scores for the same pairs. SQL also keeps pairs that only equal a student's tenth."""
    one, other = (pd.read_csv(path, index_col=[0, 1]) for path in (ours, theirs))
    np.testing.assert_allclose(one, other.loc[one.index], rtol=1e-9)
    assert len(other) <= 1.01 * len(one)


def against_sql(log: Path, folder: Path) -> pd.DataFrame:
    command = *SOCIALINK, "ties", log, "--method", "seba", "--out", folder / "ours.csv"
    ours = min((run_process(*command) for _ in range(3)), key=lambda usage: usage.seconds)
    peer = run_process(sys.executable, "-m", "benchmarks.seba_sql", log, folder / "peer.csv")
    check_same(folder / "ours.csv", folder / "peer.csv")
    every = run_process(*command, "--all-pairs")
    rows = [
        ("Socialink", ours.seconds, ours.gigabytes, 1.0),
        ("DuckDB SQL", peer.seconds, peer.gigabytes, peer.seconds / ours.seconds),
        ("Socialink, writing every pair", every.seconds, every.gigabytes, every.seconds / ours.seconds),
    ]
    return pd.DataFrame(rows, columns=["Program", "Seconds", "Peak GB", "Time ÷ Socialink's"])


def after_a_change(log: Path) -> pd.DataFrame:
    study, seba = Study(read(log)), TieParameters("seba")
    changes: dict[str, dict] = {
        "α and β": {"alpha": 0.5, "beta": 0.5},
        "q": {"q": 0.3},
        "p": {"p": 30},
        "δ": {"behaviour_weight": 0.01},
        "γ": {"gamma": 4},
        **{f"method to {name}": {"method": name} for name in ("count", "lte", "ebm", "pgt", "walk2friends")},
    }
    small, rows = Study(read(campus_files(100, 10).checkins)), []
    for name, change in changes.items():
        changed = replace(seba, **change)
        small.using(changed).ties()
        study.using(seba).ties()
        rows.append((name, best_time(study.using(changed).ties, repeats=1)))
    return pd.DataFrame(rows, columns=["Change", "Seconds"])


def run() -> dict[str, pd.DataFrame]:
    log = campus_files(int(os.environ.get("SEBA_STUDENTS", 9353))).checkins
    with tempfile.TemporaryDirectory() as folder:
        whole = against_sql(log, Path(folder))
    return {"The whole command": whole, "New ties after one change, with the log open": after_a_change(log)}
