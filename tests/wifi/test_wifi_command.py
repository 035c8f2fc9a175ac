import pandas as pd
import pytest

from socialink.parameters import Settings
from socialink.ties.parameters import TieParameters
from socialink.wifi.closeness import masts_ties
from socialink.wifi.files import write_wifi
from socialink_gui.cli import main
from socialink_gui.cli.replay import command_words


@pytest.fixture(scope="module")
def folder(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wifi")
    write_wifi(sample, folder)
    return folder


def test_ties_from_files_equal_the_librarys(folder, sample, sample_stays, tmp_path):
    assert main(["ties", str(folder), "--method", "masts", "--out", str(tmp_path / "ties.csv")]) == 0
    written, expected = (
        pd.read_csv(tmp_path / "ties.csv"),
        masts_ties(sample_stays, None, sample.survey).pairs,
    )
    assert list(written) == ["student_a", "student_b", "strength", "meetings", "order", "overlap", "spread"]
    pd.testing.assert_frame_equal(written, expected.astype(written.dtypes))


def test_a_log_with_no_end_times_gives_the_papers_example(tmp_path):
    a = "08:00,apartment 08:30,canteen 09:15,main 09:55,research 11:40,canteen"
    b = "08:20,canteen 08:37,laboratory 09:14,main 09:54,research 11:40,canteen"
    lines = [f"{who},2020-09-01 {stay}" for who, day in (("A", a), ("B", b)) for stay in day.split()]
    (tmp_path / "log.csv").write_text("\n".join(["student,time,place", *lines]))
    assert (
        main(["ties", str(tmp_path / "log.csv"), "--method", "masts", "--out", str(tmp_path / "ties.csv")])
        == 0
    )
    assert pd.read_csv(tmp_path / "ties.csv")["order"].tolist() == [0.6]


def test_wifi_writes_no_types_unless_asked(folder, sample_stays, tmp_path, capsys):
    assert main(["wifi", str(folder), "--out", str(tmp_path), "--pair", "W231", "W232"]) == 0
    assert "Removed 252 records: devices that never move" in capsys.readouterr().out
    assert len(pd.read_csv(tmp_path / "stays.csv")) == len(sample_stays)
    assert pd.read_csv(tmp_path / "scores.csv")["method"].tolist()[:2] == ["MA-STS", "FA-STS"]
    assert pd.read_csv(tmp_path / "shared_stays.csv")["minutes"].sum() > 600
    assert not list(tmp_path.glob("*type*"))


def test_wifi_estimates_types_within_the_chosen_class(folder, tmp_path):
    assert main(["wifi", str(folder), "--out", str(tmp_path), "--types", "--class", "Class 01"]) == 0
    assert pd.read_csv(tmp_path / "type_scores.csv")["type"].tolist() == [
        "classmate",
        "couple",
        "friend",
        "stranger",
    ]
    assert pd.read_csv(tmp_path / "estimated_types.csv")["student_b"].max() <= "W024"
    assert pd.read_csv(tmp_path / "stays.csv")["student"].nunique() == 24


@pytest.mark.parametrize(
    ("options", "cause"), [(["--types"], "label file"), (["--pair", "W001", "W001"], "two different")]
)
def test_wifi_names_what_is_wrong_and_writes_nothing(folder, tmp_path, capsys, options, cause):
    files = [str(folder / name) for name in ("wifi.csv", "devices.csv")]
    assert main(["wifi", *files, "--out", str(tmp_path / "out"), *options]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_copied_closeness_command_keeps_its_method():
    words = command_words("ties --method masts", None, Settings().using(TieParameters("seba", gamma=3)))
    assert words[3:] == ["--method", "masts", "--gamma=3.0", "--out", "ties.csv"]
