import shlex
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from socialink.data import export
from socialink.data.campus.files import write_campus
from socialink.data.campus.simulator import simulate_campus
from socialink.data.reading.files import read
from socialink_gui.cli import main

START = ["student_a", "student_b", "strength", "meetings"]


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("campus")
    write_campus(simulate_campus(160, 25, seed=1).dataset, folder)
    return folder


@pytest.fixture
def ties(tmp_path):
    def run(*words):
        assert main(["ties", *map(str, words), "--out", str(tmp_path / "ties.csv")]) == 0
        return pd.read_csv(tmp_path / "ties.csv")

    return run


def test_by_default_only_clear_ties_are_written(campus, ties, capsys):
    clear, every = ties(campus), ties(campus, "--all-pairs")
    assert list(clear) == [*START, "expected", "q_value", "clear"]
    assert 0 < len(clear) < len(every) and "The survey covers" in capsys.readouterr().err
    pd.testing.assert_frame_equal(clear, every[every["clear"]].reset_index(drop=True))


def test_finding_no_clear_tie_is_said(tmp_path, ties, capsys):
    (tmp_path / "log.csv").write_text("student,time,place\na,2025-03-03 12:00,gym\nb,2025-03-03 12:01,gym\n")
    assert ties(tmp_path / "log.csv").empty
    assert "No clear tie was found" in capsys.readouterr().err
    row = ties(tmp_path / "log.csv", "--method", "seba").iloc[0]
    assert row.tolist() == pytest.approx(["a", "b", 1, 1, np.exp(-1 / 9), np.exp(-1) / 2])


def test_a_class_filter_changes_only_which_rows_are_written(campus, ties):
    roster = pd.read_csv(campus / "students.csv", dtype=str)
    name = roster["class"][0]
    members = roster.iloc[:, 0][roster["class"] == name]
    every, some = (ties(campus, "--method", "seba", "--all-pairs", *more) for more in ([], ["--class", name]))
    inside = every["student_a"].isin(members) & every["student_b"].isin(members)
    assert list(some) == [*START, "diversity", "hotspot"] and inside.any()
    pd.testing.assert_frame_equal(some, every[inside].reset_index(drop=True))


def test_a_survey_fits_seba_unless_told_otherwise(campus, ties, capsys):
    log, survey = [campus / "checkins.csv", "--method", "seba"], ["--survey", campus / "survey.csv"]
    fitted = ties(*log, *survey, "--p", 30)
    options = capsys.readouterr().err.partition("Fitted to the survey: ")[2].splitlines()[0]
    assert "--p 30 " in options
    pd.testing.assert_frame_equal(fitted, ties(*log, *shlex.split(options)))
    for declined in (["--no-fit"], ["--alpha", 0.15]):
        pd.testing.assert_frame_equal(ties(*log, *survey, *declined), ties(*log))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--q 1", "from 0 to 0.999"),
        ("--class nowhere", "no class 'nowhere'"),
        ("--method seba --behaviour-weight 1 --activity-weights Lunch", "Write it like"),
        ("--method seba --behaviour-weight 1 --activity-weights Tea=1", "No weight is given"),
    ],
)
def test_bad_options_give_one_line_and_no_file(campus, tmp_path, capsys, options, message):
    assert main(["ties", str(campus), *options.split(), "--out", str(tmp_path / "ties.csv")]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1] and not (tmp_path / "ties.csv").exists()


def test_the_accuracy_command_writes_every_table(campus, tmp_path, capsys):
    assert (
        main(["accuracy", str(campus), "--fit", "--pairs", "classmates", "--out", str(tmp_path / "out")]) == 0
    )
    tables = {path.stem: pd.read_csv(path) for path in (tmp_path / "out").iterdir()}
    assert tables.keys() == {"scores", "curves", "errors", "buckets", "pairs", "search"}
    assert tables["pairs"].groupby("friend")["blend"].mean().is_monotonic_increasing
    scores = tables["scores"].set_index("method")
    assert len(scores) == 9 and scores["average_precision"].between(0, 1).all()
    assert f"{scores['average_precision']['blend']:.3f}" in capsys.readouterr().out


def test_large_tables_are_written_as_small_ones_are(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    edges = [
        0,
        -0.0,
        1,
        10,
        0.1,
        1e-4,
        1e-5,
        999_999_999_999.9,
        0.99999999999999,
        1e12,
        5e-324,
        1e308,
        np.nan,
    ]
    numbers = np.append(edges, random.integers(-(10**9), 10**9, 287) * 10.0 ** random.integers(-30, 20, 287))
    labels = ["=1+1", 'say "hi", 你好', "two\nlines", "", None, "007"]
    table = pd.DataFrame(
        {
            "=id": pd.Series(labels * 50, dtype="str").astype("category"),
            "number": numbers,
            "whole": random.integers(-(10**11), 10**11, 300) // 10 ** random.integers(0, 11, 300),
            "flag": numbers > 0,
        }
    )
    for variant in (table, table.assign(number=np.inf), table.assign(whole=10**15 + 1), table[["number"]]):
        written = []
        for rows in (1000, 7):
            monkeypatch.setattr(export, "_ROWS_AT_A_TIME", rows)
            export.write_table(variant, tmp_path / "table.csv")
            written.append((tmp_path / "table.csv").read_bytes())
        assert written[0] == written[1] and written[0].count("\ufeff".encode()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="caps a process with prlimit")
@pytest.mark.parametrize(
    ("students", "places", "method", "cause"),
    [
        (250_000, 1, "evidence", "meetings, and the limit"),
        (250_000, 1, "walk2friends", "meetings, and the limit"),
        (1_000_001, 20_000, "seba", "limit of 1,000,000 students"),
    ],
)
def test_a_log_past_a_limit_is_refused_under_a_cap(tmp_path, students, places, method, cause):
    rows = (f"s{row},2025-03-03 12:00:{row % 60:02},p{row % places}\n" for row in range(students))
    (tmp_path / "log.csv").write_text("student,time,place\n" + "".join(rows))
    capped = ["prlimit", f"--data={3 << 30}", "--cpu=40", sys.executable, "-m", "socialink_gui"]
    words = ["ties", "log.csv", "--method", method, "--out", "ties.csv"]
    done = subprocess.run([*capped, *words], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert cause in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    "words",
    [
        "ties checkins.csv --out ./checkins.csv",
        "students checkins.csv --students students.csv --out students.csv",
        "students . --out students.csv",
        "rules checkins.csv --out rules.csv --members checkins.csv",
        "change checkins.csv --students students.csv --out .",
        "change . --out .",
        "why . --pair S001 S002 --out .",
    ],
)
def test_no_command_writes_over_its_input(campus, monkeypatch, capsys, words):
    monkeypatch.chdir(campus)
    before = {path: path.read_bytes() for path in campus.iterdir()}
    assert main(words.split()) == 2
    assert "would be lost" in capsys.readouterr().err
    assert before == {path: path.read_bytes() for path in campus.iterdir()}


def test_an_error_after_reading_is_still_one_line(campus, tmp_path, capsys):
    assert main(["ties", str(campus / "checkins.csv"), "--out", str(tmp_path / "none" / "ties.csv")]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_results_saved_beside_the_data_are_not_read_as_data(campus, tmp_path):
    folder = shutil.copytree(campus, tmp_path / "work", ignore=shutil.ignore_patterns("survey.csv"))
    for command in ("ties", "students", "groups", "indicators", "ties"):
        assert main([command, str(folder), "--out", str(folder / f"our-{command}.csv")]) == 0
    for _ in range(2):
        assert main(["change", str(folder), "--out", str(folder / "change")]) == 0
    data = read(folder)
    assert data.survey is None
    pd.testing.assert_frame_equal(data.students.frame, read(campus).students.frame)
    assert len(read(campus / "checkins.csv", survey=folder / "our-ties.csv").survey)
