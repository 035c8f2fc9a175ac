"""The evidence method against the published ones.

Average precision (AP) uses no labels. Check-ins are scored over the pairs that met, and `highschool2013` over
all 8,911 pairs of its surveyed pupils. γ is 60 minutes for Gowalla and 5 elsewhere. "Shortfall closed" is the
share of the best rival's distance from 1 that `evidence` makes up. Recall counts every true pair, met or not.
**The real sets are not held out:** the model's constants were chosen with both in view. The simulated
campuses have seeds that played no part in that, but the simulators did; see [the method](evidence.md).
A shuffle of few weeks often leaves two friends one week in common, so some real ties survive it.
Times are for `socialink ties` from CSV to CSV at the paper's scale, with a class list.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.harness import SHARED_DATA, SOCIALINK, run_process
from benchmarks.inputs import campus_files
from benchmarks.other_campus import OtherCampus
from benchmarks.third_campus import ThirdCampus
from benchmarks.tie_checks import clear_ties, shuffled
from socialink.data.campus.simulator import simulate_campus
from socialink.data.dataset import Dataset
from socialink.data.reading.files import read
from socialink.study import Study
from socialink.ties.accuracy.comparison import compare_methods
from socialink.ties.parameters import TieParameters

SEED = 601


def ranking(data: Dataset, gamma: float = 5) -> dict[str, float]:
    log, parameters = Study(data).log(), TieParameters(gamma=gamma)
    everyone, scope = ((), "all") if data.checkins is None else (tuple(log.people()), "met")

    def scores(**choices: object) -> pd.Series:
        compared = compare_methods(log, data.survey, parameters, surveyed=everyone, **choices)
        return compared.summary(scope).set_index("method")["average_precision"]

    rivals = scores(students=data.students)
    ours = rivals.pop("evidence")
    return {
        "evidence": ours,
        "evidence, no class list": scores(methods=("evidence",)).item(),
        **rivals,
        "÷ best rival": ours / rivals.max(),
        "Shortfall closed": (ours - rivals.max()) / (1 - rivals.max()),
    }


def rankings() -> pd.DataFrame:
    rows = {
        "Built-in simulator, 1,500 × 20 days": ranking(simulate_campus(1500, 20, SEED).dataset),
        "Second simulator, 1,500 × 20 days": ranking(OtherCampus(1500, 20, SEED).dataset()),
        "Third simulator, 1,500 × 20 days": ranking(ThirdCampus(1500, 20, SEED).dataset()),
    }
    if SHARED_DATA.is_dir():
        rows["gowalla-nyc (real)"] = ranking(read(SHARED_DATA / "gowalla-nyc", timezone="UTC"), 60)
        rows["highschool2013 (real)"] = ranking(read(SHARED_DATA / "highschool2013"))
    return pd.DataFrame(rows).T.rename_axis("Log").reset_index()


def verdicts() -> pd.DataFrame:
    campuses = {
        "Built-in": lambda friends: simulate_campus(1500, 145, SEED, friendships=friends).dataset,
        "Second": lambda friends: OtherCampus(1500, 145, SEED, friends=4 * friends).dataset(),
        "Third": lambda friends: ThirdCampus(1500, 145, SEED, largest_clique=6 if friends else 1).dataset(),
    }
    rows = []
    for name, make in campuses.items():
        strangers, friends = make(False), make(True)
        for class_list in (True, False):
            found, false = clear_ties(friends, class_list), clear_ties(strangers, class_list).false
            rows.append((name, "Yes" if class_list else "No", false, found.precision, found.recall))
    names = ["Simulator", "Class list", "Clear ties with no friendships", "Precision", "Recall"]
    return pd.DataFrame(rows, columns=names)


def real_verdicts() -> pd.DataFrame:
    logs = {
        "gowalla-nyc, days shuffled": (read(SHARED_DATA / "gowalla-nyc", timezone="UTC"), 60, 1),
        "studentlife Wi-Fi, weeks shuffled": (read(SHARED_DATA / "studentlife" / "wifi_location"), 5, 7),
        "teddy-2019 doors, weeks shuffled": (read(SHARED_DATA / "teddy-2019"), 5, 7),
    }
    rows = []
    for name, (data, gamma, days) in logs.items():
        found = clear_ties(data, gamma=gamma)
        after = clear_ties(shuffled(Study(data).checkins(), days, SEED), gamma=gamma).false
        rows.append(
            (name, found.right + found.false, found.precision if data.survey else float("nan"), after)
        )
    return pd.DataFrame(rows, columns=["Log", "Clear ties", "Precision", "Clear ties after shuffling"])


def speed() -> pd.DataFrame:
    files = campus_files()
    with tempfile.TemporaryDirectory() as folder:
        command = "ties", files.checkins, "--students", files.students, "--out", Path(folder) / "ties.csv"
        runs = [
            (method, *vars(run_process(*SOCIALINK, *command, "--method", method)).values())
            for method in ("seba", "evidence") * 3
        ]
    best = pd.DataFrame(runs, columns=["Method", "Seconds", "Peak GB"]).groupby("Method").min()
    return best.assign(**{"Time ÷ S-EBA's": best["Seconds"] / best["Seconds"]["seba"]}).reset_index()


def run() -> dict[str, pd.DataFrame]:
    tables = {"Average precision": rankings(), "Clear ties, 1,500 simulated students × 145 days": verdicts()}
    if SHARED_DATA.is_dir():
        tables["Clear ties in real logs, before and after each student's calendar is shuffled"] = (
            real_verdicts()
        )
    return tables | {"Time and memory": speed()}
