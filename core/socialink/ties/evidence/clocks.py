"""How finely a log's clock really ticks, and which of its times say nothing about who came together."""

import numpy as np

from socialink.ties.sweep import Reach, find_reach
from socialink.ties.visits import Visits

_CLOCK_STEPS = (5, 10, 20, 30, 60, 300, 600, 900, 1800, 3600)
_GAPS_READ = 500_000
_FEWEST_BATCHED = 20
# A step must hold for this share of the times. Past a minute, lessons that start on the hour would pass for
# rounding, and a coarse clock would waste the places that have a fine one.
_SHARE_NEEDED = {step: 0.1 if step <= 60 else 0.9 for step in _CLOCK_STEPS}
_SMALLEST_BULK, _SHORTEST_BLIND_STEP = 8, 300


def rounding_step(local: np.ndarray) -> int:
    """The coarsest step in seconds, such as 60, to which enough of the times were rounded."""
    seconds = np.bincount(local % 3600, minlength=3600)
    step = 1
    for coarser, wanted in _SHARE_NEEDED.items():
        on_step, on_coarser = seconds[::step].sum(), seconds[::coarser].sum()
        by_chance = on_step * step / coarser
        if on_coarser - by_chance > max(wanted * (on_step - by_chance), 4 * by_chance**0.5):
            step = coarser
    return step


def polling_steps(visits: Visits) -> np.ndarray:
    """For each place, the step at which it stamps visits in batches, as a Wi-Fi controller that polls does:
    many share a second, and hardly any follow another by less than the step."""
    rows = np.arange(0, len(visits) - 1, len(visits) // _GAPS_READ + 1)
    rows = rows[visits.place[rows] == visits.place[rows + 1]]
    gap = visits.time[rows + 1] - visits.time[rows]

    def count(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(visits.place[rows[chosen]], minlength=len(visits.places))

    batched = count(gap == 0)
    polls = batched >= np.maximum(0.1 * count(gap >= 0), _FEWEST_BATCHED)
    steps = np.ones(len(polls), np.int16)
    for step in _CLOCK_STEPS:
        steps[polls & (count((gap > 0) & (gap < 0.8 * step)) < 0.02 * batched)] = step
    return steps


def clock_step(visits: Visits) -> int:
    """Seconds within which the log cannot tell who came first."""
    steps, sizes = (
        polling_steps(visits),
        np.diff(np.searchsorted(visits.place, range(len(visits.places) + 1))),
    )
    # Places that are too coarse to set the clock are blind, and must not round it up to a minute either.
    fine = sizes * (steps < _SHORTEST_BLIND_STEP)
    polled = [
        step
        for step, wanted in _SHARE_NEEDED.items()
        if (fine if step < _SHORTEST_BLIND_STEP else sizes)[steps >= step].sum() > wanted * len(visits)
    ]
    return max([rounding_step(visits.local), *polled])


def blind_visits(visits: Visits, step: int, wide: Reach) -> np.ndarray:
    """Which visits were stamped in bulk, as in a nightly top-up of all cards, or by a much coarser clock."""
    steps = polling_steps(visits)
    blind = ((steps > step) & (steps >= _SHORTEST_BLIND_STEP))[visits.place]
    return blind | (step < _SHORTEST_BLIND_STEP) & _in_bulk(visits, wide)


def _in_bulk(visits: Visits, wide: Reach) -> np.ndarray:
    same = find_reach(visits, 0)
    at_once = same.high - same.low
    return (at_once >= _SMALLEST_BULK) & (2 * at_once > wide.high - wide.low)
