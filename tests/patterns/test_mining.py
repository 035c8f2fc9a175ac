from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import apriori
from mlxtend.frequent_patterns import association_rules as mlxtend_rules
from scipy.sparse import csr_array
from scipy.stats import hypergeom

from benchmarks.itemsets import as_frame, as_matrix, read_baskets
from socialink.errors import InputError
from socialink.patterns.frequent import TooMany, frequent_sets, least_count
from socialink.patterns.rules import association_rules

shares = st.integers(1, 20).map(lambda twentieths: Fraction(twentieths, 20))


@st.composite
def matrices(draw):
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    rows, columns = draw(st.sampled_from([1, 5, 20, 64, 65, 200])), draw(st.integers(1, 7))
    return random.random((rows, columns)) < random.random(columns) + 0.3 * random.random((rows, 1))


def count(matrix, columns):
    return int(matrix[:, list(columns)].all(axis=1).sum())


def subsets(items, sizes):
    return [each for size in sizes for each in combinations(items, size)]


def table_of(matrix, support, confidence):
    rules = association_rules(frequent_sets(matrix, float(support)), float(confidence))
    return rules.table(range(matrix.shape[1])).set_index(["if", "then"])


@given(matrices(), shares, st.sampled_from([None, 1, 2, 3]))
def test_sets_equal_brute_force(matrix, support, max_size):
    rows, columns = matrix.shape
    counts = {each: count(matrix, each) for each in subsets(range(columns), range(1, (max_size or 7) + 1))}
    expected = {each: n for each, n in counts.items() if n >= support * rows}
    assert frequent_sets(matrix, float(support), max_size).counts(range(columns)) == expected


@given(matrices(), shares, shares)
def test_rules_and_their_tests_equal_brute_force(matrix, support, confidence):
    rows, table = len(matrix), table_of(matrix, support / 2, confidence)
    found = dict(zip(table.index, table.itertuples(), strict=True))

    def share(left, right):
        return Fraction(count(matrix, left + right), count(matrix, left))

    for whole in subsets(range(matrix.shape[1]), range(2, 8)):
        both = count(matrix, whole)
        for left in subsets(whole, range(1, len(whole))) if both >= support / 2 * rows else ():
            right = tuple(item for item in whole if item not in left)
            if share(left, right) >= confidence:
                rule = found.pop((left, right))
                lift = share(left, right) / share((), right)
                measures = both / rows, float(share(left, right)), float(lift)
                assert (rule.support, rule.confidence, rule.lift) == measures
                simpler = max(share(each, right) for each in subsets(left, range(len(left))))
                assert rule.implied == (len(right) > 1 or simpler >= share(left, right))
    assert not found
    usual = np.array([count(matrix, right) for _, right in table.index], int)
    fisher = hypergeom.sf(table["students"] - 1, rows, usual, table["cases"])
    np.testing.assert_allclose(table["p_value"], np.where(table["lift"] > 1, fisher, 1), rtol=1e-8)


def test_a_threshold_that_falls_on_a_count_includes_it():
    for total in (7, 100, 300, 1000):
        assert [least_count(n / total, total) for n in range(1, total + 1)] == list(range(1, total + 1))
    assert least_count(0.0700001, 100) == 8
    matrix = np.arange(100)[:, None] < [7, 25]
    assert ((1,), (0,)) in table_of(matrix, 0.07, 0.28).index
    assert ((1,), (0,)) not in table_of(matrix, 0.07, 0.2800001).index


def assert_equals_mlxtend(matrix, support, confidence):
    theirs = apriori(as_frame(matrix), min_support=support)
    rows, columns = matrix.shape
    counts = dict(
        zip(map(tuple, map(sorted, theirs["itemsets"])), (theirs["support"] * rows).round(), strict=True)
    )
    assert frequent_sets(matrix, support).counts(range(columns)) == counts
    rules = mlxtend_rules(
        theirs, rows, min_threshold=confidence, return_metrics=["support", "confidence", "lift"]
    )
    sides = [rules[side].map(lambda items: tuple(sorted(items))) for side in ("antecedents", "consequents")]
    expected = rules.iloc[:, 2:].set_axis(pd.MultiIndex.from_arrays(sides)).sort_index()
    ours = table_of(matrix, support, confidence).sort_index()
    assert len(ours) > 100
    assert ours.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(ours[expected.columns], expected)


# mlxtend rounds twice, so these thresholds do not fall on a count.
@pytest.mark.parametrize("seed", range(3))
def test_random_input_equals_mlxtend(seed):
    matrix = np.random.default_rng(seed).random((331, 12)) < 0.55
    assert_equals_mlxtend(csr_array(matrix), 0.08, 0.50001)


@pytest.mark.parametrize(
    ("name", "support"), [("chess.dat", 0.9), ("mushroom.dat", 0.4), ("retail.dat.gz", 0.01)]
)
def test_fimi_sets_equal_mlxtend(shared_data, name, support):
    matrix = as_matrix(read_baskets(shared_data / "fimi" / name))
    matrix = matrix[:, matrix.sum(axis=0) >= 0.5 * support * matrix.shape[0]]
    assert_equals_mlxtend(matrix, support, 0.50001)


@pytest.mark.parametrize(("name", "support", "sets"), [("chess", 0.7, 48_731), ("mushroom", 0.2, 53_583)])
def test_fimi_sets_have_their_published_counts(shared_data, name, support, sets):
    assert len(frequent_sets(as_matrix(read_baskets(shared_data / "fimi" / f"{name}.dat")), support)) == sets


def test_limits_are_exact():
    matrix = np.ones((3, 6))
    sets = frequent_sets(matrix, 1, limit=63)
    assert len(association_rules(sets, 1, limit=602)) == 602
    with pytest.raises(TooMany):
        frequent_sets(matrix, 1, limit=62)
    with pytest.raises(TooMany):
        association_rules(sets, 1, limit=601)
    with pytest.raises(TooMany):
        frequent_sets(np.ones((3, 500)), 1)


def test_stored_zeros_repeats_and_empty_matrices():
    matrix = csr_array(([1, 1, 0, 1], [0, 0, 1, 1], [0, 3, 4]))
    assert frequent_sets(matrix, 0).counts(["a", "b"]) == {("a",): 1, ("b",): 1}
    assert matrix.nnz == 4
    for shape in (0, 3), (3, 0), (3, 3):
        assert table_of(np.zeros(shape), 0.5, 0.5).empty


def test_support_as_a_percentage_is_refused():
    with pytest.raises(InputError, match="from 0 to 1"):
        frequent_sets(np.ones((3, 3)), 20)


def test_certain_looking_rules_among_a_few_students_are_not_clear():
    random = np.random.default_rng(0)
    tables = [table_of(random.random((14, 12)) < 0.45, 0.35, 0.6) for _ in range(40)]
    assert sum((table["confidence"] == 1).any() for table in tables) > 20
    assert sum(table["clear"].any() for table in tables) <= 2


def test_only_items_that_add_something_make_a_productive_rule():
    matrix = np.random.default_rng(0).random((2000, 5)) < 0.5
    matrix[:, 1] |= matrix[:, 0] & matrix[::-1, 0]
    matrix[:, 4] = matrix[:, 2] == matrix[:, 3]
    table = table_of(matrix, 0.01, 0.55)
    productive = {((0,), (1,)), ((1,), (0,)), ((2, 3), (4,)), ((2, 4), (3,)), ((3, 4), (2,))}
    assert set(table.index[table["productive"]]) == productive
    assert (table["clear"] & ~table["implied"]).sum() > len(productive)
