from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from socialink.data.campus.simulator import simulate_campus
from socialink.data.reading.files import read
from socialink.data.tables import Contacts, StudentList, Survey
from socialink.errors import InputError, MissingData
from socialink.ties.accuracy import comparison as comparing
from socialink.ties.accuracy.answers import Answers
from socialink.ties.accuracy.assessment import assess
from socialink.ties.accuracy.comparison import compare_methods
from socialink.ties.accuracy.folds import Folds
from socialink.ties.accuracy.learner import blend_scores
from socialink.ties.accuracy.parameters import AccuracyParameters
from socialink.ties.accuracy.ranking import Ranking
from socialink.ties.accuracy.regression import fit_seba
from socialink.ties.methods import find_ties
from socialink.ties.parameters import TieParameters
from tests.ties import reference


def survey(*pairs, **columns):
    return Survey(pd.DataFrame(map(tuple, pairs), columns=["student_a", "student_b"]).assign(**columns))


@pytest.fixture(scope="module")
def campus():
    return simulate_campus(120, 20, seed=1).dataset


@given(st.integers(0, 999), st.sampled_from([2, 10, 10**6]))
def test_precision_and_auc_match_scikit_learn_with_equal_and_unseen_pairs(seed, levels):
    random = np.random.default_rng(seed)
    friend, score = random.random(200) < 0.3, random.integers(0, levels, 200) - 5.0
    score[120:] = -np.inf
    ranking = Ranking.of(score[:150], friend[:150], (200, friend.sum()))
    plain = np.maximum(score, -99)
    assert ranking.average_precision() == pytest.approx(metrics.average_precision_score(friend, plain))
    assert ranking.roc_auc() == pytest.approx(metrics.roc_auc_score(friend, plain))
    precision, recall, _ = metrics.precision_recall_curve(friend, plain)
    assert set(ranking.curve().itertuples(index=False)) <= set(zip(recall, precision, strict=True))


@pytest.mark.parametrize("by_survey", [False, True])
def test_errors_and_buckets_match_the_definition(by_survey):
    random = np.random.default_rng(0)
    score = np.sort(random.random(200) * 7)[::-1]
    friend = random.random(200) < score / 7
    ranking, used = Ranking.of(score[::-1], friend[::-1]), np.r_[0:20, 140:200]
    both = (friend[used] if by_survey else used < 20) * 1.0, score[used] / score[0]
    measures = {"mse": metrics.mean_squared_error, "mae": metrics.mean_absolute_error, "r2": metrics.r2_score}
    assert ranking.errors(0.3, by_survey) == pytest.approx(
        {name: each(*both) for name, each in measures.items()}
    )
    assert ranking.buckets()["friend_share"].to_numpy() == pytest.approx(friend.reshape(-1, 20).mean(axis=1))


@pytest.mark.parametrize("scope", ["all", "classmates", "met"])
def test_exactly_the_surveyed_pairs_are_judged(scope):
    log, seba = reference.random_log(3, students=30, rows=150), TieParameters("seba", all_pairs=True)
    asked = list(log.people()[:20])
    friends = [(asked[each], asked[(each * 7 + 3) % 20]) for each in range(20)]
    classes = {student: "AB"[each % 3 // 2] if each else None for each, student in enumerate(asked)}
    roster = StudentList(pd.DataFrame(classes.items(), columns=["student", "class"]))
    found = compare_methods(log, survey(*friends, (asked[0], "absent")), seba, roster, ("seba",))
    strength = find_ties(log, seba).pairs.set_index(["student_a", "student_b"])["strength"].to_dict()
    judged = [
        (a, b)
        for a, b in combinations(asked, 2)
        if {"all": True, "met": (a, b) in strength, "classmates": classes[a] == classes[b]}[scope]
    ]
    truth = [pair in friends or pair[::-1] in friends for pair in judged]
    expected = metrics.average_precision_score(truth, [strength.get(pair, -1) for pair in judged])
    row = found.summary(scope).iloc[0]
    assert (row["pairs"], row["friends"]) == (len(judged), sum(truth))
    assert row["average_precision"] == pytest.approx(expected)


def test_a_survey_that_lists_non_friends_settles_only_its_own_pairs():
    log = Contacts(
        pd.DataFrame({"student_a": [*"aabc"], "student_b": [*"bcdd"], "time": 0, "duration": [1, 2, 3, 4]})
    )
    answers = survey("ab", "ba", "ac", "ad", friend=[False, True, False, False])
    row = compare_methods(log, answers, methods=("count",)).summary().iloc[0]
    assert (row["pairs"], row["friends"], row["average_precision"]) == (3, 1, 0.5)


def test_a_huge_survey_is_judged_on_a_sample_of_its_students(campus, monkeypatch):
    monkeypatch.setattr(comparing, "MAX_PAIRS", 500)
    found = compare_methods(campus.checkins, campus.survey, methods=("count",))
    assert 300 < found.met.sum() < 700 and len(found.answers.students) < found.surveyed
    listed = Survey(campus.survey.frame.assign(friend=np.arange(len(campus.survey)) % 2))
    found = compare_methods(campus.checkins, listed, methods=("count",))
    assert len(found.answers.students) / 2 <= found.totals()[0] < len(listed)


def test_surveys_that_cannot_be_used_say_why(campus):
    a, b = campus.checkins.people()[:2]
    with pytest.raises(InputError, match="same ids"):
        assess(campus.checkins, survey("xy"))
    with pytest.raises(MissingData, match="class column"):
        assess(campus.checkins, campus.survey, choices=AccuracyParameters("classmates"))
    with pytest.raises(InputError, match="1 of the 1 pairs"):
        assess(campus.checkins, survey((a, b)))
    few = assess(campus.checkins, Survey(campus.survey.frame[:8]), choices=AccuracyParameters(fit=True))
    assert "at least 20 pairs of friends" in few.unfitted and "blend" not in set(few.summary["method"])


def test_no_fitted_score_depends_on_the_answers_in_its_own_fold(campus):
    log, seba = campus.checkins, TieParameters("seba")
    honest = compare_methods(log, campus.survey, methods=("seba", "count"))
    fold = Folds.of(honest.friend).fold == 2
    flipped = replace(honest, friend=honest.friend ^ fold)
    for fit in (blend_scores, lambda found: fit_seba(log, found, seba, (0, 0.5), (15, 60)).scores):
        before, after = fit(honest), fit(flipped)
        np.testing.assert_array_equal(before[fold], after[fold])
        assert not np.allclose(before[~fold], after[~fold])
        assert Ranking.of(before, honest.friend).average_precision() > 5 * honest.friend.mean()


def test_the_fit_recovers_the_settings_that_made_the_answers(campus):
    made = TieParameters("seba", q=0.5, p=60, alpha=0.5, beta=0.5, behaviour_weight=0.3, all_pairs=True)
    log = campus.checkins
    activity = log.frame["activity"].value_counts().index[0]
    pairs = find_ties(log, replace(made, activity_weights=(f"{activity}=1",))).pairs
    asked = tuple(log.people()[::2])
    answers = Survey(pairs.head(len(pairs) // 3))
    found = compare_methods(log, answers, made, methods=("seba",), surveyed=asked)
    fitted = fit_seba(log, found, TieParameters(), (0.5,), (60,)).parameters
    assert max(fitted.activity_weights, key=lambda entry: float(entry.split("=")[1])).startswith(activity)
    again = compare_methods(log, answers, fitted, methods=("seba",), surveyed=asked)
    assert again.summary()["average_precision"].item() > 0.97


def test_published_figures_on_real_logs(shared_data):
    school = read(shared_data / "highschool2013")
    row = compare_methods(school.contacts, school.survey, methods=("count",)).summary().iloc[0]
    assert (row["pairs"], row["friends"], round(row["average_precision"], 3)) == (8911, 406, 0.622)
    city = read(shared_data / "gowalla-nyc", timezone="UTC")
    log, methods = city.checkins, ("count", "pgt", "seba", "ebm")
    found = compare_methods(log, city.survey, TieParameters(gamma=60), None, methods, tuple(log.people()))
    assert found.totals("met") == (5976, 735)
    assert found.summary("met")["average_precision"].round(2).tolist() == [0.47, 0.53, 0.64, 0.68]


def test_a_pair_labelled_as_strangers_is_not_a_friendship():
    rows = {
        "student_a": "a",
        "student_b": list("bcde"),
        "relationship": ["couple", " Unrelated", "geen", None],
    }
    answers = Answers.of(Survey(pd.DataFrame(rows)), pd.Index(list("abcde")))
    assert answers.totals() == (4, 2)
