"""Each kernel and array trick against a plain version."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.sparse import random_array
from scipy.special import logsumexp, softmax
from scipy.stats import false_discovery_control

from socialink.arrays import ranks_within
from socialink.data.tables import CheckIns, StudentList
from socialink.progress import SILENT
from socialink.stats import false_discovery_rates
from socialink.ties.evidence.circles import Circles
from socialink.ties.evidence.classes import Classes
from socialink.ties.evidence.cohorts import _around
from socialink.ties.evidence.lags import Lags
from socialink.ties.evidence.lookalikes import weigh_lookalikes
from socialink.ties.evidence.mixing import best_shares
from socialink.ties.evidence.profiles import row_products
from socialink.ties.evidence.ratios import JOINS, RATES, log_ratios
from socialink.ties.evidence.routines import own_habits
from socialink.ties.evidence.scene import Scene
from socialink.ties.evidence.verdicts import learn_priors, q_values
from socialink.ties.evidence.weighing import OCCASION, first_of_occasion
from socialink.ties.pairs import keys_of, look_up
from socialink.ties.visits import find_visits

randoms = st.integers(0, 10**6).map(np.random.default_rng)
LAGS = Lags(1, 300, 600, np.full(7, 1 / 7))


def runs(rng, count, longest, shortest=0):
    start = np.append(0, rng.integers(shortest, longest, count).cumsum())
    return start, [range(start[each], start[each + 1]) for each in range(count)]


def small_scene(rng, students=12, rows=150):
    columns = {"student": students, "time": 8000, "place": 3}
    log = CheckIns(pd.DataFrame({name: rng.integers(top, size=rows) for name, top in columns.items()}))
    listed = StudentList(pd.DataFrame({"student": range(students), "class": np.arange(students) % 4}))
    return Scene.of(find_visits(log, 5), listed, SILENT)


@given(randoms)
def test_encounters_are_all_visits_within_the_wide_window(rng):
    scene = small_scene(rng)
    visits, lags = scene.visits, scene.first_guess
    batch = scene.batch(np.arange(len(visits.students)), lags, scene.wide)
    found, wanted, rough = batch.encounters, set(), {}
    for mine, theirs in np.ndindex(len(visits), len(visits)):
        a, b, lag = visits.student[mine], visits.student[theirs], abs(visits.time[mine] - visits.time[theirs])
        if a != b and visits.place[mine] == visits.place[theirs] and lag <= 600:
            wanted.add((a, b, mine, theirs, lag))
            gain = scene.surprise[mine] + scene.surprise[theirs] + np.log(lags.tight[lag] + 1e-9)
            start = scene.classes.shared(a, b) - 0.01 * np.sqrt(scene.sizes[a] * scene.sizes[b])
            rough[a, b] = rough.get((a, b), start) + max(gain, 1e-3)
    a, b = (end.repeat(np.diff(found.start)) for end in (found.a, found.b))
    assert sorted(zip(a, b, batch.own[found.turn], found.theirs, found.lag, strict=True)) == sorted(wanted)
    assert found.rough == pytest.approx(
        [rough[pair] for pair in zip(found.a, found.b, strict=True)], abs=1e-3
    )


def test_candidates_are_the_best_scorers_and_the_classmates():
    scene = small_scene(np.random.default_rng(0), students=1000, rows=4000)
    one, everyone = np.array([scene.sizes.argmax()]), np.ones(len(scene.sizes), bool)
    every, few = (
        scene.batch(one, scene.first_guess, scene.wide, also).encounters for also in (everyone, None)
    )
    best = (ranks_within(every.a, every.rough) < 32) | scene.classes.stands_in(every.a, every.b)
    assert set(few.b) == set(every.b[best]) and len(few.b) < len(every.b) / 3


@given(randoms)
def test_cohort_sums(rng):
    scene = small_scene(rng, students=40, rows=400)
    batch = scene.batch(np.arange(5), LAGS, scene.wide)
    found, outer_only = batch.encounters, bool(rng.integers(2))
    classmate, share = rng.random(len(found.a)) < 0.5, rng.random(len(found.a))
    wanted = np.zeros((len(batch.own), 9))
    for each, pair in enumerate(np.arange(len(found.a)).repeat(np.diff(found.start))):
        row, score, tight = wanted[found.turn[each]], found.without[each], LAGS.tight[found.lag[each]]
        lead = max(score - max(found.bars[pair, 0], 0), 0)
        row[8] += lead * share[pair] * tight
        for sums, member in ((row[:4], score > found.bars[pair, 1] > -np.inf), (row[4:8], classmate[pair])):
            if member and not (outer_only and lead):
                sums[:3] += tight, LAGS.wave[found.lag[each]], 1
                sums[3] = max(sums[3], tight)
    by_encounter = found.turn, found.lag, found.without, LAGS.tight, LAGS.wave
    sums = _around(len(wanted), found.start, found.bars, classmate, share, *by_encounter, outer_only)
    np.testing.assert_allclose(sums, wanted, rtol=1e-4, atol=1e-5)


@given(randoms)
def test_own_habits(rng):
    haunt, clock = np.divmod(np.sort(rng.integers(30_000, size=60)), 10_000)
    weekday = rng.integers(3, size=60)
    same = (haunt[:, None] == haunt) & ~np.eye(60, dtype=bool)
    lag = np.abs(clock[:, None] - clock)
    near = same & (lag <= 600)
    wanted = [
        same,
        same & (clock[:, None] // 3600 == clock // 3600),
        near,
        near & (weekday[:, None] == weekday),
        near * LAGS.tight[np.minimum(lag, 601)],
    ]
    found = own_habits(haunt, clock, weekday, 1, 600, LAGS.tight)
    np.testing.assert_allclose(found, np.sum(wanted, axis=2), rtol=1e-5)


@given(randoms)
def test_log_ratios(rng):
    start, pairs = runs(rng, 4, 200)
    ratio, out = (10 ** rng.uniform(-2, 9, start[-1])).astype("f"), rng.random(start[-1], "f")
    factors = [
        1 - join * out + ((1 - join) * rate + join * out) * ratio.astype(float)
        for join in JOINS
        for rate in RATES
    ]
    wanted = [np.log(factors)[:, rows].sum(axis=1) for rows in pairs]
    np.testing.assert_allclose(log_ratios(start, ratio, out, JOINS), wanted, rtol=1e-4, atol=1e-4)


@given(randoms)
def test_an_occasion_counts_once(rng):
    start, pairs = runs(rng, 5, 12, shortest=1)
    time = np.concatenate([np.sort(rng.integers(20, size=len(rows))) * 900 for rows in pairs])
    first = first_of_occasion(start, time)
    for rows in pairs:
        for row in rows:
            recent = [
                each for each in rows if each < row and first[each] and time[row] - time[each] < OCCASION
            ]
            assert first[row] == (not recent)


@given(randoms)
def test_lookalikes(rng):
    part, lag, chance = rng.integers(5, size=30), rng.integers(601, size=30), rng.uniform(0.05, 1, 30)
    visits, rates = rng.uniform(10, 50, (1, 5)), rng.dirichlet(np.ones(5))

    def account(shapes, choices, prior):
        terms = [
            np.log1p(rate * shape[lag] / chance)[np.isin(part, parts)].sum() - rate * visits[0, parts].sum()
            for shape in shapes
            for parts in choices
            for rate in RATES
        ]
        return logsumexp(terms, b=np.resize(prior / prior.sum(), len(terms)) * len(RATES) / len(terms))

    confined = [list(parts) for size in (1, 2) for parts in combinations(range(5), size)]
    all_day = [list(range(5))]
    plain = account([LAGS.tight], all_day, rates)
    wanted = {
        "tie": np.log(0.8 + 0.2 * np.exp(account([LAGS.sharp], confined, rates + 0.2) - plain)),
        "routine": account(LAGS.routines, confined, rates + 0.2) - plain,
        "crowd": account(LAGS.crowds, all_day, rates) - plain,
    }
    found = weigh_lookalikes(np.zeros(30, int), part, lag, chance.astype("f"), visits, LAGS, rates)
    assert {name: value.item() for name, value in found.items()} == pytest.approx(wanted, abs=1e-3)


@given(randoms)
def test_row_products(rng):
    table, (a, b) = random_array((9, 14), density=0.3, rng=rng, format="csr"), rng.integers(9, size=(2, 30))
    np.testing.assert_allclose(row_products(table, a, b), (table @ table.T).toarray()[a, b], rtol=1e-5)


@given(randoms)
def test_ranks_and_look_ups(rng):
    owner, score = rng.integers(4, size=30), rng.integers(5, size=30)
    wanted = pd.Series(score).groupby(owner).rank(method="first", ascending=False) - 1
    assert ranks_within(owner, score).tolist() == wanted.tolist()
    known = np.unique(owner * 2)
    assert look_up(known, known + 1, score).tolist() == [(key + 1) * (key in known) for key in score]


@given(randoms)
def test_circles(rng):
    a, b = np.triu_indices(9, 1)
    probability = rng.uniform(0.1, 1, len(a)) * (rng.random(len(a)) < 0.5)
    pairs, sizes = {"a": a, "b": b, "company": rng.uniform(1, 9, len(a))}, rng.integers(5, 50, 9)
    tie, company = np.zeros((2, 9, 9))
    tie[a, b] = tie[b, a] = probability
    company[a, b] = company[b, a] = probability * pairs["company"]
    swipes = np.minimum(sizes[:, None] / sizes, 1.3)
    circles = Circles.of(pairs, probability, sizes)
    np.testing.assert_allclose(circles.in_common(pairs), (tie @ tie)[a, b])
    through = np.minimum(company[a] * swipes[b], company[b] * swipes[a]).max(axis=1)
    np.testing.assert_allclose(look_up(circles.keys, circles.through, keys_of(b, a)), through)


@given(randoms)
def test_possible_pairs(rng):
    columns = {name: rng.choice(["x", "y", None], 15) for name in ("class", "dormitory")}
    listed = StudentList(pd.DataFrame({"student": range(15), **columns}))
    classes, present = Classes.of(listed.people(), listed), rng.random(15) < 0.8
    a, b = np.flatnonzero(present)[np.array(np.triu_indices(present.sum(), 1))]
    assert (
        classes.possible_pairs(present).ravel().tolist()
        == np.bincount(classes.family(a, b), None, 4).tolist()
    )


@given(randoms)
def test_q_values(rng):
    doubt = rng.random(30).round(1)
    np.testing.assert_allclose(q_values(doubt), [max(doubt[doubt <= own].mean(), own / 4) for own in doubt])
    p_value = rng.random(20) ** 6
    wanted = false_discovery_control(np.r_[p_value, np.ones(30)])[:20]
    np.testing.assert_allclose(false_discovery_rates(p_value, 50), wanted)


def test_shares_match_a_general_optimiser():
    likelihoods, pull = (
        np.random.default_rng(0).gamma([[1], [2], [2]], [[2], [1], [0.7]], (3, 400)),
        np.ones(3),
    )
    best = minimize(lambda x: -np.log(softmax(x) @ likelihoods).sum() - np.log(softmax(x)).sum(), np.zeros(3))
    np.testing.assert_allclose(best_shares(likelihoods, pull), softmax(best.x), atol=1e-3)


def test_priors_recover_each_familys_share_of_ties():
    family = np.repeat([0, 1], [100, 500])
    odds = np.exp(learn_priors(np.full((1, 600), 30.0), family, np.array([100_000, 10_000])))
    np.testing.assert_allclose(odds, [[1 / 999, 1 / 19]], rtol=0.03)


def test_lags_are_learnt():
    for spread in (10, 40, 120):
        lags = np.abs(np.random.default_rng(0).normal(0, spread, 5000)).round().astype(int)
        fitted = LAGS.fitted(np.bincount(lags, minlength=602)[:602])
        assert fitted.usual_seconds == pytest.approx(1.645 * spread, rel=0.12)
