import pandas as pd
import pytest

from socialink.data.campus.files import write_campus
from socialink_gui.cli import main


@pytest.fixture(scope="module")
def files(campus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("campus")
    write_campus(campus.dataset, folder)
    return [str(folder / "checkins.csv"), "--students", str(folder / "students.csv")]


def read(path):
    return pd.read_csv(path, encoding="utf-8-sig")


def test_students(files, study, tmp_path):
    assert main(["students", *files, "--out", str(tmp_path / "out.csv")]) == 0
    table = read(tmp_path / "out.csv")
    assert list(table)[:2] == ["student", "status"]
    assert {"clear_ties", "strength", "betweenness", "group", "records"} <= set(table)
    assert table["status"].tolist() == study.students()["status"].tolist()
    assert set(table["status"]) == {"connected", "few_ties_seen", "cannot_tell"}


def test_classes_keeps_to_the_chosen_class(files, tmp_path):
    outputs = ["--out", str(tmp_path / "classes.csv"), "--bridges", str(tmp_path / "bridges.csv")]
    assert main(["classes", *files, "--class", "7B", *outputs]) == 0
    assert read(tmp_path / "classes.csv")["class"].tolist() == ["7B"]
    assert set(read(tmp_path / "bridges.csv")["class"]) == {"7B"}


def test_change(files, study, tmp_path):
    assert main(["change", *files, "--later-from", "2025-04-30", "--out", str(tmp_path)]) == 0
    assert read(tmp_path / "periods.csv")["first_day"].tolist() == ["2025-02-17", "2025-04-30"]
    assert read(tmp_path / "students.csv")["change"].tolist() == study.change().students["change"].tolist()
    assert len(read(tmp_path / "ties.csv")) == len(study.change().ties) > 0


@pytest.mark.parametrize(("command", "message"), [("classes", "class column"), ("change", "at least 2 days")])
def test_what_cannot_be_answered_gets_one_clear_line(command, message, tmp_path, capsys):
    (tmp_path / "log.csv").write_text(
        "student,time,place\na,2025-03-03 12:00:05,X\nb,2025-03-03 12:00:09,X\n"
    )
    assert main([command, str(tmp_path / "log.csv"), "--out", str(tmp_path / "out.csv")]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
