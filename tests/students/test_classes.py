from dataclasses import replace
from itertools import combinations

import networkx as nx
import pytest

from socialink.errors import MissingData
from socialink.study import Study


def test_class_measures_match_plain_counts(study):
    people = study.students().set_index("student")
    people["gender"] = study.attribute("gender", people.index)
    graph = nx.Graph(study.ties().table()[["student_a", "student_b"]].to_numpy().tolist())
    graph.add_nodes_from(people.index)
    for row in study.classes().table.to_dict("records"):
        everyone = people[people["class"] == row["class"]]
        counted = everyone[(everyone["clear_ties"] > 0) | (everyone["reason"] != "few_records")]
        inside, gender = graph.subgraph(counted.index), counted["gender"]
        pairs = list(combinations(counted.index, 2))
        across = [sum(gender[a] != gender[b] for a, b in each) / len(each) for each in (inside.edges, pairs)]
        wanted = {
            "students": len(everyone),
            "few_ties_seen": (everyone["status"] == "few_ties_seen").sum(),
            "groups": everyone["group"].nunique(),
            "ties_outside": nx.cut_size(graph, everyone.index),
            "cohesion": nx.density(inside),
            "linked": max(map(len, nx.connected_components(inside))) / len(counted),
            "inward": 2 * len(inside.edges) / everyone["clear_ties"].sum(),
            "mixing_gender": across[0] / across[1] if across[1] * len(inside.edges) >= 8 else float("nan"),
        }
        assert {name: row[name] for name in wanted} == pytest.approx(wanted, nan_ok=True)
    reached = {s: {people["group"][other] for other in graph[s]} - {people["group"][s]} for s in graph}
    bridges = study.classes().bridges.set_index("student")["other_groups"]
    assert bridges.to_dict() == {student: len(groups) for student, groups in reached.items() if groups}
    assert bridges.is_monotonic_decreasing


def test_classes_need_a_class_list(campus):
    with pytest.raises(MissingData, match="class column"):
        Study(replace(campus.dataset, students=None)).classes()
