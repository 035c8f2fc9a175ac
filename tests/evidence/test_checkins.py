"""What the evidence method finds, and refuses to find, in simulated card logs."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from benchmarks.other_campus import OtherCampus
from benchmarks.third_campus import ThirdCampus
from benchmarks.tie_checks import clear_ties, polled, shuffled, topped_up, with_log
from socialink.data.campus.simulator import simulate_campus
from socialink.data.reading.files import read
from socialink.data.tables import DAY, CheckIns
from socialink.progress import SILENT
from socialink.samples import load_sample
from socialink.ties.accuracy.comparison import compare_methods
from socialink.ties.evidence.checkins import weigh_pairs
from socialink.ties.evidence.clocks import clock_step
from socialink.ties.methods import find_ties
from socialink.ties.parameters import TieParameters
from socialink.ties.visits import find_visits

EVERY = TieParameters(all_pairs=True)


def strangers(students=150, days=70, **knobs):
    return simulate_campus(students, days, seed=3, friendships=False, **knobs).dataset


def log_of(rows):
    return CheckIns(pd.DataFrame(rows, columns=["student", "time", "place"]))


@pytest.fixture(scope="module")
def campus():
    return simulate_campus(150, 70, seed=3).dataset


NO_FRIENDSHIPS = {
    "timetables": strangers,
    "one class": partial(strangers, 30, 145),
    "minutes": partial(strangers, resolution=60),
    "strict timetable": partial(strangers, timetable=0.9, timetable_spread=60),
    "electives": partial(strangers, lesson_swipes=0.8, electives=0.5),
    "dormitories": partial(strangers, dormitory_swipes=0.9, roommates=0.7, habit_spread=120),
    "interests": partial(strangers, interests=0.9),
    "one place": lambda: with_log(strangers(), place="Gate"),
    "polled": lambda: polled(strangers(), 300),
    "top-ups": lambda: topped_up(strangers(), "Library"),
    "roommates' breakfasts": OtherCampus(150, 70, friends=0, roommates=True, habit=120).dataset,
    "a class in a line": OtherCampus(150, 70, friends=0, lined_up=1).dataset,
    "tight waves": ThirdCampus(150, 70, largest_clique=1, wave=60, nearest=0.9).dataset,
}


@pytest.mark.parametrize("school", NO_FRIENDSHIPS)
def test_routines_are_not_ties(school):
    data = NO_FRIENDSHIPS[school]()
    assert clear_ties(data).false <= 1 and clear_ties(data, class_list=False).false <= 1


@pytest.mark.parametrize("gamma", [1, 15, 60])
def test_no_meeting_window_turns_small_classes_into_ties(gamma):
    data = strangers(class_size=12, lesson_swipes=0.8, timetable=0.9)
    assert clear_ties(data, class_list=False, gamma=gamma).false <= 1


FRIENDSHIPS = {
    "circles": lambda campus: campus,
    "top-ups": lambda campus: topped_up(campus, "Office"),
    "polled": lambda _: polled(simulate_campus(150, 145, seed=3).dataset, 120),
    "long lags": lambda _: ThirdCampus(150, 100, lag=150).dataset(),
    "large cliques": lambda _: ThirdCampus(150, 60, largest_clique=11, together=0.25).dataset(),
    "lunch only": lambda _: ThirdCampus(150, 145, lunch_only=True, together=0.3).dataset(),
    "invitations": lambda _: OtherCampus(150, 145).dataset(),
    "Wi-Fi sample": lambda _: load_sample("wifi"),
}


@pytest.mark.parametrize("school", FRIENDSHIPS)
def test_clear_ties_are_friends_and_most_friends_are_clear(school, campus):
    data = FRIENDSHIPS[school](campus)
    for class_list in (True, False):
        found = clear_ties(data, class_list)
        assert found.precision >= 0.95 and found.recall >= 0.55


def test_shuffling_the_calendar_removes_the_ties(campus):
    assert clear_ties(shuffled(campus.checkins)).false <= 1


def lead_over_rivals(summary):
    scores = summary.set_index("method")["average_precision"]
    return scores.pop("evidence") / scores.max()


def test_it_ranks_better_than_the_published_methods():
    data, methods = (
        simulate_campus(400, 20, seed=3).dataset,
        ("evidence", "seba", "ebm", "pgt", "lte", "count"),
    )
    log = data.checkins
    compared = compare_methods(log, data.survey, TieParameters(), data.students, methods, tuple(log.people()))
    assert lead_over_rivals(compared.summary("met")) >= 1.1


def test_real_check_ins(shared_data):
    city = read(shared_data / "gowalla-nyc", timezone="UTC")
    log, methods = city.checkins, ("evidence", "ebm")
    compared = compare_methods(log, city.survey, TieParameters(gamma=60), None, methods, tuple(log.people()))
    assert lead_over_rivals(compared.summary("met")) >= 1.15
    assert clear_ties(city, gamma=60).precision >= 0.95
    assert clear_ties(shuffled(log), gamma=60).false <= 3


def test_row_order_and_threads_change_nothing(campus, monkeypatch):
    monkeypatch.setattr("socialink.ties.evidence.scene._BATCH_VISITS_SEEN", 200_000)
    results = []
    for threads in (1, 3):
        monkeypatch.setenv("SOCIALINK_THREADS", str(threads))
        log, listed = (
            type(table)(table.frame.sample(frac=1, random_state=threads))
            for table in (campus.checkins, campus.students)
        )
        results.append(find_ties(log, EVERY, listed).pairs)
    pd.testing.assert_frame_equal(*results, check_exact=True)


def test_the_order_of_ids_changes_nothing(monkeypatch):
    monkeypatch.setattr("socialink.ties.evidence.scene._SAMPLE_VISITS", 5000)
    data = simulate_campus(200, 40, seed=3, class_size=50).dataset
    results = []
    for rename in (str, lambda name: name[::-1]):
        log, listed = (
            type(table)(table.frame.assign(student=table.frame["student"].astype(str).map(rename)))
            for table in (data.checkins, data.students)
        )
        pairs = find_ties(log, EVERY, listed).pairs
        ends = zip(pairs.pop("student_a").map(rename), pairs.pop("student_b").map(rename), strict=True)
        results.append(pairs.set_axis([" ".join(sorted(each)) for each in ends]).sort_index())
    pd.testing.assert_frame_equal(*(each[each["q_value"] < 0.5] for each in results), atol=1e-3)


def test_every_pair_that_met_is_listed_once_and_the_shortlist_is_their_top():
    data = simulate_campus(1000, 3, seed=3).dataset
    every, counted, short = (
        find_ties(data.checkins, parameters, data.students).pairs.set_index(["student_a", "student_b"])
        for parameters in (EVERY, replace(EVERY, method="count"), TieParameters())
    )
    pd.testing.assert_series_equal(every["meetings"].sort_index(), counted["meetings"].sort_index())
    pd.testing.assert_frame_equal(every.head(5000), short.head(5000))
    assert every["strength"].between(0, 1).all() and every["q_value"].between(0, 1).all()
    assert every["clear"].equals(every["q_value"] <= 0.05) and (every["expected"] >= 0).all()


@pytest.mark.parametrize(("days", "clear"), [(1, False), (2, False), (18, True)])
def test_a_pair_alone_in_a_quiet_place_is_clear_after_several_days(days, clear):
    frame = strangers(60, 126).checkins.frame[["student", "time", "place"]]
    times = (
        frame["time"].min() + np.arange(days) * 7 * DAY + np.random.default_rng(0).integers(3600, size=days)
    )
    extra = [(student, time + lag, "Attic") for time in times for student, lag in (("S01", 0), ("S02", 7))]
    found = find_ties(log_of([*frame.itertuples(index=False), *extra])).table()
    assert found[["student_a", "student_b"]].to_numpy().tolist() == [["S01", "S02"]] * clear


def test_a_crowd_stamped_at_once_does_not_make_everyone_a_candidate():
    visits = find_visits(log_of([(student, 1000, "Office") for student in range(2000)]), 5)
    pairs = weigh_pairs(visits, None, SILENT).pairs
    assert len(pairs["a"]) <= 32 * 2000 and not pairs["clear"].any()


@pytest.mark.parametrize(
    ("rows", "pairs"),
    [
        ([("a", 0, "x")], 0),
        ([("a", 0, "x"), ("b", 9000, "x")], 0),
        ([("a", 0, "x"), ("b", 400, "x")], 0),
        ([("a", 0, "x"), ("b", 0, "x")], 1),
        ([("a", -5, "x"), ("b", 5, "x"), ("c", 5, "y")], 1),
    ],
)
def test_tiny_logs(rows, pairs):
    for gamma in (0.5, 5):
        found = find_ties(log_of(rows), replace(EVERY, gamma=gamma)).pairs
        assert len(found) == pairs and not found["clear"].any() and found.notna().all(axis=None)


def test_the_clocks_step_is_recognised(campus):
    time = campus.checkins.frame["time"]
    logs = {
        1: topped_up(campus, "Office"),
        60: with_log(campus, time=time - time % 60 * (campus.checkins.codes("place") < 4)),
        300: polled(campus, 300),
        900: with_log(campus, time=time - time % 900),
    }
    assert [clock_step(find_visits(data.checkins, 5)) for data in logs.values()] == list(logs)
