"""Ten times the paper's campus.

`socialink ties` with the default method and a class list, from CSV to CSV, on the paper's scale and on
ten such sites in one simulated log: 93,530 students and about 40 million rows. Its target is at most 13 times
the time, in at most 6 GB. Making the large log takes about 4 GB of memory and 2 GB of disk.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.harness import SOCIALINK, run_process
from benchmarks.inputs import campus_files


def run() -> dict[str, pd.DataFrame]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in ("ties", "students"):
            usages = []
            for sites, repeats in ((1, 3), (10, 1)):
                files = campus_files(sites=sites)
                command = (
                    name,
                    files.checkins,
                    "--students",
                    files.students,
                    "--out",
                    Path(folder) / "out.csv",
                )
                runs = [run_process(*SOCIALINK, *command) for _ in range(repeats)]
                usages.append(min(runs, key=lambda usage: usage.seconds))
            one, ten = usages
            rows.append(
                (name, one.seconds, one.gigabytes, ten.seconds, ten.gigabytes, ten.seconds / one.seconds)
            )
    columns = ["Command", "One site, s", "GB", "Ten sites, s", "GB ", "Time ratio"]
    return {"One site and ten": pd.DataFrame(rows, columns=columns)}
