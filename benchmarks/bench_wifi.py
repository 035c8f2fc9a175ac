"""Wi-Fi closeness and relationship types

**Accuracy is on simulated labels**, out of fold, and averaged over three simulated campuses (600 students, 21
days) that played no part in development. The paper's figures come from volunteers on a real campus, whose
data are not public, so the two cannot be compared directly. The paper counts classmates as close; the
sample's labels do not, which is harder. Both readings are scored.

Speed is from cleaned stays in memory. Socialink computes all three angles and keeps the strongest pairs.
DuckDB computes only the summed overlaps, with an interval join on place, on the same cores; the size doubles
until it needs over 30 s. The last table times the whole command, from CSV files to CSV.
"""

import threading
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import SHARED_DATA, SOCIALINK, best_time, cached_file, run_process
from socialink.data.tables import Survey
from socialink.progress import core_count
from socialink.wifi.angles import ANGLES, totals
from socialink.wifi.cleaning import clean_stays
from socialink.wifi.closeness import masts_ties
from socialink.wifi.evaluation import evaluate_closeness
from socialink.wifi.files import wifi_tables
from socialink.wifi.labels import folds
from socialink.wifi.relationships import fit_types
from socialink.wifi.sample import simulate_wifi
from socialink.wifi.stays import Stays

PATIENCE = 30
INTERVAL_JOIN = """
    CREATE OR REPLACE TABLE shared AS
    SELECT x.student AS a, y.student AS b, sum(least(x.stop, y.stop) - greatest(x.start, y.start)) AS seconds
    FROM stays x JOIN stays y
      ON x.place = y.place AND x.start <= y.latest AND y.start <= x.latest AND x.student < y.student
    GROUP BY ALL
"""


def peer_accuracy(model: object, features: pd.DataFrame, answers: pd.Series) -> float:
    return cross_val_score(model, features, answers, cv=PredefinedSplit(folds(answers.to_numpy()))).mean()


def accuracy() -> dict[str, pd.DataFrame]:
    closeness, types, each_type = [], [], []
    for seed in (11, 12, 13):
        data = simulate_wifi(600, seed=seed)
        stays, given = clean_stays(data.wifi, data.places), data.survey.frame
        order = np.random.default_rng(seed).permutation(len(given))
        mixed = {name: given[name].array[order] for name in ("friend", "relationship")}
        surveys = {
            "Friends and couples are close": data.survey,
            "Classmates are close too": Survey(given.assign(friend=given["relationship"] != "stranger")),
            "Shuffled": Survey(given.assign(**mixed)),
        }
        for name, survey in surveys.items():
            test = evaluate_closeness(stays, survey)
            peer = make_pipeline(
                StandardScaler(), AdaBoostClassifier(LogisticRegression(C=1000), n_estimators=20)
            )
            theirs = peer_accuracy(peer, test.pairs[list(ANGLES)], test.pairs["close"])
            closeness.append((name, *test.scores["accuracy"], theirs))
        for name, survey in (("As simulated", data.survey), ("Shuffled", surveys["Shuffled"])):
            model = fit_types(stays, survey, data.students)
            peer = DecisionTreeClassifier(max_depth=4, min_samples_leaf=5, random_state=0)
            theirs = peer_accuracy(peer, model.features, model.pairs["given_type"])
            types.append((name, model.accuracy, model.chance, theirs))
            each_type += [model.by_type()] if survey is data.survey else []

    def means(rows: list, columns: list[str], paper: dict[str, float]) -> pd.DataFrame:
        table = pd.DataFrame(rows, columns=columns).groupby(columns[0], sort=False).mean()
        return (100 * table).assign(**{"Paper (other data)": pd.Series(paper)}).reset_index()

    return {
        "Close or not: accuracy in %, simulated": means(
            closeness,
            ["Labels", "MA-STS", "FA-STS", "Guessing", "scikit-learn AdaBoost"],
            {"Classmates are close too": 95.0},
        ),
        "Relationship type: accuracy in %, simulated": means(
            types, ["Labels", "Gain-ratio tree", "Guessing", "scikit-learn tree"], {"As simulated": 85.8}
        ),
        "Each type, in %, simulated": means(
            list(pd.concat(each_type).drop(columns="pairs").itertuples(index=False)),
            ["Type", "Found", "Estimates right"],
            {"classmate": 95.0, "couple": 67.4, "friend": 95.0},
        ),
    }


def interval_join(stays: Stays) -> float | None:
    """DuckDB's time, or None if it does not finish. Its answer must be the same as ours."""
    columns = {name: stays.column(name) for name in ("student", "place", "start")}
    table = pd.DataFrame({**columns, "stop": stays.column("end"), "latest": stays.column("end") - 360})
    with duckdb.connect(
        config={"threads": core_count(), "memory_limit": "3GB", "temp_directory": ""}
    ) as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.from_df(table[table["latest"] >= table["start"]]).create("stays")
        timer = threading.Timer(PATIENCE, connection.interrupt)
        timer.start()
        try:
            seconds = best_time(lambda: connection.execute(INTERVAL_JOIN), repeats=1)
        except (duckdb.InterruptException, duckdb.OutOfMemoryException):
            return None
        finally:
            timer.cancel()
        ours = masts_ties(stays).pairs.query("overlap > 0")
        a, b = (ours[side].cat.codes.to_numpy() for side in ("student_a", "student_b"))
        online = totals(stays)[:, 1]
        connection.register(
            "ours", pd.DataFrame({"a": a, "b": b, "ours": ours["overlap"] * (online[a] + online[b]) / 2})
        )
        agreeing = "SELECT count(*) FROM ours JOIN shared USING (a, b) WHERE abs(ours.ours - seconds) < 0.01"
        assert connection.sql(agreeing).fetchall() == [(len(ours),)]
    return seconds


def against_duckdb() -> pd.DataFrame:
    rows = []
    for students in (1250, 2500, 5000, 10_000):
        data = simulate_wifi(students, 40, seed=1)
        stays = clean_stays(data.wifi, data.places)
        ours, theirs = best_time(lambda stays=stays: masts_ties(stays), repeats=2), interval_join(stays)
        rows.append(
            (students, len(stays), ours, theirs or f"over {PATIENCE}", theirs / ours if theirs else np.nan)
        )
        if not theirs:
            break
    return pd.DataFrame(rows, columns=["Students", "Stays", "Socialink (s)", "DuckDB (s)", "Times as fast"])


def wifi_files(buildings: int) -> Path:
    def write(folder: Path) -> None:
        folder.mkdir()
        for name, table in wifi_tables(simulate_wifi(10_000, 40, 1, buildings)).items():
            duckdb.from_df(table).write_csv(str(folder / name))

    return cached_file(f"wifi-10000x40x{buildings}", write)


def whole_command() -> pd.DataFrame:
    inputs = {
        f"10,000 students, 3 million stays, {count} buildings": wifi_files(count) for count in (330, 50)
    }
    if SHARED_DATA.is_dir():
        inputs["StudentLife: 48 students, 1.5 million rows (real)"] = (
            SHARED_DATA / "studentlife" / "wifi_location"
        )
    rows = []
    for name, folder in inputs.items():
        out = cached_file("wifi-ties.csv", Path.touch)
        command = [*SOCIALINK, "ties", folder, "--method", "masts", "--out", out]
        usage = min((run_process(*command) for _ in range(2)), key=lambda each: each.seconds)
        rows.append((name, usage.seconds, usage.gigabytes))
    return pd.DataFrame(rows, columns=["Input", "Seconds", "Peak GB"])


def run() -> dict[str, pd.DataFrame]:
    return {
        **accuracy(),
        "Three angles, against overlap alone in DuckDB": against_duckdb(),
        "`socialink ties --method masts`": whole_command(),
    }
