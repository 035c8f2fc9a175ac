"""Geodesic, temporal and spatio-temporal proximity, and availability."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.tables import Contacts, Positions
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.schoolyard.contacts import Touches, check_contact_count
from socialink.schoolyard.graph import SOURCES, TemporalGraph, locate_nodes
from socialink.schoolyard.parts import Part
from socialink.schoolyard.reach import judge_reach, large_sets
from socialink.schoolyard.sweep import sweep
from socialink.schoolyard.tags import from_working_tags, heard_shares
from socialink.schoolyard.tracks import Ground, Tracks

MOST_CHILDREN = 2_000
_LONGEST_BREAK_HOURS = 2
_APART = "Analyse each day or break apart, or choose fewer days."


@dataclass(frozen=True, eq=False)
class Proximity:
    """How easily each child reaches each other child in one part of a study.

    `matrices` holds `geodesic` (steps), `temporal` (seconds), `availability` (a share) and, given positions,
    `spatiotemporal` (metres), from row to column, for the children who have a contact. `children` has
    a row for everyone. `notes` are plain sentences on whatever limits the result. `located` is the share
    of moments of contact at which the child had a fix of their own.
    """

    part: Part
    matrices: dict[str, pd.DataFrame]
    children: pd.DataFrame
    notes: tuple[str, ...]
    touches: Touches
    tracks: Tracks | None
    located: float


@dataclass(frozen=True, eq=False)
class _Paths:
    """What does not depend on positions."""

    touches: Touches
    graph: TemporalGraph
    matrices: dict[str, np.ndarray]
    reach: pd.DataFrame


def _paths(part: Part, expand: bool, progress: Progress) -> _Paths:
    progress.report("Ordering contacts")
    contacts = part.table("contacts")
    assert isinstance(contacts, Contacts)
    if (count := len(contacts.people())) > MOST_CHILDREN:
        raise InputError(
            f"{count:,} children have contacts; at most {MOST_CHILDREN:,} are analysed at once. {_APART}"
        )
    touches = Touches.of(contacts)
    check_contact_count(len(touches), _APART)
    shares = heard_shares(part, part.children())
    if len(touches) and (shares.reindex(touches.children).max(axis=1) == 0).all():
        raise InputError(
            "No child with a contact appears in the sightings. Check that both use the same ids."
        )
    kept = from_working_tags(touches, part, shares)
    graph = TemporalGraph.of(kept.each_second() if expand else kept)
    geodesic, availability = sweep(graph, *graph.costs("geodesic"), progress)
    temporal, _ = sweep(graph, *graph.costs("temporal"), progress)
    available = pd.DataFrame(availability, columns=graph.children).mean()
    tracks = progress.reuse(_tracks, part) if part.derived else None
    reach = judge_reach(part, touches, shares, available, tracks)
    matrices = {"availability": availability, "geodesic": geodesic, "temporal": temporal}
    return _Paths(touches, graph, matrices, reach)


def _tracks(part: Part, progress: Progress) -> Tracks | None:
    positions = part.table("positions")
    if not isinstance(positions, Positions) or part.data.positions is None:
        return None
    return Tracks.of(positions, Ground.of(part.data.positions)) or None


def _distances(
    graph: TemporalGraph, tracks: Tracks, window: float, progress: Progress
) -> tuple[np.ndarray | None, float, list[str]]:
    """The matrix S if the tracks can support it, the share of nodes with a fix, and notes on the rest."""
    progress.report("Placing contacts")
    points, source = locate_nodes(graph, tracks, window)
    counts = np.bincount(source, minlength=len(SOURCES))
    if not counts[0]:
        return None, 0, ["No distance S: no child has a fix at the time of a contact. Check ids and clocks."]
    shares = (
        f"{name} {count:,} ({count / len(source):.1%})"
        for name, count in zip(SOURCES, counts, strict=True)
        if count
    )
    notes = [f"Positions at contacts: {', '.join(shares)}."] if counts[1:].any() else []
    return sweep(graph, *graph.costs("spatiotemporal", points), progress)[0], counts[0] / len(source), notes


def _in_and_out(matrices: dict[str, pd.DataFrame], reach: pd.DataFrame) -> pd.DataFrame:
    means = {}
    for name, matrix in matrices.items():
        cells = matrix if name == "availability" else matrix.mask(np.eye(len(matrix), dtype=bool))
        means[f"{name}_in"], means[f"{name}_out"] = cells.mean(), cells.mean(axis=1)
    table = pd.DataFrame(means, dtype=float).reindex(reach.index)
    table.loc[
        (reach["contacts"] == 0) & (reach["status"] != "left_out"), ["availability_in", "availability_out"]
    ] = 0.0
    return table


def measure_proximity(
    part: Part, window: float = 10.0, expand: bool = False, progress: Progress = SILENT
) -> Proximity:
    """Measure paths through contacts, forward in time, between every two children.

    G counts contacts and waits, P adds up the seconds waited, and S the metres moved. Each is the mean over
    the moments of contact from which a path exists, and V is the share of such moments. Read G, P and S
    only beside V: a child with one early contact has few paths, all of them short.
    A position is the median of the fixes in a `window` of seconds. `expand` makes one contact per second.

    Reference: Nasri et al. 2023, "A novel metric to measure spatio-temporal proximity".
    """
    paths = progress.reuse(_paths, part, expand)
    tracks = progress.reuse(_tracks, part)
    graph, values, located, notes = paths.graph, dict(paths.matrices), 0.0, []
    if part.derived:
        notes.append("Contacts are worked out from positions: standing close is not always playing together.")
    if not len(graph.children):
        notes.append("No contact between two children with working tags was seen.")
    elif tracks is not None:
        distances, located, how = _distances(graph, tracks, window, progress)
        notes += how
        if distances is not None:
            values["spatiotemporal"] = distances
    elif part.data.positions is not None:
        notes.append(
            "No distance S and no map: no fix falls within this recording. Check the clocks and time zone."
        )
    if part.data.sightings is not None and paths.reach["tag_heard"].isna().all():
        notes.append("The sightings were not used: they do not follow the tags through this recording.")
    if (sets := len(np.unique(large_sets(paths.touches)))) > 1:
        notes.append(f"The children form {sets} large sets that never met, which lowers everyone's V.")
    if len(part.breaks) > 1:
        notes.append(
            f"{len(part.breaks)} stretches of recording are joined, so waiting times include the gaps."
        )
    if (hours := max(each.end - each.start for each in part.breaks) / 3600) > _LONGEST_BREAK_HOURS:
        notes.append(f"Recording ran for up to {hours:.0f} hours at a time, so it may include lessons.")
    matrices = {name: pd.DataFrame(cells, graph.children, graph.children) for name, cells in values.items()}
    children = paths.reach.join(_in_and_out(matrices, paths.reach))
    listed = part.data.students
    if listed is not None and "class" in listed:
        children.insert(0, "group", listed.lookup("class", children.index).astype("str"))
    children = children.rename_axis("student")
    return Proximity(part, matrices, children, tuple(notes), paths.touches, tracks, located)
