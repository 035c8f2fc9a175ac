"""Company in check-ins: visits at which a companion swiped close in time, less what chance gives."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from socialink.data.tables import CheckIns, StudentList
from socialink.progress import SILENT, Progress
from socialink.students.company import Company, Hints, Tally, by_day, number_days, pair_codes, ratio, tally
from socialink.students.trails import Trails, find_touches, find_trails
from socialink.ties.evidence.checkins import weigh_pairs
from socialink.ties.pairs import Pairs, take
from socialink.ties.result import Ties
from socialink.ties.visits import find_visits

_VISITS_AT_A_TIME = 1_000_000
# In log-odds. The ranking's odds have no safety margin, so they are marked down by `_CAUTION`.
_FAINTEST_HINT, _CAUTION = -7, 1.5
# Near misses are counted over twice the width of close meetings.
_NEAR_MISS = -0.5


def _weighed(
    trails: Trails, pairs: np.ndarray, close: int, step: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pair, visit and weight of close meetings and near misses. By chance the weights cancel out."""
    beyond = 3 * (close // step) // 2 * step
    pair, visit, lag = find_touches(trails, pairs[:, 0], pairs[:, 1], beyond + 2 * close + step)
    kept = (lag <= close) | (lag > beyond)
    return pair[kept], visit[kept], np.where(lag[kept] <= close, 1, _NEAR_MISS)


def _runs(trails: Trails, pairs: np.ndarray) -> list[np.ndarray]:
    """The rows of `pairs`, in runs of about equal work."""
    work = np.diff(trails.start)[pairs[:, 0]].cumsum()
    return np.split(np.arange(len(pairs)), np.flatnonzero(np.diff(work // _VISITS_AT_A_TIME)) + 1)


def _once_a_visit(visit: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The visits met, each with the weight of its surest close meeting, or with none, of its near miss."""
    most, least = np.zeros((2, visit.max(initial=-1) + 1))
    np.maximum.at(most, visit, weight)
    np.minimum.at(least, visit, weight)
    counted = np.flatnonzero(most > least)
    return counted, np.where(most[counted] > 0, most[counted], least[counted])


def _hints(candidates: Pairs) -> Hints:
    weak = take(candidates, ~candidates["clear"] & (candidates["log_odds"] > _FAINTEST_HINT))
    probability = np.maximum(expit(weak["log_odds"] - _CAUTION), weak["probability"])
    return Hints(
        np.column_stack([weak["a"], weak["b"]]), probability, weak["company"] / expit(weak["log_odds"])
    )


def visit_company(
    log: CheckIns, gamma: float, students: StudentList | None, ties: Ties, progress: Progress = SILENT
) -> Company:
    """Count each student's visits with a clear tie, and weigh the ties that fell short of clear.

    A close meeting counts 1 and a near miss −½, so a shared timetable or habit adds up to about nothing.
    A class that files through a door still leaves a surplus, so a pair's count is scaled down to at most
    its meetings beyond those expected.
    """
    visits = progress.reuse(find_visits, log, gamma)
    trails = progress.reuse(find_trails, visits)
    days, day = number_days(trails.local)
    clear = ties.table()
    pairs, beyond_chance = pair_codes(clear), np.maximum(clear["meetings"] - clear["expected"], 0).to_numpy()
    close, step, hints = 0, 1, Hints(np.empty((0, 2), int), np.empty(0), np.empty(0))
    if len(visits):
        evidence = progress.reuse(weigh_pairs, visits, students)
        lags, hints = evidence.model.lags, _hints(evidence.pairs)
        close, step = lags.usual_seconds, lags.step

    def count(run: np.ndarray) -> tuple[Tally, np.ndarray, np.ndarray]:
        pair, visit, weight = _weighed(trails, pairs[run], close, step)
        credit = np.minimum(ratio(beyond_chance[run], np.bincount(pair, weight, len(run)), 1), 1)
        weight = weight * credit[pair]
        same_pair, their_visit, their_weight = _weighed(trails, pairs[run, ::-1], close, step)
        together = tally(pair, day[visit], weight, (len(run), len(days)))
        return together, np.append(visit, their_visit), np.append(weight, their_weight * credit[same_pair])

    together, met, weights = zip(*progress.map("Adding up company", count, _runs(trails, pairs)), strict=True)
    counted, weight = _once_a_visit(np.concatenate(met), np.concatenate(weights))
    owner = np.repeat(np.arange(len(visits.students), dtype=np.int32), np.diff(trails.start))
    shape = len(visits.students), len(days)
    return Company(
        visits.students,
        ties,
        "visits",
        days,
        by_day(owner, day, np.ones(len(day), np.float32), shape),
        tally(owner[counted], day[counted], weight, shape),
        pairs,
        Tally(*(sparse.vstack(each, format="csr") for each in zip(*together, strict=True))),
        close,
        hints,
    )
