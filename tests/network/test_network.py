import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from socialink.data.tables import StudentList
from socialink.network import betweenness as betweenness_module
from socialink.network.betweenness import betweenness
from socialink.network.export import to_networkx, write_network
from socialink.network.graph import Network, build_network
from socialink.network.groups import NO_GROUP, find_groups
from socialink.network.layout import lay_out
from socialink.ties.result import Ties


def network_of(graph, seed=0):
    students = pd.Index([f"s{node:04}" for node in range(len(graph))])
    edges = np.array(list(graph.edges), np.int32).reshape(-1, 2)
    return Network(students, edges, np.random.default_rng(seed).uniform(0.5, 1, len(edges)))


def plain(network):
    return to_networkx(network, pd.DataFrame(index=network.students))


networks = st.builds(
    lambda nodes, edges, seed: network_of(nx.gnm_random_graph(nodes, edges, seed), seed),
    st.integers(1, 40),
    st.integers(0, 90),
    st.integers(0, 1000),
)


def communities(network, numbers):
    alone = [{student} for student in network.students[numbers == NO_GROUP]]
    return alone + [set(network.students[numbers == number]) for number in set(numbers) - {NO_GROUP}]


@given(networks)
def test_betweenness_equals_networkx(network):
    expected = pd.Series(nx.betweenness_centrality(plain(network)))
    np.testing.assert_allclose(betweenness(network), expected[network.students], atol=1e-12)


def test_betweenness_of_a_huge_part_is_a_close_estimate(monkeypatch):
    network = network_of(nx.connected_watts_strogatz_graph(600, 4, 0.1, seed=1))
    exact = betweenness(network)
    monkeypatch.setattr(betweenness_module, "EXACT_UP_TO", 500)
    monkeypatch.setattr(betweenness_module, "SAMPLED_SOURCES", 300)
    estimate = betweenness(network)
    assert not estimate.equals(exact)
    assert estimate.sum() == pytest.approx(exact.sum(), rel=0.03)
    assert estimate.corr(exact) > 0.97


@given(networks, st.sampled_from([0.5, 1.0]))
def test_each_level_is_connected_nested_and_has_the_stated_modularity(network, resolution):
    groups, graph = find_groups(network, resolution), plain(network)
    assert (groups.at(1)[network.degrees() == 0] == NO_GROUP).all()
    assert list(groups.modularity) == sorted(groups.modularity)
    for numbers, modularity in (
        zip(groups.levels, groups.modularity, strict=True) if len(network.edges) else ()
    ):
        parts = communities(network, numbers)
        assert modularity == pytest.approx(
            nx.community.modularity(graph, parts, resolution=resolution), abs=1e-9
        )
        assert all(nx.is_connected(graph.subgraph(part)) for part in parts)
        assert all(any(part <= whole for whole in communities(network, groups.at(99))) for part in parts)


def test_louvain_is_as_good_as_networkx():
    network = network_of(nx.powerlaw_cluster_graph(800, 2, 0.5, seed=2))
    graph = plain(network)
    theirs = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
    assert find_groups(network).modularity[-1] > theirs - 0.01


def test_the_first_level_is_the_planted_friend_groups():
    network = network_of(nx.ring_of_cliques(60, 5))
    assert pd.crosstab(find_groups(network).at(1), np.arange(300) // 5).max().eq(5).all()
    assert find_groups(network).at(1).max() == 60


def test_groups_do_not_depend_on_the_order_of_edges():
    network = network_of(nx.gnm_random_graph(200, 400, 3))
    flipped = Network(network.students, network.edges[::-1, ::-1], network.weights[::-1])
    np.testing.assert_array_equal(find_groups(network).levels, find_groups(flipped).levels)


@given(networks)
def test_layout_keeps_students_apart(network):
    positions = lay_out(network, find_groups(network).at(1))
    assert np.isfinite(positions).all()
    assert pdist(positions).min(initial=1) > 0.6


def test_layout_keeps_groups_together():
    network = network_of(nx.ring_of_cliques(40, 5))
    positions = lay_out(network, find_groups(network).at(1))
    together = pdist((np.arange(200) // 5)[:, None]) == 0
    assert pdist(positions)[together].max() < np.median(pdist(positions)) / 3


def ties_of(strengths, **columns):
    students = pd.Index(list("abcd"))
    ends = {"student_a": list("aaabbc"), "student_b": list("bcdcdd")}
    pairs = pd.DataFrame({name: pd.Categorical(ids, students) for name, ids in ends.items()})
    return Ties("any", students, pairs.assign(strength=strengths, **columns))


def test_only_clear_ties_count_and_listed_students_are_kept():
    ties = ties_of([6.0, 5, 4, 3, 2, 1], clear=[True, False, False, False, False, True])
    network = build_network(ties, StudentList(pd.DataFrame({"student": ["0", "a"]})))
    assert network.students[network.edges.ravel()].tolist() == list("abcd")
    assert network.degrees().tolist() == [0, 1, 1, 1, 1]
    assert len(build_network(ties, threshold=2).edges) == 1


def test_an_untested_method_uses_the_threshold_and_never_a_tie_of_no_strength():
    ties = ties_of([6.0, 5, 4, 3, 0, 0])
    assert build_network(ties, threshold=4.5).weights.tolist() == [6, 5]
    assert build_network(ties).weights.tolist() == [6, 5, 4, 3]


@pytest.mark.parametrize(("ending", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_exported_networks_read_back_with_text_intact(tmp_path, ending, read):
    network = Network(pd.Index(["007", "<b>&", "图书"]), np.array([[0, 1]]), np.array([0.25]))
    attributes = pd.DataFrame(
        {"class": ["=1+1", None, "7\x01B"], "id": [1, 2, 3], "group": pd.array([1, 1, None])}
    )
    write_network(network, attributes, tmp_path / f"net.{ending}")
    graph = read(tmp_path / f"net.{ending}")
    assert list(graph) == ["007", "<b>&", "图书"]
    assert graph["007"]["<b>&"]["weight"] == 0.25
    assert (graph.nodes["007"]["class"], graph.nodes["007"]["group"], graph.nodes["图书"]["id_"]) == (
        "=1+1",
        1,
        3,
    )


@given(networks, st.integers(0, 1000))
def test_renaming_the_students_changes_no_group(network, seed):
    new = np.random.default_rng(seed).permutation(len(network.students)).astype(np.int32)
    renamed = Network(network.students, new[network.edges], network.weights)
    np.testing.assert_array_equal(find_groups(renamed).levels[:, new], find_groups(network).levels)
