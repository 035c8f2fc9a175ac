import os
import threading
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest

from socialink.data.activity import summarise_activity
from socialink.data.dataset import Dataset
from socialink.data.export import replacing, write_table
from socialink.data.scope import Scope
from socialink.data.tables import CheckIns, StudentList
from socialink.errors import Cancelled, InputError
from socialink.parameters import Settings
from socialink.progress import Progress, StageCache
from socialink.study import Study
from socialink.ties.parameters import TieParameters
from socialink.wording import some_of


def log(*rows):
    frame = pd.DataFrame(rows, columns=["student", "time", "place"])
    return CheckIns(frame.assign(time=pd.to_datetime(frame["time"])))


@pytest.mark.parametrize(
    "values",
    [{"q": 1}, {"gamma": -1}, {"gamma": float("nan")}, {"tau": 0}, {"full_gap": "long"}, {"method": "guess"}],
)
def test_a_bad_parameter_is_refused_with_what_is_allowed(values):
    with pytest.raises(InputError, match=r"must be (a number|one of)"):
        TieParameters(**values)


def test_settings_hold_only_changes():
    settings = Settings().using(TieParameters(gamma=10, full_gap="longest"))
    assert settings.values == {"ties": {"gamma": 10.0, "full_gap": "longest"}}
    assert settings.using(TieParameters()).values == {}


def test_a_table_names_wanted_and_found_columns():
    with pytest.raises(InputError, match="Wanted student, time, place; found student, when"):
        CheckIns(pd.DataFrame({"student": ["a"], "when": [1]}))


def test_the_date_filter_covers_whole_local_days():
    times = pd.to_datetime(["2025-03-01 23:59", "2025-03-02 00:00", "2025-03-02 23:59", "2025-03-03 00:00"])
    frame = pd.DataFrame({"student": list("abcd"), "time": times.tz_localize("Asia/Shanghai"), "place": "x"})
    kept = Dataset(CheckIns(frame)).between(date(2025, 3, 2), date(2025, 3, 2))
    assert kept.people().tolist() == ["b", "c"]


def test_activity_counts_days_hours_and_places():
    rows = [("a", "2025-03-03 12:00", "x"), ("b", "2025-03-03 12:59", "y"), ("a", "2025-03-10 12:10", "y")]
    activity = summarise_activity(log(*rows))
    assert activity.per_day.tolist() == [2, 0, 0, 0, 0, 0, 0, 1]
    assert (activity.per_hour[0, 12], np.nansum(activity.per_hour)) == (1.5, 1.5)
    assert activity.per_place.to_dict() == {"y": 2, "x": 1}
    assert summarise_activity(log(*rows), pd.Series(["b"])).per_day.tolist() == [1]


def test_a_stage_runs_again_only_for_new_arguments():
    calls = []

    def stage(value, progress):
        calls.append(value)

    progress = Progress(cache=StageCache())
    for value in (1, 1, 2, 1, 3, 2):
        progress.reuse(stage, value)
    assert calls == [1, 2, 3, 2]


def test_cancelling_stops_the_remaining_work_and_its_threads():
    progress, done = Progress(), []

    def work(item):
        done.append(item)
        progress.cancel()

    with pytest.raises(Cancelled):
        progress.map("Working", work, range(1000))
    assert len(done) <= os.cpu_count()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("socialink")]


def test_a_class_report_names_only_the_class():
    listed = StudentList(pd.DataFrame({"student": list("abc"), "class": ["1", "2", "1"]}))
    study, everyone = Study(Dataset(students=listed)), pd.Index(list("abcd"))
    in_class = study.using(Scope(school_class="1", mask_others=True))
    assert in_class.labels(everyone) == ["a", "Other 1", "c", "Other 2"]
    assert study.using(Scope(student="b", mask_others=True)).labels(everyone)[:3] == [
        "Other 1",
        "b",
        "Other 2",
    ]


def test_text_stays_text_in_spreadsheets(tmp_path):
    texts = ["=1+1", "@x", "+cmd|x", "{=A1}", "-5", "图书馆", "007"]
    table = pd.DataFrame({"=h": pd.Categorical(texts), "n": -1 / 3})
    write_table(table, tmp_path / "t.csv")
    write_table(table, tmp_path / "t.xlsx")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    written = pd.read_csv(tmp_path / "t.csv", dtype={"'=h": str})
    assert written["'=h"].tolist() == ["'=1+1", "'@x", "'+cmd|x", *texts[3:]]
    assert written["n"][0] == pytest.approx(-1 / 3, rel=1e-9)
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ("=h", *texts)]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "kept.csv"
    path.write_text("old")
    with pytest.raises(InputError, match="No space"), replacing(path) as partial:
        partial.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("kept.csv", "old")]


def test_a_stored_value_that_is_no_longer_allowed_gives_way_to_the_default():
    stored = Settings({"ties": {"method": "withdrawn", "gamma": 3, "q": 7, "unknown": 1}})
    assert stored.get(TieParameters) == TieParameters(gamma=3)


def test_a_long_list_of_names_says_how_many_are_missing():
    assert some_of(["a", "b"], 2) == "a, b"
    assert some_of(pd.Index(list("abcde")), 2) == "a, b and 3 more"
