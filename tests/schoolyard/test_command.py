import numpy as np
import pandas as pd
import pytest

from socialink.schoolyard.files import write_schoolyard
from socialink_gui.cli import main


@pytest.fixture(scope="module")
def folder(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("schoolyard")
    write_schoolyard(sample, folder)
    return folder


def run(*words):
    return main(["proximity", *map(str, words)])


def test_the_command_gives_the_librarys_result(folder, proximity, tmp_path, capsys):
    assert run(folder, "--out", tmp_path, "--area", "Sandpit", 46, 12, 56, 12, 56, 21, 46, 21) == 0
    for name, matrix in proximity.matrices.items():
        np.testing.assert_allclose(pd.read_csv(tmp_path / f"{name}.csv", index_col=0), matrix)
    assert list(pd.read_csv(tmp_path / "children.csv")["status"]) == list(proximity.children["status"])
    assert list(pd.read_csv(tmp_path / "areas.csv")["area"]) == ["Sandpit", "(elsewhere)"]
    assert len(pd.read_csv(tmp_path / "clustering.csv")) == 9
    assert "Cannot tell (see children.csv): B08" in capsys.readouterr().err


def test_each_break_gets_a_folder_and_a_class_names_only_its_own(folder, tmp_path):
    assert run(folder, "--out", tmp_path, "--per", "break", "--class", "A", "--compare", "merged") == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["01-Morning-break", "02-Lunch-break"]
    assert not any("B01" in path.read_text(encoding="utf-8") for path in tmp_path.glob("*/*.csv"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--area", "Bench", 1, 2, 3], "three or more corners"),
        (["--area", "Bench", 0, 0, 1, 0, 1, 1], "needs positions"),
        (["--measure", "spatiotemporal"], "needs positions"),
        (["--part", "Tea"], "no playgroup, day or break named 'Tea'"),
    ],
)
def test_bad_options_name_their_cause(folder, tmp_path, capsys, options, cause):
    assert run(folder / "contacts.csv", "--out", tmp_path / "out", *options) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
