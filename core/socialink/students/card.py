"""One student: their clear ties and why, their usual places and times, and their weeks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.tables import DAY, CheckIns, Contacts
from socialink.progress import SILENT, Progress
from socialink.students.company import Company, pair_codes, pooled
from socialink.students.trails import find_touches, find_trails
from socialink.ties.contacts import find_spells
from socialink.ties.visits import find_visits

_HOUR = 3600
# Day 0, the first of January 1970, was a Thursday.
_THURSDAY = 3


@dataclass(frozen=True, eq=False)
class Card:
    """`ties` has a row per clear tie, strongest first; `links` pairs up the rows that are tied to each other.

    `weeks` is indexed by Monday and holds `records` and `in_company`; `weekly_ties` has a row per tie and a
    column per week. `places` (empty for contacts) has the same columns as `weeks`, most visited first.
    `hours` counts visits or minutes of contact by weekday, Monday first, and hour.
    """

    student: str
    ties: pd.DataFrame
    links: np.ndarray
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


def make_card(
    log: CheckIns | Contacts, gamma: float, company: Company, student: str, progress: Progress = SILENT
) -> Card:
    """The card of `student`, from the `company` found in `log`. It is empty if they have no record."""
    ties = company.ties
    me = int(ties.students.get_indexer([student])[0])
    clear = ties.table()
    ends = pair_codes(clear)
    rows = np.flatnonzero((ends == me).any(axis=1))
    others = ends[rows].sum(axis=1) - me
    if isinstance(log, CheckIns):
        usual, places, hours = _from_checkins(log, gamma, company.close, me, others, progress)
    else:
        usual, places, hours = _from_contacts(log, me, others, progress)
    table = clear.iloc[rows].reset_index(drop=True)[["strength", "meetings", "expected", "q_value"]]
    table.insert(0, "with", ties.students[others])
    links = pd.Index(others).get_indexer(ends[np.isin(ends, others).all(axis=1)].ravel()).reshape(-1, 2)

    monday = company.days - (company.days + _THURSDAY) % 7
    week = (monday - monday[:1]) // 7
    own = np.flatnonzero(company.students == student)
    records, in_company = (
        pooled(daily[own], week).sum(axis=0) for daily in (company.seen, company.accompanied.value)
    )
    weeks = pd.DataFrame(
        {"records": records, "in_company": np.clip(in_company, 0, records)},
        pd.to_datetime(monday[:1] + 7 * np.arange(len(records)), unit="D"),
    )
    weekly_ties = np.maximum(pooled(company.together.value[rows], week), 0)
    return Card(student, table.join(usual), links, weeks, weekly_ties, places, hours)
