from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics

import socialink
from socialink.errors import InputError
from socialink.schoolyard.analysis import find_proximity
from socialink.schoolyard.clusters import correlate, find_clusters, spread_scores
from socialink.schoolyard.linkage import build_tree
from socialink.schoolyard.parameters import LINKAGES, ClusterParameters
from socialink.schoolyard.sample import sample_playmates
from tests.schoolyard.yards import playing, random_contacts, yard

SEEDS = st.integers(0, 10_000)


def scattered(seed, count):
    points = np.random.default_rng(seed).normal(size=(count, 4))
    return points, squareform(pdist(points))


def partition(labels):
    labels = pd.Series(labels).dropna()
    return {frozenset(members) for members in labels.groupby(labels).groups.values()}


@given(SEEDS, st.sampled_from([0, 0.2, 0.7]))
def test_correlations_use_the_cells_filled_in_both(seed, empty):
    random = np.random.default_rng(seed)
    cells = random.normal(1000, 1, (9, 9))
    cells[:, 0] = 0.1
    cells[random.random(cells.shape) < empty] = np.nan
    np.testing.assert_allclose(correlate(cells), pd.DataFrame(cells).corr().fillna(0), atol=1e-6)


@given(SEEDS, st.integers(3, 25), st.sampled_from(["complete", "average"]))
def test_trees_equal_scipys(seed, count, linkage):
    points, distance = scattered(seed, count)
    ours, theirs = build_tree(distance, linkage), hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(ours.heights, theirs[:, 2])
    for clusters in range(2, count):
        assert partition(ours.cut(clusters)) == partition(hierarchy.fcluster(theirs, clusters, "maxclust"))


@given(SEEDS, st.integers(3, 10))
def test_average_group_linkage_merges_the_tightest_union(seed, count):
    points, distance = scattered(seed, count)
    tree, groups = build_tree(distance, "group"), {frozenset([leaf]) for leaf in range(count)}
    while len(groups) > 1:
        a, b = min(combinations(groups, 2), key=lambda pair: pdist(points[list(pair[0] | pair[1])]).mean())
        groups = groups - {a, b} | {a | b}
        assert partition(tree.cut(len(groups))) == groups


@given(SEEDS, st.integers(4, 10), st.sampled_from(list(LINKAGES)))
def test_scores_equal_scikit_learns(seed, count, linkage):
    points, distance = scattered(seed, count)
    tree = build_tree(distance, linkage)
    for clusters, score in tree.silhouettes(distance).items():
        labels = tree.cut(clusters)
        assert score == pytest.approx(metrics.silhouette_score(distance, labels, metric="precomputed"))
    theirs = metrics.calinski_harabasz_score(points, labels), metrics.davies_bouldin_score(points, labels)
    assert spread_scores(points, labels) == pytest.approx(theirs)


def assert_renumbering_changes_nothing(contacts, seed, parameters):
    children = sorted({child for row in contacts for child in row[:2]})
    alias = dict(zip(children, np.random.default_rng(seed).permutation(children).tolist(), strict=True))
    renamed = [(alias[a], alias[b], *rest) for a, b, *rest in contacts]
    before, after = (find_clusters(find_proximity(yard(rows)), parameters) for rows in (contacts, renamed))
    assert partition(before.labels.rename(alias)) == partition(after.labels)
    assert before.scores["clusters"].equals(after.scores["clusters"])


@given(SEEDS, st.integers(5, 150), st.sampled_from(list(LINKAGES)), st.sampled_from(["geodesic", "temporal"]))
def test_renumbering_changes_no_cluster_even_among_ties(seed, rows, linkage, measure):
    contacts = random_contacts(seed, children=14, rows=rows, instants=8)
    assert_renumbering_changes_nothing(contacts, seed, ClusterParameters(measure, linkage=linkage))


def test_renumbering_changes_no_cluster_of_a_real_break(shared_data):
    rows = socialink.read(shared_data / "schoolyard" / "break").contacts.frame
    contacts = list(rows[["student_a", "student_b", "time"]].itertuples(index=False))
    for seed in range(5):
        assert_renumbering_changes_nothing(contacts, seed, ClusterParameters())


def test_the_heatmap_has_in_above_the_diagonal_and_out_below(proximity):
    matrix = proximity.matrices["geodesic"]
    merged = find_clusters(proximity).likeness["geodesic"].merged()
    assert merged[0, 5] == pytest.approx(matrix.iloc[:, 0].corr(matrix.iloc[:, 5]))
    assert merged[5, 0] == pytest.approx(matrix.iloc[0].corr(matrix.iloc[5]))


@pytest.mark.parametrize("compare", ["joined", "merged"])
def test_the_samples_circles_stay_together(proximity, compare):
    clusters = find_clusters(proximity, ClusterParameters(compare=compare))
    circles = sample_playmates().set_index("student")["circle"].drop("B08").dropna()
    assert (clusters.measure, len(clusters.scores)) == ("spatiotemporal", 9)
    assert metrics.adjusted_rand_score(circles, clusters.labels[circles.index]) > 0.7
    assert clusters.labels[["B08", "B09"]].isna().all()


def test_real_classes_are_recovered(shared_data):
    proximity = find_proximity(socialink.read(shared_data / "primaryschool"))
    classes = proximity.children.query("group != 'Teachers'")["group"]
    assert metrics.adjusted_rand_score(classes, find_clusters(proximity).labels[classes.index]) > 0.6


def test_too_few_children_or_no_positions():
    pair = find_proximity(yard(playing("AB")))
    assert find_clusters(pair).labels.isna().all()
    with pytest.raises(InputError, match="needs positions"):
        find_clusters(pair, ClusterParameters("spatiotemporal"))
