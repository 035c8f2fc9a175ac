"""What every map starts from: the placed plan, the areas, and the children's shading or tracks."""

from dataclasses import replace

import numpy as np
import pandas as pd

from socialink.errors import InputError
from socialink.progress import Progress
from socialink.schoolyard.areas import tracks_of
from socialink.schoolyard.density import Bounds, Density, bounds_of, kernel_density
from socialink.schoolyard.parameters import MapParameters
from socialink.schoolyard.plan import Placement, plan_name
from socialink.schoolyard.tracks import Tracks
from socialink.study import Study
from socialink_gui.actions import Go
from socialink_gui.blocks import Block, Button, Note
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.plan_picture import plan_picture
from socialink_gui.pages.schoolyard.results import (
    proximity_of,
)
from socialink_gui.pages.schoolyard.yard_map import YardMap

_PLAN_TAB = Go("schoolyard", 8)


def _bounds(tracks: Tracks, progress: Progress) -> Bounds:
    return bounds_of(tracks.points, 2.0)


def _density(tracks: Tracks, children: tuple[str, ...], bandwidth: float, progress: Progress) -> Density:
    return kernel_density(tracks.points_of(pd.Index(children)), bandwidth, progress.reuse(_bounds, tracks))


def empty_map(study: Study, title: str) -> tuple[YardMap, list[Block]]:
    """The empty map, and a note if its floor plan is missing. A plan is drawn only once it is placed."""
    tracks, parameters = tracks_of(proximity_of(study)), study.get(MapParameters)
    yard = YardMap(
        title=title,
        x_label=tr("East (m)") if tracks.ground.origin else "x (m)",
        y_label=tr("North (m)") if tracks.ground.origin else "y (m)",
        bounds=study.run(_bounds, tracks),
        areas=[
            (name, tracks.ground.to_metres(np.array(corners, float))) for name, corners in parameters.areas
        ],
        opacity=parameters.opacity / 100,
        height=400,
    )
    name = plan_name(study.data.attachments)
    if name is None:
        return yard, [Button(tr("Add a floor plan…"), _PLAN_TAB, only="screen")]
    try:
        yard = replace(yard, plan=study.run(plan_picture, name, study.data.attachments[name]))
        if len(parameters.plan_points) < 2:
            unplaced = tr("The floor plan is not drawn: it has not been put in place in the window.")
            return yard, [
                Button(tr("Put the floor plan in place…"), _PLAN_TAB, only="screen"),
                Note(unplaced, "muted", only="report"),
            ]
        return replace(yard, placement=Placement.from_points(parameters.plan_points, tracks.ground)), []
    except InputError as error:
        return yard, [Note(str(error), "caution")]


def shaded(study: Study, yard: YardMap, children: pd.Index) -> YardMap:
    tracks = tracks_of(proximity_of(study))
    density = study.run(_density, tracks, tuple(children), study.get(MapParameters).bandwidth, keep=12)
    return replace(yard, density=density)


def track_lines(tracks: Tracks, children: pd.Index) -> list[np.ndarray]:
    """Each child's track, cut where the logger paused."""
    lines = []
    paused = np.diff(tracks.time, append=np.inf) > tracks.seconds() + 1e-3
    for child in np.flatnonzero(tracks.children.isin(children)).tolist():
        rows = tracks.rows(child)
        lines += np.split(tracks.points[rows], np.flatnonzero(paused[rows][:-1]) + 1)
    return lines
