"""K-means as a predictor: a row gets the mean target, or the class shares, of its cluster."""

import numpy as np
from scipy.cluster.vq import vq
from sklearn.cluster import KMeans

from socialink.progress import Progress

# One cluster is the naive guess, so the blend can always fall back on it.
SIZES = (1, 3, 8, 20)
_MOST_ROWS = 3000


class Clusters:
    """Stages raise the number of clusters. Columns count by how closely they follow the target."""

    stages = range(len(SIZES))

    def __init__(self, inputs: np.ndarray, target: np.ndarray, seed: int, progress: Progress) -> None:
        overall = target.mean(axis=0)
        self._relevance = np.linalg.norm(inputs.T @ (target - overall), axis=1) / len(inputs)
        points = self._points(inputs)
        sample = points[np.random.default_rng(seed).permutation(len(points))[:_MOST_ROWS]]
        distinct = len(np.unique(sample, axis=0))
        self._centres, self._means = [], []
        for size in SIZES:
            progress.check()
            size = min(size, distinct)
            centres = points[:1]
            if size > 1:
                centres = KMeans(size, n_init=1, max_iter=20, random_state=seed).fit(sample).cluster_centers_
            cluster = vq(points, centres)[0]
            # One imaginary average row keeps a tiny cluster from being sure of itself.
            sums = np.tile(overall, (size, 1))
            np.add.at(sums, cluster, target)
            self._centres.append(centres)
            self._means.append(sums / (np.bincount(cluster, minlength=size)[:, None] + 1))

    def _points(self, inputs: np.ndarray) -> np.ndarray:
        # Rounded, so that rows which k-means cannot tell apart are not counted as distinct.
        return (inputs * self._relevance).round(5)

    def predict(self, inputs: np.ndarray, stages: range) -> np.ndarray:
        points = self._points(inputs)
        return np.array([self._means[stage][vq(points, self._centres[stage])[0]] for stage in stages])
