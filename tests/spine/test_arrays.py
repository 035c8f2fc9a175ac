from collections import Counter
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from socialink.arrays import (
    batch_cuts,
    distinct,
    linked_sets,
    numbered_by_size,
    run_starts,
    sorted_rows,
    steps_within,
)

numbers = st.lists(st.integers(0, 5), max_size=30).map(lambda values: np.array(values, int))


@pytest.mark.parametrize("size", [5, 2**30, 2**62])
def test_rows_sort_alike_whether_or_not_they_can_be_packed(size):
    random = np.random.default_rng(0)
    columns = [random.integers(-3, 3, 99, np.int32), *random.integers(-size, size, (2, 99))]
    assert list(zip(*sorted_rows(*columns), strict=True)) == sorted(zip(*columns, strict=True))


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=40))
def test_linked_sets_equal_scipys(links):
    first, second = np.array(links, int).reshape(-1, 2).T
    _, theirs = connected_components(coo_array((np.ones(len(links)), (first, second)), shape=(30, 30)))
    assert linked_sets(first, second, 30).tolist() == [list(theirs).index(label) for label in theirs]


@given(numbers)
def test_runs_and_distinct_values(keys):
    other = np.arange(len(keys)) // 4
    steps = [step for _, run in groupby(zip(keys, other, strict=True)) for step, _ in enumerate(run)]
    assert run_starts(keys, other).tolist() == [step == 0 for step in steps]
    assert distinct(keys).tolist() == sorted(set(keys))
    assert steps_within(keys).tolist() == [step for size in keys for step in range(size)]


@given(numbers)
def test_groups_are_numbered_from_the_largest(group):
    sizes = Counter(sorted(group))
    numbers = {each: n for n, (each, size) in enumerate(sizes.most_common(), 1) if size > 1}
    assert numbered_by_size(group).tolist() == [numbers.get(each, 0) for each in group]


@given(numbers)
def test_a_batch_passes_its_size_by_one_row_at_most(work):
    batches = np.split(work, batch_cuts(work.cumsum() - work, 8))
    assert all(batch[:-1].sum() < 8 for batch in batches)
    assert len(batches) <= work.sum() // 8 + 1
