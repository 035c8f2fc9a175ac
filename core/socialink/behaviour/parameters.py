"""The parameters of the indicators, the effort groups and the two forecasts."""

from dataclasses import dataclass

from socialink.parameters import Parameters, parameter


@dataclass(frozen=True)
class PlaceParameters(Parameters):
    key = "behaviour_places"
    title = "Kinds of place"

    canteens: tuple[str, ...] = parameter(
        (),
        "Canteens",
        "The places that serve meals. By default, found from place types, names and activities.",
        advanced=True,
    )
    libraries: tuple[str, ...] = parameter(
        (),
        "Libraries",
        "The places for private study. By default, found from place types, names and activities.",
        advanced=True,
    )


@dataclass(frozen=True)
class IndicatorParameters(Parameters):
    key = "indicators"
    title = "Indicators"

    ties: bool = parameter(
        True, "Use ties", "Add each student's number of clear ties, and the mean earlier grade of those ties."
    )


@dataclass(frozen=True)
class EffortParameters(Parameters):
    key = "effort"
    title = "Effort groups"

    groups: int = parameter(
        8,
        "Number of groups",
        "More groups are smaller and more alike inside. There is at most one for every five students.",
        low=2,
        high=20,
        option="--effort-groups",
    )


@dataclass(frozen=True)
class ForecastParameters(Parameters):
    key = "forecast"
    title = "Canteen forecast"

    test_days: int = parameter(
        14,
        "Days to test on",
        "The last days of the log are kept from the model, and its forecast is compared with them.",
        unit="days",
        low=7,
        high=70,
        step=7,
    )
    canteen: str = parameter("", "Canteen", "The canteen to show. If none is chosen, the busiest.")


@dataclass(frozen=True)
class PredictionParameters(Parameters):
    key = "prediction"
    title = "Prediction"

    target: str = parameter(
        "", "Column to predict", "A column of the student list. If none is chosen, the latest grade or rank."
    )
    coverage: int = parameter(
        90,
        "Range should hold",
        "The share of true values that should fall inside their range. A higher share gives wider ranges.",
        unit="%",
        low=50,
        high=99,
        step=5,
    )
    include: tuple[str, ...] = parameter(
        (),
        "Also predict from",
        "Columns to use that are otherwise left out, such as gender, ids and later grades.",
        advanced=True,
    )
    exclude: tuple[str, ...] = parameter((), "Do not predict from", "Columns to leave out.", advanced=True)
    kind: str = parameter(
        "auto",
        "Treat its values as",
        "By default, text counts as classes, and so do whole numbers with few values, except grades.",
        choices={"auto": "Automatic", "numbers": "Numbers", "classes": "Classes"},
        option="--as",
        advanced=True,
    )
