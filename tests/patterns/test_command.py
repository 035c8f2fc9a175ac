import numpy as np
import pandas as pd
import pytest

from benchmarks.planted_biclusters import planted
from socialink.data.campus.files import write_campus
from socialink.data.campus.simulator import sample_campus
from socialink.parameters import Settings
from socialink.patterns.analysis import find_patterns
from socialink.patterns.parameters import PatternParameters
from socialink_gui.cli import main
from socialink_gui.cli.replay import command_words


def write_log(path, visits):
    frame = pd.DataFrame(visits, columns=["student", "place"]).assign(time="2025-03-13 12:10:05")
    frame.to_csv(path, index=False)
    return str(path)


def rules(tmp_path, *words):
    assert main(["rules", *words, "--out", str(tmp_path / "rules.csv")]) == 0
    return pd.read_csv(tmp_path / "rules.csv", dtype={"bicluster": str}, encoding="utf-8-sig")


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("campus")
    write_campus(sample_campus(), folder)
    return str(folder / "checkins.csv")


def test_every_rule_on_places_ever_visited(tmp_path):
    baskets = {"1": "ABC", "2": "ABCC", "3": "AB", "4": "A", "5": "D"}
    log = write_log(tmp_path / "log.csv", [(who, place) for who, each in baskets.items() for place in each])
    table = rules(tmp_path, log, "--min-support", "0.4", "--min-confidence", "0.75", "--no-biclusters")
    assert list(table) == ["bicluster", "if", "then", "support", "confidence", "lift"]
    assert set(table["bicluster"]) == {"all"}
    assert {(row[2], row[3]): row[4:] for row in table.round(9).itertuples()} == {
        ("A", "B"): (0.6, 0.75, 1.25),
        ("B", "A"): (0.6, 1, 1.25),
        ("C", "A"): (0.4, 1, 1.25),
        ("C", "B"): (0.4, 1, 1.666666667),
        ("C", "A + B"): (0.4, 1, 1.666666667),
        ("A + C", "B"): (0.4, 1, 1.666666667),
        ("B + C", "A"): (0.4, 1, 1.25),
    }


def test_rules_within_a_bicluster_count_all_of_its_students_places(tmp_path):
    visits = planted(0.1, seed=0, places=5)[0].frame[["student", "place"]].drop_duplicates()
    extras = {name: tmp_path / f"{name}.csv" for name in ("members", "motifs", "suggestions")}
    options = [f"--{name}={path}" for name, path in extras.items()]
    table = rules(tmp_path, write_log(tmp_path / "log.csv", visits), "--min-support", "0.15", *options)
    members, motifs, suggestions = map(pd.read_csv, extras.values())
    within = table[table["bicluster"] == "1"]
    students = members["student"][members["bicluster"] == 1]
    used = pd.crosstab(visits["student"], visits["place"]).loc[students] > 0
    for _, _, left, right, support, confidence, lift in within.iloc[::40].itertuples():
        left, right = (used[side.split(" + ")].all(axis=1) for side in (left, right))
        expected = (left & right).mean(), right[left].mean(), right[left].mean() / right.mean()
        assert (support, confidence, lift) == pytest.approx(expected)
    assert (
        within["if"].str.split(" + ", regex=False).explode().nunique() > (motifs["bicluster"] == 1).sum() + 1
    )
    assert suggestions.rename(columns={"item": "place"}).merge(visits).empty
    assert suggestions["student"].nunique() == 400


@pytest.mark.parametrize("changes", [{}, {"visits": "ever", "hide_chance": False, "min_lift": 0.0}])
def test_the_copied_command_gives_the_windows_rules(tmp_path, campus, changes):
    parameters = PatternParameters(**changes)
    words = command_words("rules --like-window", campus, Settings().using(parameters))
    table, expected = (
        rules(tmp_path, *words[1:-2]),
        find_patterns(sample_campus().checkins, parameters).table(),
    )
    assert len(table) > 10
    assert table.iloc[:, :3].to_numpy().tolist() == expected.iloc[:, :3].to_numpy().tolist()
    np.testing.assert_allclose(table["lift"], expected["lift"])


def test_defaults_work_on_a_campus_and_name_what_is_left_out_or_chance(tmp_path, campus, capsys):
    table = rules(tmp_path, campus, "--details")
    told = capsys.readouterr().err
    assert set(table["bicluster"]) == {"all", "1", "2", "3"}
    assert f"{(~table['clear']).sum():,} of them are not above chance" in told
    assert "too many rules: kept those of up to" in told


@pytest.mark.parametrize(
    ("option", "message"), [("0.05", "Try a minimum support of 0."), ("30", "from 0 to 1")]
)
def test_a_bad_support_is_one_line_and_writes_nothing(tmp_path, campus, capsys, option, message):
    assert main(["rules", campus, "--min-support", option, "--out", str(tmp_path / "rules.csv")]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not (tmp_path / "rules.csv").exists()


def test_place_names_stay_text(tmp_path):
    log = write_log(tmp_path / "log.csv", [(who, place) for who in "abcde" for place in ("=1+1", "图书馆")])
    assert set(rules(tmp_path, log)["if"]) == {"'=1+1", "图书馆"}
