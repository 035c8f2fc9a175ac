"""Every card-log feature, through each interface, on six shapes of log.

All logs are simulated. A command's time is for the whole process, from CSV to its output. In the library and
the window the data are already open, and each feature starts with no remembered stage; the window's time runs
until the page is drawn. Kernels are compiled beforehand. An empty cell is a refusal: the forecast takes
at most 200 canteens. `SHAPES=crowd,places` runs only some shapes.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from benchmarks.harness import SOCIALINK, best_time, run_process
from benchmarks.inputs import CampusFiles, campus_files
from socialink.behaviour.forecast import forecast_diners
from socialink.behaviour.grades import predict_grades
from socialink.behaviour.parameters import ForecastParameters, PlaceParameters, PredictionParameters
from socialink.data.dataset import Dataset
from socialink.data.reading.files import read
from socialink.errors import InputError
from socialink.patterns.analysis import find_patterns
from socialink.patterns.parameters import PatternParameters
from socialink.study import Study
from socialink_gui.report.writing import write_report
from tests.driving import closed, opened_window, settle, show

SHAPES = {
    "class": ("Class of 30", {"students": 30, "days": 100}),
    "paper": ("Paper's scale", {}),
    "crowd": ("3,000 at one place", {"students": 3000, "days": 60, "places": 1}),
    "places": ("3,000 at 20,000 places", {"students": 3000, "days": 145, "places": 20_000}),
    "years": ("1,500 for three years", {"students": 1500, "days": 1095}),
    "minutes": ("3,000, whole minutes", {"students": 3000, "days": 145, "resolution": 60}),
}


class Feature(NamedTuple):
    command: str
    library: Callable[[Study], object]
    page: str
    tab: int = 0


def _forecast(study: Study) -> object:
    return forecast_diners(study.checkins(), study.data.places, PlaceParameters(), ForecastParameters())


def _report(study: Study) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_report(study, Path(folder) / "report.pdf")


FEATURES = {
    "Ties": Feature("ties --out out.csv", Study.ties, "ties"),
    "Groups": Feature("groups --out out.csv", Study.members, "groups"),
    "Statuses": Feature("students --out out.csv", Study.students, "students"),
    "Change": Feature("change --out change", Study.change, "students", 4),
    "Classes": Feature("classes --out out.csv", Study.classes, "students", 5),
    "Indicators": Feature("indicators --out out.csv", Study.indicators, "behaviour"),
    "Forecast": Feature("forecast --out out.csv", _forecast, "behaviour", 1),
    "Grades": Feature(
        "predict --out out",
        lambda study: predict_grades(study.indicators(), PredictionParameters()),
        "behaviour",
        2,
    ),
    "Rules": Feature(
        "rules --like-window --out out.csv",
        lambda study: find_patterns(study.checkins(), PatternParameters()),
        "patterns",
        1,
    ),
    "Accuracy": Feature("accuracy --out out", Study.accuracy, "accuracy"),
    "School report": Feature("report --out out.pdf", _report, "report"),
}


def by_command(feature: Feature, files: CampusFiles, folder: Path) -> float:
    name, *options, out = feature.command.split()
    tables = [files.checkins, "--students", files.students, "--places", files.places]
    tables += ["--survey", files.survey] * (name == "accuracy")
    return run_process(*SOCIALINK, name, *tables, *options, folder / out).seconds


def in_window(feature: Feature, data: Dataset, window) -> float:
    def visit() -> None:
        window.session.open(data)
        show(window, page=feature.page, tab=feature.tab)

    window.session.open(None)
    settle(window)
    return best_time(visit, repeats=1)


def run() -> dict[str, pd.DataFrame]:
    chosen = os.environ.get("SHAPES", ",".join(SHAPES)).split(",")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SOCIALINK_HOME"] = folder
        window = opened_window()
        warm_up = "", {"students": 100, "days": 40}
        for shape, knobs in (warm_up, *(SHAPES[key] for key in chosen)):
            files = campus_files(**knobs)
            data = read(files.checkins, students=files.students, places=files.places, survey=files.survey)
            for name, feature in FEATURES.items():
                try:
                    times = {"Library": best_time(partial(feature.library, Study(data)), repeats=1)}
                except InputError as refusal:
                    print(f"{shape}, {name}: {refusal}", file=sys.stderr)
                    continue
                times["Window"] = in_window(feature, data, window)
                if shape:
                    times["Command line"] = by_command(feature, files, Path(folder))
                    rows += [(interface, name, shape, seconds) for interface, seconds in times.items()]
        closed(window)
    table = pd.DataFrame(rows, columns=["interface", "Feature", "shape", "seconds"])
    return {
        f"{interface}, seconds": part.pivot_table("seconds", "Feature", "shape", sort=False).reset_index()
        for interface, part in table.groupby("interface", sort=False)
    }
