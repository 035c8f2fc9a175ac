"""S-EBA: ties from how varied, and how private, two students' meetings are.

EBM and LTE are its two ancestors, and are the same sums with parts turned off.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numba import njit

from socialink.progress import SILENT, Progress
from socialink.ties.habits import Habits
from socialink.ties.pairs import Pairs, as_ties, ranked, take
from socialink.ties.parameters import TieParameters
from socialink.ties.result import Ties
from socialink.ties.shortlist import Among, Shortlist, strongest
from socialink.ties.sweep import Meetings, sweep
from socialink.ties.visits import Visits, find_cells

# Enough that a visit to the Accuracy page does not push out the sweep behind the other pages.
KEPT_SWEEPS = 6


@dataclass(frozen=True)
class Weighting:
    """What the sums depend on, in the units of `TieParameters`. The defaults weigh every meeting as 1."""

    q: float
    p: float = 1440.0
    tau: float = math.inf
    full_gap: float | str = 0.0

    @classmethod
    def of(cls, parameters: TieParameters) -> "Weighting":
        return cls(parameters.q, parameters.p, parameters.tau, parameters.full_gap)


@njit(nogil=True, cache=True, error_model="numpy")
def _sums(
    start: np.ndarray,
    mine: np.ndarray,
    theirs: np.ndarray,
    delta: np.ndarray,
    time: np.ndarray,
    cell_of: np.ndarray,
    quiet: np.ndarray,
    decay: np.ndarray,
    decay_to_q: np.ndarray,
    full_gap: float,
    q: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's Σ (c/f)^q over cells, and Σ w · quiet over meetings."""
    # Most pairs meet two or three times, so flat loops over meetings beat a loop within each pair.
    pairs, meetings = len(start) - 1, len(mine)
    pair_of = np.zeros(meetings, np.uint32)
    most = 1
    for pair in range(pairs):
        most = max(most, start[pair + 1] - start[pair])
        pair_of[np.uint32(start[pair])] = pair > 0
    now, cell = np.empty(meetings, np.int64), np.empty(meetings, np.uint32)
    nearest = np.empty(meetings, np.uint32)
    for meeting in range(meetings):
        now[meeting] = time[np.uint32(mine[meeting])] + max(delta[meeting], 0)
        cell[meeting] = cell_of[np.uint32(max(mine[meeting], theirs[meeting]))]
        nearest[meeting] = abs(delta[meeting])
    size = 8192
    while size < 2 * most:
        size *= 2
    # A hash table from a cell to the pair's first meeting in it. That meeting carries the cell's weight c
    # as decay[nearest] · scaled, which keeps c^q right even where c itself is too small for a float.
    carrier, scaled = np.full(size, -1, np.int32), np.zeros(meetings)
    variety, hotspot = np.zeros(pairs), np.zeros(pairs)
    current, previous = np.uint32(0), 0
    for meeting in range(meetings):
        current = np.uint32(current + pair_of[meeting])
        pair_of[meeting], opening, apart = current, start[current], nearest[meeting]
        fresh = max(min((now[meeting] - previous) / full_gap, 1.0), meeting == opening) if full_gap else 1.0
        previous = now[meeting]
        hotspot[current] += decay[apart] * fresh * quiet[cell[meeting]]
        if fresh == 0:
            continue
        slot = np.uint32(cell[meeting] & (size - 1))
        while carrier[slot] >= opening and cell[carrier[slot]] != cell[meeting]:
            slot = np.uint32((slot + 1) & (size - 1))
        earlier = carrier[slot]
        if earlier < opening:
            carrier[slot], scaled[meeting] = meeting, fresh
        else:
            closest = min(apart, nearest[earlier])
            scaled[earlier] *= decay[nearest[earlier] - closest]
            scaled[earlier] += fresh * decay[apart - closest]
            nearest[earlier] = closest
    uneven = np.empty(meetings + 1, np.uint32)
    count = 0
    for meeting in range(meetings):
        uneven[np.uint64(count)] = meeting
        count += (scaled[meeting] != 0) & (scaled[meeting] != 1)
    for meeting in uneven[:count]:
        scaled[meeting] **= q
    for meeting in range(meetings):
        variety[pair_of[meeting]] += decay_to_q[nearest[meeting]] * scaled[meeting]
    count_to_minus_q = np.zeros(most + 1)
    for pair in range(pairs):
        met = np.uint32(start[pair + 1] - start[pair])
        if count_to_minus_q[met] == 0:
            count_to_minus_q[met] = float(met) ** -q
        variety[pair] *= count_to_minus_q[met]
    return variety, hotspot


def longest_gap(visits: Visits, progress: Progress = SILENT) -> int:
    """The longest time between two successive meetings of any pair, in seconds."""

    def longest(meetings: Meetings) -> int:
        gaps = np.diff(visits.time[meetings.mine] + np.maximum(meetings.delta, 0))
        gaps[meetings.start[1:-1] - 1] = 0
        return int(gaps.max(initial=0))

    return max(sweep(visits, longest, progress, doing="Finding the longest gap"))


def scorer(
    visits: Visits, weighting: Weighting, progress: Progress, entropy: bool = True
) -> Callable[[Meetings], Pairs]:
    """A function from meetings to each pair's `meetings`, `hotspot` F and `variety`, which is D^(1 − q)."""
    cells = progress.reuse(find_cells, visits, weighting.p)
    quiet = np.exp(-cells.entropy) if entropy else np.ones(len(cells.entropy))
    if isinstance(weighting.full_gap, str):
        full_gap = float(max(progress.reuse(longest_gap, visits), 1))
    else:
        full_gap = weighting.full_gap * 3600.0
    exponent = -np.arange(visits.window + 1) / (weighting.tau * 60)
    tables = visits.time, cells.of_visit, quiet, np.exp(exponent), np.exp(exponent * weighting.q)

    def score(meetings: Meetings) -> Pairs:
        variety, hotspot = _sums(*meetings[2:], *tables, full_gap, float(weighting.q))
        return meetings.pairs(variety=variety, hotspot=hotspot)

    return score


def contenders(
    visits: Visits, weighting: Weighting, everything: bool, among: Among, progress: Progress = SILENT
) -> Pairs:
    """The pairs that are among the strongest for some α and β, with their sums."""
    score = scorer(visits, weighting, progress)
    shortlist = Shortlist(visits.students, "variety", "hotspot", everything=everything, among=among)
    sweep(visits, lambda meetings: shortlist.offer(score(meetings)), progress)
    return shortlist.pairs(in_order=False)


def mixed(pairs: Pairs, peers: Pairs, q: float, alpha: float, beta: float) -> np.ndarray:
    """α · D/max D + β · F/max F, with the maxima of `peers`."""
    top_variety, top_hotspot = (peers[name].max(initial=0) or 1 for name in ("variety", "hotspot"))
    return alpha * (pairs["variety"] / top_variety) ** (1 / (1 - q)) + beta * (pairs["hotspot"] / top_hotspot)


def ranked_mix(
    visits: Visits,
    weighting: Weighting,
    alpha: float,
    beta: float,
    everything: bool,
    among: Among,
    progress: Progress,
) -> Pairs:
    """The kept pairs by α and β alone, strongest first. Only the first call for a weighting sweeps."""
    pairs = progress.reuse(
        contenders, visits, weighting, everything, among, keep=1 if everything else KEPT_SWEEPS
    )
    progress.report("Ranking pairs")
    pairs = pairs | {"strength": mixed(pairs, pairs, weighting.q, alpha, beta)}
    scores = "strength", "variety", "hotspot"
    return (
        ranked(pairs, *scores, progress=progress)
        if everything
        else strongest(pairs, visits.students, *scores, among=among)
    )


def _with_habits(
    visits: Visits, habits: Habits, parameters: TieParameters, among: Among, progress: Progress
) -> Pairs:
    weighting, weight = Weighting.of(parameters), parameters.behaviour_weight
    shares = habits.shares(parameters.activity_weights)
    known = progress.reuse(contenders, visits, weighting, False, (), keep=KEPT_SWEEPS)
    tops = {name: known[name].max(initial=0, keepdims=True) for name in ("variety", "hotspot")}
    score = scorer(visits, weighting, progress)
    shortlist = Shortlist(visits.students, "strength", everything=parameters.all_pairs, among=among)

    def offer(meetings: Meetings) -> None:
        pairs = score(meetings)
        pairs["strength"] = mixed(pairs, tops, parameters.q, parameters.alpha, parameters.beta)
        # Likeness is at most 1, and costly: work it out only where it could matter.
        pairs = take(pairs, shortlist.has_room_for(pairs | {"strength": pairs["strength"] + weight * 1.001}))
        pairs["strength"] += weight * habits.likeness(pairs["a"], pairs["b"], shares)
        shortlist.offer(pairs)

    sweep(visits, offer, progress, doing="Comparing habits")
    return shortlist.pairs(progress)


def seba_ties(
    visits: Visits,
    parameters: TieParameters,
    habits: Habits | None = None,
    progress: Progress = SILENT,
    among: Among = (),
) -> Ties:
    """Score pairs by α · D/max D + β · F/max F + δ · B.

    A meeting weighs w = exp(−Δt/τ) · min(1, gap/T). Diversity D is the effective number of cells (a place at
    a time of day) in which a pair meets, hotspot F sums w · exp(−entropy of the cell), and B is the likeness
    of their `habits`; without habits it is left out. See docs/ties.md.
    """
    if habits is not None and parameters.behaviour_weight:
        pairs = _with_habits(visits, habits, parameters, among, progress)
    else:
        mix = parameters.alpha, parameters.beta
        pairs = ranked_mix(visits, Weighting.of(parameters), *mix, parameters.all_pairs, among, progress)
    pairs["diversity"] = pairs["variety"] ** (1 / (1 - parameters.q))
    return as_ties("seba", visits.students, pairs, "diversity", "hotspot")
