"""xMotifs: sets of students who share a state on a set of places."""

import math
import operator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from socialink.patterns.frequent import both_ways
from socialink.patterns.matrix import VisitMatrix
from socialink.patterns.rules import FALSE_ALARMS
from socialink.patterns.states import find_states
from socialink.progress import SILENT, Progress

_CHUNKS = 8
# Searches in a row that may find nothing, the size of a first small set of states, and steps to settle it.
_PATIENCE, _MOST_DRAWN, _STEPS = 3, 4, 14
# A state describes students only if the chance that so many of them have it is under e^-this.
_TELLING = 3
# Among thousands even a slight excess is beyond chance, so it must also be large: 65% against 43%, say.
_TELLING_EACH = 0.1


@dataclass(frozen=True, eq=False)
class Bicluster:
    """Rows and columns of a `VisitMatrix`. The students reach at least `levels` on the `columns`.

    `surprise` is −ln of a bound on the chance that any motif of this size gathers so many students.
    """

    rows: np.ndarray
    columns: np.ndarray
    levels: np.ndarray
    surprise: float


@njit(nogil=True, cache=True)
def _excess(count: int, total: int, rate: float) -> float:
    """Chernoff's exponent for `count` or more of `total` when each has the chance `rate`."""
    share = count / total
    if share <= rate:
        return 0.0
    rest = (total - count) * math.log((1 - share) / (1 - rate)) if count < total else 0.0
    return count * math.log(share / max(rate, 1e-300)) + rest


@njit(nogil=True, cache=True)
def _surprise(
    motif: np.ndarray, rates: np.ndarray, sizes: np.ndarray, matches: np.ndarray, needed: int
) -> float:
    """How far the students who match the motif outnumber those expected if states were independent."""
    size = len(motif)
    chance, expected, seen = np.zeros(size + 1), np.zeros(size + 1), np.zeros(size + 1, np.int64)
    for band in range(len(sizes)):
        chance[:] = 0
        chance[0] = sizes[band] / len(matches)
        for state in motif:
            for count in range(size, 0, -1):
                chance[count] += rates[state, band] * (chance[count - 1] - chance[count])
            chance[0] *= 1 - rates[state, band]
        for count in range(size + 1):
            expected[count] += chance[count]
    for count in matches:
        seen[count] += 1
    best, students, tail = 0.0, 0, 0.0
    for count in range(size, needed - 1, -1):
        students += seen[count]
        tail += expected[count]
        best = max(best, _excess(students, len(matches), tail))
    motifs = math.lgamma(len(rates) + 1) - math.lgamma(size + 1) - math.lgamma(len(rates) - size + 1)
    return best - motifs - math.log(size * (size - 1) * (size - needed + 1))


@njit(nogil=True, cache=True)
def _draw(states: np.ndarray, rarity: np.ndarray, die: float) -> int:
    """One of `states`, favouring those that not everyone has."""
    left = 0.0
    for state in states:
        left += die * rarity[state]
    for state in states:
        left -= rarity[state]
        if left < 0:
            return state
    return states[-1]


@njit(nogil=True, cache=True)
def _telling(count: int, rates: np.ndarray, in_band: np.ndarray) -> float:
    """How far `count` holders of a state are above chance, among students counted by band."""
    students, expected = 0, 0.0
    for band in range(len(in_band)):
        students += in_band[band]
        expected += in_band[band] * rates[band]
    return _excess(count, students, expected / students)


@njit(nogil=True, cache=True)
def _search(
    cells: tuple[np.ndarray, ...],
    about_states: tuple[np.ndarray, ...],
    agreement: float,
    min_students: int,
    seeds: np.ndarray,
    dice: np.ndarray,
) -> tuple[float, np.ndarray, np.ndarray]:
    """The most surprising motif grown from `seeds`: its surprise, states and rows."""
    row_starts, row_states, state_starts, state_rows = cells
    rarity, rates, bands, band_sizes, columns = about_states
    matches, members = np.zeros(len(bands), np.int64), np.empty(len(bands), np.int64)
    tally, motif = np.zeros(len(rates), np.int64), np.empty(len(rates), np.int64)
    best, best_motif, best_members = -math.inf, motif[:0].copy(), members[:0].copy()
    previous, in_band = motif.copy(), band_sizes.copy()
    for trial in range(len(seeds)):
        own = row_states[row_starts[seeds[trial]] : row_starts[seeds[trial] + 1]]
        motif[0], size, needed = _draw(own, rarity, dice[trial]), 1, 1
        growing = trial % _MOST_DRAWN
        for _ in range(_STEPS):
            matches[:] = tally[:] = in_band[:] = students = 0
            for state in motif[:size]:
                for row in state_rows[state_starts[state] : state_starts[state + 1]]:
                    matches[row] += 1
            for row in range(len(matches)):
                if matches[row] >= needed:
                    members[students] = row
                    students += 1
                    in_band[bands[row]] += 1
                    for state in row_states[row_starts[row] : row_starts[row + 1]]:
                        tally[state] += 1

            # First narrow the students down by the seed's most telling states.
            strongest = 0.0
            if growing:
                growing -= 1
                for state in own:
                    if 2 < tally[state] < students:
                        excess = _telling(tally[state], rates[state], in_band)
                        if excess > strongest:
                            motif[size], strongest = state, excess
                if strongest:
                    size = needed = size + 1
                    continue

            # Then take the states that they share, at the most telling level of each column.
            previous, motif, previous_size, size = motif, previous, size, 0
            for state in range(len(rates)):
                if tally[state] < 2 or tally[state] / students < agreement:
                    continue
                excess = _telling(tally[state], rates[state], in_band)
                if excess < max(_TELLING, _TELLING_EACH * students):
                    continue
                if size == 0 or columns[motif[size - 1]] != columns[state]:
                    size += 1
                elif excess <= strongest:
                    continue
                motif[size - 1], strongest = state, excess
            if size < 2:
                break

            growing, previous_needed, needed = 0, needed, min(size, 3)
            while needed / size < agreement:
                needed += 1
            settled = size == previous_size and needed == previous_needed
            for position in range(size):
                settled = settled and motif[position] == previous[position]
            if settled:
                surprise = _surprise(motif[:size], rates, band_sizes, matches, needed)
                if students >= min_students and surprise > best:
                    best, best_motif, best_members = surprise, motif[:size].copy(), members[:students].copy()
                break
    return best, best_motif, best_members


def find_biclusters(
    matrix: VisitMatrix,
    max_biclusters: int = 12,
    min_students: int = 5,
    agreement: float = 0.65,
    seed: int = 0,
    progress: Progress = SILENT,
) -> tuple[Bicluster, ...]:
    """Find sets of students who use the same places, with no student in two of them (xMotifs).

    Draw a seed student and a few of their states, take the students who share those, then the states
    that those students share, and repeat until neither changes. Of many draws keep the motif that is
    furthest above chance, remove its students, and start again; stop when the best could be chance.
    Each student has at least `agreement` of the motif's states, and each state that share of its students.
    "Never visited" is not a state. After Murali and Kasif (2003).
    """
    states = find_states(matrix, min_students)
    rarity = 1 - states.held.sum(axis=0) / len(matrix.students)
    about_states = rarity, states.rates, states.bands, np.bincount(states.bands), states.columns
    free = np.ones(len(matrix.students), bool)
    random = np.random.default_rng(seed)
    found: list[Bicluster] = []
    # The more states there are, the less likely a draw is to start from a useful one.
    draws_per_chunk = int(np.clip(len(rarity) // 12, 20, 250))
    failures = 0
    while len(found) < max_biclusters and failures < _PATIENCE:
        by_row = csr_array(states.held.multiply(free[:, None]))
        by_row.eliminate_zeros()
        candidates = np.flatnonzero(np.diff(by_row.indptr) >= 2)
        if len(candidates) < min_students:
            break
        search = partial(_search, both_ways(by_row), about_states, float(agreement), min_students)
        seeds = random.choice(candidates, (_CHUNKS, draws_per_chunk))
        dice = random.random(seeds.shape)
        draws = [partial(search, *draw) for draw in zip(seeds, dice, strict=True)]
        results = progress.map(f"Finding bicluster {len(found) + 1}", operator.call, draws)
        surprise, motif, rows = max(results, key=lambda result: result[0])
        if surprise < -math.log(FALSE_ALARMS):
            failures += 1
            continue
        failures = 0
        found.append(Bicluster(rows, states.columns[motif], states.levels[motif], surprise))
        free[rows] = False
    return tuple(found)
