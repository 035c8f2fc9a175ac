"""Fitting S-EBA to a survey: α, β and activity weights by regression, q and p by search."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from socialink.data.tables import CheckIns, Contacts
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.stats import FOLDS
from socialink.ties.accuracy.comparison import Comparison
from socialink.ties.accuracy.folds import Folds
from socialink.ties.accuracy.ranking import Ranking
from socialink.ties.habits import find_habits
from socialink.ties.pairs import keys_of
from socialink.ties.parameters import TieParameters
from socialink.ties.seba import KEPT_SWEEPS, Weighting, contenders, scorer
from socialink.ties.sweep import Meetings, sweep
from socialink.ties.visits import Visits, find_visits

Q_VALUES = (0.0, 0.1, 0.3, 0.5, 0.7)
P_VALUES = (15.0, 30.0, 45.0, 60.0)
# The activities that most students have get a weight; a log may have thousands of rare ones.
MOST_ACTIVITIES = 12


@dataclass(frozen=True, eq=False)
class SebaFit:
    # Fitted to the whole survey, with α + β + δ = 1.
    parameters: TieParameters
    # For each row of the comparison, from a fit (the search included) that left its fold out.
    scores: np.ndarray
    # For each `q` and `p`, the out-of-fold `average_precision` of the regression, among pairs that met.
    search: pd.DataFrame


def _sums(
    visits: Visits, weightings: list[Weighting], a: np.ndarray, b: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """D and F of the sorted pairs (a, b), as [weighting, pair, D or F], each ÷ its maximum over those pairs.

    The maxima, of D^(1 − q) and of F, come second.
    """
    scorers = [scorer(visits, weighting, progress) for weighting in weightings]
    wanted = np.append(keys_of(a, b), np.iinfo(np.int64).max)
    involved = np.isin(np.arange(len(visits.students)), [a, b])
    sums = np.zeros((len(weightings), len(a), 2), np.float32)

    def score(meetings: Meetings) -> None:
        meetings = meetings.only(involved[meetings.a] & involved[meetings.b])
        codes = keys_of(meetings.a, meetings.b)
        rows = np.searchsorted(wanted, codes)
        found = wanted[rows] == codes
        meetings, rows = meetings.only(found), rows[found]
        for each, scored in zip(sums, scorers if len(rows) else (), strict=False):
            progress.check()
            pairs = scored(meetings)
            each[rows, 0], each[rows, 1] = pairs["variety"], pairs["hotspot"]

    sweep(visits, score, progress, doing="Trying each q and p")
    tops = np.array([[column.max() or 1 for column in each.T] for each in sums], float)
    for each, top, weighting in zip(sums, tops, weightings, strict=True):
        progress.check()
        each /= top
        each[:, 0] **= 1 / (1 - weighting.q)
    return sums, tops


def _regress(features: np.ndarray, friend: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, float]:
    """Least squares with an intercept, and no weight below 0."""
    centre, share = np.average(features, 0, weight), np.average(friend, weights=weight)
    root = np.sqrt(weight)
    slopes = nnls((features - centre) * root[:, None], (friend - share) * root, maxiter=1000)[0]
    return slopes, share - centre @ slopes


def fit_seba(
    log: CheckIns | Contacts,
    comparison: Comparison,
    parameters: TieParameters,
    q_values: tuple[float, ...] = Q_VALUES,
    p_values: tuple[float, ...] = P_VALUES,
    progress: Progress = SILENT,
) -> SebaFit:
    """Regress "is a friend" on D/max D, F/max F and each activity's likeness, for each q and p.

    Only the surveyed pairs that met are used. γ, τ and the full gap come from `parameters`, and must be those
    of the comparison. The q and p with the best out-of-fold average precision are chosen; for `scores`,
    each fold chooses its own from its training pairs alone.
    """
    if isinstance(log, Contacts):
        raise InputError("S-EBA needs places, and face-to-face contacts have none.")
    rows = np.flatnonzero(comparison.met)
    folds = Folds.of(comparison.friend[rows])
    visits, habits = progress.reuse(find_visits, log, parameters.gamma), progress.reuse(find_habits, log)
    students = comparison.answers.students
    position = visits.students.get_indexer(students).astype(np.int32)
    a, b = (position[end] for end in np.divmod(comparison.codes[rows], len(students)))
    weightings = [replace(Weighting.of(parameters), q=q, p=p) for p, q in product(p_values, q_values)]
    sums, tops = _sums(visits, weightings, a, b, progress)
    common = np.argsort(-np.bincount(habits.activity), kind="stable")[:MOST_ACTIVITIES]
    likeness = np.empty((len(rows), len(common)), np.float32)
    for column, activity in enumerate(common):
        progress.check()
        likeness[:, column] = habits.likeness(a, b, 1.0 * (np.arange(len(habits.activities)) == activity))
    splits = [(*folds.training(fold), np.flatnonzero(folds.fold == fold)) for fold in range(FOLDS)]

    def features(choice: int, pairs: np.ndarray) -> np.ndarray:
        return np.hstack([sums[choice, pairs], likeness[pairs]], dtype=float)

    # Each weighting's out-of-fold scores, and how well each fold's fit ranks its own training pairs.
    tried, merit = np.empty(sums.shape[:2], np.float32), np.empty((len(weightings), FOLDS))

    def attempt(choice: int) -> float:
        for fold, (train, weight, tested) in enumerate(splits):
            progress.check()
            seen, friend = features(choice, train), folds.friend[train]
            slopes, intercept = _regress(seen, friend, weight)
            merit[choice, fold] = Ranking.of(seen @ slopes, friend, weight=weight).average_precision()
            tried[choice, tested] = features(choice, tested) @ slopes + intercept
        return Ranking.of(tried[choice], folds.friend).average_precision()

    search = pd.DataFrame([(each.q, each.p) for each in weightings], columns=["q", "p"])
    search["average_precision"] = progress.map("Fitting S-EBA", attempt, range(len(weightings)))
    scores = np.full(len(comparison.codes), -np.inf)
    scores[rows] = tried[merit.argmax(axis=0)[folds.fold], np.arange(len(rows))]
    best, (train, weight) = int(search["average_precision"].argmax()), folds.training(None)
    weighting, (slopes, _) = weightings[best], _regress(features(best, train), folds.friend[train], weight)
    # S-EBA divides by the maxima over everyone's pairs, not only the surveyed ones.
    everyone = progress.reuse(contenders, visits, weighting, False, (), keep=KEPT_SWEEPS)
    stretch = np.array([everyone[name].max() for name in ("variety", "hotspot")]) / tops[best]
    slopes[:2] *= stretch ** [1 / (1 - weighting.q), 1]
    fitted = replace(parameters, method="seba", q=weighting.q, p=weighting.p)
    return SebaFit(_with_slopes(fitted, slopes, habits.activities[common]), scores, search)


def _with_slopes(parameters: TieParameters, slopes: np.ndarray, activities: pd.Index) -> TieParameters:
    if not 0 < slopes.sum() < np.inf:
        raise InputError("S-EBA cannot be fitted: in this survey, friends do not score above other pairs.")
    shares = [float(f"{share:.3g}") for share in slopes / slopes.sum()]
    weights = tuple(f"{name}={share:g}" for name, share in zip(activities, shares[2:], strict=True) if share)
    habits = float(f"{sum(shares[2:]):.3g}")
    return replace(
        parameters, alpha=shares[0], beta=shares[1], behaviour_weight=habits, activity_weights=weights
    )
