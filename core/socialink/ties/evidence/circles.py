"""What a student's likely ties say about their other pairs: friends in common, guests and troops."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from socialink.arrays import ranks_within, steps_within
from socialink.ties.evidence.ratios import logistic
from socialink.ties.pairs import Pairs, keys_of, look_up

_LIKELY = 0.05
# Only a student's likeliest ties link up their other ties, which bounds the work around a hub.
_LINKS_EACH = 30
# A pair whose company is below this share of what both have with one third student is that student's guests:
# the first share where friends invite each other now and then, the second where whole circles go together.
_GUESTS_BELOW = 0.64, 0.33
# With more companions than this, all about as close, a student is in a troop. A tie must stand above it.
_LARGEST_CIRCLE, _ABOVE_TROOP = 11, 3.0


@dataclass(frozen=True, eq=False)
class Circles:
    """Sums over likely ties. `shared` and `through` have one entry for each of `keys`."""

    degree: np.ndarray
    # Each student's company with their first likely tie beyond the largest circle, if they have so many.
    outer: np.ndarray
    links: np.ndarray
    link_probability: np.ndarray
    keys: np.ndarray
    # The expected number of ties in common, and the most company that both have with one third student.
    shared: np.ndarray
    through: np.ndarray

    @classmethod
    def of(cls, pairs: Pairs, probability: np.ndarray, sizes: np.ndarray) -> Self:
        """From each pair's `probability` of being a tie, and each student's number of visits."""
        likely = np.flatnonzero(probability > _LIKELY)
        a, b = pairs["a"][likely], pairs["b"][likely]
        hub, spoke, chance = np.r_[a, b], np.r_[b, a], np.tile(probability[likely], 2)
        company = chance * np.tile(pairs["company"][likely], 2)
        rank = ranks_within(hub, company)
        outer = np.bincount(hub, company * (rank == _LARGEST_CIRCLE), len(sizes))
        order = np.lexsort((rank, hub))
        order = order[rank[order] < _LINKS_EACH]
        # Each link is paired with the links of its hub that rank before it.
        before = rank[order]
        later = np.repeat(np.arange(len(order)), before)
        earlier = later - 1 - steps_within(before)
        one, other = order[later], order[earlier]
        keys, wedge = np.unique(keys_of(spoke[one], spoke[other]), return_inverse=True)
        # In the hub's place, a student who swipes less would be seen less.
        swipes = np.minimum(sizes[spoke] / sizes[hub], 1.3)
        through = np.zeros(len(keys))
        np.maximum.at(through, wedge, np.minimum(company[one] * swipes[other], company[other] * swipes[one]))
        shared = np.bincount(wedge, chance[one] * chance[other], len(keys))
        degree = np.bincount(hub, chance, len(sizes))
        return cls(degree, outer, keys_of(a, b), probability[likely], keys, shared, through)

    def in_common(self, pairs: Pairs) -> np.ndarray:
        return look_up(self.keys, self.shared, keys_of(pairs["a"], pairs["b"]))

    def elsewhere(self, pairs: Pairs, in_common: np.ndarray) -> np.ndarray:
        """Σ ln(1 + ties) over the two students, without their own tie and those in common."""
        own = look_up(self.links, self.link_probability, keys_of(pairs["a"], pairs["b"]))
        of_a, of_b = (np.maximum(self.degree[pairs[end]] - own - in_common, 0) for end in "ab")
        return np.log1p(of_a) + np.log1p(of_b)

    def own_share(self, pairs: Pairs, closed: float) -> np.ndarray:
        """The probability that a pair is together for its own sake, not only as a third student's guests."""
        through = look_up(self.keys, self.through, keys_of(pairs["a"], pairs["b"]))
        bar = np.interp(closed, (0, 1), np.log(_GUESTS_BELOW))
        return logistic(5 * (np.log((pairs["company"] + 1) / (through + 1)) - bar))

    def stands_out(self, pairs: Pairs) -> np.ndarray:
        """The probability that a pair is more than two members of a troop, such as a team that lines up."""
        troop = np.minimum(self.outer[pairs["a"]], self.outer[pairs["b"]])
        return logistic(6 * np.log((pairs["company"] + 1e-9) / (_ABOVE_TROOP * troop + 1e-9)))
