import math
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from benchmarks.planted_biclusters import log_of, planted, recovery
from socialink.data.campus.simulator import sample_campus, simulate_campus
from socialink.data.tables import DAY, CheckIns
from socialink.errors import Cancelled, InputError, MissingData
from socialink.patterns.analysis import find_patterns
from socialink.patterns.biclusters import _surprise, find_biclusters
from socialink.patterns.frequent import TooMany
from socialink.patterns.matrix import visit_matrix
from socialink.patterns.parameters import AprioriParameters, PatternParameters
from socialink.patterns.recommend import held_out_hits, recommend
from socialink.patterns.thresholds import RULE_BUDGET
from socialink.progress import Progress, StageCache


@pytest.fixture(scope="module")
def sample():
    return sample_campus()


def blocks(count, students, places):
    return np.kron(np.eye(count, dtype=int), np.ones((students, places), int))


@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xyz"), st.integers(-9, 20)), min_size=1))
def test_levels_equal_brute_force(rows):
    frame = pd.DataFrame(rows, columns=["student", "place", "time"])
    matrix = visit_matrix(CheckIns(frame.assign(time=frame["time"] * DAY // 2)), regular_share=0.3)
    for row, student in enumerate(matrix.students):
        active = len({time // 2 for who, _, time in rows if who == student})
        for column, place in enumerate(matrix.items):
            days = len({time // 2 for who, where, time in rows if (who, where) == (student, place)})
            level = (
                (days > 0) + (days > 1 and 10 * days >= 3 * active) + (days > 3 and 20 * days >= 13 * active)
            )
            assert (matrix.days[row, column], matrix.levels[row, column]) == (days, level)


def test_activities_skip_empty_cells_and_must_exist():
    frame = pd.DataFrame({"student": list("aab"), "time": 0, "place": "x"})
    matrix = visit_matrix(CheckIns(frame.assign(activity=["tea", "run", None])), "activity")
    assert (list(matrix.items), matrix.days.toarray().tolist()) == (["run", "tea"], [[1, 1], [0, 0]])
    with pytest.raises(MissingData, match="activity or comment"):
        visit_matrix(CheckIns(frame), "activity")
    with pytest.raises(MissingData, match="at least one"):
        visit_matrix(CheckIns(frame[:0]))


@pytest.mark.parametrize(("noise", "least"), [(0, 1), (0.05, 0.97), (0.1, 0.93), (0.2, 0.65)])
def test_planted_biclusters_are_recovered(noise, least):
    log, truth = planted(noise, seed=11)
    found = find_biclusters(visit_matrix(log))
    assert len(found) == len(truth)
    assert recovery(truth, found) >= least


@pytest.mark.parametrize("agreement", [0.65, 0.8, 1])
def test_biclusters_meet_their_definition(agreement):
    matrix = visit_matrix(planted(0.08, seed=3)[0])
    found, free = find_biclusters(matrix, agreement=agreement), np.ones(400, bool)
    assert len(found) >= 4
    for each in found:
        reached = matrix.levels.toarray()[:, each.columns] >= each.levels
        agrees = (reached.mean(axis=1) >= agreement) & (reached.sum(axis=1) >= min(3, len(each.columns)))
        assert each.rows.tolist() == np.flatnonzero(agrees & free).tolist()
        assert reached[each.rows].mean(axis=0).min() >= agreement
        assert each.levels.min() >= 1
        free[each.rows] = False


@pytest.mark.parametrize("seed", range(4))
def test_chance_and_mere_activity_make_no_bicluster(seed):
    random = np.random.default_rng(seed)
    rates = random.lognormal(0, 0.4 * seed, (300, 1)) * random.lognormal(-1, 0.7, 40)
    assert find_biclusters(visit_matrix(log_of(random.poisson(rates).clip(max=9)))) == ()


def test_noise_within_biclusters_gives_many_rules_but_none_is_shown():
    for seed in range(3):
        patterns = find_patterns(planted(0.1, seed)[0], PatternParameters(visits="ever"))
        within = patterns.all_rules[patterns.all_rules["bicluster"] != "all"]
        assert ((within["confidence"] == 1) & (within["lift"] > 1.1)).any()
        assert within["students"].min() >= 5
        assert set(patterns.rules["bicluster"]) == {"all"}
        assert patterns.gained().empty


def test_a_rule_that_holds_only_within_a_bicluster_is_found_there():
    days = np.hstack([blocks(3, 80, 5), np.zeros((240, 2), int)])
    days[::2, 15] = days[:80:2, 16] = days[81::2, 16] = 1
    patterns = find_patterns(log_of(days), PatternParameters(visits="ever"))
    number = str(patterns.membership().iloc[0])
    rules = patterns.gained()[["bicluster", "if", "then", "support", "confidence", "lift"]]
    assert [number, ("p00015",), ("p00016",), 0.5, 1, 2] in rules.to_numpy().tolist()
    assert patterns.quality().set_index("bicluster").loc[number, "clear"] == 2


def test_the_defaults_find_the_interests_of_a_simulated_campus():
    campus = simulate_campus(400, 60, seed=5, interests=0.5)
    patterns = find_patterns(campus.dataset.checkins)
    overlap = pd.crosstab(patterns.membership(), campus.truth["interest"]).iloc[1:]
    assert sorted(overlap.idxmax(axis=1)) == [1, 2, 3]
    assert (overlap.max(axis=1) / overlap.sum(axis=1)).min() > 0.9
    assert 8 <= len(patterns.rules) <= 60
    assert patterns.rules["lift"].min() >= 1.2


def test_a_large_school_is_not_one_bicluster_of_everyone_who_uses_their_card():
    patterns = find_patterns(simulate_campus(4000, 100, interests=0.3).dataset.checkins)
    assert [len(each.rows) < 450 for each in patterns.biclusters] == [True] * 3


def test_a_tiny_bicluster_gives_no_rules():
    days = np.vstack([np.random.default_rng(0).random((200, 60)) < 0.1, np.tile(np.arange(60) < 8, (7, 1))])
    patterns = find_patterns(log_of(days), AprioriParameters(min_support=0.2))
    assert patterns.searches["students"].tolist() == [207, 7]
    assert patterns.rules.empty


def test_results_do_not_depend_on_row_order_or_threads(sample, monkeypatch):
    first = find_patterns(sample.checkins, AprioriParameters())
    monkeypatch.setenv("SOCIALINK_THREADS", "1")
    again = find_patterns(CheckIns(sample.checkins.frame.sample(frac=1, random_state=0)), AprioriParameters())
    assert len(first.biclusters) == 3
    assert first.table(details=True).equals(again.table(details=True))
    assert first.membership().equals(again.membership())


def test_hiding_rules_does_not_mine_again(sample):
    progress = Progress(cache=StageCache())
    first = find_patterns(sample.checkins, PatternParameters(), progress)
    second = find_patterns(sample.checkins, PatternParameters(hide_implied=False), progress)
    assert second.all_rules is first.all_rules
    assert len(second.rules) > len(first.rules)


def test_too_many_rules_are_refused_with_values_that_work():
    log = log_of(np.random.default_rng(0).random((200, 30)) < 0.9)
    with pytest.raises(TooMany) as refusal:
        find_patterns(log, AprioriParameters(min_support=0.1))
    support, count, items = re.search(
        r"Try a minimum support of (\S+) \((\S+) rules\).*--max-items (\d)",
        str(refusal.value),
    ).groups()
    assert f"{len(find_patterns(log, AprioriParameters(min_support=float(support))).rules):,}" == count
    assert len(find_patterns(log, AprioriParameters(min_support=0.1, max_items=int(items))).rules) > 0


def test_when_no_support_can_help_the_message_says_what_can():
    log = log_of(np.ones((20, 40), int))
    with pytest.raises(TooMany, match=r"Try a longest rule of 3 .*--visits regular"):
        find_patterns(log, AprioriParameters(min_support=0.5))
    automatic = find_patterns(log, AprioriParameters())
    assert len(automatic.rules) == 40 * 39
    assert automatic.shortened()["max_items"].tolist() == [2]


def test_a_crowded_bicluster_is_cut_short_and_says_so():
    patterns = find_patterns(log_of(blocks(4, 20, 14)), AprioriParameters(min_support=0.3))
    assert patterns.shortened()["bicluster"].tolist() == list("1234")
    assert 0 < patterns.rules["bicluster"].value_counts().max() <= RULE_BUDGET


@pytest.mark.parametrize("days", [[[1]], [[1, 1]], [[1], [1]], [[3, 3]] * 4, np.eye(9, dtype=int)])
@pytest.mark.parametrize("parameters", [PatternParameters(), AprioriParameters()])
def test_tiny_logs_give_empty_results(days, parameters):
    patterns = find_patterns(log_of(np.array(days)), parameters)
    assert list(patterns.table()) == ["bicluster", "if", "then", "support", "confidence", "lift"]
    assert patterns.table().empty and patterns.motifs().empty and patterns.gained().empty
    assert patterns.quality()["rules"].tolist() == [0]
    assert (recommend(patterns, "s00000")["score"] > 0).all()


def test_cancelling_stops_the_search(sample):
    progress = Progress(lambda doing, _: progress.cancel() if "bicluster 2" in doing else None)
    with pytest.raises(Cancelled):
        find_patterns(sample.checkins, progress=progress)


def test_a_student_is_offered_the_place_that_their_bicluster_uses():
    days = blocks(3, 30, 6)
    days[0, 2] = 0
    patterns = find_patterns(log_of(days), AprioriParameters())
    for method in ("bicluster", "rules", "combined"):
        best = recommend(patterns, "s00000", method=method).iloc[0]
        assert (best["item"], best["share_of_bicluster"], best["share_of_all"]) == (
            "p00002",
            29 / 30,
            29 / 90,
        )
    assert recommend(patterns, "s00000", 2, "popular")["item"].tolist() == ["p00006", "p00007"]
    weights = days.sum(axis=1) ** -0.5 / np.mean(days.sum(axis=1) ** -0.5)
    confidence = weights[1:30].sum() / (weights[:30].sum() + 5)
    assert recommend(patterns, "s00000", method="rules")["score"].tolist() == [pytest.approx(confidence)]
    with pytest.raises(InputError, match="no check-ins of student nobody"):
        recommend(patterns, "nobody")


def test_another_dormitory_is_never_suggested(sample):
    patterns = find_patterns(sample.checkins)
    homes = patterns.matrix.uses("regular")[:, patterns.matrix.items.str.endswith("House")].sum(axis=1) > 0
    suggested = recommend(patterns, patterns.matrix.students[homes])["item"]
    assert len(suggested) > 1000
    assert not suggested.str.endswith("House").any()


def test_held_out_visits_are_not_learnt_from():
    frame = log_of(blocks(3, 30, 6)).frame
    # One student is late to their block's first place; another goes where nobody has been.
    frame.loc[0, ["time", "local"]] = 9 * DAY
    novel = pd.DataFrame({"student": ["s00040"], "place": "new", "time": 9 * DAY, "local": 9 * DAY})
    hits = held_out_hits(CheckIns(pd.concat([frame, novel])), count=1)
    assert hits.drop(columns="bicluster_number").to_dict("index") == {
        "s00000": {"popular": 0, "bicluster": 1, "rules": 1, "combined": 1},
        "s00040": {"popular": 0, "bicluster": 0, "rules": 0, "combined": 0},
    }


@pytest.mark.parametrize("needed", [3, 4])
def test_a_motifs_surprise_equals_a_sum_over_every_outcome(needed):
    random, sizes, motif = np.random.default_rng(0), np.array([25, 15]), np.array([0, 2, 3, 5])
    rates, matches = random.uniform(0.1, 0.5, (7, 2)), random.integers(1, 5, 40)
    outcomes = np.array(list(product([False, True], repeat=4)))
    chance = np.where(outcomes[:, :, None], rates[motif], 1 - rates[motif]).prod(axis=1) @ (sizes / 40)
    tails = [((matches >= k).mean(), chance[outcomes.sum(axis=1) >= k].sum()) for k in range(needed, 5)]
    best = max(40 * entropy([seen, 1 - seen], [usual, 1 - usual]) for seen, usual in tails if seen > usual)
    tried = math.comb(7, 4) * 4 * 3 * len(tails)
    assert _surprise(motif, rates, sizes, matches, needed) == pytest.approx(best - math.log(tried))
