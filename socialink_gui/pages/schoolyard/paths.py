"""The four measures of each child's paths, and what they mean."""

from socialink.study import Study
from socialink_gui.blocks import Block, Note
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.child_table import child_table
from socialink_gui.pages.schoolyard.results import proximity_of, shown_children

_MEANINGS = {
    "availability": "Availability V is how often a chain of contacts led from one child to another.",
    "geodesic": "Steps G counts the contacts and waits in a chain of contacts between two children.",
    "temporal": "Time P is the seconds of waiting along a chain of contacts between two children.",
    "spatiotemporal": "Distance S is the metres covered along a chain of contacts between two children.",
}
_COLUMNS = {
    "status": ("Status", "", ""),
    "availability_in": ("V in", "", "{:.0%}"),
    "availability_out": ("V out", "", "{:.0%}"),
    "geodesic_in": ("G in", "", "{:.1f}"),
    "geodesic_out": ("G out", "", "{:.1f}"),
    "temporal_in": ("P in (s)", "", "{:,.0f}"),
    "temporal_out": ("P out (s)", "", "{:,.0f}"),
    "spatiotemporal_in": ("S in (m)", "", "{:,.1f}"),
    "spatiotemporal_out": ("S out (m)", "", "{:,.1f}"),
}


def meaning(measure: str) -> str:
    return tr(_MEANINGS[measure])


def blocks(study: Study) -> list[Block]:
    path = tr(
        "A path is a chain of contacts: one child meets a second, who later meets a third. "
        '"In" is from the others to this child, and "out" from this child to the others.'
    )
    caption = tr("Read V first: G, P and S average only the paths that exist, so few paths can look easy.")
    return [
        Note(path),
        Note("\n".join(map(meaning, proximity_of(study).matrices))),
        child_table(study, shown_children(study), tr("Paths to and from each child"), caption, _COLUMNS),
    ]
