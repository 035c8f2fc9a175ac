"""Behaviour: the combined model, grades and the canteen forecast.

Every score comes from rows that the model was not fitted on. The UCI sets are split 70/30, ten times;
abalone's rings are cut into three classes (up to 8, 9 to 10, 11 and over), and precision, recall and F1 are
means over classes. A single model's time is its share of the combined fit, on one thread. The other tables
use nested five-fold validation. The DataCastle purchases come from 91 students, about one diner a slot, and
each row tests the 14 days up to its date. "scikit-learn stack" is `StackingRegressor` over
`HistGradientBoostingRegressor`, `MLPRegressor` and k-means, validated in the same five-by-five way. DuckDB
is timed on the indicators that SQL can express, which leaves out the entropy rate.
"""

import time
import warnings
from datetime import date
from functools import partial

import duckdb
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor, StackingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, StratifiedShuffleSplit, cross_val_predict
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.harness import SHARED_DATA, SOCIALINK, best_time, cached_file, run_process
from socialink.behaviour.forecast import forecast_diners
from socialink.behaviour.grades import predict_grades
from socialink.behaviour.indicators import Sources, find_indicators
from socialink.behaviour.model.blend import FOLDS, MEMBERS, deal_folds
from socialink.behaviour.model.boosting import Boosting
from socialink.behaviour.model.clusters import Clusters
from socialink.behaviour.model.estimators import CombinedClassifier
from socialink.behaviour.model.network import Network
from socialink.behaviour.model.scaling import Scaler
from socialink.behaviour.parameters import PredictionParameters
from socialink.behaviour.prediction import predict_column
from socialink.behaviour.predictors import encode
from socialink.behaviour.validation import class_scores, number_scores, validate
from socialink.data.campus.simulator import simulate_campus
from socialink.data.reading.files import read, read_plain_table
from socialink.progress import SILENT
from socialink.study import Study

# File: the column to predict, then any to drop.
UCI = {"iris": ["5"], "wine": ["1"], "glass": ["11", "1"], "balance-scale": ["Res"], "abalone": ["9"]}
PEER = "scikit-learn boosting"
INDICATOR_SQL = """
WITH r AS (
    SELECT student, amount, type, (local - 14400) // 86400 AS day, (local - 14400) % 86400 AS t,
        t - lag(t) OVER (PARTITION BY student, day, type ORDER BY t) AS gap
    FROM log JOIN places USING (place)
), d AS (
    SELECT student, (day + 3) % 7 >= 5 AS weekend, day >= (SELECT quantile(day, 2 / 3) FROM r) AS recent,
        min(t) AS first, max(t) AS last, sum(amount) AS spent, count(amount) AS purchases,
        sum(amount) FILTER (type = 'canteen') AS eaten,
        min(t) FILTER (type = 'canteen' AND t < 21600) AS breakfast,
        min(t) FILTER (type = 'canteen' AND t BETWEEN 21600 AND 41399) AS lunch,
        min(t) FILTER (type = 'canteen' AND t >= 41400) AS dinner,
        min(t) FILTER (type = 'library') AS came, max(t) FILTER (type = 'library') AS went,
        count(*) FILTER (type = 'library' AND coalesce(gap > 1800, true)) AS visits,
        bool_or(type = 'sport') AS sport, bool_or(type = 'classroom') AS lesson
    FROM r GROUP BY student, day
)
SELECT student, count(*) AS days, sum(spent), sum(purchases), sum(eaten), stddev_pop(spent) / avg(spent),
    sum(visits), count(came), sum(went - came), count(came) FILTER (weekend), count(came) FILTER (recent),
    count_if(came < 21600), count_if(went >= 50400), count(breakfast), count(lunch), count(dinner),
    var_samp(breakfast), var_samp(lunch), var_samp(dinner), avg(first) FILTER (NOT weekend), avg(last),
    count_if(last >= 68400), count_if(sport), count_if(lesson)
FROM d GROUP BY student ORDER BY student
"""


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def member_seconds(values, classes):
    rows = np.random.default_rng(0).permutation(len(values))[: len(values) * (FOLDS - 1) // FOLDS]
    inputs, target = Scaler(values[rows])(values[rows]), np.eye(classes.max() + 1)[classes[rows]]
    return {
        name: FOLDS * best_time(partial(member, inputs, target, 0, SILENT))
        for name, member in zip(MEMBERS, (Boosting, Network, Clusters), strict=True)
    }


def uci_set(name):
    table, _ = read_plain_table(SHARED_DATA / "uci" / f"{name}.data")
    values, target = encode(table.drop(columns=UCI[name])).values, table[UCI[name][0]]
    classes = np.digitize(target, [9, 11]) if name == "abalone" else pd.factorize(target, sort=True)[0]
    rows = []
    for train, test in StratifiedShuffleSplit(10, test_size=0.3, random_state=0).split(values, classes):
        given = values[train], classes[train]
        model = CombinedClassifier().fit(*given)
        predictions = model.predict_members(values[test]) | {"combined": model.predict(values[test])}
        predictions[PEER] = HistGradientBoostingClassifier().fit(*given).predict(values[test])
        rows += [{"model": who, **class_scores(classes[test], said)} for who, said in predictions.items()]
    scores = 100 * pd.DataFrame(rows).groupby("model", sort=False).mean()
    seconds = member_seconds(*given)
    seconds |= {"combined": sum(seconds.values())}
    seconds[PEER] = timed(lambda: HistGradientBoostingClassifier().fit(*given))[1]
    behind = scores["accuracy"]["combined"] - scores["accuracy"][list(MEMBERS)].max()
    scores = scores.assign(
        seconds=pd.Series(seconds), **{"points over best member": pd.Series({"combined": behind})}
    )
    return scores.reset_index().assign(set=name).set_index("set").reset_index()


def student_performance():
    rows = []
    for subject in ("mat", "por"):
        table, _ = read_plain_table(SHARED_DATA / "uci" / f"student-{subject}.csv")
        for exclude in ((), ("G1", "G2")):
            scores = predict_column(table, PredictionParameters("G3", exclude=exclude)).scores.set_index(
                "model"
            )
            case = {"subject": subject, "with G1, G2": "no" if exclude else "yes"}
            rows.append(
                case | scores["mae"].add_suffix(" MAE").to_dict() | {"combined R²": scores["r2"]["combined"]}
            )
    return pd.DataFrame(rows)


def grades():
    real = Study(read(SHARED_DATA / "datacastle-rank" / "train", years="2013")).indicators()
    rivals = {
        "Second term's rank, no model": "排名 2",
        "Library visits in all terms, no model": "library_visits",
    }
    plain = [
        {
            "predictors": title,
            "spearman": abs(real.table[name].fillna(0).corr(real.table["排名 3"], "spearman")),
        }
        for title, name in rivals.items()
    ]
    simulated = Study(simulate_campus(1000, 70, seed=5).dataset).indicators()
    tables = {
        "DataCastle": pd.concat([predict_grades(real).comparisons, pd.DataFrame(plain)]),
        "Simulated": predict_grades(simulated).comparisons,
    }
    return pd.concat(tables, names=["data"]).reset_index(level=0)


def noise(students, trials=20):
    results = []
    for seed in range(trials):
        table = pd.DataFrame(np.random.default_rng(seed).normal(size=(students, 16))).add_prefix("x")
        results.append(predict_column(table, PredictionParameters("x0")))
    naive, *_, combined = np.mean([each.scores["r2"] for each in results], axis=0)
    shown = sum(each.beats_naive for each in results)
    return {
        "students": students,
        "naive R²": naive,
        "combined R²": combined,
        "forecasts shown": f"{shown} of {trials}",
    }


def dining(large):
    real = read(SHARED_DATA / "datacastle-rank" / "test" / "消费.txt.gz", years="2013")
    cases = {"Simulated, 400 students": simulate_campus(400, 98, seed=5).dataset, "Simulated, 10,000": large}
    ends = [date(2013, 11, 30), date(2013, 12, 31), date(2014, 5, 31), date(2014, 12, 31), real.span()[1]]
    cases |= {f"DataCastle to {end}": real.between(None, end) for end in ends}
    rows = []
    for title, data in cases.items():
        scores = forecast_diners(data.checkins, data.places).scores
        (naive, *_, ours), (naive_r2, *_, r2) = scores["mae"], scores["r2"]
        errors = {"last week MAE": naive, "combined MAE": ours, "% lower": 100 * (1 - ours / naive)}
        rows.append({"data": title, **errors, "last week R²": naive_r2, "combined R²": r2})
    return pd.DataFrame(rows)


def combined_r2(table):
    target = table[["latest_grade"]].to_numpy()
    run = validate(encode(table.drop(columns="latest_grade")), target, deal_folds(target, None, 0), SILENT)
    return number_scores(target, run.predictions[-1])["r2"]


def stack_r2(table):
    members = [
        ("boosting", HistGradientBoostingRegressor(early_stopping=True, random_state=0)),
        (
            "network",
            MLPRegressor(hidden_layer_sizes=16, learning_rate_init=0.01, early_stopping=True, random_state=0),
        ),
        ("kmeans", make_pipeline(KMeans(20, n_init=1, random_state=0), Ridge())),
    ]
    stack = make_pipeline(SimpleImputer(), StandardScaler(), StackingRegressor(members, Ridge()))
    target = table["latest_grade"].to_numpy()
    target = (target - target.mean()) / target.std()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        folds = KFold(FOLDS, shuffle=True, random_state=0)
        predicted = cross_val_predict(stack, table.drop(columns="latest_grade"), target, cv=folds, n_jobs=-1)
    return number_scores(target, predicted)["r2"]


def speed(data):
    sources = Sources(data.checkins, data.students, data.places)
    table = find_indicators(sources).table
    database = duckdb.connect()
    for name, frame in (("log", data.checkins.frame), ("places", data.places.frame)):
        database.from_df(frame).create(name)
    days = database.sql(INDICATOR_SQL).df()["days"]
    assert np.corrcoef(days, table["active_days"].dropna())[0, 1] > 0.999999
    ours, peer = (
        best_time(lambda: find_indicators(sources)),
        best_time(lambda: database.sql(INDICATOR_SQL).df(), 2),
    )
    rows = [
        {
            "work": f"Indicators, {len(data.checkins):,} records",
            "ours s": ours,
            "peer": "DuckDB",
            "peer s": peer,
        }
    ]
    for students in (len(table), 400):
        part = table[:students]
        (own_r2, ours), (r2, peer) = timed(partial(combined_r2, part)), timed(partial(stack_r2, part))
        times = {"ours s": ours, "peer": "scikit-learn stack", "peer s": peer}
        scores = {"ours R²": own_r2, "peer R²": r2}
        rows.append({"work": f"Fit and validate, {students:,} students", **times, **scores})
    path = cached_file("behaviour-indicators.csv", table.to_csv)
    usage = run_process(
        *SOCIALINK, "predict", path, "--target", "latest_grade", "--out", path.with_suffix("")
    )
    rows.append(
        {
            "work": f"`socialink predict`, {len(table):,} rows, with ranges",
            "ours s": usage.seconds,
            "peer": "",
        }
    )
    result = pd.DataFrame(rows)
    result.insert(4, "times as fast", result["peer s"] / result["ours s"])
    return result


def run():
    large = simulate_campus(10_000, 119, seed=5).dataset
    with threadpool_limits(1):
        uci = pd.concat(map(uci_set, UCI))
    return {
        "The paper's five UCI sets, in %": uci,
        "Student Performance: the final grade, 0 to 20": student_performance(),
        "The latest rank or grade": grades(),
        "A target of pure noise": pd.DataFrame([noise(20), noise(200)]),
        "Diners per 15 minutes, a week ahead": dining(large),
        "Speed, on a simulated campus": speed(large),
    }
