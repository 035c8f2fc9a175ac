"""Behaviour: effort groups, the canteen forecast, grade prediction and the indicators behind them."""

from contextlib import suppress

from socialink.behaviour.catalogue import CATALOGUE
from socialink.behaviour.diners import count_diners
from socialink.behaviour.parameters import (
    EffortParameters,
    ForecastParameters,
    IndicatorParameters,
    PlaceParameters,
    PredictionParameters,
)
from socialink.errors import InputError
from socialink.study import Study
from socialink_gui.i18n import tr
from socialink_gui.pages import Choices, Page, Tab
from socialink_gui.pages.behaviour import canteens, effort, grades, indicators


def _choices(study: Study) -> Choices:
    listed = [] if study.data.students is None else list(study.data.students.frame.columns.drop("student"))
    columns = {name: name for name in listed}
    places, served = [], []
    with suppress(InputError):
        checkins = study.checkins()
        places = list(checkins.names("place"))
        served = list(
            study.run(count_diners, checkins, study.data.places, study.get(PlaceParameters)).canteens
        )
    return {
        "canteens": places,
        "libraries": places,
        "canteen": {"": tr("The busiest"), **{name: name for name in served}},
        "target": {"": tr("The latest grade"), **columns},
        "include": listed,
        "exclude": columns
        | {name: tr(about.label) for name, about in CATALOGUE.items() if name not in columns},
    }


_PREDICTION = [PredictionParameters, IndicatorParameters, PlaceParameters]

PAGE = Page(
    [
        Tab(
            "Effort groups",
            effort.build,
            [EffortParameters, PlaceParameters],
            "indicators",
            ("school",),
        ),
        Tab(
            "Canteens",
            canteens.build,
            [ForecastParameters, (PlaceParameters, ("canteens",))],
            "forecast",
            ("school",),
        ),
        Tab(
            "Grades",
            grades.predictions,
            _PREDICTION,
            "predict",
            ("school",),
            reported_by_default=False,
        ),
        Tab("What mattered", grades.reasons, _PREDICTION, "predict", ("school",), reported_by_default=False),
        Tab(
            "Indicators",
            indicators.build,
            [IndicatorParameters, PlaceParameters],
            "indicators",
            ("school",),
            reported_by_default=False,
        ),
    ],
    _choices,
)
