"""An impatient user.

A seeded walk of 2,000 actions in the real window, on three simulated projects: changing parameters mid-run,
cancelling, turning pages, filtering, clicking charts, undoing, switching projects, and at last closing while
busy. Now and then it waits, and compares what is on show with a fresh calculation. Memory rises at first, as
pages and kernels load and the typesetter fills its cache of recent previews.
"""

import gc
import os
import sys
import tempfile
import threading
import traceback
from pathlib import Path

import pandas as pd

from socialink.data.campus.simulator import simulate_campus
from socialink.samples import load_sample, sample_settings
from socialink.wifi.sample import simulate_wifi
from tests.driving import closed, opened_window, settle
from tests.random_walk import Walk, stray_widgets


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def run(actions=2000, seed=0):
    errors, rows = [], []
    sys.excepthook = lambda *error: (errors.append(error[1]), traceback.print_exception(*error))
    projects = [
        (simulate_campus(120, 35, seed=seed).dataset, None),
        (simulate_wifi(60, 10, seed), None),
        (load_sample("schoolyard"), sample_settings("schoolyard")),
    ]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SOCIALINK_HOME"] = folder
        window = opened_window()
        walk = Walk(window, projects, seed)
        for done in range(1, actions + 1):
            walk.step()
            if done % (actions // 5) == 0:
                settle(window)
                gc.collect()
                rows.append([done, len(errors), walk.checked, resident_megabytes(), stray_widgets(), None])
        walk.open_project()
        closed(window)
    rows[-1][-1] = sum(thread.name.startswith("socialink") for thread in threading.enumerate())
    columns = [
        "Actions",
        "Errors",
        "Pages checked, none stale",
        "Memory, MB",
        "Stray widgets",
        "Threads left after closing",
    ]
    return {"The walk": pd.DataFrame(rows, columns=columns)}
