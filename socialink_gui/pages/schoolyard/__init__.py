"""Schoolyard: who is hard to reach, where children play, and the paper's figures."""

from socialink.schoolyard.parameters import ClusterParameters, MapParameters, ProximityParameters
from socialink_gui.pages import Page, Tab
from socialink_gui.pages.schoolyard import figures, places, reach, results

_PART = (ProximityParameters, ("per", "part"))
_SHADING = ("bandwidth", "opacity")
_REPORT = ("schoolyard",)

PAGE = Page(
    [
        Tab("Hard to reach", reach.blocks, [ProximityParameters], "proximity", _REPORT),
        Tab("Map", places.map_blocks, [MapParameters, ProximityParameters], "proximity", _REPORT),
        Tab(
            "Clusters",
            places.cluster_blocks,
            [ClusterParameters, (MapParameters, _SHADING), _PART],
            "proximity",
            _REPORT,
        ),
        Tab(
            "Heatmaps",
            figures.heatmap_blocks,
            [(ClusterParameters, ("measure",)), ProximityParameters],
            "proximity",
            _REPORT,
        ),
        Tab(
            "Cluster quality",
            figures.quality_blocks,
            [ClusterParameters, ProximityParameters],
            "proximity",
            _REPORT,
        ),
        Tab("Areas", places.area_blocks, [_PART], "proximity", _REPORT),
        Tab("Replay", places.replay_blocks, [_PART]),
        Tab("Floor plan", places.plan_blocks, [_PART]),
    ],
    results.choices,
)
