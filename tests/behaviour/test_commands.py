import pandas as pd
import pytest

from socialink.data.campus.files import write_campus
from socialink.data.campus.simulator import simulate_campus
from socialink_gui.cli import main


def run(*words):
    return main([str(word) for word in words])


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("campus")
    write_campus(simulate_campus(120, 28, seed=3).dataset, folder)
    return [folder / "checkins.csv", "--students", folder / "students.csv", "--places", folder / "places.csv"]


@pytest.fixture
def marks(tmp_path):
    rows = [
        f"{n:03};{n % 7},5;{'FM'[n % 2]};{n % 3};{40 + 5 * (n % 7) + n % 2 if n else ''}" for n in range(40)
    ]
    path = tmp_path / "marks.csv"
    path.write_text("\n".join(["id;hours;sex;siblings;mark", *rows]), encoding="utf-16")
    return path


@pytest.mark.parametrize("id_words", [["--id", "id"], []])
def test_predict_writes_the_promised_files(marks, tmp_path, capsys, id_words):
    out = tmp_path / "new" / "out"
    assert run("predict", marks, "--target", "mark", "--out", out, *id_words, "--exclude", "siblings") == 0
    scores, rows = pd.read_csv(out / "scores.csv"), pd.read_csv(out / "predictions.csv", dtype={"id": str})
    assert list(scores) == ["model", "r2", "mae"] and scores["r2"].iloc[-1] > 0.9
    assert list(scores["model"]) == ["naive", "boosting", "network", "kmeans", "combined"]
    assert list(rows) == ["id", "actual", "predicted", "low", "high", "model"] and rows["id"][7] == "007"
    assert pd.isna(rows["actual"][0]) and rows["predicted"][0] == pytest.approx(40.5, abs=2)
    assert "sex (a personal attribute), siblings (excluded)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "--target"),
        (["--target", "height"], "no column 'height'"),
        (["--target", "mark", "--class", "7A"], "--where"),
    ],
)
def test_predict_refuses_in_one_line_and_writes_nothing(marks, tmp_path, capsys, words, message):
    assert run("predict", marks, "--out", tmp_path / "out", *words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not (tmp_path / "out").exists()


def test_glass_is_not_predicted_from_its_row_number(shared_data, tmp_path):
    assert run("predict", shared_data / "uci" / "glass.data", "--target", "11", "--out", tmp_path) == 0
    assert 0.68 < pd.read_csv(tmp_path / "scores.csv")["accuracy"].iloc[-1] < 0.85


def test_real_ranks_beat_the_simple_guesses(shared_data, tmp_path):
    folder = shared_data / "datacastle-rank" / "train"
    assert run("predict", folder, "--years", "2013", "--no-ties", "--out", tmp_path) == 0
    spearman = pd.read_csv(tmp_path / "comparisons.csv", index_col=0)["spearman"]
    assert spearman["Everything"] > 0.8954 and spearman["Behaviour alone"] > 0.45


def test_indicators_come_with_groups_and_meanings(campus, tmp_path):
    out, meanings, profiles = (tmp_path / name for name in ("a.csv", "b.csv", "c.csv"))
    more = ["--meanings", meanings, "--profiles", profiles, "--effort-groups", 4, "--no-ties"]
    assert run("indicators", *campus, "--out", out, *more) == 0
    table = pd.read_csv(out)
    assert list(table) == [
        "student",
        *pd.read_csv(meanings)["indicator"],
        "effort_group",
        "effort_description",
    ]
    assert list(pd.read_csv(profiles)["students"]) == list(table.groupby("effort_group").size())
    assert len(table) == 120 and table["effort_group"].max() == 4


def test_forecast_covers_the_chosen_canteen_for_a_week(campus, tmp_path):
    out, tested = tmp_path / "week.csv", tmp_path / "tested.csv"
    assert run("forecast", *campus, "--out", out, "--tested", tested, "--canteens", "South Canteen") == 0
    week = pd.read_csv(out, parse_dates=["time"])
    assert set(week["canteen"]) == {"South Canteen"} and week["time"].dt.date.nunique() == 7
    assert list(pd.read_csv(tested)) == ["canteen", "time", "actual", "forecast", "last_week"]
