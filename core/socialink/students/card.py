"""One student: their clear ties and why, their usual places and times, and their weeks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.tables import DAY, CheckIns, Contacts
from socialink.progress import SILENT, Progress
from socialink.students.company import Company, pooled
from socialink.students.trails import find_touches, find_trails
from socialink.ties.contacts import find_spells
from socialink.ties.result import Ties
from socialink.ties.visits import find_visits

_HOUR = 3600
# Day 0, the first of January 1970, was a Thursday.
_THURSDAY = 3
_DAILY_UP_TO = 21
_NEAREST = 5


@dataclass(frozen=True, eq=False)
class Card:
    """`ties` has a row per clear tie, strongest first; `links` pairs up rows that are tied to each other.

    `nearest` lists the strongest pairs that are not clear. `weeks` is indexed by Monday, or by day if
    `daily`, and holds `records` and `in_company`; `weekly_ties` has a row per tie and a column per week.
    `places` (empty for contacts) has the same columns as `weeks`, most visited first. `hours` counts visits
    or minutes of contact by weekday, Monday first, and hour.
    """

    student: str
    ties: pd.DataFrame
    links: np.ndarray
    nearest: pd.DataFrame
    daily: bool
    weeks: pd.DataFrame
    weekly_ties: np.ndarray
    places: pd.DataFrame
    hours: np.ndarray


def _by_weekday_and_hour(local: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    hour = (local // _HOUR).astype(np.int64) + 24 * _THURSDAY
    return np.bincount(hour % (7 * 24), weights, 7 * 24).reshape(7, 24)


def _usual(tie: np.ndarray, local: np.ndarray, place: pd.Index | None, count: int) -> pd.DataFrame:
    """For each tie: its commonest place and hour, and the number of places and days that it was seen on."""
    met = pd.DataFrame({"tie": tie, "day": local // DAY, "usual_hour": (local % DAY // _HOUR).astype(int)})
    spot = ["usual_hour"]
    if place is not None:
        met["usual_place"], spot = place, ["usual_place", *spot]
    usual = met.groupby(["tie", *spot]).size().sort_values(ascending=False, kind="stable").reset_index()
    table = usual.drop_duplicates("tie").set_index("tie")[spot]
    if place is not None:
        table["places"] = met.groupby("tie")["usual_place"].nunique()
    table["days"] = met.groupby("tie")["day"].nunique()
    table["last_day"] = pd.to_datetime(met.groupby("tie")["day"].max(), unit="D")
    return table.reindex(range(count))


def _from_checkins(
    log: CheckIns, gamma: float, close: int, me: int, others: np.ndarray, progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    visits = progress.reuse(find_visits, log, gamma)
    trails = progress.reuse(find_trails, visits)
    own = trails.of(me) if me >= 0 else slice(0, 0)
    touches = find_touches(trails, np.full(len(others), me), others, close)
    where = visits.places[trails.place[touches.mine]]
    counts = {
        name: np.bincount(trails.place[rows], minlength=len(visits.places))
        for name, rows in (("records", own), ("in_company", np.unique(touches.mine)))
    }
    places = pd.DataFrame({"place": visits.places, **counts})
    return (
        _usual(touches.pair, trails.local[touches.mine], where, len(others)),
        places[counts["records"] > 0].sort_values(
            "records", ascending=False, kind="stable", ignore_index=True
        ),
        _by_weekday_and_hour(trails.local[own]),
    )


def _from_contacts(
    log: Contacts, me: int, others: np.ndarray, progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    spells = progress.reuse(find_spells, log)
    own = np.flatnonzero((spells.a == me) | (spells.b == me))
    tie = pd.Index(others).get_indexer(spells.a[own] + spells.b[own] - me)
    return (
        _usual(tie[tie >= 0], spells.local[own][tie >= 0], None, len(others)),
        pd.DataFrame(columns=["place", "records", "in_company"]),
        _by_weekday_and_hour(spells.local[own], spells.seconds[own] / 60),
    )


def _pairs_of(ties: Ties, me: int) -> pd.DataFrame:
    """One student's pairs, with the `other` student's position and their id under `with`."""
    a, b = (ties.pairs[end].cat.codes.to_numpy() for end in ("student_a", "student_b"))
    rows = np.flatnonzero((a == me) | (b == me))
    other = np.where(a[rows] == me, b[rows], a[rows]).astype(int)
    table = ties.pairs.iloc[rows][["strength", "meetings", "expected", "q_value", "clear"]].assign(
        other=other
    )
    table.insert(0, "with", ties.students[other])
    return table.reset_index(drop=True)


def make_card(
    log: CheckIns | Contacts, gamma: float, company: Company, student: str, progress: Progress = SILENT
) -> Card:
    """The card of `student`, from the `company` found in `log`. It is empty if they have no record."""
    me = int(company.ties.students.get_indexer([student])[0])
    pairs = _pairs_of(company.ties, me)
    clear, others = pairs.pop("clear").to_numpy(), pairs.pop("other").to_numpy()
    if isinstance(log, CheckIns):
        usual, places, hours = _from_checkins(log, gamma, company.close, me, others[clear], progress)
    else:
        usual, places, hours = _from_contacts(log, me, others[clear], progress)
    ties = pairs[clear].reset_index(drop=True).join(usual)
    seats = (
        pd.Index(company.students.get_indexer(ties["with"])).get_indexer(company.pairs.ravel()).reshape(-1, 2)
    )

    days = company.days
    daily = not len(days) or days[-1] - days[0] < _DAILY_UP_TO
    step, begins = (1, days) if daily else (7, days - (days + _THURSDAY) % 7)
    week, own = (begins - begins[:1]) // step, np.flatnonzero(company.students == student)
    records, in_company = (
        pooled(each[own], week).sum(axis=0) for each in (company.seen, company.accompanied.value)
    )
    weeks = pd.DataFrame(
        {"records": records, "in_company": np.clip(in_company, 0, records)},
        pd.to_datetime(begins[:1] + step * np.arange(len(records)), unit="D"),
    )
    own_ties = np.flatnonzero(np.isin(company.pairs, own).any(axis=1))
    weekly_ties = np.maximum(pooled(company.together.value[own_ties], week), 0)
    links, nearest = seats[(seats >= 0).all(axis=1)], pairs[~clear].head(_NEAREST)
    return Card(student, ties, links, nearest, bool(daily), weeks, weekly_ties, places, hours)
