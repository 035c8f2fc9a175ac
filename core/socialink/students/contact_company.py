"""Company in face-to-face contacts, where being together needs no test."""

import numpy as np
import pandas as pd

from socialink.data.tables import Contacts, Positions, Sightings
from socialink.progress import SILENT, Progress
from socialink.students.company import Company, by_day, number_days, pair_codes, tally
from socialink.ties.contacts import find_spells
from socialink.ties.result import Ties

# With no contact anywhere for this long, the break or the school day is over.
_SESSION_GAP = 1800
# A tag that is not heard for this long is taken to be off.
_SILENCE = 300


def _sessions(start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """When each stretch of recording opens and closes."""
    order = np.argsort(start)
    start, reached = start[order], np.maximum.accumulate(end[order])
    first = np.flatnonzero(start > np.append(-np.inf, reached)[:-1] + _SESSION_GAP)
    return start[first], reached[np.append(first, len(start))[1:] - 1]


def _new_time(owner: np.ndarray, start: np.ndarray, end: np.ndarray, bridged: float) -> np.ndarray:
    """The seconds that each interval adds to its owner's earlier ones, with gaps up to `bridged` filled."""
    order = np.lexsort([end, start, owner])
    owner, start, end = owner[order], start[order], end[order]
    reached = np.roll(pd.Series(end).groupby(owner).cummax().to_numpy(), 1)
    follows = (np.diff(owner, prepend=-1) == 0) & (start - reached <= bridged)
    added = np.empty(len(order))
    added[order] = np.maximum(end - np.where(follows, reached, start), 0)
    return added


def contact_company(
    log: Contacts, ties: Ties, heard: Sightings | Positions | None = None, progress: Progress = SILENT
) -> Company:
    """Minutes present and minutes in contact with anyone.

    A student is present while their tag is `heard`. With no such record, they are present from their first
    to their last contact of a break or school day.
    """
    progress.report("Adding up company")
    spells = progress.reuse(find_spells, log)
    students = spells.students if heard is None else spells.students.union(heard.people())
    position = students.get_indexer(spells.students)
    who, start = position[np.append(spells.a, spells.b)], np.tile(spells.start, 2)
    end, sides = start + np.tile(spells.seconds, 2), len(start)
    local = np.tile(spells.local, 2)
    opens, closes = _sessions(start, end)
    if heard is not None and sides:
        time = heard.frame["time"].to_numpy()
        during = time <= np.append(closes, -np.inf)[np.searchsorted(opens, time, "right") - 1]
        who = np.append(who, students.get_indexer(heard.names("student"))[heard.codes("student")[during]])
        start, end = np.append(start, time[during]), np.append(end, time[during])
        local = np.append(local, heard.frame["local"].to_numpy()[during])
    session = np.searchsorted(opens, start, "right") - 1
    days, day = number_days(local)
    shape = len(students), len(days)
    progress.check()
    owner = who * len(opens) + session
    present = _new_time(owner, start, end, np.inf if heard is None else _SILENCE) / 60
    in_contact = _new_time(owner[:sides], start[:sides], end[:sides], 0) / 60

    pairs = students.get_indexer(ties.students)[pair_codes(ties.table())]
    keys = pd.Index(pairs[:, 0] * len(students) + pairs[:, 1])
    pair = keys.get_indexer(position[spells.a] * len(students) + position[spells.b])
    tied = np.flatnonzero(pair >= 0)
    return Company(
        students,
        ties,
        "minutes",
        days,
        by_day(who, day, present, shape),
        tally(who[:sides], day[:sides], in_contact, shape),
        pairs,
        tally(pair[tied], day[tied], spells.seconds[tied] / 60, (len(pairs), len(days))),
        sessions=len(opens),
        heard=heard is not None,
    )
