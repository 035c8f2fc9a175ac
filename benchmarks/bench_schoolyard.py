"""Schoolyard proximity, clusters and maps.

The peer for paths is one multi-source SciPy Dijkstra run per child, on a graph built beforehand; its matrices
must equal ours. The command reads the files, measures G, P and V, clusters them under three linkages and
writes the tables; it is set against Dijkstra's runs for G and P alone. Clusters are compared with the
pupils' real classes by the adjusted Rand index (0 is chance, 1 is exact), and walking groups with those
that UCY published for `students03`, by pairs. No default was tuned on these data.
"""

from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gaussian_kde
from sklearn.metrics import adjusted_rand_score

import socialink
from benchmarks.harness import SHARED_DATA, SOCIALINK, best_time, cached_file, run_process
from benchmarks.schoolyard_dijkstra import ReversedGraph, reversed_graph
from socialink.schoolyard.analysis import find_proximity
from socialink.schoolyard.clusters import find_clusters
from socialink.schoolyard.density import kernel_density
from socialink.schoolyard.graph import TemporalGraph
from socialink.schoolyard.parameters import LINKAGES, MEASURES, ClusterParameters, ProximityParameters
from socialink.schoolyard.proximity import Proximity
from socialink.schoolyard.sample import sample_schoolyard
from socialink.schoolyard.sweep import sweep
from socialink.schoolyard.walking import walking_groups

SCHOOLS = ("primaryschool", "highschool2013")
WITHOUT_POSITIONS = ("geodesic", "temporal")
FIXES = 40_000


def dijkstra_seconds(graph: ReversedGraph, ours: pd.DataFrame) -> float:
    found: list[pd.DataFrame] = []
    seconds = best_time(lambda: found.extend(graph.mean_paths()), repeats=1)
    np.testing.assert_allclose(ours, found[0].loc[ours.index, ours.columns])
    return seconds


def against_dijkstra(schools: dict[str, Proximity]) -> pd.DataFrame:
    rows = []
    for name, proximity in schools.items():
        graph, contacts, total = TemporalGraph.of(proximity.touches), proximity.part.data.contacts, 0.0
        assert contacts is not None
        for measure in WITHOUT_POSITIONS:
            ours = best_time(partial(sweep, graph, *graph.costs(measure)), repeats=5)
            theirs = dijkstra_seconds(reversed_graph(contacts.frame, measure), proximity.matrices[measure])
            rows.append((name, f"Sweep, {MEASURES[measure]}", ours, theirs, theirs / ours))
            total += theirs
        command = [*SOCIALINK, "proximity", SHARED_DATA / name, "--out", cached_file("proximity", Path.mkdir)]
        whole = min(run_process(*command).seconds for _ in range(3))
        rows.append((name, "Whole command", whole, total, total / whole))
    return pd.DataFrame(rows, columns=["Data", "Work", "Socialink (s)", "Dijkstra (s)", "Times as fast"])


def class_recovery(schools: dict[str, Proximity]) -> pd.DataFrame:
    rows = []
    for (name, proximity), measure, linkage in product(schools.items(), WITHOUT_POSITIONS, LINKAGES):
        classes = proximity.children.query("contacts > 0 and group != 'Teachers'")["group"].dropna()
        best, told = (
            find_clusters(proximity, ClusterParameters(measure, count, linkage)).labels
            for count in (0, classes.nunique())
        )
        scores = (adjusted_rand_score(classes, labels[classes.index]) for labels in (best, told))
        rows.append((name, classes.nunique(), MEASURES[measure], LINKAGES[linkage], best.nunique(), *scores))
    columns = ["Data", "Classes", "Measure", "Linkage", "Clusters", "Index", "Index, given the number"]
    return pd.DataFrame(rows, columns=columns)


def pairs_within(groups: pd.Series) -> set[tuple[str, ...]]:
    members = groups.groupby(groups).groups.values()
    return {pair for group in members for pair in combinations(sorted(group), 2)}


def walking() -> pd.DataFrame:
    data, rows = socialink.read(SHARED_DATA / "students03"), []
    for distance in (1.5, 1.0):
        proximity = find_proximity(data, ProximityParameters(distance=distance))
        groups = walking_groups(proximity)
        found, true = pairs_within(groups), pairs_within(proximity.children["group"].dropna())
        right = len(found & true)
        rows.append((distance, groups.nunique(), right / len(found), right / len(true)))
    return pd.DataFrame(rows, columns=["Contact distance (m)", "Groups", "Precision", "Recall"])


def density() -> pd.DataFrame:
    positions = sample_schoolyard().positions
    assert positions is not None
    points = positions.frame[["x", "y"]].sample(FIXES, random_state=0).to_numpy()
    ours, peer = kernel_density(points, 0), gaussian_kde(points.T)
    # SciPy's time grows with the grid, so it gets only every third row and column of ours.
    grid = np.reshape(np.meshgrid(ours.x[::3], ours.y[::3]), (2, -1))
    exact = []
    theirs = best_time(lambda: exact.append(peer(grid)), repeats=1)
    error = np.abs(ours.values[::3, ::3].ravel() - exact[0]).max() / exact[0].max()
    seconds = best_time(lambda: kernel_density(points, 0))
    row = {
        "Socialink (ms)": 1000 * seconds,
        "gaussian_kde, on a ninth of the grid (ms)": 1000 * theirs,
        "Times as fast": theirs / seconds,
        "Largest error (% of the peak)": 100 * error,
        "Socialink at a bandwidth of 0.1 m (ms)": 1000 * best_time(lambda: kernel_density(points, 0.1)),
    }
    return pd.DataFrame([row])


def run() -> dict[str, pd.DataFrame]:
    tables = {f"Density of {FIXES:,} simulated fixes, by Scott's rule": density()}
    if not SHARED_DATA.is_dir():
        return tables
    schools = {name: find_proximity(socialink.read(SHARED_DATA / name)) for name in SCHOOLS}
    return {
        "Paths, against SciPy's Dijkstra": against_dijkstra(schools),
        "Clusters against real classes (the default is G with complete linkage)": class_recovery(schools),
        "Walking groups of `students03` (the default is 1.5 m)": walking(),
        **tables,
    }
