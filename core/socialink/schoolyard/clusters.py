"""Clusters of children who reach, and are reached by, the others in the same way."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.schoolyard.linkage import TIE, Tree, build_tree
from socialink.schoolyard.parameters import LINKAGES, MEASURES, ClusterParameters
from socialink.schoolyard.proximity import Proximity

DEFAULTS = ClusterParameters()
SCORE_COLUMNS = ["measure", "linkage", "clusters", "silhouette", "calinski_harabasz", "davies_bouldin"]


def correlate(cells: np.ndarray) -> np.ndarray:
    """Pearson correlations of the columns, each pair over the rows filled in both; 0 where undefined."""
    filled = ~np.isnan(cells)
    weight = filled.astype(float)
    values = np.where(filled, cells, 0.0)
    size = np.abs(values).max(axis=0, initial=0)
    values = (values - values.sum(axis=0) / weight.sum(axis=0).clip(1)) * weight
    if filled.size and filled.all():
        count, sums, squares = len(cells), np.zeros((1, 1)), (values**2).sum(axis=0)[:, None]
    else:
        count, sums, squares = (weight.T @ weight).clip(1), values.T @ weight, (values**2).T @ weight
    spread = squares - sums**2 / count
    # What is left of a constant column is rounding noise.
    spread[spread <= 1e-12 * squares + 1e-22 * size[:, None] ** 2] = np.inf
    return ((values.T @ values - sums * sums.T / count) / np.sqrt(spread * spread.T)).clip(-1, 1)


@dataclass(frozen=True, eq=False)
class Likeness:
    """One measure's correlations between children: of the paths into them, and of the paths out."""

    children: pd.Index
    inward: np.ndarray
    outward: np.ndarray

    def merged(self, order: np.ndarray | None = None) -> np.ndarray:
        """The heatmap, with the children in `order`: in above the diagonal and out below."""
        cells = np.s_[:, :] if order is None else np.ix_(order, order)
        return np.triu(self.inward[cells]) + np.tril(self.outward[cells], -1)

    def by_group(self, groups: pd.Series) -> pd.DataFrame:
        """The correlations of each group's pairs: `group`, `pairs` (within or across) and `correlation`."""
        group = groups.reindex(self.children)
        tables = []
        for name in sorted(group.dropna().unique()):
            own = (group == name).to_numpy()
            chosen = {"within": np.triu(np.outer(own, own), 1), "across": np.outer(own, ~own & group.notna())}
            for pairs, cells in chosen.items():
                values = np.concatenate([self.inward[cells], self.outward[cells]])
                tables.append(pd.DataFrame({"group": name, "pairs": pairs, "correlation": values}))
        return (
            pd.concat(tables, ignore_index=True)
            if tables
            else pd.DataFrame(columns=["group", "pairs", "correlation"])
        )


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """One measure under one linkage: the profiles compared, their tree, and each cut's silhouette."""

    profiles: np.ndarray
    tree: Tree
    silhouettes: dict[int, float]

    def best(self, most: int = 0) -> int:
        """The cut with the best silhouette, or the finest with at most `most` clusters; 1 if none."""
        if most:
            return max((count for count in self.silhouettes if count <= most), default=1)
        top = max(self.silhouettes.values(), default=0.0)
        return min((count for count, score in self.silhouettes.items() if score >= top - TIE), default=1)


@dataclass(frozen=True, eq=False)
class Clusters:
    """`labels` numbers each child's cluster from 1, largest first; it is empty if no split can be found.

    `scores` compares every measure and linkage. `hierarchy` is the one behind `labels`.
    """

    measure: str
    labels: pd.Series
    scores: pd.DataFrame
    likeness: dict[str, Likeness]
    hierarchy: Hierarchy | None


def spread_scores(profiles: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Calinski–Harabasz (higher is better) and Davies–Bouldin (lower is better), by Euclidean distance."""
    # scikit-learn has both, but importing it would slow the start of `proximity`.
    _, cluster, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    centres = pd.DataFrame(profiles).groupby(cluster).mean().to_numpy() - profiles.mean(axis=0)
    strays = np.linalg.norm(profiles - profiles.mean(axis=0) - centres[cluster], axis=1)
    lengths = (centres**2).sum(axis=1)
    within, between = (strays**2).sum(), sizes @ lengths
    ratio = between * (len(labels) - len(sizes)) / (within * (len(sizes) - 1)) if within > TIE**2 else np.nan
    scatter = np.bincount(cluster, strays) / sizes
    apart = np.sqrt((lengths[:, None] + lengths - 2 * centres @ centres.T).clip(TIE**2))
    np.fill_diagonal(apart, np.inf)
    return ratio, ((scatter[:, None] + scatter) / apart).max(axis=1).mean()


def _likeness(proximity: Proximity, progress: Progress) -> dict[str, Likeness]:
    likeness = {}
    for name in (name for name in MEASURES if name in proximity.matrices):
        progress.report("Comparing children")
        matrix = proximity.matrices[name]
        likeness[name] = Likeness(matrix.index, correlate(matrix.to_numpy()), correlate(matrix.to_numpy().T))
    return likeness


def _hierarchies(proximity: Proximity, profile: str, progress: Progress) -> dict[tuple[str, str], Hierarchy]:
    profiles, distances = {}, {}
    for name, alike in progress.reuse(_likeness, proximity).items():
        if len(alike.children) > 2:
            progress.check()
            profiles[name] = (
                alike.merged() if profile == "merged" else np.hstack([alike.inward, alike.outward])
            )
            above = np.triu(1 - correlate(profiles[name].T), 1)
            distances[name] = np.ascontiguousarray(above + above.T)

    def grow(key: tuple[str, str]) -> Hierarchy:
        tree = build_tree(distances[key[0]], key[1])
        return Hierarchy(profiles[key[0]], tree, tree.silhouettes(distances[key[0]]))

    keys = list(product(profiles, LINKAGES))
    return dict(zip(keys, progress.map("Clustering", grow, keys), strict=True))


def _numbered(labels: np.ndarray, profiles: np.ndarray) -> np.ndarray:
    """Number by size, then by a sum that ignores order, so that renaming children keeps the numbers."""
    _, cluster, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    order = np.lexsort((np.bincount(cluster, profiles.sum(axis=1)).round(6), -sizes))
    return np.argsort(order)[cluster] + 1


def find_clusters(
    proximity: Proximity,
    parameters: ClusterParameters = DEFAULTS,
    progress: Progress = SILENT,
) -> Clusters:
    """Cluster the children by how alike their paths to and from everyone else are.

    Each child's profile is their correlations with every child, in and out. Profiles are merged bottom-up by
    correlation distance, and the cut with the best silhouette is taken unless a number is given.
    A cluster is children who are reachable at the same times and places; they need not be friends.

    Reference: Nasri et al. 2023, "A novel metric to measure spatio-temporal proximity".
    """
    likeness = progress.reuse(_likeness, proximity)
    measure = parameters.measure
    if measure == "auto":
        measure = "spatiotemporal" if proximity.located >= 0.5 else "geodesic"
    if measure not in likeness:
        raise InputError("Clustering by distance S needs positions taken at the time of the contacts.")
    hierarchies = progress.reuse(_hierarchies, proximity, parameters.compare)
    labels = pd.Series(pd.NA, index=proximity.children.index, dtype="Int64", name="cluster")
    rows = []
    for key, hierarchy in hierarchies.items():
        progress.check()
        count = hierarchy.best(parameters.clusters)
        if count == 1:
            rows.append((*key, 1, np.nan, np.nan, np.nan))
            continue
        cut = hierarchy.tree.cut(count)
        rows.append((*key, count, hierarchy.silhouettes[count], *spread_scores(hierarchy.profiles, cut)))
        if key == (measure, parameters.linkage):
            labels[likeness[measure].children] = _numbered(cut, hierarchy.profiles)
    scores = pd.DataFrame(rows, columns=SCORE_COLUMNS)
    return Clusters(measure, labels, scores, likeness, hierarchies.get((measure, parameters.linkage)))
