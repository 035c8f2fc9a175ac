import numpy as np
import pandas as pd
import pytest

from socialink.data.campus.files import write_campus
from socialink.data.campus.simulator import simulate_campus
from socialink.data.reading.files import read
from socialink.data.tables import DAY
from socialink.errors import InputError
from socialink.ties.methods import find_ties
from socialink.ties.parameters import TieParameters

ENDS = ["student_a", "student_b"]


@pytest.fixture(scope="module")
def campus():
    return simulate_campus(150, 40, seed=4, falling_out_day=20, interests=0.5)


def close_meetings(log):
    """Meetings within a minute, by pair."""
    pairs = find_ties(log, TieParameters("count", gamma=1, all_pairs=True)).pairs
    return pairs.astype(dict.fromkeys(ENDS, str)).set_index(ENDS)["meetings"]


def friends(data):
    return pd.MultiIndex.from_frame(data.survey.frame[ENDS].astype(str))


def test_the_seed_alone_decides_the_campus():
    one, again, other = (simulate_campus(40, 5, seed).dataset.checkins.frame for seed in (1, 1, 2))
    assert one.equals(again) and not one.equals(other)


def test_friends_meet_more_than_classmates_who_meet_more_than_strangers(campus):
    data = campus.dataset
    met = close_meetings(data.checkins).reindex(
        pd.MultiIndex.from_arrays([campus.truth.index[end] for end in np.triu_indices(150, 1)]), fill_value=0
    )
    a, b = (data.students.lookup("class", met.index.get_level_values(end)).to_numpy() for end in (0, 1))
    strangers, classmates, real = met.groupby(np.where(met.index.isin(friends(data)), 2, a == b)).mean()
    assert real > 3 * classmates > 6 * strangers


def test_the_truth_matches_the_log(campus):
    truth, data = campus.truth, campus.dataset
    assert set(truth.index[~truth["loner"]]) == set(data.survey.people())
    assert truth["loner"].any() and not truth["outings"][truth["loner"]].any()
    rows = data.checkins.frame["student"].value_counts().reindex(truth.index, fill_value=0)
    assert rows[truth["rare_user"]].max() < rows[~truth["rare_user"]].min()
    # Else counting swipes would give the loners away.
    assert rows[truth["loner"]].mean() == pytest.approx(rows[~truth["rare_user"]].mean(), rel=0.2)


def test_those_who_fall_out_stop_meeting_their_friends(campus):
    log, left = campus.dataset.checkins, campus.truth.index[campus.truth["fell_out"]]
    theirs = [pair for pair in friends(campus.dataset) if left.isin(pair).any()]
    early = log.frame["time"] // DAY < log.frame["time"].min() // DAY + 20
    before, after = (close_meetings(log.where(half)).reindex(theirs).sum() for half in (early, ~early))
    assert len(left) == 3 and before > 3 * after


def test_sites_share_no_place_and_times_follow_the_resolution():
    campus = simulate_campus(30, 5, sites=3, resolution=60, friendships=False, interests=0.5)
    log = campus.dataset.checkins.frame
    site = campus.truth.index.get_indexer(log["student"]) // 30
    assert set(site) == {0, 1, 2} and pd.Series(site).groupby(log["place"].to_numpy()).nunique().max() == 1
    assert not (log["time"] % 60).any() and campus.truth["loner"].all() and not len(campus.dataset.survey)


def test_the_files_read_back(campus, tmp_path):
    write_campus(campus.dataset, tmp_path)
    again = read(tmp_path)
    pd.testing.assert_series_equal(close_meetings(again.checkins), close_meetings(campus.dataset.checkins))
    assert friends(again).equals(friends(campus.dataset)) and len(again.students) == 150


@pytest.mark.parametrize("students", [1, 2, 7])
def test_the_smallest_campuses(students):
    assert len(simulate_campus(students, 1, places=1, falling_out_day=0, interests=1).truth) == students


@pytest.mark.parametrize(
    "knobs", [{"students": 0}, {"days": 0}, {"resolution": 0}, {"together": 1.5}, {"friend_lag": -1}]
)
def test_impossible_designs_are_refused(knobs):
    with pytest.raises(InputError, match=next(iter(knobs))):
        simulate_campus(**knobs)
