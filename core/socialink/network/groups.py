"""Groups of students by the Louvain method (Blondel et al. 2008)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from socialink.arrays import numbered_by_size
from socialink.network.graph import Network
from socialink.progress import SILENT, Progress

NO_GROUP = 0


@dataclass(frozen=True, eq=False)
class Groups:
    """Each row of `levels` gives every student's group, from the finest level to the coarsest.

    Groups are numbered from 1, largest first. A student with no tie is in `NO_GROUP`.
    """

    students: pd.Index
    levels: np.ndarray
    modularity: tuple[float, ...]

    def at(self, level: int = 1) -> np.ndarray:
        """The groups at a level, counted from 1; past the last level, the last."""
        return self.levels[min(level, len(self.levels)) - 1]

    def table(self, level: int = 1) -> pd.DataFrame:
        """Each student's group at `level`, then at every level; empty for no group."""
        numbers = {"group": self.at(level)} | {f"level_{n}": each for n, each in enumerate(self.levels, 1)}
        return (
            pd.DataFrame(numbers, dtype="Int64")
            .replace(NO_GROUP, pd.NA)
            .set_axis(self.students.rename("student"))
            .reset_index()
        )


@njit(nogil=True, cache=True)
def _move_nodes(
    start: np.ndarray,
    neighbour: np.ndarray,
    weight: np.ndarray,
    total: np.ndarray,
    group: np.ndarray,
    resolution: float,
) -> np.ndarray:
    """Move nodes to the neighbouring group that raises modularity most, until none moves.

    Weights sum to 1, and `total` is each node's share.
    """
    group_total = np.zeros(len(total))
    for node in range(len(group)):
        group_total[group[node]] += total[node]
    pull = np.zeros(len(total))
    moved = True
    while moved:
        moved = False
        for node in range(len(group)):
            own = group[node]
            for edge in range(start[node], start[node + 1]):
                if neighbour[edge] != node:
                    pull[group[neighbour[edge]]] += weight[edge]
            group_total[own] -= total[node]
            best, best_gain = own, pull[own] - resolution * total[node] * group_total[own]
            for edge in range(start[node], start[node + 1]):
                other = group[neighbour[edge]]
                gain = pull[other] - resolution * total[node] * group_total[other]
                # The margin stops rounding from moving a node back and forth.
                if gain > best_gain + 1e-9 * total[node]:
                    best, best_gain = other, gain
            for edge in range(start[node], start[node + 1]):
                pull[group[neighbour[edge]]] = 0.0
            group_total[best] += total[node]
            group[node] = best
            moved |= best != own
    return group


def _improved(graph: sparse.csr_array, group: np.ndarray, resolution: float) -> np.ndarray:
    graph = graph / graph.sum()
    start, neighbour = graph.indptr.astype(np.int64), graph.indices.astype(np.int64)
    return _move_nodes(start, neighbour, graph.data, graph.sum(axis=1), group.copy(), resolution)


def _circles_first(graph: sparse.csr_array, resolution: float) -> np.ndarray:
    """A start in which ties with shared friends count more.

    From single students, Louvain now and then grows one group outwards from a tie between two circles.
    """
    linked = (graph > 0).astype(float)
    favoured = graph + 3 * graph.multiply(linked @ linked)
    favoured.sort_indices()
    return _improved(favoured, np.arange(graph.shape[0]), resolution)


def _connected(graph: sparse.csr_array, group: np.ndarray) -> tuple[int, np.ndarray]:
    """Split groups that have fallen apart, which plain Louvain allows."""
    rows, columns = graph.tocoo().coords
    inside = group[rows] == group[columns]
    links = sparse.csr_array((np.ones(inside.sum()), (rows[inside], columns[inside])), shape=graph.shape)
    return connected_components(links, directed=False)


def merged(graph: sparse.csr_array, group: np.ndarray, count: int) -> sparse.csr_array:
    """The graph with one node for each group."""
    cells = graph.tocoo()
    return sparse.csr_array((cells.data, (group[cells.row], group[cells.col])), shape=(count, count))


def _best_tied_first(graph: sparse.csr_array) -> np.ndarray:
    """An order that follows from the ties, so that codes in place of ids give the same groups."""
    own = graph.sum(axis=1)
    return np.lexsort([-(graph @ own).astype(np.float32), -own.astype(np.float32)])


def find_groups(network: Network, resolution: float = 1.0, progress: Progress = SILENT) -> Groups:
    """Find groups with more ties inside than chance gives. A higher `resolution` gives smaller groups."""
    levels: list[np.ndarray] = []
    modularity = []
    graph = network.matrix / (network.matrix.sum() or 1)
    order = _best_tied_first(graph)
    graph, membership = graph[order][:, order].sorted_indices(), np.argsort(order)
    while graph.nnz:
        progress.report("Finding groups")
        group = np.arange(graph.shape[0]) if levels else _circles_first(graph, resolution)
        count, group = _connected(graph, _improved(graph, group, resolution))
        if count == graph.shape[0]:
            break
        graph, membership = merged(graph, group, count), group[membership]
        levels.append(numbered_by_size(membership))
        modularity.append(float(graph.trace() - resolution * (graph.sum(axis=1) ** 2).sum()))
    if not levels:
        return Groups(network.students, np.full((1, len(membership)), NO_GROUP), (0.0,))
    return Groups(network.students, np.array(levels), tuple(modularity))
