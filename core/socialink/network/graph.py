"""The graph of the ties that count."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from socialink.data.tables import StudentList
from socialink.progress import SILENT, Progress
from socialink.ties.result import Ties


@dataclass(frozen=True, eq=False)
class Network:
    """`edges` holds pairs of positions in `students`, strongest first, and `weights` their strengths."""

    students: pd.Index
    edges: np.ndarray
    weights: np.ndarray
    # The least strength that a tie needed.
    threshold: float = 0.0

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """The symmetric matrix of strengths."""
        one, other = self.edges.T
        cells = np.concatenate([one, other]), np.concatenate([other, one])
        return sparse.csr_array((np.tile(self.weights, 2), cells), shape=(len(self.students),) * 2)

    def degrees(self) -> np.ndarray:
        return np.bincount(self.edges.ravel(), minlength=len(self.students))

    def among(self, keep: np.ndarray) -> "Network":
        """The students flagged in `keep`, and the ties between them."""
        if keep.all():
            return self
        inside = keep[self.edges].all(axis=1)
        renumbered = (np.cumsum(keep) - 1).astype(np.int32)
        return Network(
            self.students[keep], renumbered[self.edges[inside]], self.weights[inside], self.threshold
        )


def build_network(
    ties: Ties, listed: StudentList | None = None, threshold: float = 0.0, progress: Progress = SILENT
) -> Network:
    """The clear ties of at least `threshold`, among everyone in the log or on the list.

    A method with no test of chance has no clear ties. Its kept pairs are used instead, and a `threshold`
    of 0 then means the strength that leaves the average student three ties.
    """
    progress.report("Building the network")
    pairs = ties.table()
    strength = pairs["strength"].to_numpy(float)
    if not threshold and not ties.tested and len(pairs):
        threshold = float(strength[min(len(ties.students) * 3 // 2, len(pairs)) - 1])
    keep = (
        (strength >= threshold) & (strength > 0)
        if threshold or not ties.tested
        else np.ones(len(pairs), bool)
    )
    students = ties.students if listed is None else ties.students.union(listed.names("student"))
    position = students.get_indexer(ties.students).astype(np.int32)
    ends = [position[pairs[end].cat.codes.to_numpy()[keep]] for end in ("student_a", "student_b")]
    return Network(students, np.column_stack(ends), np.maximum(strength[keep], 1e-300), threshold)
