"""How likely each visit was anyway, given which classmates and regulars arrived around it that day."""

import numpy as np
from numba import njit

from socialink.ties.evidence.encounters import INNER, REGULARS
from socialink.ties.evidence.lags import Lags
from socialink.ties.evidence.mixing import shares_by_place
from socialink.ties.evidence.scene import Batch, Scene

# The rows of `explanations`. A cohort is the student's regulars, or their classmates. Each has three rows:
# following a member closely; following one loosely; and keeping one's routine, but in step with them.
ROUTINE, RUSH, PUNCTUAL, REGULARS_ROWS, CLASS_ROWS, FRIENDS = 0, 1, 2, 3, 6, 9
_SMALLEST_CLASS, _FEW_PRESENT = 12, 2


@njit(nogil=True, cache=True)
def _around(
    turns: int,
    start: np.ndarray,
    bars: np.ndarray,
    classmate: np.ndarray,
    friend_share: np.ndarray,
    turn: np.ndarray,
    lag: np.ndarray,
    without: np.ndarray,
    tight: np.ndarray,
    wave: np.ndarray,
    outer_only: bool,
) -> np.ndarray:
    """Per visit: the tightness, looseness, number and tightest of regulars; the same of classmates; and
    the friends' tightness."""
    sums = np.zeros((turns, 9), np.float32)
    for pair in range(len(classmate)):
        inner = max(bars[pair, 0], 0)
        regular = bars[pair, 1] if np.isfinite(bars[pair, 1]) else np.inf
        for each in range(start[pair], start[pair + 1]):
            row, score, closeness = sums[turn[each]], without[each], tight[lag[each]]
            if score > inner:
                row[8] += (score - inner) * friend_share[pair] * closeness
                if outer_only:
                    continue
            for first, member in ((0, score > regular), (4, classmate[pair])):
                if member:
                    row[first] += closeness
                    row[first + 1] += wave[lag[each]]
                    row[first + 2] += 1
                    row[first + 3] = max(row[first + 3], closeness)
    return sums


def explanations(scene: Scene, batch: Batch, lags: Lags, outer_only: bool = False) -> np.ndarray:
    """Explanations × the batch's visits: the chance of each visit if that explanation were the whole story.

    `outer_only` leaves possible friends out of the cohorts, so that fitting does not learn them as timetable.
    """
    found, own = batch.encounters, batch.own
    lead = np.maximum(found.rough - np.maximum(found.bars[:, 0], 0), 0)
    friend_share = 1 / (np.bincount(found.a, lead)[found.a] + 1)
    classmate = scene.classes.stands_in(found.a, found.b)
    by_encounter = found.turn, found.lag, found.without, lags.tight, lags.wave
    sums = _around(len(own), found.start, found.bars, classmate, friend_share, *by_encounter, outer_only).T

    routine = scene.routines.chance[own]
    class_size = np.diff(scene.classes.span)[scene.visits.student[own], 0].astype(np.float32) - 1
    sizes = REGULARS - outer_only * INNER, np.maximum(class_size - outer_only * INNER / 2, _SMALLEST_CLASS)
    rows = [routine, routine * scene.routines.rush[own], scene.routines.punctual[own]]
    for (tightness, looseness, count, tightest), size in zip((sums[:4], sums[4:8]), sizes, strict=True):
        # Of so few, the closest is the companion who is being judged, and must not explain itself away.
        judged = 0 if outer_only else np.maximum(tightest - 1, 0) * (count <= _FEW_PRESENT)
        in_step = (tightness - judged + (count == 0)) / np.maximum(count, 1)
        rows += [tightness / size, looseness / size, routine * in_step]
    rows[-1] *= class_size > 0
    return np.array([*rows, sums[8]], np.float32)


def fit_cohorts(scene: Scene, batches: list[Batch], lags: Lags) -> np.ndarray:
    """Explanations × places: what share of the visits without a friend each explanation accounts for."""
    likelihoods = np.hstack([explanations(scene, batch, lags, outer_only=True) for batch in batches])
    place = scene.visits.place[np.concatenate([batch.own for batch in batches])]
    shares = shares_by_place(likelihoods, place, len(scene.visits.places))[:FRIENDS]
    return shares / shares.sum(axis=0)


def chances(scene: Scene, batch: Batch, lags: Lags, shares: np.ndarray) -> np.ndarray:
    """Per visit, the parts of its chance: own routine, slow waves of a cohort, and sharp timing.

    A fourth row is the sharp part at its worst, with all the weight on whichever cohort is most in step.
    """
    parts = explanations(scene, batch, lags)[:FRIENDS]
    shares = shares[:, scene.visits.place[batch.own]]
    # These three explanations are the routine, plus whatever is sharper than the routine.
    in_step = [RUSH, REGULARS_ROWS + 2, CLASS_ROWS + 2]
    sharper, in_step_share = np.maximum(parts[in_step] - parts[ROUTINE], 0), shares[in_step].sum(axis=0)
    own = parts[ROUTINE] * (shares[ROUTINE] + in_step_share)
    parts *= shares
    waves = parts[REGULARS_ROWS + 1] + parts[CLASS_ROWS + 1]
    exact = parts[PUNCTUAL] + parts[REGULARS_ROWS] + parts[CLASS_ROWS]
    sharp = exact + (sharper * shares[in_step]).sum(axis=0)
    return np.array([own, waves, sharp, exact + sharper.max(axis=0) * in_step_share])
