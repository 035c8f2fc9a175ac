"""`socialink proximity`: the four matrices, each child's values and cluster, and the clustering scores."""

import argparse
import re
from dataclasses import replace

import pandas as pd

from socialink.data.scope import Scope
from socialink.errors import InputError
from socialink.progress import Progress
from socialink.schoolyard.analysis import find_proximity, study_parts
from socialink.schoolyard.areas import Area, area_totals, area_use
from socialink.schoolyard.clusters import find_clusters
from socialink.schoolyard.parameters import ClusterParameters, MapParameters, ProximityParameters
from socialink.schoolyard.proximity import Proximity
from socialink.schoolyard.walking import walking_groups
from socialink.study import Study
from socialink.wording import some_of
from socialink_gui.cli.inputs import add_inputs, load_study
from socialink_gui.cli.options import add_parameters
from socialink_gui.cli.outputs import write_folder
from socialink_gui.cli.terminal import tell

# Written only when the data allow, so one left by an earlier run would pass for this run's.
_OPTIONAL_FILES = ("spatiotemporal", "areas", "area_children")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser, metavar="CONTACTS")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write into")
    parser.add_argument(
        "--area",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME", "X Y"),
        help="a named area and three or more corners, as x y or longitude latitude; may be repeated",
    )
    add_parameters(parser, ProximityParameters, ClusterParameters)
    add_parameters(parser, MapParameters, skip=("subject", "bandwidth", "opacity", "plan_points", "areas"))
    add_parameters(parser, Scope, skip=("student", "mask_others"))


def _area(words: list[str]) -> Area:
    name, *rest = words
    numbers = pd.to_numeric(pd.Series(rest, dtype="str"), errors="coerce").astype(float)
    if len(numbers) < 6 or len(numbers) % 2 or not (numbers.abs() < float("inf")).all():
        raise InputError(f"The area {name!r} needs three or more corners, each as two numbers.")
    return name, numbers.to_numpy().reshape(-1, 2).tolist()


def _tables(study: Study, proximity: Proximity, areas: list[Area]) -> dict[str, pd.DataFrame]:
    clusters = study.run(find_clusters, proximity, study.get(ClusterParameters))
    tables = {}
    for name, matrix in proximity.matrices.items():
        shown = study.shown(matrix.index)
        tables[name] = matrix.loc[shown, shown].reset_index(names="", allow_duplicates=True)
    children = proximity.children.assign(cluster=clusters.labels)
    if proximity.tracks is not None:
        groups = walking_groups(proximity, study.get(MapParameters).together / 100)
        children["walking_group"] = groups.astype("Int64")
    if areas and proximity.tracks is not None:
        use = area_use(proximity, areas, study.get(ProximityParameters).window, study.progress)
        tables["area_children"] = use = use[study.shown(pd.Index(use["student"]))]
        tables["areas"] = area_totals(use)
    return tables | {
        "children": children[study.shown(children.index)].reset_index(),
        "clustering": clusters.scores,
    }


def run(arguments: argparse.Namespace, progress: Progress) -> None:
    drawn = [_area(words) for words in arguments.area]
    study = load_study(arguments, progress)
    data, parameters = study.period(), study.get(ProximityParameters)
    if drawn and data.positions is None:
        raise InputError("--area needs positions. Add them with --positions.")
    parts = list(study_parts(data, parameters, progress))
    # A project remembers the part last looked at; only the option narrows the command to one.
    chosen = vars(arguments).get("proximity.part")
    apart = not chosen and (parameters.per != "all" or len(parts) > 1)
    for number, name in enumerate([chosen] if chosen else parts, 1):
        proximity = find_proximity(data, replace(parameters, part=name), progress)
        tables = _tables(study, proximity, drawn or list(study.get(MapParameters).areas))
        subfolder = f"{number:02}-" + re.sub(r"\W+", "-", name).strip("-")[:50] if apart else ""
        folder = write_folder(tables, arguments, progress, subfolder)
        stale = [stem for stem in _OPTIONAL_FILES if stem not in tables and (folder / f"{stem}.csv").exists()]
        left_out = proximity.children.index[proximity.children["status"] == "left_out"]
        notes = [*proximity.notes, *(f"{stem}.csv is from an earlier run, not this one." for stem in stale)]
        if len(left_out):
            notes.append(f"Cannot tell (see children.csv): {some_of(left_out, 20)}")
        tell(f"{name}: {note}" if apart else note for note in notes)
