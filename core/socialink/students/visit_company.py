"""Company in check-ins: visits at which a companion swiped close in time, less what chance gives."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from socialink.data.tables import CheckIns, StudentList
from socialink.progress import SILENT, Progress
from socialink.students.company import Company, Hints, Tally, by_day, number_days, pair_codes, tally
from socialink.students.trails import Trails, find_touches, find_trails
from socialink.ties.evidence.checkins import weigh_pairs
from socialink.ties.result import Ties
from socialink.ties.shortlist import Pairs, take
from socialink.ties.visits import find_visits

_VISITS_AT_A_TIME = 1_000_000
# In log-odds. The ranking's odds have no safety margin, so they are marked down by `_CAUTION`.
_FAINTEST_HINT, _CAUTION = -7, 1
# Near misses are counted over twice the width of close meetings.
_NEAR_MISS = -0.5


def _weighed(
    trails: Trails, pairs: np.ndarray, close: int, step: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pair, visit and weight of close meetings and near misses. By chance the weights cancel out."""
    beyond = 3 * (close // step) // 2 * step
    pair, visit, lag = find_touches(trails, *pairs.T, beyond + 2 * close + step)
    kept = (lag <= close) | (lag > beyond)
    return pair[kept], visit[kept], np.where(lag[kept] <= close, 1, _NEAR_MISS)


def _runs(trails: Trails, pairs: np.ndarray) -> list[np.ndarray]:
    work = np.diff(trails.start)[pairs[:, 0]].cumsum()
    return np.split(pairs, np.flatnonzero(np.diff(work // _VISITS_AT_A_TIME)) + 1)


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
    """
    visits = progress.reuse(find_visits, log, gamma)
    trails = progress.reuse(find_trails, visits)
    days, day = number_days(trails.local)
    pairs, close, step = pair_codes(ties.table()), 0, 1
    hints = Hints(np.empty((0, 2), int), np.empty(0), np.empty(0))
    if len(visits):
        evidence = progress.reuse(weigh_pairs, visits, students)
        close, step, hints = (
            evidence.model.lags.usual_seconds,
            evidence.model.lags.step,
            _hints(evidence.pairs),
        )
    in_company, nearly = np.zeros((2, len(day)), bool)

    def count(run: np.ndarray) -> Tally:
        for side in (run[:, ::-1], run):
            pair, visit, weight = _weighed(trails, side, close, step)
            in_company[visit[weight > 0]] = nearly[visit[weight < 0]] = True
        return tally(pair, day[visit], weight, (len(run), len(days)))

    parts = progress.map("Adding up company", count, _runs(trails, pairs))
    owner = np.repeat(np.arange(len(visits.students), dtype=np.int32), np.diff(trails.start))
    shape, counted = (len(visits.students), len(days)), np.flatnonzero(in_company | nearly)
    return Company(
        visits.students,
        ties,
        "visits",
        days,
        by_day(owner, day, np.ones(len(day), np.float32), shape),
        tally(owner[counted], day[counted], np.where(in_company[counted], 1, _NEAR_MISS), shape),
        pairs,
        Tally(*(sparse.vstack(each, format="csr") for each in zip(*parts, strict=True))),
        close,
        hints,
    )
