from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from socialink.data.tables import Places
from socialink.errors import Cancelled, InputError
from socialink.progress import Progress
from socialink.wifi import angles
from socialink.wifi.angles import ANGLES
from socialink.wifi.closeness import masts_ties
from socialink.wifi.pairs import context_similarity, pair_angles, shared_stays
from socialink.wifi.parameters import ClosenessParameters, PeriodParameters
from tests.wifi.logs import plain_angles, rows_of, stays_of


def random_stays(seed, students, records, span, places):
    random = np.random.default_rng(seed)
    start = random.integers(span, size=records)
    length = random.integers(0, random.choice([4, 30, span], records))
    who, where = (random.integers(count, size=records).astype(str) for count in (students, places))
    return stays_of(list(zip(who, where, start, start + length, strict=True)), fixed_days=0)


def check_against_brute_force(stays, tolerance, least):
    tracks = {student: [] for student in stays.students}
    for student, *stay in rows_of(stays):
        tracks[student].append(stay)
    expected = {
        (a, b): plain_angles(tracks[a], tracks[b], tolerance, least) for a, b in combinations(tracks, 2)
    }
    parameters = ClosenessParameters(tolerance, least)
    found = masts_ties(stays, parameters, all_pairs=True).pairs.set_index(["student_a", "student_b"])
    assert set(found.index) == {pair for pair, values in expected.items() if values[3]}
    wanted = np.reshape([expected[pair] for pair in found.index], (-1, 4))
    np.testing.assert_allclose(found[[*ANGLES, "meetings"]], wanted)
    np.testing.assert_allclose(found["strength"], wanted[:, :3].mean(axis=1))
    listed = pair_angles(stays, *np.triu_indices(len(tracks), 1), parameters, [60, tolerance])[1]
    np.testing.assert_allclose(listed, np.reshape(list(expected.values()), (-1, 4))[:, :3])


@given(
    seed=st.integers(0, 10**6),
    students=st.integers(1, 8),
    records=st.integers(1, 120),
    places=st.integers(1, 4),
    tolerance=st.sampled_from([0, 3, 25]),
    least=st.sampled_from([0, 1, 6]),
)
def test_angles_match_brute_force(seed, students, records, places, tolerance, least):
    check_against_brute_force(random_stays(seed, students, records, 90, places), tolerance, least)


def test_angles_match_brute_force_in_a_crowd_and_in_many_batches(monkeypatch):
    monkeypatch.setattr(angles, "_BATCH_WORK", 5000)
    check_against_brute_force(random_stays(1, 70, 700, 600, 2), 3, 6)


def test_a_hall_full_of_students_all_meet():
    stays = stays_of([(f"{student:04}", "Hall", 0, 60) for student in range(1100)])
    pairs = masts_ties(stays, all_pairs=True).pairs
    assert len(pairs) == 1100 * 1099 // 2
    assert (pairs[[*ANGLES, "meetings"]] == 1).all(axis=None)


def test_the_papers_first_example_gives_an_order_of_0_6():
    a = {480: "apartment", 510: "canteen", 555: "main", 595: "research", 700: "canteen"}
    b = {500: "canteen", 517: "laboratory", 554: "main", 594: "research", 700: "canteen"}
    rows = [(who, place, start, None) for who, day in (("A", a), ("B", b)) for start, place in day.items()]
    assert masts_ties(stays_of(rows)).pairs["order"].tolist() == [0.6]


def test_the_shortlist_is_the_top_of_all_pairs_on_any_number_of_threads(sample_stays, monkeypatch):
    monkeypatch.setattr(angles, "_BATCH_WORK", 200_000)
    everything = masts_ties(sample_stays, all_pairs=True).pairs
    kept = masts_ties(sample_stays).pairs
    monkeypatch.setenv("SOCIALINK_THREADS", "1")
    pd.testing.assert_frame_equal(kept, masts_ties(sample_stays).pairs)
    pd.testing.assert_frame_equal(kept.head(10_000), everything.head(10_000))
    assert len(kept) < len(everything)


def test_the_sweep_can_be_cancelled(sample_stays):
    progress = Progress(lambda doing, _: doing == "Comparing trajectories" and progress.cancel())
    with pytest.raises(Cancelled):
        masts_ties(sample_stays, progress=progress)


def test_too_much_work_and_absurd_times_are_refused(sample_stays, monkeypatch):
    with pytest.raises(InputError, match="136 years"):
        masts_ties(stays_of([("A", "X", 0, 9), ("B", "X", 140 * 365 * 1440, None)]))
    monkeypatch.setattr(angles, "MAX_COMPARISONS", 1000)
    with pytest.raises(InputError, match="limit is 1,000"):
        masts_ties(sample_stays)


def test_shared_stays_list_overlaps_and_arrivals():
    mine = [("A", "X", 0, 60), ("A", "Y", 70, 72), ("A", "X", 100, 110)]
    stays = stays_of([*mine, ("B", "X", 30, 65), ("B", "Y", 71, 90), ("B", "X", 107, 120)])
    shared = shared_stays(stays, "A", "B")
    assert shared[["place", "minutes", "arrived_together"]].values.tolist() == [
        ["X", 30, False],
        ["Y", 0, True],
    ]
    assert shared["end"].dt.strftime("%H:%M").tolist() == ["01:00", "01:12"]
    with pytest.raises(InputError, match="Student C has no stays"):
        shared_stays(stays, "A", "C")


def test_time_together_is_split_between_periods_and_types():
    friday, hour = 4 * 1440, 60
    rows = [
        ("A", "Hall", friday + 17 * hour, friday + 33 * hour),
        ("A", "Lab", friday + 8 * hour, friday + 10 * hour),
    ]
    rows.append(("B", "Hall", friday + 17 * hour, friday + 32 * hour))
    places = Places(pd.DataFrame({"place": ["Hall", "Lab"], "type": ["home", "work"]}))
    shares = context_similarity(
        stays_of(rows, places), np.array([0]), np.array([1]), ClosenessParameters(), PeriodParameters()
    )
    expected = {
        "Weekday daytime": 1 / 2,
        "Weekday evening": 1,
        "Weekend": 1 / 1.5,
        "At home": 15 / 15.5,
        "At work": 0,
    }
    assert shares.iloc[0].to_dict() == pytest.approx(expected)
