"""Proximity by SciPy's Dijkstra, sharing no code with the library: the peer, and the tests' reference."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra


@dataclass(frozen=True)
class ReversedGraph:
    """Edges point back in time, so one run from all of a child's nodes finds every path to that child."""

    edges: csr_array
    owners: pd.Series

    def mean_paths(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The mean cheapest path from each row's nodes to each column, and the share that have one."""
        owner, children = pd.factorize(self.owners, sort=True)
        totals, reached = np.zeros((2, len(children), len(children)))
        for target in range(len(children)):
            cost = dijkstra(self.edges, indices=np.flatnonzero(owner == target), min_only=True)
            found = np.isfinite(cost)
            totals[:, target] = np.bincount(owner[found], cost[found], len(children))
            reached[:, target] = np.bincount(owner[found], minlength=len(children))
        paths = pd.DataFrame(reached, children, children)
        return totals / paths.where(paths > 0), paths.div(np.bincount(owner), axis=0)


def reversed_graph(contacts: pd.DataFrame, measure: str, fixes: pd.DataFrame | None = None) -> ReversedGraph:
    """`contacts` has student_a, student_b and time. For S, `fixes` has x and y for each student and time."""
    rows = contacts[["student_a", "student_b", "time"]].astype({"student_a": str, "student_b": str})
    rows = rows[rows["student_a"] != rows["student_b"]]
    mirrored = rows.rename(columns={"student_a": "student_b", "student_b": "student_a"})
    rows = pd.concat([rows, mirrored]).drop_duplicates()
    nodes = pd.MultiIndex.from_frame(rows[["student_a", "time"]]).unique().sort_values()
    owners, times = pd.Series(nodes.get_level_values(0)), nodes.get_level_values(1).to_numpy()
    a, b = (nodes.get_indexer(pd.MultiIndex.from_frame(rows[[end, "time"]])) for end in rows.columns[:2])
    earlier = np.flatnonzero(owners == owners.shift(-1))
    later, before = np.append(a, earlier + 1), np.append(b, earlier)
    if measure == "spatiotemporal":
        assert fixes is not None
        points = fixes.set_index(["student", "time"]).loc[nodes, ["x", "y"]].to_numpy()
        costs = np.linalg.norm(points[later] - points[before], axis=1)
    else:
        costs = times[later] - times[before] if measure == "temporal" else np.ones(len(later))
    return ReversedGraph(csr_array((costs.astype(float), (later, before)), shape=(len(nodes),) * 2), owners)
