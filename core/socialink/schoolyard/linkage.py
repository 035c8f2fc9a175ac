"""Hierarchical clustering that does not depend on the order of the children."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from socialink.schoolyard.parameters import LINKAGES

# Distances this close are tied. Rounding noise is far smaller.
TIE = 1e-9


@njit(nogil=True, cache=True)
def _agglomerate(distance: np.ndarray, method: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the (kept, absorbed) cluster and the height of each merge. `method` indexes `LINKAGES`."""
    count = len(distance)
    sums, link = distance.copy(), distance.copy()
    size = np.ones(count)
    lowest = np.full(count, -np.inf)  # Each row's smallest link; minus infinity once it is out of date.
    absorbed_by = np.arange(count)
    merges, heights = np.zeros((count - 1, 2), np.int64), np.zeros(count - 1)
    for row in range(count):
        link[row, row] = np.inf
    done, height = 0, 0.0
    while done < count - 1:
        closest = np.inf
        for row in range(count):
            if lowest[row] == -np.inf:
                smallest = np.inf
                for other in range(count):
                    smallest = min(smallest, link[row, other])
                lowest[row] = smallest
            closest = min(closest, lowest[row])
        height = max(height, closest)
        # All tied pairs merge at once: picking one of them would depend on the numbering.
        batch = done
        for row in range(count):
            if lowest[row] <= closest + TIE:
                for other in range(row + 1, count):
                    if link[row, other] <= closest + TIE:
                        a, b = row, other
                        while absorbed_by[a] != a:
                            a = absorbed_by[a]
                        while absorbed_by[b] != b:
                            b = absorbed_by[b]
                        if a != b:
                            absorbed_by[max(a, b)] = min(a, b)
                            merges[done, 0], merges[done, 1], heights[done] = min(a, b), max(a, b), height
                            done += 1
        for step in range(batch, done):
            a, b = merges[step, 0], merges[step, 1]
            sums[a, a] += sums[b, b] + sums[a, b]
            size[a], size[b] = size[a] + size[b], 0
            for other in range(count):
                if size[other] and other != a:
                    sums[other, a] = sums[a, other] = sums[a, other] + sums[b, other]
                    both = size[a] + size[other]
                    if method == 0:
                        joined = max(link[a, other], link[b, other])
                    elif method == 1:
                        joined = sums[a, other] / (size[a] * size[other])
                    else:
                        joined = (sums[a, a] + sums[other, other] + sums[a, other]) / (both * (both - 1) / 2)
                    if joined <= lowest[other]:
                        lowest[other] = joined
                    elif min(link[a, other], link[b, other]) <= lowest[other]:
                        lowest[other] = -np.inf
                    link[other, a] = link[a, other] = joined
                link[other, b] = np.inf
            lowest[a], lowest[b] = -np.inf, np.inf
    return merges, heights


@njit(nogil=True, cache=True)
def _silhouettes(distance: np.ndarray, merges: np.ndarray) -> np.ndarray:
    """The mean silhouette after each merge but the last, updating each child's nearest other cluster."""
    count = len(distance)
    sums = distance.copy()
    size = np.ones(count)
    label, nearest = np.arange(count), np.full(count, -1)
    scores = np.zeros(count - 2)
    for step in range(count - 2):
        a, b = merges[step, 0], merges[step, 1]
        size[a], size[b] = size[a] + size[b], 0
        for row in range(count):
            sums[row, a] += sums[row, b]
            if label[row] == b:
                label[row] = a
            own = label[row]
            if size[own] < 2:
                continue
            if nearest[row] < 0 or nearest[row] == a or nearest[row] == b:
                smallest = np.inf
                for other in range(count):
                    if size[other] and other != own and sums[row, other] < smallest * size[other]:
                        smallest, nearest[row] = sums[row, other] / size[other], other
            inside, outside = sums[row, own] / (size[own] - 1), sums[row, nearest[row]] / size[nearest[row]]
            if max(inside, outside) > TIE:
                scores[step] += (outside - inside) / max(inside, outside) / count
    return scores


@dataclass(frozen=True, eq=False)
class Tree:
    """Merges in order, as (kept, absorbed) leaves, with their heights."""

    merges: np.ndarray
    heights: np.ndarray

    def cut(self, clusters: int) -> np.ndarray:
        """For each leaf, the leaf that stands for its cluster."""
        labels = np.arange(len(self.merges) + 1)
        for kept, absorbed in self.merges[: len(labels) - clusters][::-1]:
            labels[absorbed] = labels[kept]
        return labels

    def leaves(self) -> list[int]:
        """The order in which a dendrogram has no crossing lines."""
        members = [[leaf] for leaf in range(len(self.merges) + 1)]
        for kept, absorbed in self.merges:
            members[kept] += members[absorbed]
        return members[0]

    def silhouettes(self, distance: np.ndarray) -> dict[int, float]:
        """The mean silhouette of every cut into 2 to N − 1 clusters that does not break a tie."""
        scores = _silhouettes(distance, self.merges)
        steps = np.flatnonzero(np.diff(self.heights) > TIE)[::-1]
        return dict(zip((len(distance) - 1 - steps).tolist(), scores[steps].tolist(), strict=True))


def build_tree(distance: np.ndarray, linkage: str) -> Tree:
    """Merge the closest clusters until one is left. `distance` is symmetric with a zero diagonal."""
    return Tree(*_agglomerate(distance, list(LINKAGES).index(linkage)))
