"""A force-directed layout in two steps: students within their group, then the groups as discs.

One layout of everyone at once would cost the square of the school's size.
"""

import numpy as np
from numba import njit
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from socialink.network.graph import Network
from socialink.network.groups import NO_GROUP, merged
from socialink.progress import SILENT, Progress

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_ROUNDS = 120
_ROUNDS_AT_A_TIME = 10
# In a large group, each student is pushed by only this many others a round.
_MOST_PUSHES = 150
_GAP = 0.85
# Screens and pages are wider than they are high.
_WIDTH_TO_HEIGHT = 1.8


def _spiral(areas: np.ndarray) -> np.ndarray:
    """Evenly spread points, from the centre outwards, each with room for its area."""
    radius = np.sqrt((np.cumsum(areas) - areas / 2) / np.pi)
    angle = _GOLDEN_ANGLE * np.arange(len(areas))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


@njit(nogil=True, cache=True)
def _spread_groups(
    at: np.ndarray, first: np.ndarray, start: np.ndarray, neighbour: np.ndarray, rounds: np.ndarray
) -> None:
    """Fruchterman and Reingold's forces inside each group; group g is nodes `first[g]` to `first[g + 1]`."""
    for group in range(len(first) - 1):
        low, high = first[group], first[group + 1]
        stride = (high - low) // _MOST_PUSHES + 1
        for turn in rounds:
            limit = 0.3 * np.sqrt(high - low) * (1 - turn / _ROUNDS) ** 2
            for node in range(low, high):
                x, y = at[node, 0], at[node, 1]
                push_x, push_y = -0.3 * x, -0.3 * y
                for other in range(low + (node + turn) % stride, high, stride):
                    dx, dy = x - at[other, 0], y - at[other, 1]
                    force = stride / (dx * dx + dy * dy + 1e-4)
                    push_x, push_y = push_x + dx * force, push_y + dy * force
                for other in neighbour[start[node] : start[node + 1]]:
                    if low <= other < high:
                        dx, dy = x - at[other, 0], y - at[other, 1]
                        force = np.sqrt(dx * dx + dy * dy) / (start[node + 1] - start[node])
                        push_x, push_y = push_x - dx * force, push_y - dy * force
                step = min(0.3, limit / (np.sqrt(push_x**2 + push_y**2) + 1e-9))
                at[node, 0], at[node, 1] = x + push_x * step, y + push_y * step


@njit(nogil=True, cache=True)
def _pack_discs(
    at: np.ndarray,
    radius: np.ndarray,
    start: np.ndarray,
    neighbour: np.ndarray,
    order: np.ndarray,
    pull: float,
) -> None:
    """One round: linked discs draw together, and discs that overlap move apart. `order` is left to right."""
    for disc in range(len(at)):
        links = start[disc + 1] - start[disc]
        for axis in range(2):
            towards = -0.03 * at[disc, axis]
            for other in neighbour[start[disc] : start[disc + 1]]:
                towards += (at[other, axis] - at[disc, axis]) / links
            at[disc, axis] += pull * min(max(towards, -4.0), 4.0)
    left = at[:, 0] - radius
    for rank in range(len(order)):
        disc = order[rank]
        for other in order[rank + 1 :]:
            if left[other] > left[disc] + 2 * radius[disc] + 8 * pull + 1:
                break
            dx, dy = at[other, 0] - at[disc, 0] + 1e-6, at[other, 1] - at[disc, 1]
            reach = radius[disc] + radius[other]
            if dx * dx + dy * dy < reach * reach:
                overlap = reach / np.sqrt(dx * dx + dy * dy) - 1
                share = radius[other] ** 2 / (radius[disc] ** 2 + radius[other] ** 2)
                at[disc, 0], at[disc, 1] = (
                    at[disc, 0] - dx * overlap * share,
                    at[disc, 1] - dy * overlap * share,
                )
                at[other, 0] += dx * overlap * (1 - share)
                at[other, 1] += dy * overlap * (1 - share)


def _arrays(graph: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    return graph.indptr.astype(np.int64), graph.indices.astype(np.int64)


def _within_groups(graph: sparse.csr_array, disc: np.ndarray, progress: Progress) -> np.ndarray:
    """Positions around (0, 0), at about one student to a unit of area."""
    order = np.argsort(disc, kind="stable")
    sizes = np.bincount(disc)
    first = np.concatenate([[0], np.cumsum(sizes)])
    at = _spiral(np.full(sizes.max(), 3.0))[np.arange(len(disc)) - first[disc[order]]]
    start, neighbour = _arrays(graph[order][:, order])
    for rounds in np.split(np.arange(_ROUNDS), _ROUNDS // _ROUNDS_AT_A_TIME):
        progress.report("Drawing the groups", rounds[0] / _ROUNDS / 2)
        _spread_groups(at, first, start, neighbour, rounds)
    at -= (np.add.reduceat(at, first[:-1]) / sizes[:, None])[disc[order]]
    reach = np.maximum.reduceat(np.hypot(*at.T), first[:-1])
    at *= (0.62 * np.sqrt(sizes - 1) / np.maximum(reach, 1e-9))[disc[order], None]
    return at[np.argsort(order)]


def _disc_centres(links: sparse.csr_array, radius: np.ndarray, progress: Progress) -> np.ndarray:
    # Starting with linked discs on nearby turns of a spiral leaves less to untangle.
    order = reverse_cuthill_mckee(links, symmetric_mode=True)[::-1]
    at = _spiral(1.5 * np.pi * radius[order] ** 2)[np.argsort(order)]
    start, neighbour = _arrays(links)
    rounds = int(np.clip(110_000 / len(at), 55, 3 * _ROUNDS))
    for turn in range(rounds):
        progress.report("Drawing the groups", 0.5 + turn / rounds / 2)
        pull = 0.5 * max(0.0, 1 - turn / (0.7 * rounds)) ** 2
        if turn == rounds * 6 // 10:
            at *= _WIDTH_TO_HEIGHT**0.6, _WIDTH_TO_HEIGHT**-0.4
        _pack_discs(at, radius, start, neighbour, np.argsort(at[:, 0] - radius, kind="stable"), pull)
    return at


def _spaced(at: np.ndarray, graph: sparse.csr_array, progress: Progress) -> np.ndarray:
    """Part the students who stand too close to be told apart."""
    radius, (start, neighbour) = np.full(len(at), 0.5), _arrays(graph)
    for _ in range(20 if len(at) < 3000 else 3):
        progress.check()
        _pack_discs(at, radius, start, neighbour, np.argsort(at[:, 0], kind="stable"), 0.0)
    return at


def lay_out(network: Network, groups: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
    """(students, 2) positions. Students in no group stand in rows beside the rest."""
    positions = np.zeros((len(groups), 2))
    grouped = groups != NO_GROUP
    if grouped.any():
        graph = network.among(grouped).matrix
        disc = np.unique(groups[grouped], return_inverse=True)[1]
        radius = 0.62 * np.sqrt(np.bincount(disc) - 1) + _GAP
        inside = _within_groups(graph, disc, progress)
        centres = _disc_centres(merged(graph, disc, len(radius)), radius, progress)
        positions[grouped] = _spaced(centres[disc] + inside, graph, progress)
    apart = np.arange((~grouped).sum())
    (_, bottom), (right, top) = positions.min(axis=0, initial=0), positions.max(axis=0, initial=0)
    per_column = max(int((top - bottom) / 1.5), int(np.sqrt(len(apart))), 1)
    positions[~grouped] = np.column_stack(
        [right + 2 + 1.5 * (apart // per_column), top - 1.5 * (apart % per_column)]
    )
    return positions
