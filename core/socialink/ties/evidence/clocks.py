"""How finely a log's clock really ticks."""

import numpy as np

from socialink.ties.visits import Visits

_CLOCK_STEPS = (5, 10, 20, 30, 60, 300, 600, 900, 1800, 3600)
_GAPS_READ = 500_000
_FEWEST_BATCHED = 20


def rounding_step(local: np.ndarray) -> int:
    """The coarsest step in seconds, such as 60, to which a tenth or more of the times were rounded."""
    seconds = np.bincount(local % 3600, minlength=3600)
    step = 1
    for coarser in _CLOCK_STEPS:
        on_step, on_coarser = seconds[::step].sum(), seconds[::coarser].sum()
        by_chance = on_step * step / coarser
        # Past a minute, lessons that start on the hour would pass for rounding.
        wanted = 0.1 if coarser <= 60 else 0.9
        if on_coarser - by_chance > max(wanted * (on_step - by_chance), 4 * by_chance**0.5):
            step = coarser
    return step


def polling_step(place: np.ndarray, time: np.ndarray) -> int:
    """The coarsest step at which places with a tenth of the visits stamp them in batches, as a Wi-Fi
    controller that polls does: many share a second, and hardly any come sooner than the step after another.

    The visits are sorted by place, then time.
    """
    rows = np.arange(0, len(time) - 1, len(time) // _GAPS_READ + 1)
    rows = rows[place[rows] == place[rows + 1]]
    place, gap = place[rows], time[rows + 1] - time[rows]
    visits, batched = np.bincount(place), np.bincount(place, gap == 0)
    polls, step = batched >= np.maximum(0.1 * visits, _FEWEST_BATCHED), 1
    for coarser in _CLOCK_STEPS:
        polls &= np.bincount(place, (gap > 0) & (gap < 0.8 * coarser)) < 0.02 * batched
        if visits[polls].sum() > 0.1 * len(rows):
            step = coarser
    return step


def clock_step(visits: Visits) -> int:
    """Seconds within which the log cannot tell who came first."""
    return max(rounding_step(visits.local), polling_step(visits.place, visits.time))
