"""`socialink predict`: a column of one table, or a grade from a project or logs with a student list."""

import argparse
from pathlib import Path

import pandas as pd

from socialink.behaviour.grades import predict_grades
from socialink.behaviour.parameters import IndicatorParameters, PlaceParameters, PredictionParameters
from socialink.behaviour.prediction import Prediction, predict_column
from socialink.behaviour.predictors import column_named, usual_id
from socialink.data.project.format import is_project
from socialink.data.reading.files import read_plain_table
from socialink.errors import InputError
from socialink.parameters import Settings
from socialink.progress import Progress
from socialink.wording import some_of
from socialink_gui.cli import options
from socialink_gui.cli.inputs import add_inputs, import_options, load_study, load_table
from socialink_gui.cli.outputs import write_folder
from socialink_gui.cli.terminal import tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser, metavar="TABLE")
    parser.add_argument("--out", required=True, metavar="DIR", help="for predictions, scores and importance")
    parser.add_argument("--id", metavar="COLUMN", help="the table's column that names each row's student")
    options.add_parameters(parser, PredictionParameters, IndicatorParameters, PlaceParameters)
    options.add_tie_options(parser, skip=("student", "all_pairs", "method"))


def _from_table(arguments: argparse.Namespace, progress: Progress) -> tuple[Prediction, pd.DataFrame]:
    settings = options.settings_from(arguments, Settings())
    parameters = settings.get(PredictionParameters)
    if not parameters.target:
        raise InputError(
            "Say which column to predict with --target COLUMN, or give a student list (--students)."
        )
    if set(settings.values) - {PredictionParameters.key}:
        raise InputError(
            "Options for dates, classes, places and ties need logs and --students. For a table, use --where."
        )
    (path,) = arguments.files
    table = load_table(path, [arguments.id] if arguments.id else [], arguments, progress)
    id_column = column_named(arguments.id, table) if arguments.id else usual_id(table, parameters.target)
    if id_column and table[id_column].dtype.kind == "f":
        # An id that nobody named was read as a number, which would turn 007 into 7.
        table, _ = read_plain_table(path, [id_column], import_options(arguments), progress)
    prediction = predict_column(table, parameters, id_column, progress)
    names = table[id_column] if id_column else pd.Series(table.index + 1, name="row")
    return prediction, pd.concat([names, prediction.rows], axis=1)


def _from_study(arguments: argparse.Namespace, progress: Progress) -> tuple[Prediction, pd.DataFrame]:
    study = load_study(arguments, progress)
    prediction = predict_grades(study.indicators(), study.get(PredictionParameters), progress)
    return prediction, prediction.rows[study.shown(prediction.rows.index)].reset_index()


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    first, out = Path(arguments.files[0]), Path(arguments.out)
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder.")
    is_study = (
        len(arguments.files) > 1 or "input.students" in arguments or first.is_dir() or is_project(first)
    )
    prediction, rows = (_from_study if is_study else _from_table)(arguments, progress)
    tables = {"predictions": rows, "scores": prediction.scores, "importance": prediction.importance}
    if is_study:
        tables["comparisons"] = prediction.comparisons
    write_folder(tables, arguments, progress)
    if left_out := [f"{name} ({reason})" for name, reason in prediction.left_out.items()]:
        tell([f"Not used: {some_of(left_out, 12)}. Add a column with --include."])
    print(prediction.verdict(), *prediction.notes, sep="\n")
