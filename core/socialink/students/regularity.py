"""Whether each student has regular company, and whether the log would have shown it."""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc

from socialink.students.company import Company, Hints, totals

# Company as a share of regular company: below the first it is little, and from the second it counts.
_LITTLE, _ENOUGH = 0.4, 0.5
_FEWEST_OUTINGS = 3
# A tie takes meetings on three days, and in a crowd, more. A log with only strong ties suggests too many.
_FEWEST_TO_SHOW, _MOST_TO_SHOW = 4, 15
_ALL_CHANCE = 0.02
# A log usually has to be long enough for this many regular outings.
OUTINGS_WANTED = 8
# The share of outings that a log is taken to catch: both must swipe, and close in time.
_CAUGHT = 0.85
# One meeting with someone who seldom uses the card stands for at most this many.
_MOST_STOOD_FOR = 15
_STEPS = 40
# For contacts: shares of the typical student's time in contact. With no clear tie, enough is twice as much.
_LITTLE_CONTACT, _ENOUGH_CONTACT = 0.15, 0.25
_FEWEST_MINUTES, _FEWEST_SESSIONS = 20, 2


class Regularity(NamedTuple):
    """`doubt` is the chance that a student has regular company even if `little` of it was seen.

    `length` is the log's, as a share of what it usually takes to show that someone is alone.
    """

    connected: np.ndarray
    little: np.ndarray
    doubt: np.ndarray
    length: float
    # For contacts: little company, but with a clear tie.
    little_but_tied: np.ndarray | bool = False


def _uncounted(company: Company, hints: Hints, records: np.ndarray, typical: float) -> np.ndarray:
    """Probable further visits in company: with unclear ties, and when a companion did not swipe."""

    def added(pairs: np.ndarray, together: np.ndarray, counted: int) -> np.ndarray:
        stands_for = np.clip(typical / np.maximum(records[pairs[:, ::-1]], 1), 1, _MOST_STOOD_FOR)
        return np.bincount(pairs.ravel(), (together[:, None] * (stands_for - counted)).ravel(), len(records))

    clear = np.maximum(totals(company.together.value), 0)
    return added(hints.pairs, hints.probability * hints.together, 0) + added(company.pairs, clear, 1)


def _regular_for(records: np.ndarray, typical: float, regular: float) -> np.ndarray:
    """The visits in company that regular company would leave among a student's `records`.

    Fewer records may mean fewer outings or fewer swipes. The log cannot tell which, so this goes halfway.
    """
    return regular * np.sqrt(np.minimum(records / typical, 1))


def _needed(company: Company, hints: Hints, little: float) -> float:
    """How many visits in company it takes here before any shows, judging by the pairs that only just do."""
    clear = totals(company.together.value)
    credited = np.maximum(np.append(clear, hints.probability * hints.together), 1e-9)
    count = min(1 + len(clear) // 10, 10) + len(company.students) // 100
    marginal = np.argsort(np.abs(np.log(credited / little)), kind="stable")[:count]
    for_a_pair = min(np.median(np.append(clear, hints.together)[marginal]), np.quantile(clear, 0.1))
    # Company spread over several friends takes more visits. Those with the least resemble the missed.
    closest, accompanied = np.zeros(len(company.students)), totals(company.accompanied.value)
    np.maximum.at(closest, company.pairs, clear[:, None])
    tied = np.flatnonzero(accompanied > 0)
    least = tied[np.argsort(accompanied[tied], kind="stable")[: len(tied) // 2 + 1]]
    with_closest = np.median(np.append(closest[least] / accompanied[least], 1))
    return np.clip(for_a_pair, _FEWEST_TO_SHOW, _MOST_TO_SHOW) / np.clip(with_closest, 0.3, 1)


def _missed(records: np.ndarray, shares: np.ndarray, needed: float, regular: float) -> np.ndarray:
    """For each amount of `records`: how many students would have regular company and show none in it.

    `shares` are those of the students whose company shows. The ones who only just show tell how many more
    have a little less; such a student is missed when their visits in company, a Poisson count, fall short.
    """
    typical = np.median(records)
    surely_shows = min(2 * needed / typical, 0.5)
    students, edges = np.histogram(shares, 4 * _STEPS, (0, 4 * surely_shows))
    # About a fifth of those just below are themselves missed.
    students = students.astype(float)
    students[:_STEPS] = max(students[_STEPS // 2 : _STEPS].mean() / 0.8, 0.5 / _STEPS)
    amounts, which = np.unique(records, return_inverse=True)
    share = (edges[1:] + edges[:-1]) / 2
    visits = np.outer(amounts, share)
    # Few records may only mean few swipes, so a share is regular if it would be in a typical student.
    is_regular = np.outer(np.maximum(amounts, typical), share) >= regular
    return (students * is_regular * gammaincc(needed, visits)).sum(axis=1)[which]


def _surely_tied(company: Company) -> np.ndarray:
    """Whether a student's clear ties are unlikely to be all chance. One doubtful tie is not enough."""
    doubt = np.ones(len(company.students))
    # A q-value is a mean over surer ties too, so a tie's own doubt can be four times as large.
    np.multiply.at(doubt, company.pairs, 4 * company.ties.table()["q_value"].to_numpy()[:, None])
    return doubt <= _ALL_CHANCE


def in_visits(company: Company, hints: Hints, enough: np.ndarray, regular_days: float) -> Regularity:
    """Regular company is an outing once in `regular_days`. Those with `enough` records set the scale."""
    records, accompanied = totals(company.seen), np.maximum(totals(company.accompanied.value), 0)
    typical = np.median(records[enough]) if enough.any() else 1.0
    regular = _CAUGHT * len(company.days) / regular_days
    own_regular = _regular_for(np.maximum(records, 1), typical, regular)
    likely = accompanied + _uncounted(company, hints, records, typical)
    little, doubt = likely < _LITTLE * own_regular, np.ones(len(records))
    if enough.any() and len(company.pairs):
        shows = enough & ~little
        needed = _needed(company, hints, _LITTLE * regular)
        missed = _missed(records[enough], likely[shows] / records[shows], needed, regular)
        if regular >= 2 * _FEWEST_TO_SHOW:
            # Missed students trail off from those near the line, so they cannot far outnumber them.
            to_line = (likely / (_LITTLE * own_regular))[enough]
            near_line = np.count_nonzero((to_line >= 0.75) & (to_line < 2)) + 0.05
            missed *= near_line / max(np.median(missed), near_line)
        doubt[enough] = missed / (missed + max(little[enough].sum() - np.median(missed), 0.5))
    wanted = np.maximum(_ENOUGH * own_regular, _FEWEST_OUTINGS) * np.where(_surely_tied(company), 1, 2)
    return Regularity(
        accompanied >= wanted, little, doubt, len(company.days) / (OUTINGS_WANTED * regular_days)
    )


def in_contacts(company: Company, share: np.ndarray, enough: np.ndarray) -> Regularity:
    """Sensors see company directly, so each `share` of time in contact is set against the typical one."""
    minutes, typical = totals(company.seen), np.median(share[enough]) if enough.any() else 0.0
    untied = np.bincount(company.pairs.ravel(), minlength=len(share)) == 0
    little = share < _LITTLE_CONTACT * typical
    return Regularity(
        (share >= _ENOUGH_CONTACT * typical * np.where(untied, 2, 1)) & (typical > 0),
        little & untied,
        (minutes < _FEWEST_MINUTES).astype(float),
        float(company.sessions >= _FEWEST_SESSIONS),
        little & ~untied,
    )
