"""The choices made when methods are judged against a survey."""

from dataclasses import dataclass

from socialink.parameters import Parameters, parameter

SCOPES = {"all": "All surveyed pairs", "classmates": "Classmates only", "met": "Pairs that met"}


@dataclass(frozen=True)
class AccuracyParameters(Parameters):
    key = "accuracy"
    title = "Judging"

    pairs: str = parameter(
        "all",
        "Pairs judged",
        "Among classmates only, a method gains nothing by merely spotting who shares a class.",
        choices=SCOPES,
    )
    everyone_surveyed: bool = parameter(
        False,
        "Everyone was surveyed",
        "Count students whom the survey never names as having no friends. Otherwise they are left out.",
    )
    fit: bool = parameter(
        False,
        "Fit to my survey",
        "Also learn from the survey: S-EBA's settings, and a blend of all methods. "
        "Each pair is judged by a fit that never saw its answer.",
    )
