"""From likelihood ratios to strengths and q-values: priors learnt from the log, and shared ties."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from socialink.ties.evidence.encounters import INNER
from socialink.ties.evidence.profiles import row_products
from socialink.ties.evidence.scene import Scene
from socialink.ties.evidence.weighing import logistic
from socialink.ties.shortlist import Pairs

CLEAR = 0.05
# Only a student's likeliest ties link up their other ties, which bounds the work around a hub.
_LINKS_EACH = 30
# A pair whose company is below this share of what both have with one third student is that student's guests.
_GUESTS_BELOW = 0.5
# Loosely shared routines are taken to be at least this common next to ties, whatever the log suggests.
_LEAST_LOOSE = 0.3
_ABOVE_TROOP = 3.0
# One outing, however unlikely, is not a tie: the least doubt after close meetings on 0, 1, 2 and more days.
_DOUBT_BY_DAYS = np.array([0.9, 0.5, 0.25, 0.0])
FEWEST_DAYS = len(_DOUBT_BY_DAYS) - 1


def keys_of(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One number per pair, whichever student comes first."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def look_up(known: np.ndarray, values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The value of each key among the sorted `known` keys, or 0."""
    at = np.searchsorted(known, keys)
    return np.append(values, 0)[np.where(np.append(known, -1)[at] == keys, at, -1)]


def ranks_within(owner: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each row's rank, from 0 for the highest score, among the rows of its owner."""
    order = np.argsort(-score, kind="stable")
    order = order[np.argsort(owner[order], kind="stable")]
    sizes = np.bincount(owner)
    rank = np.empty(len(order), np.int64)
    rank[order] = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return rank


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


@dataclass(frozen=True, eq=False)
class Circles:
    """What likely ties say about other pairs. `shared` and `through` have one entry for each of `keys`."""

    degree: np.ndarray
    # Each student's company with their first likely tie beyond the inner circle, if they have so many.
    outer: np.ndarray
    links: np.ndarray
    link_probability: np.ndarray
    keys: np.ndarray
    # The expected number of ties in common, and the most company that both have with one third student.
    shared: np.ndarray
    through: np.ndarray

    @classmethod
    def of(cls, pairs: Pairs, probability: np.ndarray, students: int) -> Self:
        likely = np.flatnonzero(probability > 0.05)
        hub, spoke = (
            np.r_[pairs["a"][likely], pairs["b"][likely]],
            np.r_[pairs["b"][likely], pairs["a"][likely]],
        )
        chance, company = np.tile(probability[likely], 2), np.tile(pairs["company"][likely], 2)
        degree = np.bincount(hub, chance, students)
        rank = ranks_within(hub, chance * company)
        outer = np.bincount(hub, chance * company * (rank == INNER + 1), students)
        order = np.lexsort((rank, hub))
        order = order[rank[order] < _LINKS_EACH]
        # Each link is paired with the links of its hub that rank before it.
        before = rank[order]
        later = np.repeat(np.arange(len(order)), before)
        earlier = later - 1 - (np.arange(len(later)) - np.repeat(before.cumsum() - before, before))
        one, other = order[later], order[earlier]
        keys, wedge = np.unique(keys_of(spoke[one], spoke[other]), return_inverse=True)
        through = np.zeros(len(keys))
        np.maximum.at(through, wedge, (chance * company)[one].astype(float))
        shared = np.bincount(wedge, chance[one] * chance[other], len(keys))
        links = keys_of(pairs["a"][likely], pairs["b"][likely])
        return cls(degree, outer, links, probability[likely], keys, shared, through)

    def lift(self, pairs: Pairs) -> np.ndarray:
        """Log-odds to add: ties in common make a tie likelier, and many other ties make it less so."""
        keys = keys_of(pairs["a"], pairs["b"])
        own = look_up(self.links, self.link_probability, keys)
        others = sum(np.log1p(np.maximum(self.degree[pairs[end]] - own, 0)) for end in "ab")
        return 0.75 * np.log1p(5 * look_up(self.keys, self.shared, keys)) - 0.7 * others + 1.5

    def own_share(self, pairs: Pairs) -> np.ndarray:
        """The probability that a pair is together for its own sake, not only as a third student's guests."""
        through = look_up(self.keys, self.through, keys_of(pairs["a"], pairs["b"]))
        return logistic(6 * np.log((pairs["company"] + 1) / (through + 1) / _GUESTS_BELOW))

    def stands_out(self, pairs: Pairs) -> np.ndarray:
        """The probability that a pair is more than two members of a troop, such as a team that lines up."""
        troop = np.minimum(self.outer[pairs["a"]], self.outer[pairs["b"]])
        return logistic(6 * np.log((pairs["company"] + 1e-9) / (_ABOVE_TROOP * troop + 1e-9)))


def sparse_log_odds(pairs: Pairs) -> np.ndarray:
    """The log-odds of a tie where no routine can be learnt, from timing and from how private the places are."""
    return pairs["timing"] + pairs["privacy"] + 1


@dataclass(frozen=True, eq=False)
class Judge:
    """Turns the sums of any pair into log-odds, with what was learnt from the candidates."""

    scene: Scene
    prior: np.ndarray
    circles: Circles

    @classmethod
    def of(cls, scene: Scene, pairs: Pairs) -> Self:
        family, possible = (
            scene.classes.family(pairs["a"], pairs["b"]),
            scene.classes.possible_pairs(scene.sizes > 0).ravel(),
        )
        prior = learn_priors(pairs["ratio"][None], family, possible)[0]
        probability = logistic(_before_circles(scene, prior, pairs))
        return cls(scene, prior, Circles.of(pairs, probability, len(scene.sizes)))

    def log_odds(self, pairs: Pairs) -> np.ndarray:
        alike = row_products(self.scene.profiles.by_place, pairs["a"], pairs["b"])
        log_odds = _before_circles(self.scene, self.prior, pairs) + np.log(alike / 0.7 + 1e-3)
        log_odds += (1 - self.scene.profiles.sparse) * self.circles.lift(pairs)
        return np.where(log_odds > 0, log_odds * self.circles.own_share(pairs), log_odds)

    def doubt(self, pairs: Pairs) -> np.ndarray:
        """The probability that each candidate is chance, a loosely shared routine, two guests or a troop."""
        safe, loose = accounts = np.array([pairs["safe"], pairs["safe"] + pairs["loose_over_tight"]])
        # Only the class counts here: roommates who share a routine must not vouch for each other.
        classes = self.scene.classes
        family = classes.shared(pairs["a"], pairs["b"]).astype(int)
        possible = classes.possible_pairs(self.scene.sizes > 0).sum(axis=0)
        tie_prior, loose_prior = learn_priors(accounts, family, possible)[:, family]
        loose_prior = np.maximum(loose_prior, tie_prior + np.log(_LEAST_LOOSE))
        real = logistic(safe + tie_prior - np.logaddexp(0, loose + loose_prior))
        real *= self.circles.own_share(pairs) * self.circles.stands_out(pairs)
        return np.maximum(1 - real, _DOUBT_BY_DAYS[np.minimum(pairs["days"], FEWEST_DAYS).astype(int)])


def _before_circles(scene: Scene, prior: np.ndarray, pairs: Pairs) -> np.ndarray:
    by_routine = pairs["ratio"] + prior[scene.classes.family(pairs["a"], pairs["b"])]
    return by_routine + scene.profiles.sparse * (sparse_log_odds(pairs) - by_routine)
