"""The evidence method on face-to-face contacts."""

import numpy as np
import pandas as pd
import pytest

from socialink.data.reading.files import read
from socialink.data.tables import DAY, Contacts, StudentList
from socialink.ties.accuracy.comparison import compare_methods
from socialink.ties.methods import find_ties
from socialink.ties.parameters import TieParameters

PUPILS = np.arange(90)
CLASSES = StudentList(pd.DataFrame({"student": PUPILS, "class": PUPILS // 30}))


def school(friends=()):
    """Ten days in which classmates mix, some far more than others, and `friends` seek each other out."""
    rng, (a, b) = np.random.default_rng(0), np.triu_indices(len(PUPILS), 1)
    lively = rng.lognormal(0, 0.5, len(PUPILS))
    rate = lively[a] * lively[b] * np.where(a // 30 == b // 30, 8, 0.2)
    count = rng.poisson(rate + [120 * (pair in friends) for pair in zip(a, b, strict=True)])
    time = rng.integers(10, size=count.sum()) * DAY + 20 * rng.integers(1440, 2880, count.sum())
    ends = {"student_a": a.repeat(count), "student_b": b.repeat(count)}
    return pd.DataFrame(ends | {"time": time, "duration": 20 * np.minimum(rng.zipf(2.2, len(time)), 100)})


@pytest.mark.parametrize("friends", [set(), {(0, 1), (10, 40), (70, 75)}])
@pytest.mark.parametrize("listed", [CLASSES, None])
def test_only_friends_are_clear(friends, listed):
    clear = find_ties(Contacts(school(friends)), students=listed).table()
    pairs = clear[["student_a", "student_b"]].astype(int).to_numpy()
    assert {tuple(sorted(pair)) for pair in pairs} == friends
    assert (clear["meetings"] > 3 * clear["expected"]).all()


def test_row_order_and_mirrored_rows_change_nothing():
    rows = school({(0, 1)})
    mirrored = rows.rename(columns={"student_a": "student_b", "student_b": "student_a"})
    logs = rows, pd.concat([rows, mirrored]).sample(frac=1, random_state=0)
    one, other = (find_ties(Contacts(log), TieParameters(all_pairs=True), CLASSES).pairs for log in logs)
    pd.testing.assert_frame_equal(one, other, check_exact=True)
    assert one["strength"].between(0, 1).all()


def test_a_pupil_who_is_hardly_seen_has_no_strong_tie():
    visitor = pd.DataFrame({"student_a": [99], "student_b": [5], "time": [DAY + 40_000], "duration": [300]})
    pairs = find_ties(Contacts(pd.concat([school(), visitor]))).pairs
    assert "99" not in pairs.head(50)["student_b"].tolist()


def test_one_contact_is_no_tie():
    pairs = find_ties(Contacts(pd.DataFrame({"student_a": ["a"], "student_b": ["b"], "time": [0]}))).pairs
    assert pairs["meetings"].tolist() == [1] and not pairs["clear"].any()


def test_real_contacts(shared_data):
    data = read(shared_data / "highschool2013")
    for listed in (data.students, None):
        row = compare_methods(data.contacts, data.survey, students=listed, methods=("evidence",)).summary()
        assert row["average_precision"].item() >= 0.685 and row["clear_precision"].item() >= 0.9
