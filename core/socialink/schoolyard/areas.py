"""Time and contacts in named areas."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from socialink.errors import MissingData
from socialink.progress import SILENT, Progress
from socialink.schoolyard.graph import TemporalGraph, locate_nodes
from socialink.schoolyard.proximity import Proximity
from socialink.schoolyard.tracks import Tracks

Area = tuple[str, Sequence[Sequence[float]]]
ELSEWHERE = "(elsewhere)"


def tracks_of(proximity: Proximity) -> Tracks:
    if proximity.tracks is None:
        raise MissingData(
            "This needs positions from the time of the recording: child, time, and x and y or GPS."
        )
    return proximity.tracks


def inside(points: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """Which points lie in a polygon: a ray from them to the right crosses it an odd number of times."""
    x, y = points.T
    within = np.zeros(len(points), bool)
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        if y0 != y1:
            within ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return within


def _contact_spots(proximity: Proximity, window: float, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """Each contact's two children, and the point midway between them as it began."""
    episodes = proximity.touches.episodes()
    graph = TemporalGraph.of(episodes)
    points, source = locate_nodes(graph, tracks_of(proximity), window)
    # Far from any fix, an interpolated position would name an area by guesswork.
    points[source > 1] = np.nan
    return np.column_stack([episodes.first, episodes.second]), points[graph.edges].mean(axis=1)


def area_use(
    proximity: Proximity, areas: Sequence[Area], window: float = 10.0, progress: Progress = SILENT
) -> pd.DataFrame:
    """One row per area and child: `seconds` spent there, `contacts` that began there, and `tracked_seconds`.

    An area is a name and its corners, in the positions' own units. Areas may overlap, and outlines that
    share a name are one area. Whatever lies in none is listed as "(elsewhere)".
    """
    tracks = tracks_of(proximity)
    ends, spots = progress.reuse(_contact_spots, proximity, window)
    points = np.concatenate([tracks.points, spots])
    masks: dict[str, np.ndarray] = {}
    for name, corners in areas:
        progress.check()
        masks[name] = masks.get(name, False) | inside(
            points, tracks.ground.to_metres(np.array(corners, float))
        )
    masks[ELSEWHERE] = ~np.any([np.isnan(points[:, 0]), *masks.values()], axis=0)
    owners, seconds, met = tracks.owners(), tracks.seconds(), proximity.touches.children
    tables = {}
    for name, mask in masks.items():
        fixes, contacts = np.split(mask, [len(tracks)])
        columns = {
            "seconds": pd.Series(np.bincount(owners, seconds * fixes), tracks.children),
            "contacts": pd.Series(np.bincount(ends[contacts].ravel(), minlength=len(met)), met),
            "tracked_seconds": pd.Series(np.bincount(owners, seconds), tracks.children),
        }
        tables[name] = pd.DataFrame(columns).fillna({"contacts": 0}).astype({"contacts": int}).sort_index()
    return pd.concat(tables, names=["area", "student"]).reset_index()


def area_totals(use: pd.DataFrame) -> pd.DataFrame:
    """Per area: `children` who came, their `minutes` added up, the `share` of all time, and `contacts`."""
    by_area = use.assign(came=use["seconds"] > 0).groupby("area", sort=False).sum(numeric_only=True)
    columns = {
        "children": by_area["came"],
        "minutes": by_area["seconds"] / 60,
        "share": by_area["seconds"] / by_area["tracked_seconds"],
        # Each contact has two children; it counts half if only one of them is in `use`.
        "contacts": by_area["contacts"] / 2,
    }
    return pd.DataFrame(columns).reset_index()
