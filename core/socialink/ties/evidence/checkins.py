"""The evidence for each pair in a log of check-ins."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from socialink.arrays import ranks_within
from socialink.data.tables import StudentList
from socialink.progress import SILENT, Progress
from socialink.ties.evidence.cohorts import fit_cohorts
from socialink.ties.evidence.profiles import row_products
from socialink.ties.evidence.ratios import JOINS, RATES, logistic
from socialink.ties.evidence.scene import Batch, Scene
from socialink.ties.evidence.verdicts import (
    CLEAR,
    Judge,
    q_values,
    sparse_log_odds,
    strength_of,
)
from socialink.ties.evidence.weighing import Model, first_prior, weigh
from socialink.ties.pairs import Pairs, ends_of, join, keys_of, look_up, take
from socialink.ties.shortlist import OVERALL, PER_STUDENT
from socialink.ties.sweep import find_reach
from socialink.ties.visits import Visits

_ROUNDS = 2


def fit_model(scene: Scene, progress: Progress) -> Model:
    """Learn companions' lags, the cohorts' shares and the kinds of tie from the sample, by EM."""
    doing, lags = "Learning how friends arrive", scene.first_guess
    near = find_reach(scene.visits, lags.reach * lags.step)
    batches = progress.map(
        doing, lambda students: scene.batch(students, lags, near), scene.split(scene.sample)
    )
    even = np.full((len(JOINS), len(RATES)), 1 / (len(JOINS) * len(RATES)))
    model = Model(lags, near, fit_cohorts(scene, batches, lags), even)

    def tally(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        weighed, found = weigh(scene, batch, model), batch.encounters
        log_odds = weighed.pairs["ratio"] + first_prior(scene, found.a, found.b)
        tie = logistic(log_odds + scene.profiles.sparse * (sparse_log_odds(weighed.pairs) - log_odds))
        company = weighed.company * np.repeat(tie, np.diff(found.start))
        return np.bincount(found.lag, company, len(lags.tight)), (weighed.kinds * tie[:, None]).sum(axis=0)

    for _ in range(_ROUNDS):
        by_lag, by_kind = (
            np.sum(part, axis=0) for part in zip(*progress.map(doing, tally, batches), strict=True)
        )
        lags = lags.fitted(by_lag)
        kinds = 0.8 * (by_kind.reshape(even.shape) + 1) / (by_kind + 1).sum() + 0.2 * even
        model = Model(lags, near, fit_cohorts(scene, batches, lags), kinds)
    return replace(model, near=find_reach(scene.visits, lags.reach * lags.step, progress))


def _from_both_sides(sides: Pairs) -> Pairs:
    """One row per pair, a before b, with the mean of what each student's side says."""
    keys, row, count = np.unique(keys_of(sides["a"], sides["b"]), return_inverse=True, return_counts=True)
    pairs = {
        name: np.bincount(row, sides[name], len(keys)) / count for name in sides if name not in ("a", "b")
    }
    ends = dict(zip("ab", ends_of(keys), strict=True))
    return pairs | ends | {"meetings": pairs["meetings"].astype(np.int32)}


@dataclass(frozen=True, eq=False)
class Evidence:
    """The fitted model, and the candidates that met: each student's likeliest companions and classmates.

    `pairs` is sorted by `a`, then `b`. Its columns: `meetings`, `company` (the meetings put down to going
    together), `log_odds` and `strength` (for ranking), `probability` (of a real tie, with the test's safety
    margins), `q_value` and `clear`.
    """

    scene: Scene
    model: Model
    judge: Judge
    pairs: Pairs

    def expected(self, pairs: Pairs) -> np.ndarray:
        """Meetings by chance: what the two students' places and hours predict, adjusted by the pair's own
        meetings that were not company, which is where a shared timetable shows."""
        usual = row_products(self.scene.profiles.by_hour, pairs["a"], pairs["b"])
        return usual * (1 + pairs["meetings"] - pairs["company"]) / (1 + usual)

    @cached_property
    def _ceilings(self) -> np.ndarray:
        """For each student, the strength that their strongest candidates, and everyone's, all exceed."""
        owner, strength = np.r_[self.pairs["a"], self.pairs["b"]], np.tile(self.pairs["strength"], 2)
        last = ranks_within(owner, strength) == PER_STUDENT - 1
        ceilings = np.ones(len(self.scene.sizes))
        ceilings[owner[last]] = strength[last]
        overall = np.sort(self.pairs["strength"])[-OVERALL:].min(initial=1)
        return 0.999 * np.minimum(ceilings, overall)

    @cached_property
    def _keys(self) -> np.ndarray:
        return keys_of(self.pairs["a"], self.pairs["b"])

    def others(self, students: np.ndarray, also: np.ndarray) -> Pairs:
        """The pairs of `students` with later students in `also` that met but are not candidates.

        They are never clear, and rank below the strongest candidates of both students.
        """
        batch = self.scene.batch(students, self.model.lags, self.model.near, also)
        sides = weigh(self.scene, batch, self.model).pairs
        pairs = take(
            sides, np.flatnonzero((sides["a"] < sides["b"]) & also[sides["b"]] & (sides["meetings"] > 0))
        )
        keys = keys_of(pairs["a"], pairs["b"])
        first, last = np.searchsorted(self._keys, [keys.min(initial=2**62), keys.max(initial=0) + 1])
        known = self._keys[first:last]
        pairs = take(pairs, look_up(known, np.ones(len(known)), keys) == 0)
        ceiling = np.minimum(self._ceilings[pairs["a"]], self._ceilings[pairs["b"]])
        return _judged(pairs, self.judge.log_odds(pairs), np.ones(len(ceiling)), ceiling)


def _judged(pairs: Pairs, log_odds: np.ndarray, doubt: np.ndarray, ceiling: np.ndarray | float = 1) -> Pairs:
    q_value = q_values(doubt)
    return {name: pairs[name] for name in ("a", "b", "meetings")} | {
        "company": pairs["company"] * logistic(log_odds),
        "log_odds": log_odds,
        "strength": np.minimum(strength_of(log_odds), ceiling),
        "probability": 1 - doubt,
        "q_value": q_value,
        "clear": q_value <= CLEAR,
    }


def weigh_pairs(visits: Visits, students: StudentList | None, progress: Progress = SILENT) -> Evidence:
    """Fit the model to `visits`, of which there must be some, and weigh each student's candidates."""
    scene = Scene.of(visits, students, progress)
    model = fit_model(scene, progress)

    def work(some: np.ndarray) -> Pairs:
        sides = weigh(scene, scene.batch(some, model.lags, model.near), model).pairs
        return take(sides, sides["meetings"] > 0)

    everyone = np.flatnonzero(scene.sizes)
    pairs = _from_both_sides(join(progress.map("Weighing meetings", work, scene.split(everyone))))
    progress.report("Judging ties")
    judge = Judge.of(scene, pairs, model.closed)
    progress.check()
    log_odds = judge.log_odds(pairs)
    progress.check()
    return Evidence(scene, model, judge, _judged(pairs, log_odds, judge.doubt(pairs)))
