import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, minimize
from scipy.special import softmax
from sklearn.datasets import load_iris
from sklearn.utils import estimator_checks

from socialink.behaviour.model import boosting, network
from socialink.behaviour.model.blend import FOLDS, blend_weights, deal_folds, fit_nested
from socialink.behaviour.model.boosting import SHRINKAGE, _grow
from socialink.behaviour.model.estimators import CombinedClassifier, CombinedRegressor
from socialink.errors import Cancelled
from socialink.progress import SILENT, Progress

seeds = st.integers(0, 10_000)


@given(seeds, st.integers(1, 3), st.integers(1, 4))
def test_best_split_matches_trying_every_split(seed, outputs, leaves):
    random = np.random.default_rng(seed)
    bins = random.integers(6, size=(4, 40), dtype=np.uint8)
    rows = random.permutation(40)[:25].astype(np.uint32)
    leaf, errors = random.integers(leaves, size=25, dtype=np.uint32), random.normal(size=(outputs, 25))
    columns = np.array([3, 0, 2])

    def gain(column, cut):
        sides = 2 * leaf + (bins[column, rows] > cut)
        parts = [errors[:, sides == side] for side in np.unique(sides)]
        return sum((part.sum(axis=1) ** 2).sum() / (part.shape[1] + boosting.SHRINKAGE) for part in parts)

    best = max(gain(column, cut) for column in columns for cut in range(6))
    assert gain(*boosting.best_split(bins, rows, leaf, errors, columns, leaves, 6)) == pytest.approx(best)


@given(seeds)
def test_trees_send_each_row_to_the_leaf_of_its_answers(seed):
    random = np.random.default_rng(seed)
    bins, splits = random.integers(4, size=(4, 9), dtype=np.uint8), random.integers(4, size=(3, 2, 2))
    values, scores = random.normal(size=(3, 2, 4)), np.zeros((2, 9))
    boosting.add_trees(bins, splits, values, scores)
    for row in range(9):
        leaves = [int("".join(str(int(bins[c, row] > cut)) for c, cut in tree), 2) for tree in splits]
        assert scores[:, row] == pytest.approx(sum(values[tree, :, leaf] for tree, leaf in enumerate(leaves)))


@pytest.mark.parametrize("outputs", [1, 3])
def test_network_gradient_matches_finite_differences(outputs):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(12, 2))
    target = random.normal(size=(1, 12)) if outputs == 1 else np.eye(3)[:, random.integers(3, size=12)]
    weights = random.normal(size=3 * (network.HIDDEN + outputs) + network.HIDDEN * outputs) / 3
    numeric = approx_fprime(weights, lambda w: network.loss_and_gradient(w, inputs, target, 0.1)[0])
    assert network.loss_and_gradient(weights, inputs, target, 0.1)[1] == pytest.approx(numeric, abs=1e-5)


@given(seeds)
def test_weights_sum_to_one_and_minimise_squared_error(seed):
    random = np.random.default_rng(seed)
    target = random.normal(size=(30, 2))
    predictions = (
        target + random.normal(size=(30, 2)) + random.normal(size=(3, 30, 2)) * random.random((3, 1, 1))
    )

    def error(weights):
        return np.square(np.tensordot(weights, predictions, 1) - target).mean()

    rival = minimize(
        error, np.ones(3) / 3, bounds=[(0, 1)] * 3, constraints={"type": "eq", "fun": lambda w: w.sum() - 1}
    )
    weights = blend_weights(predictions, target)
    assert weights.sum() == pytest.approx(1) and weights.min() >= 0
    assert error(weights) <= rival.fun + 1e-7


def test_a_folds_blend_owes_nothing_to_that_fold():
    random = np.random.default_rng(0)
    values = random.normal(size=(60, 3))
    target = values[:, :1] + random.normal(size=(60, 1))
    folds = deal_folds(target, None, 0)
    spoiled = np.where(folds[:, None] == 2, 1000.0, target)
    before, after = (fit_nested(values, each, folds, 0, SILENT) for each in (target, spoiled))
    same = [np.array_equal(a.predict(values), b.predict(values)) for a, b in zip(before, after, strict=True)]
    assert same == [fold == 2 for fold in range(FOLDS)]
    assert np.array_equal(before[2].out_of_fold, after[2].out_of_fold)


def test_folds_spread_classes_and_keep_groups_together():
    classes = np.eye(2)[[0] * 45 + [1] * 5]
    assert sorted(deal_folds(classes, None, 0)[45:]) == list(range(FOLDS))
    folds = deal_folds(np.zeros((50, 1)), np.arange(50) // 2, 0)
    assert (folds[::2] == folds[1::2]).all() and len(set(folds)) == FOLDS


def test_regressor_learns_curves_through_gaps_and_a_wild_value():
    random = np.random.default_rng(1)
    values = random.normal(size=(500, 4))
    target = values[:, 0] * values[:, 1] + 2 * values[:, 2] + random.normal(0, 0.2, 500)
    values[random.random(500) < 0.2, 3] = np.nan
    values[0, 2] = 1e9
    model = CombinedRegressor().fit(values[:350], target[:350])
    assert model.score(values[350:], target[350:]) > 0.9
    blended = sum(model.weights_[name] * each for name, each in model.predict_members(values).items())
    assert blended == pytest.approx(model.predict(values))


def test_result_depends_on_neither_row_order_nor_threads(monkeypatch):
    values, labels = load_iris(return_X_y=True)
    order = np.random.default_rng(0).permutation(150)
    monkeypatch.setenv("SOCIALINK_THREADS", "1")
    first = CombinedClassifier().fit(values, labels)
    monkeypatch.setenv("SOCIALINK_THREADS", "3")
    second = CombinedClassifier().fit(values[order], labels[order])
    assert np.array_equal(first.predict_proba(values), second.predict_proba(values))
    assert first.predict_proba(values).sum(axis=1) == pytest.approx(1)
    assert first.score(values, labels) > 0.95


@pytest.mark.parametrize("estimator", [CombinedRegressor, CombinedClassifier])
@pytest.mark.parametrize(
    "check",
    [
        "check_estimators_unfitted",
        "check_estimators_pickle",
        "check_fit2d_1sample",
        "check_n_features_in_after_fitting",
    ],
)
def test_estimators_follow_scikit_learn_conventions(estimator, check):
    getattr(estimator_checks, check)(estimator.__name__, estimator())


def test_a_fit_can_be_cancelled():
    progress = Progress(lambda doing, finished: progress.cancel())
    with pytest.raises(Cancelled):
        CombinedClassifier().fit(*load_iris(return_X_y=True), progress=progress)


@pytest.mark.parametrize("outputs", [1, 3])
def test_each_leaf_takes_a_damped_newton_step(outputs):
    random = np.random.default_rng(0)
    bins, rows = random.integers(6, size=(3, 80), dtype=np.uint8), np.arange(50, dtype=np.uint32)
    target = random.normal(size=(1, 80)) if outputs == 1 else np.eye(3)[:, random.integers(3, size=80)].copy()
    before = random.normal(size=target.shape)
    scores, splits, values = before.copy(), np.zeros((1, 2, 2), np.int64), np.zeros((1, outputs, 4))
    _grow(bins, 6, target, scores, rows[None], np.tile(np.arange(3), (1, 2, 1)), splits, values)

    fitted = before if outputs == 1 else softmax(before, axis=0)
    curvature = np.ones_like(fitted) if outputs == 1 else fitted * (1 - fitted)
    rate, damping = (0.06, SHRINKAGE) if outputs == 1 else (0.12, SHRINKAGE / 6)
    leaf = np.array([2, 1]) @ [bins[column] > cut for column, cut in splits[0]]
    for each in range(4):
        own = rows[leaf[rows] == each]
        step = rate * (target - fitted)[:, own].sum(axis=1) / (curvature[:, own].sum(axis=1) + damping)
        np.testing.assert_allclose(values[0, :, each], step)
    np.testing.assert_allclose(scores, before + values[0][:, leaf])
