"""How much each student links others (Brandes 2001)."""

import numpy as np
import pandas as pd
from numba import njit
from scipy.sparse.csgraph import connected_components

from socialink.arrays import batch_cuts
from socialink.network.graph import Network
from socialink.progress import SILENT, Progress

# A connected part with more students than this is estimated from `SAMPLED_SOURCES` of them.
EXACT_UP_TO = 20_000
SAMPLED_SOURCES = 2_000
_STEPS_PER_CHUNK = 5_000_000


@njit(nogil=True, cache=True)
def _dependencies(
    start: np.ndarray, neighbour: np.ndarray, sources: np.ndarray, scale: np.ndarray
) -> np.ndarray:
    count = len(start) - 1
    result, paths, onward = np.zeros(count), np.zeros(count), np.zeros(count)
    distance = np.full(count, -1, np.int32)
    queue = np.empty(count, np.int32)
    # The edges that lie on shortest paths, in the order found.
    nearer, further = np.empty(len(neighbour), np.int32), np.empty(len(neighbour), np.int32)
    for source in sources:
        queue[0], distance[source], paths[source] = source, 0, 1.0
        head, reached, found = 0, 1, 0
        while head < reached:
            node = queue[head]
            head += 1
            next_distance = distance[node] + 1
            for edge in range(start[node], start[node + 1]):
                other = neighbour[edge]
                if distance[other] < 0:
                    distance[other], queue[reached] = next_distance, other
                    reached += 1
                if distance[other] == next_distance:
                    paths[other] += paths[node]
                    nearer[found], further[found] = node, other
                    found += 1
        for edge in range(found - 1, -1, -1):
            onward[nearer[edge]] += 1 / paths[further[edge]] + onward[further[edge]]
        for node in queue[:reached]:
            if node != source:
                result[node] += scale[source] * onward[node] * paths[node]
            distance[node], paths[node], onward[node] = -1, 0.0, 0.0
    return result


def betweenness(network: Network, progress: Progress = SILENT) -> pd.Series:
    """The share of all pairs of other students whose shortest chains of ties pass through each student."""
    count = len(network.students)
    if count < 3 or not len(network.edges):
        return pd.Series(0.0, network.students, name="betweenness")
    graph = network.matrix
    part = connected_components(graph, directed=False)[1]
    sizes = np.bincount(part)
    scale = (sizes[part] > 2).astype(float)
    for large in np.flatnonzero(sizes > EXACT_UP_TO):
        members = np.flatnonzero(part == large)
        scale[members] = 0
        scale[np.random.default_rng(0).choice(members, SAMPLED_SOURCES, replace=False)] = (
            len(members) / SAMPLED_SOURCES
        )
    sources = np.flatnonzero(scale)
    steps = np.cumsum(np.bincount(part, network.degrees())[part[sources]])
    chunks = np.split(sources, batch_cuts(steps, _STEPS_PER_CHUNK))
    start, neighbour = graph.indptr.astype(np.int64), graph.indices.astype(np.int32)
    parts = progress.map(
        "Finding who links groups", lambda some: _dependencies(start, neighbour, some, scale), chunks
    )
    return pd.Series(sum(parts) / ((count - 1) * (count - 2)), network.students, name="betweenness")
