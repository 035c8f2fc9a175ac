"""The published scores that S-EBA and the evidence model are compared with."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from numba import njit

from socialink.data.tables import DAY
from socialink.progress import SILENT, Progress
from socialink.ties.pairs import Pairs, as_ties
from socialink.ties.parameters import TieParameters
from socialink.ties.result import Ties
from socialink.ties.seba import Weighting, ranked_mix, scorer
from socialink.ties.shortlist import Among, Shortlist
from socialink.ties.sweep import Meetings, check_limits, find_reach, sweep, visits_seen
from socialink.ties.visits import Visits, find_cells

EBM_ALPHA, EBM_BETA = 0.483, 0.52
PGT_DECAY_PER_DAY = 0.2
Strength = Callable[[Meetings], np.ndarray]


def _count(visits: Visits, parameters: TieParameters, progress: Progress) -> Strength:
    return lambda meetings: meetings.counts.astype(float)


def _lte(visits: Visits, parameters: TieParameters, progress: Progress) -> Strength:
    score = scorer(visits, Weighting(0, tau=parameters.tau, full_gap=parameters.full_gap), progress, False)
    return lambda meetings: score(meetings)["hotspot"]


@njit(nogil=True, cache=True)
def _pgt_sums(
    start: np.ndarray,
    mine: np.ndarray,
    theirs: np.ndarray,
    delta: np.ndarray,
    time: np.ndarray,
    surprise: np.ndarray,
    quiet: np.ndarray,
) -> np.ndarray:
    strength = np.empty(len(start) - 1)
    for pair in range(len(strength)):
        personal, total, previous = 0.0, 0.0, 0
        for meeting in range(start[pair], start[pair + 1]):
            now = time[mine[meeting]] + max(delta[meeting], 0)
            fresh = (
                1.0 if meeting == start[pair] else -math.expm1((previous - now) * (PGT_DECAY_PER_DAY / DAY))
            )
            personal = max(personal, surprise[mine[meeting]] + surprise[theirs[meeting]])
            total += quiet[mine[meeting]] * fresh
            previous = now
        strength[pair] = personal * total
    return strength


def _pgt(visits: Visits, parameters: TieParameters, progress: Progress) -> Strength:
    places = progress.reuse(find_cells, visits, 1440.0)
    haunt, _ = pd.factorize(visits.place.astype(np.int64) << 32 | visits.student)
    progress.check()
    surprise = np.log(np.diff(visits.student_start)[visits.student] / np.bincount(haunt)[haunt])
    quiet = np.exp(-places.entropy)[places.of_visit]
    return lambda meetings: _pgt_sums(*meetings[2:], visits.time, surprise, quiet)


def _walk2friends(visits: Visits, parameters: TieParameters, progress: Progress) -> Strength:
    from socialink.ties.walks import cosines, visit_vectors

    # A log past the limits is refused before the slow learning.
    check_limits(visits, visits_seen(visits, progress.reuse(find_reach, visits, visits.window)))
    vectors = progress.reuse(visit_vectors, visits)
    return lambda meetings: cosines(vectors, meetings.a, meetings.b)


_STRENGTHS = {"count": _count, "lte": _lte, "pgt": _pgt, "walk2friends": _walk2friends}


def rival_ties(
    visits: Visits, parameters: TieParameters, progress: Progress = SILENT, among: Among = ()
) -> Ties:
    """Score the pairs that met by `count`, `lte`, `ebm`, `pgt` or `walk2friends`. See docs/ties.md."""
    pairs: Pairs
    if parameters.method == "ebm":
        pairs = ranked_mix(
            visits, Weighting(parameters.q), EBM_ALPHA, EBM_BETA, parameters.all_pairs, among, progress
        )
    else:
        strength = _STRENGTHS[parameters.method](visits, parameters, progress)
        shortlist = Shortlist(visits.students, "strength", everything=parameters.all_pairs, among=among)
        sweep(visits, lambda meetings: shortlist.offer(meetings.pairs(strength=strength(meetings))), progress)
        pairs = shortlist.pairs(progress)
    return as_ties(parameters.method, visits.students, pairs)
