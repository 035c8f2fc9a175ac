"""Ties by multi-angle semantic trajectory similarity (MA-STS)."""

import numpy as np

from socialink.data.tables import Survey
from socialink.progress import SILENT, Progress
from socialink.ties.pairs import Pairs, as_ties
from socialink.ties.result import Ties
from socialink.ties.shortlist import Shortlist
from socialink.wifi.angles import ANGLES, sweep_angles
from socialink.wifi.boosting import boost
from socialink.wifi.labels import enough_labels, labelled_pairs
from socialink.wifi.pairs import pair_angles
from socialink.wifi.parameters import ClosenessParameters
from socialink.wifi.stays import Stays


def angle_weights(
    stays: Stays, parameters: ClosenessParameters, survey: Survey | None, progress: Progress = SILENT
) -> np.ndarray:
    """The share of strength that each angle has: learnt from `survey` if that can be done, else equal."""
    weights = np.ones(len(ANGLES))
    if survey is not None:
        pairs = progress.reuse(labelled_pairs, stays, survey).pairs
        a, b, close = (pairs[name].to_numpy() for name in ("a", "b", "close"))
        if enough_labels(close):
            angles = pair_angles(stays, a, b, parameters, [parameters.tolerance], progress)[0]
            learnt = boost(angles, close).weights
            weights = learnt if learnt.any() else weights
    return weights / weights.sum()


def masts_ties(
    stays: Stays,
    parameters: ClosenessParameters | None = None,
    survey: Survey | None = None,
    all_pairs: bool = False,
    progress: Progress = SILENT,
) -> Ties:
    """Score pairs of students by how alike their Wi-Fi trajectories are, from three angles.

    - `order`: the longest common subsequence of their stays ÷ their mean number of stays. Stays match
      when they start at one place within the tolerance. This angle alone is FA-STS.
    - `overlap`: their time together ÷ their mean time, counting only long enough overlaps.
    - `spread`: the places with such an overlap ÷ their mean number of places.

    Each lies between 0 and 1, and so does `strength`: their mean, weighted by AdaBoost if `survey` labels
    enough pairs. A longer tolerance raises `order`; a longer shortest overlap lowers the other two.
    """
    parameters = parameters or ClosenessParameters()
    weights = progress.reuse(angle_weights, stays, parameters, survey)
    shortlist = Shortlist(stays.students, "strength", everything=all_pairs)

    def offer(pairs: Pairs) -> None:
        strength = sum(weight * pairs[angle] for weight, angle in zip(weights, ANGLES, strict=True))
        shortlist.offer(pairs | {"strength": np.minimum(strength, 1)})

    sweep_angles(stays, parameters, offer, progress)
    return as_ties("masts", stays.students, shortlist.pairs(), *ANGLES)
