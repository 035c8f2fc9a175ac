"""Whether each student has regular company, and whether the log would have shown it."""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc

from socialink.students.company import Company, Hints, totals

# Company as a share of regular company: below the first it is little, and from the second it counts.
_LITTLE, _ENOUGH = 0.4, 0.5
_FEWEST_OUTINGS = 3
# The share of outings that a log is taken to catch: both must swipe, and close in time.
_CAUGHT = 0.85
# One meeting with someone who seldom uses the card stands for at most this many.
_MOST_STOOD_FOR = 15
_STEPS = 40
# For contacts: shares of the typical student's time in contact.
_LITTLE_CONTACT, _ENOUGH_CONTACT = 0.15, 0.25
_FEWEST_MINUTES = 20


class Regularity(NamedTuple):
    """`doubt` is the chance that a student has regular company even if `little` of it was seen."""

    connected: np.ndarray
    little: np.ndarray
    doubt: np.ndarray
    short: bool


def _hinted(hints: Hints, records: np.ndarray, typical: float) -> np.ndarray:
    """The visits in company that each student's unclear ties probably give."""
    stands_for = np.clip(typical / np.maximum(records[hints.pairs[:, ::-1]], 1), 1, _MOST_STOOD_FOR)
    each = (hints.probability * hints.together)[:, None] * stands_for
    return np.bincount(hints.pairs.ravel(), each.ravel(), len(records))


def _regular_for(records: np.ndarray, typical: float, regular: float) -> np.ndarray:
    """The visits in company that regular company would leave among a student's `records`.

    Fewer records may mean fewer outings or fewer swipes. The log cannot tell which, so this goes halfway.
    """
    return regular * np.sqrt(np.minimum(records / typical, 1))


def _needed(company: Company, hints: Hints, little: float) -> float:
    """How many visits in company it takes here before any shows, judging by the pairs that only just do."""
    clear = totals(company.together.value)
    credited = np.maximum(np.append(clear, hints.probability * hints.together), 1e-9)
    marginal = np.argsort(np.abs(np.log(credited / little)), kind="stable")[
        : 10 + len(company.students) // 100
    ]
    for_a_pair = np.median(np.append(clear, hints.together)[marginal])
    closest, accompanied = np.zeros(len(company.students)), totals(company.accompanied.value)
    np.maximum.at(closest, company.pairs, clear[:, None])
    with_closest = np.median(np.append(closest[accompanied > 0] / accompanied[accompanied > 0], 1))
    return max(for_a_pair, 2) / np.clip(with_closest, 0.3, 1)


def _missed(records: np.ndarray, shares: np.ndarray, needed: float, regular: float) -> np.ndarray:
    """For each amount of `records`: how many students would have regular company and show none in it.

    `shares` are those of the students whose company shows. The ones who only just show tell how many more
    have a little less; such a student is missed when their visits in company, a Poisson count, fall short.
    """
    typical = np.median(records)
    surely_shows = min(2 * needed / typical, 0.5)
    students, edges = np.histogram(shares, 4 * _STEPS, (0, 4 * surely_shows))
    just_below, just_above = students[_STEPS // 2 : _STEPS].mean(), students[_STEPS : 2 * _STEPS].mean()
    # About a fifth of those just below are themselves missed.
    crowd = np.append(np.full(_STEPS, max(just_below / 0.8, just_above, 1 / _STEPS)), students[_STEPS:])
    amounts, which = np.unique(records, return_inverse=True)
    visits = np.outer(amounts, (edges[1:] + edges[:-1]) / 2)
    is_regular = visits >= _regular_for(amounts, typical, regular)[:, None]
    return (crowd * is_regular * gammaincc(needed, visits)).sum(axis=1)[which]


def in_visits(company: Company, hints: Hints, enough: np.ndarray, regular_days: float) -> Regularity:
    """Regular company is an outing once in `regular_days`. Those with `enough` records set the scale."""
    records, accompanied = totals(company.seen), np.maximum(totals(company.accompanied.value), 0)
    typical = np.median(records[enough]) if enough.any() else 1.0
    regular = _CAUGHT * len(company.days) / regular_days
    own_regular = _regular_for(np.maximum(records, 1), typical, regular)
    likely = accompanied + _hinted(hints, records, typical)
    little, doubt = likely < _LITTLE * own_regular, np.ones(len(records))
    if enough.any() and len(company.pairs):
        shows = enough & ~little
        needed = _needed(company, hints, _LITTLE * regular)
        missed = _missed(records[enough], likely[shows] / records[shows], needed, regular)
        # Missed students trail off from those near the line, so they cannot far outnumber them.
        to_line = (likely / (_LITTLE * own_regular))[enough]
        near_line = np.count_nonzero((to_line >= 1 / 4) & (to_line < 2)) + 0.5
        missed *= near_line / max(missed.mean(), near_line)
        doubt[enough] = missed / (missed + max(little[enough].sum() - missed.mean(), 0.5))
    connected = accompanied >= np.maximum(_ENOUGH * own_regular, _FEWEST_OUTINGS)
    return Regularity(connected, little, doubt, len(company.days) < 2 * regular_days)


def in_contacts(company: Company, share: np.ndarray, enough: np.ndarray) -> Regularity:
    """Sensors see company directly, so each `share` of time in contact is set against the typical one."""
    minutes, typical = totals(company.seen), np.median(share[enough]) if enough.any() else 0.0
    untied = np.bincount(company.pairs.ravel(), minlength=len(share)) == 0
    return Regularity(
        (share >= _ENOUGH_CONTACT * typical) & (typical > 0),
        (share < _LITTLE_CONTACT * typical) & untied,
        (minutes < _FEWEST_MINUTES).astype(float),
        company.sessions < 2,
    )
