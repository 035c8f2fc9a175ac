"""K-means as a predictor: a row gets the mean target, or the class shares, of its cluster."""

import numpy as np
from scipy.cluster.vq import kmeans, vq

from socialink.progress import Progress

# One cluster is the naive guess, so the blend can always fall back on it.
SIZES = (1, 3, 8, 20)
_MOST_ROWS = 3000


def find_centres(points: np.ndarray, count: int, seed: int, tolerance: float) -> tuple[np.ndarray, float]:
    """At most `count` centres from a k-means++ start, and the points' mean distance to them.

    It stops when that distance gains less than `tolerance` of the points' spread in a round.
    """
    random = np.random.default_rng(seed)
    chosen: list[int] = []
    squares = np.full(len(points), np.inf)
    while len(chosen) < count and squares.any():
        chosen.append(random.choice(len(points), p=squares / squares.sum() if chosen else None))
        squares = np.minimum(squares, np.square(points - points[chosen[-1]]).sum(axis=1))
    # SciPy would read a lone number as a count.
    start = points[chosen] if points[chosen].size > 1 else points[chosen * 2]
    return kmeans(points, start, thresh=tolerance * np.sqrt(points.var(axis=0).sum()) + 1e-9)


class Clusters:
    """Stages raise the number of clusters. Columns count by how closely they follow the target."""

    stages = range(len(SIZES))

    def __init__(self, inputs: np.ndarray, target: np.ndarray, seed: int, progress: Progress) -> None:
        overall = target.mean(axis=0)
        self._relevance = np.linalg.norm(inputs.T @ (target - overall), axis=1) / len(inputs)
        points = self._points(inputs)
        sample = points[np.random.default_rng(seed).permutation(len(points))[:_MOST_ROWS]]
        self._centres, self._means = [], []
        for size in SIZES:
            progress.check()
            centres, _ = find_centres(sample, size, seed, 1e-3)
            cluster = vq(points, centres)[0]
            # One imaginary average row keeps a tiny cluster from being sure of itself.
            sums = np.tile(overall, (len(centres), 1))
            np.add.at(sums, cluster, target)
            self._centres.append(centres)
            self._means.append(sums / (np.bincount(cluster, minlength=len(centres))[:, None] + 1))

    def _points(self, inputs: np.ndarray) -> np.ndarray:
        return inputs * self._relevance

    def predict(self, inputs: np.ndarray, stages: range) -> np.ndarray:
        points = self._points(inputs)
        return np.array([self._means[stage][vq(points, self._centres[stage])[0]] for stage in stages])
