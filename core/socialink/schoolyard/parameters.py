"""What can be tuned in a schoolyard study."""

from dataclasses import dataclass

from socialink.parameters import Parameters, parameter

MEASURES = {"geodesic": "Steps G", "temporal": "Time P", "spatiotemporal": "Distance S"}
LINKAGES = {"complete": "Complete", "average": "Average", "group": "Average group"}


@dataclass(frozen=True)
class ProximityParameters(Parameters):
    key = "proximity"
    title = "Recording"

    per: str = parameter(
        "all",
        "Analyse",
        "Gaps such as nights add to waiting times. Playgroups are always kept apart.",
        choices={"all": "Everything together", "day": "Each day", "break": "Each stretch of recording"},
    )
    part: str = parameter("", "Part of the study", "The playgroup, day or stretch to analyse, by name.")
    window: float = parameter(
        10.0,
        "Position window",
        "A child's position at a contact is the median of their fixes in a window this long, centred on it.",
        unit="s",
        high=600,
        step=1,
        advanced=True,
    )
    distance: float = parameter(
        1.5,
        "Contact distance",
        "With positions but no contacts, two children this close count as in contact.",
        unit="m",
        low=0.1,
        high=50,
        step=0.1,
        advanced=True,
    )
    silence: float = parameter(
        15.0,
        "Gap between stretches",
        "A stretch, such as a break or a school day, ends when nothing is recorded for longer than this.",
        unit="min",
        low=1,
        high=1440,
        step=1,
        advanced=True,
    )
    expand: bool = parameter(
        False,
        "One contact per second",
        "Count a long contact once for each of its seconds, not just once at its start.",
        advanced=True,
    )


@dataclass(frozen=True)
class ClusterParameters(Parameters):
    key = "proximity_clusters"
    title = "Clusters"

    measure: str = parameter(
        "auto",
        "Cluster by",
        "The measure to compare. Automatic takes distance S, or steps G if few positions are known.",
        choices={"auto": "Automatic", **MEASURES},
    )
    clusters: int = parameter(
        0,
        "Clusters (0 = automatic)",
        "How many clusters to form, at most. With 0, the number that separates them best (by silhouette).",
        high=2000,
    )
    linkage: str = parameter(
        "complete",
        "Linkage",
        "Two clusters' distance: their farthest pair, their average pair, or the average pair once merged.",
        choices=LINKAGES,
        advanced=True,
    )
    compare: str = parameter(
        "joined",
        "Compare children on",
        "All in and out correlations, or the paper's merged triangles, which depend on numbering.",
        choices={"joined": "In and out in full", "merged": "Merged triangles (paper)"},
        advanced=True,
    )


@dataclass(frozen=True)
class MapParameters(Parameters):
    key = "schoolyard_map"
    title = "Map"

    subject: str = parameter("", "Show", "Whose positions the map shows.")
    bandwidth: float = parameter(
        1.5,
        "Smoothing (0 = automatic)",
        "How far each position is spread on the map (the kernel's bandwidth). With 0, Scott's rule chooses.",
        unit="m",
        high=10,
        step=0.1,
        slider=True,
    )
    opacity: int = parameter(
        75, "Opacity", "How much the shading hides the floor plan.", unit="%", high=100, step=5, slider=True
    )
    together: int = parameter(
        50,
        "Stayed together for",
        "Children form a walking group when in contact for this share of the longer of their two tracks.",
        unit="%",
        low=5,
        high=100,
        step=5,
        advanced=True,
    )
    # Both hold ground points in the positions' own units, so they outlive later imports and date filters.
    plan_points: tuple = parameter(
        (), "Floor plan points", "Known points: (across, down, x or longitude, y or latitude).", hidden=True
    )
    areas: tuple = parameter((), "Areas", "Named outlines: (name, ((x, y), ...)).", hidden=True)
