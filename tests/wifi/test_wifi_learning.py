import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from socialink.data.tables import Survey
from socialink.errors import InputError, MissingData
from socialink.wifi.angles import ANGLES
from socialink.wifi.boosting import boost
from socialink.wifi.closeness import angle_weights, masts_ties
from socialink.wifi.evaluation import evaluate_closeness
from socialink.wifi.labels import labelled_pairs
from socialink.wifi.parameters import ClosenessParameters, TypeParameters
from socialink.wifi.relationships import estimate_types, fit_types
from socialink.wifi.tree import GainRatioTree
from tests.wifi.logs import stays_of


def shuffled(survey):
    order = np.random.default_rng(1).permutation(len(survey))
    return Survey(
        survey.frame.assign(**{name: survey.frame[name].array[order] for name in ("friend", "relationship")})
    )


def test_boosting_recovers_planted_weights_and_never_goes_negative():
    random = np.random.default_rng(0)
    features = random.random((4000, 4)) * [1, 1, 1, 0]
    close = random.random(4000) < 1 / (1 + np.exp(-(features @ [8, 4, -1, 0] - 5)))
    model = boost(features, close)
    assert model.weights == pytest.approx([8, 4, 0, 0], rel=0.12)
    assert (np.diff(model.losses(features, close).mean(axis=0)) < 1e-6).all()


def test_boosting_survives_classes_that_separate_perfectly():
    features = np.append(np.zeros(990), np.ones(10))[:, None]
    close = features[:, 0] > 0
    assert ((boost(features, close).log_odds(features) > 0) == close).all()


def test_masts_beats_fasts_out_of_fold(sample, sample_stays):
    test = evaluate_closeness(sample_stays, sample.survey)
    masts, fasts, guess = test.scores["accuracy"]
    assert masts > fasts + 0.02 > guess + 0.25
    assert test.by_tolerance.set_index("tolerance").loc[3].tolist() == [masts, fasts]
    assert (test.pairs["close"] == test.pairs["predicted"]).mean() == masts


def test_shuffled_labels_fall_to_chance(sample, sample_stays):
    survey = shuffled(sample.survey)
    assert evaluate_closeness(sample_stays, survey).scores["accuracy"].max() < 0.56
    model = fit_types(sample_stays, survey, sample.students)
    assert model.accuracy < model.chance + 0.03


def test_labels_weight_the_strength_whatever_their_order(sample, sample_stays):
    weights = angle_weights(sample_stays, ClosenessParameters(), sample.survey)
    turned = Survey(
        sample.survey.frame[::-1].rename(columns={"student_a": "student_b", "student_b": "student_a"})
    )
    pairs = masts_ties(sample_stays, None, turned).pairs
    assert np.ptp(weights) > 0.1
    np.testing.assert_allclose(pairs["strength"], pairs[list(ANGLES)] @ weights)


def test_few_labels_keep_the_plain_mean_and_cannot_be_tested(sample, sample_stays):
    for survey in (Survey(sample.survey.frame.head(12)), Survey(sample.survey.frame.head(0))):
        assert angle_weights(sample_stays, ClosenessParameters(), survey) == pytest.approx([1 / 3] * 3)
        with pytest.raises(InputError, match="needs 10 close pairs"):
            evaluate_closeness(sample_stays, survey)
        with pytest.raises(InputError, match="need 30 labelled pairs"):
            fit_types(sample_stays, survey)


def test_a_survey_is_read_as_each_pair_once():
    stays = stays_of([(student, "X", 0, 10) for student in "ABCD"])
    rows = [
        "A B friend",
        "B A couple",
        "A C Stranger",
        "D C friend",
        "C D friend",
        "A A friend",
        "A Z friend",
    ]
    frame = pd.DataFrame([row.split() for row in rows], columns=["student_a", "student_b", "relationship"])
    labelled = labelled_pairs(stays, Survey(frame))
    assert labelled.pairs.fillna("").values.tolist() == [
        [0, 1, True, ""],
        [0, 2, False, "Stranger"],
        [2, 3, True, "friend"],
    ]
    assert (labelled.assumed, labelled.unseen) == (0, 1)


def test_a_list_of_friends_alone_gets_unlisted_pairs_to_compare_with(sample, sample_stays):
    frame = sample.survey.frame
    friends = Survey(frame[frame["friend"]].drop(columns="friend"))
    labelled = labelled_pairs(sample_stays, friends)
    assert labelled.assumed == len(friends) == labelled.pairs["close"].sum()
    assert not labelled.pairs.duplicated(["a", "b"]).any()
    assert fit_types(sample_stays, friends).by_type()["type"].tolist() == ["couple", "friend", "not close"]


def test_types_are_learnt_and_estimated_only_for_unlabelled_pairs(sample, sample_stays):
    model = fit_types(sample_stays, sample.survey, sample.students, parameters=TypeParameters(cohort="level"))
    assert list(model.trees) == ["graduate", "mixed or unknown", "undergraduate"]
    assert model.accuracy > 0.8 > 0.5 > model.chance
    assert np.trace(model.confusion()) / len(sample.survey) == model.accuracy
    estimates = estimate_types(model, masts_ties(sample_stays))
    assert len(estimates) > 100
    assert estimates.merge(model.pairs, on=["student_a", "student_b"]).empty


def test_types_need_labels_and_a_real_cohort(sample, sample_stays):
    with pytest.raises(MissingData, match="label file"):
        fit_types(sample_stays, Survey(sample.survey.frame.drop(columns="relationship")))
    with pytest.raises(InputError, match="no column 'year'"):
        fit_types(sample_stays, sample.survey, sample.students, parameters=TypeParameters(cohort="year"))


def test_the_tree_is_a_scikit_learn_estimator():
    results = check_estimator(GainRatioTree(), on_skip=None, on_fail=None)
    assert len(results) > 40
    assert [each["check_name"] for each in results if each["status"] == "failed"] == []


def test_the_tree_prefers_gain_ratio_to_gain():
    # Gains: even 0.28, lopsided 0.24, weak 0.03 bits. Gain ratios: even 0.28, lopsided 0.33.
    rows = np.arange(100)
    features = pd.DataFrame(
        {
            "even": np.append(rows < 80, rows < 20),
            "lopsided": np.append(rows < 40, rows < 0),
            "weak": np.append(rows < 60, rows < 40),
        }
    )
    nodes = GainRatioTree(max_depth=1).fit(features, np.repeat(["a", "b"], 100)).nodes()
    assert nodes.loc[0, ["feature", "threshold"]].tolist() == ["lopsided", 0.5]
    assert nodes.loc[1:, ["above", "estimate", "rows"]].values.tolist() == [
        [False, "b", 160],
        [True, "a", 40],
    ]


def test_the_tree_finds_no_rule_in_noise():
    random = np.random.default_rng(0)
    assert len(GainRatioTree().fit(random.random((500, 3)), random.integers(2, size=500)).nodes()) == 1
