"""Schoolyard: who is hard to reach, where children play, and the paper's figures."""

from socialink.schoolyard.parameters import ClusterParameters, MapParameters, ProximityParameters
from socialink_gui.pages import Page, Tab
from socialink_gui.pages.schoolyard import (
    areas_tab,
    clusters_tab,
    heatmaps,
    map_tab,
    paths,
    plan_tab,
    quality,
    reach,
    replay,
    results,
)

_PART = (ProximityParameters, ("per", "part"))
_SHADING = ("bandwidth", "opacity")
_REPORT = ("schoolyard",)

PAGE = Page(
    [
        Tab("Hard to reach", reach.blocks, [ProximityParameters], "proximity", _REPORT),
        Tab("Map", map_tab.blocks, [MapParameters, ProximityParameters], "proximity", _REPORT),
        Tab(
            "Clusters",
            clusters_tab.blocks,
            [ClusterParameters, (MapParameters, _SHADING), _PART],
            "proximity",
            _REPORT,
        ),
        Tab("Paths", paths.blocks, [ProximityParameters], "proximity", _REPORT),
        Tab(
            "Heatmaps",
            heatmaps.blocks,
            [(ClusterParameters, ("measure",)), ProximityParameters],
            "proximity",
            _REPORT,
        ),
        Tab(
            "Cluster quality",
            quality.blocks,
            [ClusterParameters, ProximityParameters],
            "proximity",
            _REPORT,
        ),
        Tab("Areas", areas_tab.blocks, [_PART], "proximity", _REPORT),
        Tab("Replay", replay.blocks, [_PART]),
        Tab("Floor plan", plan_tab.blocks, [_PART]),
    ],
    results.choices,
)
