"""A log made ready for weighing: its visits, routines and classes, in batches of students."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from socialink.arrays import batch_cuts
from socialink.data.tables import StudentList
from socialink.progress import Progress
from socialink.ties.evidence.classes import Classes
from socialink.ties.evidence.clocks import blind_visits
from socialink.ties.evidence.encounters import Encounters, gather
from socialink.ties.evidence.lags import Lags
from socialink.ties.evidence.profiles import Profiles
from socialink.ties.evidence.routines import Routines, count_days, find_routines, visits_of
from socialink.ties.sweep import Reach, check_limits, find_reach, visits_seen
from socialink.ties.visits import Visits, find_cells

_BATCH_VISITS_SEEN = 3_000_000
# The model is fitted on evenly spaced students who make at least this many visits, and this share of all.
_SAMPLE_VISITS, _SAMPLE_SHARE, _SAMPLE_STUDENTS = 50_000, 0.015, 60
_CANDIDATES_EACH, _CANDIDATES_IN_ALL = 32, 30_000
_USUAL_COMPANY = 0.1


def _in_order_of_visits(visits: Visits) -> np.ndarray:
    """The students by their number of visits, then by those visits' times, so that ids decide nothing."""
    times = np.bincount(visits.student, visits.time, len(visits.students))
    return np.lexsort((times, np.diff(visits.student_start)))


@dataclass(frozen=True, eq=False)
class Batch:
    """The encounters of some students. `own` lists their visits, so `own[encounters.turn]` is a's visit."""

    encounters: Encounters
    own: np.ndarray


@dataclass(frozen=True, eq=False)
class Scene:
    visits: Visits
    classes: Classes
    first_guess: Lags
    routines: Routines
    profiles: Profiles
    wide: Reach
    # Per visit: its time in ticks, and half the log-odds that a neighbour at an ordinary lag is company.
    tick: np.ndarray
    surprise: np.ndarray
    # Per visit: whether its time says nothing about who came together.
    blind: np.ndarray
    # Per student: their visits, and the visits that those have within the wide window.
    sizes: np.ndarray
    seen: np.ndarray
    sample: np.ndarray

    @classmethod
    def of(cls, visits: Visits, students: StudentList | None, progress: Progress) -> Self:
        lags = Lags.first_guess(visits)
        wide = find_reach(visits, lags.wide * lags.step, progress)
        seen = visits_seen(visits, wide)
        check_limits(visits, seen)
        sizes = np.diff(visits.student_start)
        order = _in_order_of_visits(visits)
        present = order[sizes[order] > 0]
        spacing = min(len(visits) / _SAMPLE_VISITS, 1 / _SAMPLE_SHARE, len(present) / _SAMPLE_STUDENTS)
        sample = present[:: max(int(spacing), 1)]
        hours, days = progress.reuse(find_cells, visits, 60.0), count_days(visits)
        # The last two use one core each, so they run beside the first.
        steps: list[Callable[[], Any]] = [
            lambda: find_routines(visits, wide, hours, lags, sample, days, progress),
            lambda: Profiles.of(visits, hours, days, progress),
            lambda: blind_visits(visits, lags.step, wide),
        ]
        routines, profiles, blind = progress.map("Learning routines", lambda step: step(), steps)
        surprise = np.log(_USUAL_COMPANY / (routines.chance * np.maximum(routines.rush, 1))) / 2
        surprise[blind] = -np.inf
        # Only differences between neighbours are used, so wrapping round does no harm.
        tick = (visits.time // lags.step).astype(np.int32)
        classes = Classes.of(visits.students, students, order)
        by_visit = wide, tick, surprise, blind
        return cls(visits, classes, lags, routines, profiles, *by_visit, sizes, seen, sample)

    def split(self, students: np.ndarray, parts: int = 1) -> list[np.ndarray]:
        """`students` in runs that are quick to weigh. Ask for more `parts` to weigh all their pairs."""
        work = self.seen[students] + 30 * self.sizes[students]
        return np.split(students, batch_cuts(work.cumsum() * parts, _BATCH_VISITS_SEEN))

    def batch(self, students: np.ndarray, lags: Lags, near: Reach, also: np.ndarray | None = None) -> Batch:
        """The encounters of `students` with their candidates, found within `near`, and with `also`."""
        visits, everyone = self.visits, len(self.sizes)
        found = gather(
            students,
            self.seen[students],
            max(_CANDIDATES_EACH, min(_CANDIDATES_IN_ALL // everyone, everyone)),
            np.zeros(everyone, bool) if also is None else also,
            *(self.classes.order, self.classes.span),
            *(visits.student, self.tick, visits.by_student, visits.student_start),
            *(self.wide.low, self.wide.high, near.low, near.high),
            self.surprise,
            np.log(lags.tight + 1e-9),
        )
        # Copies, because the kernel's arrays are views of room for everyone who was seen.
        encounters = Encounters(*(each.copy() for each in found))
        own = visits_of(visits, students)
        encounters.lag[self.blind[own][encounters.turn]] = lags.wide + 1
        return Batch(encounters, own)
