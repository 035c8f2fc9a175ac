"""From likelihood ratios to strengths and q-values, with priors learnt from the log."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from socialink.ties.evidence.circles import Circles
from socialink.ties.evidence.profiles import row_products
from socialink.ties.evidence.ratios import logistic
from socialink.ties.evidence.scene import Scene
from socialink.ties.pairs import Pairs, ends_of, keys_of, look_up

CLEAR = 0.05
# Each lookalike is taken to be at least this common next to ties, whatever the log suggests. The second
# share is for two students with a nearly sure tie in common.
_LEAST_LOOKALIKE = np.array([0.3, 0.1])
_NEARLY_SURE = 0.7
# Friends in common help a pair over the line only as circles are known to be closed, between these levels.
_CLOSED_ENOUGH = 0.45, 0.7
# One outing, however unlikely, is not a tie: the least doubt after close meetings on 0, 1, 2 and more days.
_DOUBT_BY_DAYS = np.array([0.9, 0.5, 0.25, 0.0])
FEWEST_DAYS = len(_DOUBT_BY_DAYS) - 1
# Guests sink to these log-odds, however often they meet.
_GUESTS_ODDS = -2.0


def strength_of(log_odds: np.ndarray) -> np.ndarray:
    """From 0 to 1, with 0.5 at odds of about 20 to 1. Unlike a probability, it keeps strong ties apart."""
    surprise = np.logaddexp(0, np.maximum(log_odds, -700))
    return surprise / (surprise + 3)


def q_values(doubt: np.ndarray) -> np.ndarray:
    """The mean `doubt` of all pairs that are no more doubtful, but at least a quarter of the pair's own.

    The floor keeps many sure ties from carrying an unlikely one over the line.
    """
    levels, level, count = np.unique(doubt, return_inverse=True, return_counts=True)
    return np.maximum((levels * count).cumsum() / count.cumsum(), levels / 4)[level]


def learn_priors(log_ratios: np.ndarray, family: np.ndarray, possible: np.ndarray) -> np.ndarray:
    """Accounts × families: the log-odds of each account against chance, by EM.

    `log_ratios` is accounts × pairs. Of the `possible` pairs in a family, those not given are chance.
    """
    top = log_ratios.max(axis=0)
    rows = top > 0
    ratios, family = np.exp(log_ratios[:, rows] - np.maximum(top[rows] - 50, 0)), family[rows]
    # A few imagined pairs, one of them a tie, steady a small family.
    possible = possible + max(possible.sum() ** 0.5 / 2, 10)
    odds = np.full((len(log_ratios), len(possible)), 1 / possible.max() ** 0.5)
    for _ in range(15):
        weight = ratios * odds[:, family]
        weight /= 1 + weight.sum(axis=0)
        share = np.array([np.bincount(family, each, len(possible)) + 1 for each in weight]) / possible
        odds = share / np.maximum(1 - share.sum(axis=0), 0.5)
    return np.log(odds)


def sparse_log_odds(pairs: Pairs) -> np.ndarray:
    """The log-odds of a tie where no routine can be learnt, from timing and the places' privacy."""
    return pairs["timing"] + pairs["privacy"] + 1


@dataclass(frozen=True, eq=False)
class Judge:
    """Turns the sums of any pair into log-odds, with what was learnt from the candidates."""

    scene: Scene
    prior: np.ndarray
    circles: Circles
    closed: float

    @classmethod
    def of(cls, scene: Scene, pairs: Pairs, closed: float) -> Self:
        family = scene.classes.family(pairs["a"], pairs["b"])
        possible = scene.classes.possible_pairs(scene.sizes > 0).ravel()
        prior = learn_priors(pairs["ratio"][None], family, possible)[0]
        probability = logistic(_before_circles(scene, prior, pairs))
        return cls(scene, prior, Circles.of(pairs, probability, scene.sizes), closed)

    def log_odds(self, pairs: Pairs) -> np.ndarray:
        """For ranking. Like places and ties in common make a tie likelier, and many other ties less so."""
        profiles, in_common = self.scene.profiles, self.circles.in_common(pairs)
        alike = row_products(profiles.by_place, pairs["a"], pairs["b"])
        log_odds = _before_circles(self.scene, self.prior, pairs) + np.log(alike / 0.7 + 1e-3)
        log_odds += (0.3 + self.closed + profiles.sparse) * np.log1p(5 * in_common)
        log_odds += (1 - profiles.sparse) * (1.6 - 0.8 * self.circles.elsewhere(pairs, in_common))
        guests = 1 - self.circles.own_share(pairs, self.closed) ** 2
        return log_odds - guests * np.maximum(log_odds - _GUESTS_ODDS, 0)

    def doubt(self, pairs: Pairs) -> np.ndarray:
        """The probability that each candidate is chance, a shared routine, two guests or a troop."""
        classes, keys = self.scene.classes, keys_of(pairs["a"], pairs["b"])
        accounts = np.array([pairs["tie"], pairs["routine"], pairs["crowd"]])
        # Only the class counts here: roommates who share a routine must not vouch for each other.
        classmates = classes.shared(pairs["a"], pairs["b"]).astype(int)
        possible = classes.possible_pairs(self.scene.sizes > 0).sum(axis=0)
        own = self.circles.own_share(pairs, self.closed) * self.circles.stands_out(pairs)
        most = 1 - _DOUBT_BY_DAYS[np.minimum(pairs["days"], FEWEST_DAYS).astype(int)]

        def probability(linked: np.ndarray) -> np.ndarray:
            """With priors of their own for the pairs whose keys are `linked`."""
            family = classmates + 2 * look_up(linked, np.ones(len(linked), int), keys)
            of_linked = np.bincount(classes.shared(*ends_of(linked)), minlength=2)
            priors = learn_priors(accounts, family, np.r_[possible - of_linked, of_linked])
            priors = np.maximum(priors, priors[0] + np.log(_LEAST_LOOKALIKE).repeat(2))
            tie, routine, crowd = accounts + priors[:, family]
            return np.minimum(own * logistic(tie - np.logaddexp(0, np.logaddexp(routine, crowd))), most)

        alone = probability(keys[:0])
        sure = Circles.of(pairs, alone * (alone > _NEARLY_SURE), self.scene.sizes)
        gain = np.maximum(probability(sure.keys[sure.shared > 0.5]) - alone, 0)
        return 1 - alone - gain * np.interp(self.closed, _CLOSED_ENOUGH, (0, 1))


def _before_circles(scene: Scene, prior: np.ndarray, pairs: Pairs) -> np.ndarray:
    by_routine = pairs["ratio"] + prior[scene.classes.family(pairs["a"], pairs["b"])]
    return by_routine + scene.profiles.sparse * (sparse_log_odds(pairs) - by_routine)
