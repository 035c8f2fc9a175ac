"""Simulated logs with known biclusters, for tests and benchmarks."""

import numpy as np
import pandas as pd

from socialink.data.tables import DAY, CheckIns
from socialink.patterns.biclusters import Bicluster


def log_of(days: np.ndarray) -> CheckIns:
    """A log in which student `s` visits place `p` on `days[s, p]` days. Names sort as their numbers do."""
    student, place = (np.repeat(index, days[days > 0].astype(int)) for index in np.nonzero(days))
    frame = pd.DataFrame({"student": student, "place": place})
    frame["time"] = frame.groupby(["student", "place"]).cumcount() * DAY + DAY // 2
    return CheckIns(
        frame.assign(student=frame["student"].map("s{:05}".format), place=frame["place"].map("p{:05}".format))
    )


def planted(
    noise: float, seed: int, blocks: int = 4, students: int = 40, places: int = 8
) -> tuple[CheckIns, list[set[tuple[int, int]]]]:
    """Blocks of students × places among 400 × 60, and the cells of each. A cell flips with chance `noise`."""
    random = np.random.default_rng(seed)
    visited = np.zeros((400, 60), bool)
    rows, columns = random.permutation(400), random.permutation(59)
    truth = []
    for block in range(blocks):
        who, where = rows[block * students :][:students], columns[block * places :][:places]
        visited[np.ix_(who, where)] = True
        truth.append({(row, column) for row in who for column in where})
    visited ^= random.random(visited.shape) < noise
    # Everyone uses the last place, and someone each place, so that no row or column drops out of the log.
    visited[:, -1] = visited[rows[-1], ~visited.any(axis=0)] = True
    return log_of(visited * random.integers(1, 6, visited.shape)), truth


def recovery(truth: list[set[tuple[int, int]]], found: tuple[Bicluster, ...]) -> float:
    """The mean, over planted blocks, of the best Jaccard overlap of cells with a bicluster that was found."""
    cells = [{(row, column) for row in each.rows for column in each.columns} for each in found]
    overlaps = [max((len(block & each) / len(block | each) for each in cells), default=0) for block in truth]
    return float(np.mean(overlaps))
