"""walk2friends: students who frequent the same places get similar vectors (Backes et al., CCS 2017)."""

import math

import numpy as np
from numba import njit

from socialink.progress import SILENT, Progress
from socialink.ties.visits import Visits

WALKS, LENGTH, DIMENSIONS, WINDOW = 20, 100, 128, 10
NEGATIVES_PER_CONTEXT = 5
# The negative samples of a node's contexts are pooled into this many draws, weighted to the same total.
NEGATIVE_DRAWS = 10
LEARNING_RATE = 0.025
_WALKS_AT_A_TIME = 200


@njit(nogil=True, cache=True)
def _walks(starts: np.ndarray, chance: np.ndarray, edge_start: np.ndarray, edge_to: np.ndarray) -> np.ndarray:
    walks = np.empty(chance.shape, np.int32)
    walks[:, 0] = starts
    for step in range(1, chance.shape[1]):
        for walk in range(len(starts)):
            first, last = edge_start[walks[walk, step - 1]], edge_start[walks[walk, step - 1] + 1]
            walks[walk, step] = edge_to[first + int(chance[walk, step] * (last - first))]
    return walks


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def _learn(
    walks: np.ndarray,
    spans: np.ndarray,
    negatives: np.ndarray,
    rate: float,
    vectors: np.ndarray,
    contexts: np.ndarray,
) -> None:
    """One pass of skip-gram with negative sampling."""
    change = np.empty(DIMENSIONS, np.float32)
    for walk in range(len(walks)):
        for step in range(LENGTH):
            node = walks[walk, step]
            first, last = max(step - spans[walk, step], 0), min(step + spans[walk, step] + 1, LENGTH)
            push = (last - first - 1) * NEGATIVES_PER_CONTEXT / NEGATIVE_DRAWS
            change[:] = 0
            for turn in range(first, last + NEGATIVE_DRAWS):
                if turn == step:
                    continue
                other = walks[walk, turn] if turn < last else negatives[walk, step, turn - last]
                product = np.float32(0)
                for axis in range(DIMENSIONS):
                    product += vectors[node, axis] * contexts[other, axis]
                belief = 1 / (1 + math.exp(-min(max(float(product), -20.0), 20.0)))
                pull = np.float32(rate * (1 - belief if turn < last else -push * belief))
                for axis in range(DIMENSIONS):
                    change[axis] += pull * contexts[other, axis]
                    contexts[other, axis] += pull * vectors[node, axis]
            for axis in range(DIMENSIONS):
                vectors[node, axis] += change[axis]


@njit(nogil=True, cache=True, fastmath=True)
def cosines(vectors: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot product of rows `a` and `b` of unit `vectors`, pair by pair."""
    products = np.empty(len(a))
    for pair in range(len(a)):
        product = np.float32(0)
        for axis in range(DIMENSIONS):
            product += vectors[a[pair], axis] * vectors[b[pair], axis]
        products[pair] = product
    return products


def visit_vectors(visits: Visits, progress: Progress = SILENT) -> np.ndarray:
    """A unit vector for each student, learnt from seeded random walks between students and places.

    A step follows one of the node's visits at random. Learning runs on one thread, so that it is repeatable.
    """
    students, nodes = len(visits.students), len(visits.students) + len(visits.places)
    random = np.random.default_rng(0)
    vectors = (random.random((nodes, DIMENSIONS), np.float32) - 0.5) / DIMENSIONS
    contexts = np.zeros_like(vectors)
    place_ends = np.searchsorted(visits.place, np.arange(len(visits.places)), side="right")
    edge_start = np.append(visits.student_start, len(visits) + place_ends)
    edge_to = np.append(visits.place[visits.by_student] + students, visits.student)
    walkers = np.flatnonzero(np.diff(visits.student_start))
    starts = np.concatenate([random.permutation(walkers) for _ in range(WALKS)])

    def walk(origins: np.ndarray) -> np.ndarray:
        return _walks(origins, random.random((len(origins), LENGTH)), edge_start, edge_to)

    # Negative samples follow how often the walks pass each node, to the power of 3/4.
    passes = np.zeros(nodes)
    for first in range(0, len(walkers), 5000):
        progress.check()
        passes += np.bincount(walk(walkers[first : first + 5000]).ravel(), minlength=nodes)
    urn = np.repeat(np.arange(nodes, dtype=np.int32), np.rint(passes**0.75 * 2).astype(int))
    for first in range(0, len(starts), _WALKS_AT_A_TIME):
        progress.report("Learning from random walks", first / len(starts))
        walks = walk(starts[first : first + _WALKS_AT_A_TIME])
        spans = random.integers(1, WINDOW + 1, walks.shape)
        negatives = urn[random.integers(len(urn), size=(*walks.shape, NEGATIVE_DRAWS))]
        _learn(walks, spans, negatives, LEARNING_RATE * (1 - first / len(starts)), vectors, contexts)
    return vectors[:students] / np.linalg.norm(vectors[:students], axis=1, keepdims=True)
