"""The temporal graph: one node for each child at each instant at which that child has a contact."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from socialink.arrays import run_starts
from socialink.schoolyard.contacts import Touches
from socialink.schoolyard.tracks import Tracks

# Where a node's position came from.
SOURCES = ("own fixes", "partner's fixes", "interpolated", "unknown")


@dataclass(frozen=True, eq=False)
class TemporalGraph:
    """Nodes and contact edges, both in order of time.

    Instant `n` has the nodes `node_starts[n]:node_starts[n + 1]`, and likewise its edges.
    `following` is the same child's next node, or the node itself for the child's last.
    """

    children: pd.Index
    child: np.ndarray
    time: np.ndarray
    following: np.ndarray
    edges: np.ndarray
    node_starts: np.ndarray
    edge_starts: np.ndarray

    @classmethod
    def of(cls, touches: Touches) -> Self:
        met = touches.per_child() > 0
        count = max(met.sum(), 1)
        opens = run_starts(touches.time)
        ends = (np.cumsum(met) - 1)[np.column_stack([touches.first, touches.second])]
        nodes, edges = np.unique((np.cumsum(opens) - 1)[:, None] * count + ends, return_inverse=True)
        instant, child = np.divmod(nodes, count)
        by_child = np.argsort(child.astype(np.min_scalar_type(count)), kind="stable")
        goes_on = np.diff(child[by_child]) == 0
        following = np.arange(len(nodes))
        following[by_child[:-1][goes_on]] = by_child[1:][goes_on]
        return cls(
            touches.children[met],
            child,
            touches.time[opens][instant],
            following,
            edges.reshape(-1, 2),
            np.searchsorted(instant, np.arange(opens.sum() + 1)),
            np.append(np.flatnonzero(opens), len(touches)),
        )

    def costs(self, measure: str, points: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The cost of each node's wait edge, and of each contact edge. An unknown position bars the way."""
        if measure == "geodesic":
            return np.ones(len(self.child)), np.ones(len(self.edges))
        if measure == "temporal":
            return self.time[self.following] - self.time, np.zeros(len(self.edges))
        assert points is not None
        steps = points[self.following] - points, points[self.edges[:, 0]] - points[self.edges[:, 1]]
        waits, contacts = (np.nan_to_num(np.hypot(*step.T), nan=np.inf) for step in steps)
        return waits, contacts


def _borrow_from_partners(graph: TemporalGraph, points: np.ndarray) -> None:
    needy, lender = np.concatenate([graph.edges, graph.edges[:, ::-1]]).T
    loan = np.isnan(points[needy, 0]) & ~np.isnan(points[lender, 0])
    borrowed = pd.DataFrame(points[lender[loan]]).groupby(needy[loan]).median()
    points[borrowed.index] = borrowed.to_numpy()


def locate_nodes(graph: TemporalGraph, tracks: Tracks, window: float) -> tuple[np.ndarray, np.ndarray]:
    """Each node's position in metres, and its source as a position in `SOURCES`."""
    points = np.full((len(graph.child), 2), np.nan)
    source = np.zeros(len(points), int)
    nodes_of = list(pd.Series(graph.child).groupby(graph.child).indices.values())
    tracked = [
        pair
        for pair in zip(nodes_of, tracks.children.get_indexer(graph.children), strict=True)
        if pair[1] >= 0
    ]
    for nodes, track in tracked:
        points[nodes] = tracks.median_at(track, graph.time[nodes], window)
    source += np.isnan(points[:, 0])
    _borrow_from_partners(graph, points)
    source += np.isnan(points[:, 0])
    for nodes, track in tracked:
        missing = nodes[np.isnan(points[nodes, 0])]
        points[missing] = tracks.interpolated_at(track, graph.time[missing])
    _borrow_from_partners(graph, points)
    # A child with no logger still has a track of sorts: the positions borrowed so far.
    for nodes in nodes_of:
        known = ~np.isnan(points[nodes, 0])
        if known.any() and not known.all():
            for axis in points.T:
                axis[nodes] = np.interp(graph.time[nodes], graph.time[nodes[known]], axis[nodes[known]])
    _borrow_from_partners(graph, points)
    return points, source + np.isnan(points[:, 0])
