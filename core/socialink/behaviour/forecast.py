"""Forecasting diners per 15 minutes, a week ahead."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.ndimage import convolve1d

from socialink.behaviour.diners import SLOT, Diners, count_diners
from socialink.behaviour.logged import is_weekend
from socialink.behaviour.model.blend import Blend, deal_folds, fit_blend, map_single_threaded
from socialink.behaviour.parameters import ForecastParameters, PlaceParameters
from socialink.behaviour.validation import MODELS, margins, number_scores
from socialink.data.tables import DAY, CheckIns, Places
from socialink.errors import InputError
from socialink.progress import SILENT, Progress

COVERAGE = 0.9
_WEEKS_BACK = 6
_FEWEST_TRAINING_DAYS = 5
_MOST_TRAINING_ROWS = 12_000


@dataclass(frozen=True, eq=False)
class CanteenForecast:
    """`tested` has `canteen`, `time`, `actual`, `forecast` and `last_week` for the days kept from the model.

    `coming` has `canteen`, `time`, `forecast`, `low` and `high` for the seven days after the log; it repeats
    last week unless `beats_naive`. `scores` rates each model on the tested days, in diners per slot.
    """

    tested: pd.DataFrame
    coming: pd.DataFrame
    scores: pd.DataFrame
    beats_naive: bool

    def canteens(self) -> pd.DataFrame:
        """Each canteen's diners a day and mean absolute errors on the tested days, busiest first."""
        tested = self.tested
        errors = tested[["forecast", "last_week"]].sub(tested["actual"], axis=0).abs()
        table = errors.groupby(tested["canteen"]).mean().add_prefix("mae_")
        days = tested["time"].dt.normalize().nunique()
        table.insert(0, "diners_a_day", tested.groupby("canteen")["actual"].sum() / days)
        return table.sort_values("diners_a_day", ascending=False, kind="stable").reset_index()

    def verdict(self) -> str:
        naive, *_, combined = self.scores["mae"]
        days = self.tested["time"].dt.normalize().nunique()
        if not self.beats_naive:
            return (
                f"On the last {days} days the canteen forecast is no better than the week before, "
                "so the coming week repeats the last one."
            )
        return (
            f"On {days} unseen days the canteen forecast misses by {combined:.2f} diners per 15 minutes, "
            f"{1 - combined / naive:.0%} less than repeating the week before."
        )


@dataclass(frozen=True)
class _Day:
    """What is known a week before a day, for each canteen and slot."""

    day: int
    last_week: np.ndarray
    usual: np.ndarray
    clues: np.ndarray

    @property
    def noise(self) -> np.ndarray:
        """Counts scatter by about their square root; dividing by it lets all canteens share one model."""
        return np.sqrt(self.usual + 1)


def _fading_mean(counts: np.ndarray, half_life: float) -> np.ndarray:
    return np.average(counts, axis=0, weights=0.5 ** (np.arange(len(counts))[::-1] / half_life))


def _smooth(counts: np.ndarray) -> np.ndarray:
    return convolve1d(counts, np.array([0.25, 0.5, 0.25]), axis=-1, mode="nearest")


def _level(counts: np.ndarray, against: np.ndarray) -> np.ndarray:
    """Each canteen's ratio of daily totals, steadied where they are small."""
    return (counts.sum(axis=1, keepdims=True) + 5) / (against.sum(axis=1, keepdims=True) + 5)


def _know(diners: Diners, day: int, cells: np.ndarray) -> _Day | None:
    """None if no such weekday has been seen before."""
    known = diners.days.searchsorted(day - 7, "right")
    days, counts = diners.days[:known], diners.counts[:known]
    same = counts[np.flatnonzero(days % 7 == day % 7)[-_WEEKS_BACK:]].astype(float)
    if not len(same):
        return None
    alike = counts[np.flatnonzero(is_weekend(days) == is_weekend(np.array(day)))[-5 * _WEEKS_BACK :]].astype(
        float
    )
    weekday, typical = _fading_mean(same, 4), _fading_mean(alike, 10)
    # Many days give the shape of a day; its own weekday gives its size.
    shaped = typical * _level(weekday, typical)
    usual = (weekday + shaped) / 2
    noise = np.sqrt(usual + 1)
    rivals = [same[-1], _smooth(same[-1]), weekday, _smooth(weekday), np.median(same, axis=0), typical]
    rivals += [_smooth(usual), _fading_mean(alike, 2), np.median(alike, axis=0)]
    # A whole canteen's rise or fall shows sooner in its daily total than in any slot.
    rivals += [usual * _level(same[-1], weekday), usual * _level(_fading_mean(alike, 2), typical)]
    clues = [(rival - usual) / noise for rival in rivals]
    # How far a weekday's own mean can be trusted grows with the weeks behind it.
    clues += [(weekday - shaped) / noise * len(same), noise]
    return _Day(day, same[-1][cells], usual[cells], np.stack([clue[cells] for clue in clues], axis=1))


def _fit(days: list[_Day], actual: dict[int, np.ndarray], progress: Progress) -> Blend:
    target = np.concatenate([(actual[each.day] - each.usual) / each.noise for each in days])[:, None]
    clues = np.concatenate([each.clues for each in days])
    day = np.repeat([each.day for each in days], len(days[0].usual))
    rows = np.random.default_rng(0).permutation(len(day))[:_MOST_TRAINING_ROWS]
    return fit_blend(clues[rows], target[rows], deal_folds(target[rows], day[rows], 0), 0, progress)


def _predict(blend: Blend, days: list[_Day], progress: Progress) -> np.ndarray:
    """Model × row, in the order of `MODELS`."""

    def predict(each: _Day) -> np.ndarray:
        members = blend.members(each.clues)[..., 0]
        counts = np.vstack([members, blend.weights @ members]) * each.noise + each.usual
        # Nobody has come in this slot lately: the canteen is shut.
        return np.vstack([each.last_week, np.where(each.usual > 0, np.maximum(counts, 0), 0)])

    return np.hstack(map_single_threaded("Forecasting", predict, days, progress))


def _rows(diners: Diners, days: list[_Day], cells: np.ndarray, **columns: np.ndarray) -> pd.DataFrame:
    canteen, slot = np.nonzero(cells)
    seconds = np.add.outer([each.day * DAY for each in days], slot * SLOT).ravel()
    where = {"canteen": diners.canteens[np.tile(canteen, len(days))], "time": seconds.astype("datetime64[s]")}
    return pd.DataFrame(where | columns).sort_values(["canteen", "time"], ignore_index=True)


def forecast_diners(
    checkins: CheckIns,
    places: Places | None = None,
    kinds: PlaceParameters | None = None,
    parameters: ForecastParameters | None = None,
    progress: Progress = SILENT,
) -> CanteenForecast:
    """Forecast the different students at each canteen in each 15 minutes of the week after the log.

    The combined model corrects a weighted mean of earlier days, and sees only records at least seven days
    old. It is tested on the last days of the log, against the same slot a week before, and then fitted
    again on all days. `low` and `high` would have held nine in ten of the tested slots. It needs three
    weeks of records, and knows nothing of coming holidays.
    """
    diners = progress.reuse(count_diners, checkins, places, kinds or PlaceParameters())
    cells = diners.counts.sum(axis=0) > 0
    actual = {int(day): counts[cells] for day, counts in zip(diners.days, diners.counts, strict=True)}
    known = progress.map("Reading earlier weeks", lambda day: _know(diners, day, cells), actual)
    days = [each for each in known if each is not None]
    last = int(diners.days[-1])
    wanted = sum(each.day > last - (parameters or ForecastParameters()).test_days for each in days)
    split = max(len(days) - wanted, len(days) // 2, _FEWEST_TRAINING_DAYS)
    training, testing = days[:split], days[split:]
    if len(testing) < min(wanted, 3) or not testing:
        raise InputError(
            f"A forecast needs about three weeks of canteen records; days with records: {len(diners.days)}."
        )

    truth = np.concatenate([actual[each.day] for each in testing])
    predictions = _predict(_fit(training, actual, progress), testing, progress)
    scores = pd.DataFrame([number_scores(truth, predicted) for predicted in predictions])
    scores.insert(0, "model", MODELS)
    beats_naive = bool(scores["mae"].iloc[-1] < scores["mae"].iloc[0])
    tested = _rows(diners, testing, cells, actual=truth, forecast=predictions[-1], last_week=predictions[0])

    # A weekday with no record in the last four weeks stays closed.
    weekdays = set(diners.days[diners.days > last - 28] % 7)
    ahead = [_know(diners, day, cells) for day in range(last + 1, last + 8) if day % 7 in weekdays]
    week = [each for each in ahead if each is not None]
    if beats_naive:
        before, forecast = predictions[-1], _predict(_fit(days, actual, progress), week, progress)[-1]
    else:
        before, forecast = predictions[0], np.concatenate([each.last_week for each in week])
    margin = margins(before, (truth - before) / np.sqrt(before + 1), forecast, COVERAGE) * np.sqrt(
        forecast + 1
    )
    margin[np.isinf(margin)] = np.nan
    coming = _rows(
        diners, week, cells, forecast=forecast, low=np.maximum(forecast - margin, 0), high=forecast + margin
    )
    return CanteenForecast(tested, coming, scores, beats_naive)
