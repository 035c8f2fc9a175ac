"""Cheapest paths from every node to every child, in one pass backwards through time."""

import numpy as np
from numba import njit

from socialink.progress import SILENT, Progress
from socialink.schoolyard.graph import TemporalGraph

# Targets handled together: wide enough for vector instructions, narrow enough to stay in the cache.
_MOST_TARGETS = 128
_EDGES_BETWEEN_CHECKS = 200_000


# Costs are never NaN or negative zero; saying so lets `min` become one vector instruction.
@njit(nogil=True, cache=True, fastmath={"nnan", "nsz"})
def _sweep_instants(
    node_starts: np.ndarray,
    edge_starts: np.ndarray,
    child: np.ndarray,
    ends: np.ndarray,
    waits: np.ndarray,
    contacts: np.ndarray,
    first_target: int,
    cost: np.ndarray,
    total: np.ndarray,
    reached: np.ndarray,
) -> None:
    """`cost[c, t]` is the cheapest path to target t from child c's earliest node swept so far."""
    children, width = cost.shape
    # An edge is relaxed again only if one of its ends has improved since its last turn.
    clock = 0
    improved_at = np.zeros(children, np.int64)
    relaxed_at = np.full(edge_starts[-1] - edge_starts[0], -1, np.int64)
    for instant in range(len(node_starts) - 2, -1, -1):
        for node in range(node_starts[instant], node_starts[instant + 1]):
            own, wait = child[node], waits[node]
            for target in range(width):
                cost[own, target] += wait
            if first_target <= own < first_target + width:
                cost[own, own - first_target] = 0.0
        low, high = edge_starts[instant], edge_starts[instant + 1]
        forwards, unsettled = True, True
        while unsettled:
            unsettled = False
            for turn in range(high - low):
                edge = low + turn if forwards else high - 1 - turn
                a, b, price = ends[edge, 0], ends[edge, 1], contacts[edge]
                if relaxed_at[edge - edge_starts[0]] >= max(improved_at[a], improved_at[b]):
                    continue
                from_a, from_b = cost[a], cost[b]
                gains_a = gains_b = 0
                for target in range(width):
                    old_a, old_b = from_a[target], from_b[target]
                    via_b, via_a = old_b + price, old_a + price
                    gains_a += via_b < old_a
                    gains_b += via_a < old_b
                    from_a[target] = via_b if via_b < old_a else old_a
                    from_b[target] = via_a if via_a < old_b else old_b
                clock += 1
                relaxed_at[edge - edge_starts[0]] = clock
                if gains_a:
                    improved_at[a] = clock
                if gains_b:
                    improved_at[b] = clock
                unsettled |= gains_a + gains_b > 0
            forwards = not forwards
        for node in range(node_starts[instant], node_starts[instant + 1]):
            own = child[node]
            for target in range(width):
                found = cost[own, target]
                total[own, target] += found if found < np.inf else 0.0
                reached[own, target] += found < np.inf


def sweep(
    graph: TemporalGraph, waits: np.ndarray, contacts: np.ndarray, progress: Progress = SILENT
) -> tuple[np.ndarray, np.ndarray]:
    """The mean cheapest path from child i's nodes to any node of child j, and the share that have a path.

    A path only moves forward in time, so an instant's costs follow from the later ones: add each child's
    wait, then relax the instant's contacts until nothing improves. The result equals Dijkstra's, in about
    contacts × children steps. The mean is empty where no node has a path.
    """
    count = len(graph.children)
    if not count:
        return np.empty((0, 0)), np.empty((0, 0))
    ends = graph.child[graph.edges]
    marks = np.arange(0, len(ends), _EDGES_BETWEEN_CHECKS)
    cuts = np.unique(np.append(np.searchsorted(graph.edge_starts, marks), len(graph.edge_starts) - 1))
    blocks = 2 * -(-count // (2 * _MOST_TARGETS))
    width = 16 * -(-count // (16 * blocks))

    def towards(first_target: int) -> tuple[np.ndarray, np.ndarray]:
        cost = np.full((count, width), np.inf)
        total, reached = np.zeros(cost.shape), np.zeros(cost.shape, np.int64)
        for start, stop in zip(cuts[-2::-1], cuts[:0:-1] + 1, strict=True):
            progress.check()
            instants = graph.node_starts[start:stop], graph.edge_starts[start:stop]
            _sweep_instants(*instants, graph.child, ends, waits, contacts, first_target, cost, total, reached)
        return total, reached

    columns = progress.map("Following paths between children", towards, range(0, count, width))
    total, reached = (np.hstack(parts)[:, :count] for parts in zip(*columns, strict=True))
    mean = np.divide(total, reached, out=np.full(total.shape, np.nan), where=reached > 0)
    return mean, reached / np.bincount(graph.child)[:, None]
