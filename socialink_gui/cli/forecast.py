"""`socialink forecast`: diners per 15 minutes for the week after the log."""

import argparse

from socialink.behaviour.parameters import ForecastParameters, PlaceParameters
from socialink.data.export import write_table
from socialink.data.scope import Scope
from socialink.progress import Progress
from socialink.wifi.parameters import CleaningParameters
from socialink_gui.cli import options
from socialink_gui.cli.inputs import add_inputs, load_study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="the coming week (.csv or .xlsx)")
    parser.add_argument("--tested", metavar="FILE", help="also write forecast and actual for the tested days")
    parser.add_argument("--scores", metavar="FILE", help="also write each model's error on the tested days")
    groups = ForecastParameters, PlaceParameters, Scope, CleaningParameters
    options.add_parameters(
        parser, *groups, skip=("canteen", "libraries", "school_class", "student", "mask_others")
    )


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    from socialink.behaviour.forecast import forecast_diners

    study = load_study(arguments, progress)
    kinds, parameters = study.get(PlaceParameters), study.get(ForecastParameters)
    forecast = forecast_diners(study.checkins(), study.data.places, kinds, parameters, progress)
    outputs = (
        (arguments.out, forecast.coming),
        (arguments.tested, forecast.tested),
        (arguments.scores, forecast.scores),
    )
    for path, table in outputs:
        if path:
            write_table(table, path, progress)
    print(forecast.verdict())
