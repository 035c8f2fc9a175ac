import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import socialink
from benchmarks.schoolyard_dijkstra import reversed_graph
from socialink.errors import InputError, MissingData
from socialink.schoolyard import sweep
from socialink.schoolyard.analysis import find_proximity
from socialink.schoolyard.clusters import find_clusters
from socialink.schoolyard.parameters import MEASURES, ProximityParameters
from tests.schoolyard.yards import random_contacts, yard

EXACT = ProximityParameters(window=0)


def assert_same(ours, theirs, tolerance=1e-9):
    assert sorted(ours.index) == sorted(theirs.index)
    np.testing.assert_allclose(ours, theirs.loc[ours.index, ours.columns], atol=tolerance)


def published(path):
    return pd.read_csv(path, index_col=0).rename(index=str)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("geodesic", "Geodesic"),
        ("temporal", "Temporal"),
        ("spatiotemporal", "Spatio-temporal"),
        ("availability", "Availability"),
    ],
)
def test_the_papers_example_gives_the_authors_results(shared_data, name, title):
    folder = shared_data / "schoolyard" / "example"
    ours = find_proximity(socialink.read(folder), EXACT)
    theirs = published(folder / f"dummy_Average_{title}_metric_inout.csv")
    # The authors round distances to six decimals.
    assert_same(ours.matrices[name], theirs.iloc[:-1, :-1], 1e-5)
    np.testing.assert_allclose(ours.children[f"{name}_in"], theirs.iloc[-1, :-1], atol=1e-5)
    np.testing.assert_allclose(ours.children[f"{name}_out"], theirs.iloc[:-1, -1], atol=1e-5)


def test_a_real_break_gives_the_authors_results(shared_data):
    folder = shared_data / "schoolyard" / "break"
    matrices = find_proximity(socialink.read(folder)).matrices
    assert set(matrices) == {"geodesic", "temporal", "availability"}
    for name, matrix in matrices.items():
        assert_same(matrix, published(folder / f"{name}.csv"))


def assert_equals_dijkstra(seed, children, rows, instants):
    contacts, random = random_contacts(seed, children, rows, instants), np.random.default_rng(seed)
    nodes = sorted({(child, time) for *pair, time in contacts for child in pair})
    data = yard(contacts, [(*node, *random.uniform(0, 30, 2)) for node in nodes])
    ours = find_proximity(data, EXACT).matrices
    fixes = data.positions.frame.astype({"student": str})
    for measure in MEASURES:
        means, shares = reversed_graph(data.contacts.frame, measure, fixes).mean_paths()
        assert_same(ours[measure], means)
        assert_same(ours["availability"], shares)


@given(st.integers(0, 10_000), st.integers(2, 20), st.integers(1, 120), st.integers(1, 25))
def test_every_matrix_equals_dijkstras(seed, children, rows, instants):
    assert_equals_dijkstra(seed, children, rows, instants)


def test_blocks_of_targets_and_of_instants_join_up(monkeypatch):
    monkeypatch.setattr(sweep, "_EDGES_BETWEEN_CHECKS", 100)
    assert_equals_dijkstra(0, children=300, rows=1500, instants=12)


def test_a_long_contact_counts_once_unless_expanded():
    data = yard([("A", "B", 0, 10), ("B", "A", 0, 10), ("B", "C", 3, 1)])
    once, each = (
        find_proximity(data, ProximityParameters(expand=expand)).matrices["availability"]
        for expand in (False, True)
    )
    assert (once.at["A", "C"], once.at["C", "A"]) == (1, 0)
    assert (each.at["A", "C"], each.at["C", "A"]) == (0.4, 1)


def test_a_position_is_the_median_in_the_window():
    fixes = [("A", 94, 500, 0), ("A", 95, 2, 0), ("A", 100, 90, 0), ("A", 105, 3, 0), ("B", 100, 0, 4)]
    assert find_proximity(yard([("A", "B", 100)], fixes)).matrices["spatiotemporal"].at["A", "B"] == 5


def test_a_missing_position_is_the_partners_or_else_interpolated():
    contacts = [("A", "B", 0), ("A", "C", 50), ("A", "D", 100)]
    found = find_proximity(yard(contacts, [("A", 0, 0, 0), ("A", 100, 10, 0)]))
    assert found.matrices["spatiotemporal"].loc["B"].to_dict() == {"A": 0, "B": 0, "C": 5, "D": 10}
    assert "own fixes 2 (33.3%), partner's fixes 2 (33.3%), interpolated 2 (33.3%)" in found.notes[0]
    assert find_clusters(found).measure == "geodesic"


def test_positions_on_another_clock_give_no_distances():
    found = find_proximity(yard([("A", "B", 0)], [("A", 9000, 0, 0), ("B", 9000, 1, 0)]))
    assert "spatiotemporal" not in found.matrices
    assert "Check the clocks" in found.notes[0]


def test_what_cannot_be_analysed_is_refused():
    with pytest.raises(MissingData):
        find_proximity(yard(listed={"A": "1"}))
    with pytest.raises(InputError, match="at most 2,000"):
        find_proximity(yard([(f"a{n}", f"b{n}", 0) for n in range(1001)]))
    with pytest.raises(InputError, match="10,000,000 contacts"):
        find_proximity(yard([("A", "B", 0, 1e9)]), ProximityParameters(expand=True))
