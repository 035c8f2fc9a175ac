"""Judging the evidence method on logs whose friendships are known, or known to be absent."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.tables import DAY, CheckIns
from socialink.study import Study
from socialink.ties.accuracy.answers import pair_codes
from socialink.ties.parameters import TieParameters


@dataclass(frozen=True)
class Verdicts:
    """Clear ties that are `right` and `false`, and all `friends` in the survey, whether or not they met."""

    right: int
    false: int
    friends: int

    @property
    def precision(self) -> float:
        return self.right / (self.right + self.false or np.nan)

    @property
    def recall(self) -> float:
        return self.right / (self.friends or np.nan)


def clear_ties(data: Dataset, class_list: bool = True, gamma: float = TieParameters().gamma) -> Verdicts:
    """The default method's clear ties against the survey. With no survey, every one is false."""
    study = Study(data if class_list else replace(data, students=None))
    ties = study.using(TieParameters(gamma=gamma)).ties()
    found, friends = pair_codes(ties.students, ties.table()), np.empty(0, int)
    if data.survey is not None and len(data.survey):
        survey = data.survey.where(data.survey.frame["friend"]) if "friend" in data.survey else data.survey
        friends = np.setdiff1d(pair_codes(ties.students, survey.frame), [-1])
    right = int(np.isin(found, friends).sum())
    return Verdicts(right, len(found) - right, len(friends))


def shuffled(log: CheckIns, days: int = 1, seed: int = 0) -> Dataset:
    """The log with each student's active spans of `days` in random order. Habits remain; company does not."""
    local, student = log.frame["local"].to_numpy(), log.codes("student").astype(np.int64)
    span = local // (days * DAY)
    active, row = np.unique(student << 32 | span, return_inverse=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(active)), active >> 32))
    moved = (active[order] & 0xFFFFFFFF)[row] - span
    return Dataset(checkins=CheckIns(log.frame[["student", "place"]].assign(time=local + moved * days * DAY)))


def with_log(data: Dataset, **columns: object) -> Dataset:
    """`data` with these columns of its check-ins replaced."""
    assert data.checkins is not None
    return replace(
        data, checkins=CheckIns(data.checkins.frame[["student", "time", "place"]].assign(**columns))
    )


def polled(data: Dataset, seconds: int) -> Dataset:
    """`data` as stamped by a controller that looks about every so many `seconds`."""
    assert data.checkins is not None
    time = data.checkins.frame["time"].to_numpy()
    pauses = np.random.default_rng(0).integers(seconds - 3, seconds + 4, np.ptp(time) // (seconds - 3) + 1)
    polls = time.min() + pauses.cumsum()
    return with_log(data, time=polls[np.searchsorted(polls, time)])


def topped_up(data: Dataset, place: str) -> Dataset:
    """`data` with a row for every student at `place`, in the same second of every night."""
    assert data.checkins is not None
    log = data.checkins.frame[["student", "time", "place"]].astype({"student": str, "place": str})
    nights = pd.DataFrame({"time": np.unique(log["time"] // DAY) * DAY + 10_817, "place": place})
    top_ups = log[["student"]].drop_duplicates().merge(nights, how="cross")
    return replace(data, checkins=CheckIns(pd.concat([log, top_ups], ignore_index=True)))
