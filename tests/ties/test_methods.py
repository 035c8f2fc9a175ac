from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialink.data.tables import CheckIns, Contacts
from socialink.errors import InputError
from socialink.progress import Progress, StageCache
from socialink.ties import shortlist, sweep
from socialink.ties.methods import find_ties
from socialink.ties.parameters import TieParameters
from tests.ties import reference

PUBLISHED = ["seba", "ebm", "pgt", "lte", "count", "walk2friends"]
parameters = st.builds(
    TieParameters,
    gamma=st.sampled_from([5, 0, 1.5, 60, 1440]),
    tau=st.sampled_from([1, 0.01, 30]),
    q=st.sampled_from([0.1, 0, 0.002, 0.9]),
    p=st.sampled_from([15, 1, 7.5, 1440]),
    alpha=st.sampled_from([0.15, 0, 1]),
    beta=st.sampled_from([0.85, 0, 2]),
    behaviour_weight=st.sampled_from([0, 0.3]),
    full_gap=st.sampled_from([24, "longest", 0.1]),
)


def by_pair(ties):
    return ties.pairs.set_index(["student_a", "student_b"]).to_dict("index")


@pytest.mark.parametrize("method", ["seba", "ebm", "pgt", "lte", "count"])
@settings(max_examples=30)
@given(reference.logs, parameters)
def test_every_pair_matches_the_definition(method, log, chosen):
    chosen = replace(chosen, method=method, all_pairs=True)
    ties, expected = find_ties(log, chosen), reference.scores(log, chosen)
    assert by_pair(ties).keys() == expected.keys()
    for pair, row in by_pair(ties).items():
        assert row == pytest.approx({name: float(expected[pair][name]) for name in row}, rel=1e-9, abs=1e-290)
    assert ties.pairs["strength"].is_monotonic_decreasing


@settings(max_examples=60)
@given(
    st.integers(0, 999),
    st.sampled_from([1, 300, 4000]),
    st.sampled_from(["seba", "ebm", "count"]),
    parameters,
)
def test_the_kept_pairs_are_those_that_scoring_all_pairs_gives(seed, step, method, chosen):
    log = reference.random_log(seed, students=40, rows=500, step=step, extras=True)
    chosen, among = replace(chosen, method=method), ("s10", "s11", "s12", "s13")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortlist, "PER_STUDENT", 2)
        patch.setattr(shortlist, "OVERALL", 12)
        patch.setattr(sweep, "BATCH_VISITS_SEEN", 300)
        kept = find_ties(log, chosen, among=among).pairs
        patch.setattr("socialink.ties.pairs._BAND", 100)
        every = find_ties(log, replace(chosen, all_pairs=True)).pairs
    ends = every[["student_a", "student_b"]]
    places = ends.stack().to_frame("id").groupby("id").cumcount().to_numpy().reshape(-1, 2)
    wanted = (places.min(axis=1) < 2) | (every.index < 12) | ends.isin(among).all(axis=1)
    pd.testing.assert_frame_equal(kept, every[wanted].reset_index(drop=True), check_exact=True)


@pytest.mark.parametrize("method", PUBLISHED)
def test_row_order_and_threads_change_nothing(method, monkeypatch):
    monkeypatch.setattr(sweep, "BATCH_VISITS_SEEN", 300)
    log = reference.random_log(1, students=20, rows=600, step=60, zones=True, extras=True)
    chosen, results = TieParameters(method, behaviour_weight=0.1), []
    for threads in (1, 5):
        monkeypatch.setenv("SOCIALINK_THREADS", str(threads))
        results.append(find_ties(CheckIns(log.frame.sample(frac=1, random_state=threads)), chosen).pairs)
    assert len(results[0]) > 100
    pd.testing.assert_frame_equal(*results, check_exact=True)


@pytest.mark.parametrize("method", PUBLISHED)
@pytest.mark.parametrize("rows", [slice(0), slice(1), slice(2), slice(4)])
def test_logs_with_no_meetings_give_no_ties(method, rows):
    frame = pd.DataFrame({"student": [*"aaab"], "time": 5, "place": "x", "timed": [True, True, False, False]})
    for all_pairs in (False, True):
        chosen = TieParameters(method, behaviour_weight=0.1, full_gap="longest", all_pairs=all_pairs)
        table = find_ties(CheckIns(frame[rows]), chosen).table()
        assert table.empty and list(table)[:4] == ["student_a", "student_b", "strength", "meetings"]


def test_a_log_of_dates_is_refused():
    log = CheckIns(pd.DataFrame({"student": ["a", "b"], "time": 0, "place": "x", "timed": False}))
    with pytest.raises(InputError, match="no times of day"):
        find_ties(log, TieParameters("seba"))


def test_alpha_and_beta_rank_again_without_a_sweep():
    log, doings = reference.random_log(0), []
    progress = Progress(lambda doing, _: doings.append(doing), StageCache())
    find_ties(log, TieParameters("seba"), progress=progress)
    doings.clear()
    changed = TieParameters("seba", alpha=0.9, beta=0.1)
    assert by_pair(find_ties(log, changed, progress=progress)) == by_pair(find_ties(log, changed))
    assert doings == ["Ranking pairs"]


def test_walk2friends_tells_apart_students_who_frequent_different_places():
    random = np.random.default_rng(0)
    student = random.integers(0, 30, 3000)
    place = np.where(random.random(3000) < 0.1, 99, student // 10 * 3 + random.integers(0, 3, 3000))
    log = CheckIns(
        pd.DataFrame({"student": student, "place": place, "time": random.integers(0, 99_999, 3000)})
    )
    pairs = find_ties(log, TieParameters("walk2friends", gamma=30)).pairs
    alike = pairs["student_a"].astype(int) // 10 == pairs["student_b"].astype(int) // 10
    assert pairs["strength"][alike].min() > pairs["strength"][~alike].max()


def contacts(rows):
    return Contacts(pd.DataFrame(rows, columns=["student_a", "student_b", "time", "duration"]))


def test_contact_time_counts_mirrored_and_overlapping_rows_once():
    rows = [
        ("a", "b", 0, 30),
        ("b", "a", 0, 30),
        ("a", "b", 10, 5),
        ("b", "a", 30, 10),
        ("a", "b", 43_200, 2),
    ]
    log = contacts([*rows, ("c", "a", 5, 50), ("c", "c", 0, 99)])
    assert by_pair(find_ties(log, TieParameters("count"))) == {
        ("a", "c"): {"strength": 50, "meetings": 1},
        ("a", "b"): {"strength": 42, "meetings": 2},
    }
    assert find_ties(log, TieParameters("lte")).pairs["strength"].tolist() == [1.5, 1]
    assert find_ties(log, TieParameters("lte", full_gap="longest")).pairs["strength"].tolist() == [2, 1]


def test_a_contact_with_no_duration_lasts_one_tick():
    log = contacts([("a", "b", time, None) for time in (0, 20, 40, 100)])
    assert by_pair(find_ties(log, TieParameters("count"))) == {("a", "b"): {"strength": 80, "meetings": 2}}
    assert find_ties(contacts([("a", "a", 0, 1)]), TieParameters("lte")).pairs.empty


def test_methods_that_need_places_refuse_contacts():
    with pytest.raises(InputError, match="S-EBA needs places"):
        find_ties(contacts([("a", "b", 0, 1)]), TieParameters("seba"))
