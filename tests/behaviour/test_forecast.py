import numpy as np
import pandas as pd
import pytest

from socialink.behaviour.diners import count_diners
from socialink.behaviour.forecast import forecast_diners
from socialink.behaviour.parameters import ForecastParameters, PlaceParameters
from socialink.data.campus.simulator import simulate_campus
from socialink.data.tables import DAY, CheckIns
from socialink.errors import InputError, MissingData
from socialink.progress import SILENT

MONDAY = 20_150


def lunches(days, place="Canteen", seed=None):
    """Diners from 12:00 to 14:00: five in each slot, or with a seed, five on average."""
    random = np.random.default_rng(seed)
    rows = [
        (f"s{n}", (MONDAY + day) * DAY + 900 * slot + n)
        for day in days
        for slot in range(48, 56)
        for n in range(5 if seed is None else random.poisson(5))
    ]
    return pd.DataFrame(rows, columns=["student", "time"]).assign(place=place)


def test_forecast_beats_last_week_on_the_simulated_campus():
    data = simulate_campus(300, 56, seed=2).dataset
    forecast = forecast_diners(data.checkins, data.places)
    naive, *_, combined = forecast.scores["mae"]
    assert combined < 0.85 * naive and forecast.beats_naive
    tested, coming = forecast.tested, forecast.coming
    assert (tested["forecast"] - tested["actual"]).abs().mean() == pytest.approx(combined)
    first, last = coming["time"].min().date(), coming["time"].max().date()
    assert ((first - data.span()[1]).days, (last - first).days) == (1, 6)
    assert coming["forecast"].between(coming["low"], coming["high"]).all() and coming["low"].min() >= 0
    assert coming["forecast"].sum() == pytest.approx(tested["actual"].sum() / 2, rel=0.1)


def test_the_tested_week_is_not_seen():
    usual = lunches(range(28), seed=0)
    crowd = lunches(range(21, 28)).assign(student=lambda frame: "x" + frame["student"])
    calm, busy = (
        forecast_diners(CheckIns(frame), parameters=ForecastParameters(test_days=7)).tested
        for frame in (usual, pd.concat([crowd, usual]))
    )
    assert calm["forecast"].equals(busy["forecast"]) and (busy["actual"] == calm["actual"] + 5).all()


def test_a_perfectly_regular_school_repeats_last_week_and_rests_at_weekends():
    days = [day for day in range(35) if day % 7 < 5 and day // 7 != 2]
    forecast = forecast_diners(CheckIns(lunches(days)))
    assert not forecast.beats_naive and "repeats the last one" in forecast.verdict()
    assert set(forecast.coming["forecast"]) == {5} and set(forecast.coming["time"].dt.day_of_week) == set(
        range(5)
    )


def test_repeat_swipes_stray_dates_and_a_cut_last_day_are_not_counted():
    frame = pd.concat(
        [lunches(range(14))] * 2 + [lunches([14])[:10], lunches([9000])[:1], lunches([3], "Shop")]
    )
    diners = count_diners(CheckIns(frame), None, PlaceParameters(), SILENT)
    assert list(diners.days - MONDAY) == list(range(14)) and list(diners.canteens) == ["Canteen"]
    assert (diners.counts[:, 0, 48:56] == 5).all() and diners.counts.sum() == 14 * 40


@pytest.mark.parametrize(
    ("frame", "error", "message"),
    [
        (lunches(range(12)), InputError, "three weeks"),
        (lunches([0])[:1], InputError, "three weeks"),
        (lunches(range(28), "B7"), MissingData, "--canteens"),
        (lunches(range(28)).assign(timed=False), InputError, "no times of day"),
    ],
)
def test_too_little_to_forecast_gets_a_message(frame, error, message):
    with pytest.raises(error, match=message):
        forecast_diners(CheckIns(frame))
