"""The published scores that have a meaning for face-to-face contacts, which have no place."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.arrays import run_starts, sorted_rows
from socialink.data.tables import Contacts, pair_positions
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.ties.pairs import as_ties
from socialink.ties.parameters import METHODS, TieParameters
from socialink.ties.result import Ties
from socialink.ties.shortlist import Among, Shortlist

CONTACT_METHODS = ("evidence", "lte", "count")
# Sensors report at most this far apart; a longer usual step means that rows are separate events.
_LONGEST_TICK_MS = 300_000


@dataclass(frozen=True, eq=False)
class Spells:
    """Unbroken stretches of contact, sorted by pair (`a` < `b`, positions in `students`), then by time."""

    students: pd.Index
    a: np.ndarray
    b: np.ndarray
    start: np.ndarray
    local: np.ndarray
    seconds: np.ndarray


def find_spells(log: Contacts, progress: Progress = SILENT) -> Spells:
    """Merge each pair's touching, overlapping and mirrored contacts.

    A contact with no duration lasts one tick of the sensors: the commonest step between a pair's rows.
    """
    progress.report("Joining contacts")
    students = log.people()
    ends = pair_positions(log.frame, students)
    rows = ends[0] != ends[1]
    pair = (np.minimum(*ends) * len(students) + np.maximum(*ends))[rows]
    # Whole milliseconds, so that contacts which touch are not parted by rounding.
    times, instants = pd.factorize(
        np.rint(log.frame["time"].to_numpy()[rows] * 1000).astype(np.int64), sort=True
    )
    offsets = np.full(len(instants), -np.inf)
    np.maximum.at(offsets, times, (log.frame["local"] - log.frame["time"]).to_numpy()[rows])
    length = log.frame["duration"].to_numpy()[rows] * 1000 if "duration" in log else np.zeros(len(pair))
    lengths, known = pd.factorize(np.rint(np.where(np.isfinite(length), length, 0)).astype(np.int64))
    pair, times, lengths = sorted_rows(pair, times, lengths)
    progress.check()
    start, length = instants[times], known[lengths]
    new_pair = run_starts(pair)
    steps = np.diff(start)[~new_pair[1:]]
    usual = pd.Series(steps[(steps > 0) & (steps <= _LONGEST_TICK_MS)]).mode()
    end = start + np.where(length > 0, length, usual.iloc[0] if len(usual) else 1000)
    reached = pd.Series(end).groupby(new_pair.cumsum()).cummax().to_numpy()
    first = np.flatnonzero(new_pair | (start > np.roll(reached, 1)))
    last = np.append(first, len(pair))[1:] - 1
    a, b = (side.astype(np.int32) for side in np.divmod(pair[first], max(len(students), 1)))
    begins = start[first] / 1000
    return Spells(
        students, a, b, begins, begins + offsets[times[first]], (reached[last] - start[first]) / 1000
    )


def contact_ties(
    log: Contacts, parameters: TieParameters, progress: Progress = SILENT, among: Among = ()
) -> Ties:
    """Score contacts by `count` (seconds of contact) or `lte` (spells, discounted when close together)."""
    if parameters.method not in CONTACT_METHODS:
        raise InputError(
            f"{METHODS[parameters.method]} needs places, and face-to-face contacts have none. "
            f"Choose one of these methods: {', '.join(CONTACT_METHODS)}."
        )
    spells = progress.reuse(find_spells, log)
    new_pair = run_starts(spells.a, spells.b)
    weight = spells.seconds
    if parameters.method == "lte":
        gap = np.diff(spells.start, prepend=0)
        full = parameters.full_gap
        full_gap = gap[~new_pair].max(initial=1e-3) if isinstance(full, str) else full * 3600
        weight = np.where(new_pair, 1, np.minimum(gap / full_gap, 1))
    first = np.flatnonzero(new_pair)
    shortlist = Shortlist(spells.students, "strength", everything=parameters.all_pairs, among=among)
    totals = {"strength": np.add.reduceat(weight, first), "meetings": np.diff(first, append=len(weight))}
    shortlist.offer({"a": spells.a[first], "b": spells.b[first], **totals})
    return as_ties(parameters.method, spells.students, shortlist.pairs())
