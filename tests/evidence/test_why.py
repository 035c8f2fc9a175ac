"""Explaining a tie in the library, the window and the command line."""

import pandas as pd
import pytest

from socialink.data.campus.files import write_campus
from socialink.data.campus.simulator import simulate_campus
from socialink.errors import InputError
from socialink.samples import load_sample
from socialink.study import Study
from socialink.ties.evidence.why import Explanation, explain_tie
from socialink.ties.parameters import TieParameters
from socialink_gui.blocks import Note, Numbers
from socialink_gui.cli import main
from socialink_gui.pages.ties import choose_pair
from socialink_gui.plots.chart import Chart
from tests.driving import show


@pytest.fixture(scope="module")
def studies():
    data = {
        "card": simulate_campus(1000, 12, seed=2, together=0.3).dataset,
        "yard": load_sample("schoolyard"),
    }
    return {name: Study(each).using(TieParameters(all_pairs=True)) for name, each in data.items()}


def explain(study, a, b):
    return explain_tie(study.log(), a, b, students=study.data.students, progress=study.progress)


@pytest.mark.parametrize("kind", ["card", "yard"])
def test_an_explanation_agrees_with_the_table_of_ties(studies, kind):
    pairs = studies[kind].ties().pairs
    for row in pairs.iloc[[0, 5, len(pairs) // 50, len(pairs) // 2, -1]].itertuples():
        why = explain(studies[kind], row.student_b, row.student_a)
        figures = len(why.meetings), why.expected, why.strength, why.q_value
        assert figures == pytest.approx((row.meetings, row.expected, row.strength, row.q_value), rel=1e-4)
        assert ("clearly" in why.sentence) == row.clear
        for table in [why.by_day(), why.by_place()] if kind == "card" else [why.by_day()]:
            assert table[["meetings", "expected"]].sum().tolist() == pytest.approx(figures[:2])


@pytest.mark.parametrize(
    ("days", "expected", "q_value", "words"),
    [
        (range(20), 3, 0.01, "20 times on 20 days, where chance would give about 3: they are clearly"),
        (range(20), 18, 0.01, "arrive at the same moment"),
        (range(20), 18, 0.5, "enough to explain it"),
        (range(20), 3, 0.2, "a friend in common or luck"),
        ([0, 0, 0], 0.1, 0.2, "on 1 day, where chance would give less than one: that is too few days"),
        ([0], 0.1, 0.2, "met once"),
    ],
)
def test_the_sentence_fits_the_figures(days, expected, q_value, words):
    meetings = pd.DataFrame({"time": pd.to_datetime(list(days), unit="D"), "place": "Library"})
    assert (
        words in Explanation("a", "b", meetings, pd.DataFrame({"expected": [expected]}), 0, q_value).sentence
    )


def test_strangers_and_mistakes(studies):
    study = studies["card"]
    pairs, (first, *others) = study.ties().pairs, study.ties().students
    stranger = min(set(others) - set(pairs["student_b"][pairs["student_a"] == first]))
    assert explain(study, first, stranger).sentence == f"{first} and {stranger} were never recorded together."
    for other, message in ((first, "two different"), ("nobody", "nobody has no records")):
        with pytest.raises(InputError, match=message):
            explain(study, first, other)


@pytest.mark.parametrize(("kind", "charts"), [("card", 3), ("yard", 2)])
def test_the_tab_explains_the_chosen_pair(window, studies, kind, charts):
    study = studies[kind]
    a, b = study.ties().pairs.iloc[1][["student_a", "student_b"]]
    window.session.open(study.data)
    window.session.apply(choose_pair(a, b))
    blocks = show(window, None, "ties", 1)
    assert explain(study, a, b).sentence in [block.text for block in blocks if isinstance(block, Note)]
    assert any(isinstance(block, Numbers) for block in blocks)
    assert sum(isinstance(block, Chart) for block in blocks) == charts


def test_the_command_writes_the_meetings(tmp_path, capsys):
    data = simulate_campus(60, 40, seed=2).dataset
    write_campus(data, tmp_path)
    top = Study(data).ties().pairs.iloc[0]
    command = ["why", str(tmp_path), "--out", str(tmp_path / "why"), "--pair", top["student_a"]]
    assert main([*command, top["student_b"]]) == 0
    assert f"met {top['meetings']} times" in capsys.readouterr().out
    assert len(pd.read_csv(tmp_path / "why" / "meetings.csv")) == top["meetings"]
    assert pd.read_csv(tmp_path / "why" / "places.csv")["expected"].sum() == pytest.approx(top["expected"])
    assert main(["why", str(tmp_path / "checkins.csv"), "--pair", top["student_a"], "nobody"]) != 0
    assert "nobody has no records" in capsys.readouterr().err
