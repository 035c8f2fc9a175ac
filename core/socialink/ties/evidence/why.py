"""Why a pair is, or is not, a clear tie: its meetings against what chance predicts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.tables import DAY, CheckIns, Contacts, StudentList
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.ties.contacts import find_spells
from socialink.ties.evidence.checkins import weigh_pairs
from socialink.ties.evidence.ratios import logistic
from socialink.ties.evidence.routines import visits_of
from socialink.ties.evidence.verdicts import CLEAR, FEWEST_DAYS
from socialink.ties.evidence.weighing import weigh
from socialink.ties.pairs import Pairs, take
from socialink.ties.parameters import TieParameters
from socialink.ties.visits import find_visits

_NEVER = "{a} and {b} were never recorded together."
_ONCE = "{a} and {b} met once, which says little."
_MET = "{a} and {b} met {meetings:,} times on {days}, where chance would give {expected}"
_CLEAR = _MET + ": they are clearly together more than chance explains."
_TIMING = _MET + ", but they arrive at the same moment clearly more often than chance explains."
_CHANCE = _MET + ": crowds, habits and timetables are enough to explain it."
_TOO_FEW = _MET + ": that is too few days to call it a tie."
_UNSURE = _MET + ": that is more, but a shared routine, a friend in common or luck could explain it."


@dataclass(frozen=True, eq=False)
class Explanation:
    """One pair's evidence. Times are local.

    `meetings` has `time` and, for check-ins, `place`, `seconds_apart` and `company` (the probability that the
    two came together); for contacts, `seconds`. `chance` spreads the `expected` meetings over the moments
    at which they could have happened: `time`, `expected` and, for check-ins, `place`.
    """

    student_a: str
    student_b: str
    meetings: pd.DataFrame
    chance: pd.DataFrame
    strength: float = 0.0
    q_value: float = 1.0

    @property
    def expected(self) -> float:
        return float(self.chance["expected"].sum())

    @property
    def clear(self) -> bool:
        return self.q_value <= CLEAR

    @property
    def days(self) -> int:
        return self.meetings["time"].dt.normalize().nunique()

    def _by(self, met: pd.Series, could: pd.Series) -> pd.DataFrame:
        counts = {"meetings": met.value_counts(), "expected": self.chance["expected"].groupby(could).sum()}
        return pd.DataFrame(counts).fillna(0).astype({"meetings": int}).sort_index()

    def by_day(self) -> pd.DataFrame:
        """`day`, `meetings` and `expected`."""
        days = self._by(self.meetings["time"].dt.normalize(), self.chance["time"].dt.normalize())
        return days.rename_axis("day").reset_index()

    def by_place(self) -> pd.DataFrame:
        """`place`, `meetings` and `expected`, most meetings first. Contacts have no places, so no rows."""
        if "place" not in self.meetings:
            return pd.DataFrame(columns=["place", "meetings", "expected"])
        places = self._by(self.meetings["place"], self.chance["place"]).rename_axis("place")
        places = places[places.any(axis=1)]
        return places.sort_values(["meetings", "expected"], ascending=False, kind="stable").reset_index()

    def wording(self) -> tuple[str, dict[str, object]]:
        """The sentence as a template and its values, for translating."""
        count, expected = len(self.meetings), self.expected
        values = {
            "a": self.student_a,
            "b": self.student_b,
            "meetings": count,
            "days": f"{self.days:,} day" + "s" * (self.days != 1),
            "expected": f"about {expected:,.0f}" if expected >= 1 else "less than one",
        }
        ordinary = count <= expected + 1.5 * expected**0.5
        if self.clear:
            return _TIMING if ordinary and "place" in self.meetings else _CLEAR, values
        if count < 2:
            return (_NEVER, _ONCE)[count], values
        if ordinary:
            return _CHANCE, values
        return _TOO_FEW if self.days < FEWEST_DAYS and "place" in self.meetings else _UNSURE, values

    @property
    def sentence(self) -> str:
        template, values = self.wording()
        return template.format(**values)


def _clock(seconds: np.ndarray) -> np.ndarray:
    return np.floor(seconds).astype(np.int64).astype("datetime64[s]")


def _row(pairs: Pairs, a: int, b: int) -> Pairs:
    return take(pairs, np.flatnonzero((pairs["a"] == a) & (pairs["b"] == b)))


def _spread(expected: float, weight: np.ndarray) -> np.ndarray:
    return expected * weight / max(weight.sum(), 1e-300)


Found = tuple[pd.DataFrame, pd.DataFrame, Pairs]


def _in_checkins(
    log: CheckIns, a: int, b: int, gamma: float, students: StudentList | None, progress: Progress
) -> Found:
    visits = progress.reuse(find_visits, log, gamma)
    evidence = progress.reuse(weigh_pairs, visits, students)
    scene, model, first = evidence.scene, evidence.model, np.array([a])
    only_b = np.arange(len(visits.students)) == b
    row = _row(evidence.pairs, a, b)
    row = row if len(row["a"]) else evidence.others(first, only_b)

    batch = scene.batch(first, model.lags, model.near, only_b)
    mine, theirs = batch.own[batch.encounters.turn], batch.encounters.theirs
    apart = np.abs(visits.time[mine] - visits.time[theirs])
    met = (visits.student[theirs] == b) & (apart <= visits.window)
    later = np.maximum(mine, theirs)[met]
    meetings = {
        "time": _clock(visits.local[later]),
        "place": visits.places[visits.place[later]],
        "seconds_apart": apart[met],
        "company": weigh(scene, batch, model).company[met] * logistic(row["log_odds"]).sum(),
    }

    own, cell = visits_of(visits, first), scene.profiles.hours.of_visit
    their_visits = np.bincount(
        cell[visits_of(visits, np.array([b]))], minlength=len(scene.profiles.meeting_rate)
    )
    totals = {
        "a": first,
        "b": np.array([b]),
        "meetings": row["meetings"].sum(),
        "company": row["company"].sum(),
    }
    weight = (their_visits * scene.profiles.meeting_rate)[cell[own]]
    chance = {
        "time": _clock(visits.local[own]),
        "place": visits.places[visits.place[own]],
        "expected": _spread(evidence.expected(totals)[0], weight),
    }
    return pd.DataFrame(meetings), pd.DataFrame(chance), row


def _in_contacts(log: Contacts, a: int, b: int, students: StudentList | None, progress: Progress) -> Found:
    from socialink.ties.evidence.contacts import weigh_contacts

    spells = progress.reuse(find_spells, log)
    row = _row(progress.reuse(weigh_contacts, spells, students), a, b)
    met = (spells.a == a) & (spells.b == b)
    meetings = pd.DataFrame({"time": _clock(spells.local[met]), "seconds": spells.seconds[met]})
    # Chance can bring them together only on days when both are in contact with someone.
    with_a, with_b = ((spells.a == student) | (spells.b == student) for student in (a, b))
    day = spells.local // DAY
    moments = spells.local[(with_a & np.isin(day, day[with_b])) | (with_b & np.isin(day, day[with_a]))]
    chance = {"time": _clock(moments), "expected": _spread(row["expected"].sum(), np.ones(len(moments)))}
    return meetings, pd.DataFrame(chance), row


def explain_tie(
    log: CheckIns | Contacts,
    student_a: str,
    student_b: str,
    gamma: float = TieParameters().gamma,
    students: StudentList | None = None,
    progress: Progress = SILENT,
) -> Explanation:
    """A pair's meetings, over time and by place, against chance, with the evidence method's verdict.

    `gamma` is the meeting window in minutes. The model is fitted on the whole log, so pass a `progress` with
    a cache, as `Study` does, to explain many pairs.
    """
    names = student_a, student_b = str(student_a), str(student_b)
    if student_a == student_b:
        raise InputError("Choose two different students.")
    positions = log.people().get_indexer(pd.Index(names))
    if positions.min() < 0:
        raise InputError(f"Student {names[positions.argmin()]} has no records in this period.")
    a, b = sorted(positions)
    if isinstance(log, Contacts):
        meetings, chance, row = _in_contacts(log, a, b, students, progress)
    else:
        meetings, chance, row = _in_checkins(log, a, b, gamma, students, progress)
    meetings, chance = (
        each.sort_values("time", kind="stable", ignore_index=True) for each in (meetings, chance)
    )
    return Explanation(*names, meetings, chance, row["strength"].sum(), row["q_value"].min(initial=1))
