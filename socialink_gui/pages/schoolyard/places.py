"""The tabs that show the yard: map, clusters, areas, replay and floor plan."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.errors import InputError
from socialink.progress import Progress
from socialink.schoolyard.areas import ELSEWHERE, area_totals, area_use, tracks_of
from socialink.schoolyard.density import Bounds, Density, bounds_of, kernel_density
from socialink.schoolyard.parameters import MapParameters, ProximityParameters
from socialink.schoolyard.plan import Placement, plan_name
from socialink.schoolyard.reach import STATUSES
from socialink.schoolyard.tracks import Tracks
from socialink.schoolyard.walking import walking_groups
from socialink.study import Study
from socialink_gui.actions import Go, select_student
from socialink_gui.blocks import Block, Button, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.area_editor import AreaEditor
from socialink_gui.pages.schoolyard.figures import separation
from socialink_gui.pages.schoolyard.plan_editor import PlanEditor, choose_plan, remove_plan
from socialink_gui.pages.schoolyard.plan_picture import plan_picture
from socialink_gui.pages.schoolyard.replay import Recording, Replay
from socialink_gui.pages.schoolyard.results import (
    about_part,
    clusters_of,
    proximity_of,
    shown_children,
    subjects,
)
from socialink_gui.pages.schoolyard.yard_map import Trail, YardMap

_MOST_SMALL_MAPS = 6
_MOST_BOLD_GROUPS = 10
_PLAN_TAB = Go("schoolyard", 7)


def _bounds(tracks: Tracks, progress: Progress) -> Bounds:
    return bounds_of(tracks.points, 2.0)


def _density(tracks: Tracks, children: tuple[str, ...], bandwidth: float, progress: Progress) -> Density:
    return kernel_density(tracks.points_of(pd.Index(children)), bandwidth, progress.reuse(_bounds, tracks))


def _yard(study: Study, title: str) -> tuple[YardMap, list[Block]]:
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


def _shaded(study: Study, yard: YardMap, children: pd.Index) -> YardMap:
    tracks = tracks_of(proximity_of(study))
    density = study.run(_density, tracks, tuple(children), study.get(MapParameters).bandwidth, keep=12)
    return replace(yard, density=density)


def _lines(tracks: Tracks, children: pd.Index) -> list[np.ndarray]:
    """Each child's track, cut where the logger paused."""
    lines = []
    paused = np.diff(tracks.time, append=np.inf) > tracks.seconds() + 1e-3
    for child in np.flatnonzero(tracks.children.isin(children)).tolist():
        rows = tracks.rows(child)
        lines += np.split(tracks.points[rows], np.flatnonzero(paused[rows][:-1]) + 1)
    return lines


def _area_totals(study: Study, children: pd.Index) -> pd.DataFrame:
    areas, window = study.get(MapParameters).areas, study.get(ProximityParameters).window
    use = study.run(area_use, proximity_of(study), areas, window)
    return area_totals(use[use["student"].isin(children)])


def _favourite(study: Study, children: pd.Index) -> str:
    """The named area where these children spent most time, with its share; empty if there is none."""
    if not study.get(MapParameters).areas:
        return ""
    totals = _area_totals(study, children).query("area != @ELSEWHERE and minutes > 0")
    if totals.empty:
        return ""
    best = totals.loc[totals["minutes"].idxmax()]
    return tr("{area} ({share:.0%} of the time)", area=best["area"], share=best["share"])


def _walking_blocks(study: Study, yard: YardMap, groups: pd.Series) -> list[Block]:
    tracks, shown = tracks_of(proximity_of(study)), shown_children(study).index
    groups = groups[groups.index.isin(shown)]
    members = groups.groupby(groups).groups
    own = groups.get(study.get(Scope).student)
    rows = [(number, len(children), ", ".join(children)) for number, children in members.items()]
    bold = [own] if own else list(members)[:_MOST_BOLD_GROUPS]
    trails = [Trail(tr("In no group"), _lines(tracks, shown.difference(groups.index)))]
    for number, _, names in rows:
        colour, tag = -1 if own and own != number else number - 1, str(number) if number in bold else ""
        trails.append(Trail(f"{number}: {names}", _lines(tracks, members[number]), colour, tag))
    chart = replace(
        yard,
        title=tr("Who walked together"),
        caption=tr("A group's tracks share a colour. The largest groups, or the selected one, are numbered."),
        trails=trails,
        trail_opacity=0.15 if len(members) > len(bold) else 0.35,
        legend=[(tr("Everyone else") if own else tr("In no group"), -1, "line")],
    )
    table = Table(
        tr("Walking groups"),
        pd.DataFrame(rows, columns=["walking_group", "size", "members"]),
        headers={"walking_group": tr("Group"), "size": tr("Size"), "members": tr("Members")},
        on_select=lambda row: select_student(members[rows[row][0]][0]),
        selected=list(members).index(own) if own else None,
    )
    text = tr(
        "{grouped:,} of {total:,} children stayed side by side, in {count:,} walking groups.",
        grouped=len(groups),
        total=len(shown),
        count=len(members),
    )
    return [Note(about_part(study, text), "lead"), Row([chart, table], (3, 2))]


def map_blocks(study: Study) -> list[Block]:
    proximity, parameters = proximity_of(study), study.get(MapParameters)
    yard, hints = _yard(study, "")
    subject, student = parameters.subject, study.get(Scope).student
    if subject == "walking" or (not subject and proximity.part.derived):
        groups = study.run(walking_groups, proximity, parameters.together / 100)
        if subject or len(groups):
            return [*_walking_blocks(study, yard, groups), *hints]
    offered = subjects(study)
    label, children = offered.get(subject, offered["everyone"])
    if subject == "child" or (not subject and student in children):
        if not student:
            return [Note(tr("Select a child with the search box above, or in any table."), "lead")]
        label, children = student, pd.Index([student])
    count = tracks_of(proximity).children.isin(children).sum()
    if not count:
        return [Note(tr("No positions were recorded for {label}.", label=label), "lead")]
    chart = _shaded(study, yard, children)
    assert chart.density is not None
    caption = tr(
        "Shading shows the share of time spent at each spot, smoothed over {metres:.2g} m.",
        metres=chart.density.bandwidth,
    )
    favourite = _favourite(study, children)
    if not favourite:
        text = tr("The shading shows where the time was spent.")
    elif children is offered["everyone"][1]:
        text = tr("The most used area was {area}.", area=favourite)
    else:
        text = tr("For {label}, the most used area was {area}.", label=label, area=favourite)
    title = tr("Where children played: {label}", label=label)
    lead = Note(about_part(study, text), "lead", only=None if favourite else "screen")
    return [lead, replace(chart, title=title, caption=caption), *hints]


def _cluster_maps(study: Study, members: Mapping[int, pd.Index]) -> list[YardMap]:
    tracks = proximity_of(study).tracks
    if tracks is None:
        return []
    yard, maps = _yard(study, "")[0], []
    for number, ids in list(members.items())[:_MOST_SMALL_MAPS]:
        if tracks.children.isin(ids).any():
            size = tr("{count:,} children", count=len(ids)) if len(ids) > 1 else ids[0]
            title = tr("Cluster {number}: {size}", number=number, size=size)
            maps.append(replace(_shaded(study, yard, ids), title=title))
    return maps


def _cluster_tables(study: Study, members: Mapping[int, pd.Index]) -> list[Block]:
    frame = pd.DataFrame(
        [(number, len(ids), ", ".join(ids)) for number, ids in members.items()],
        columns=["cluster", "size", "members"],
    )
    headers = {"cluster": tr("Cluster"), "size": tr("Children")}
    if proximity_of(study).tracks is not None and study.get(MapParameters).areas:
        frame["area"] = [_favourite(study, ids) for ids in members.values()]
        headers["area"] = tr("Most used area")
    summary = Table(tr("Clusters"), frame, headers=headers, height=110)
    children = shown_children(study).assign(cluster=clusters_of(study).labels)
    children = children.sort_values("cluster", kind="stable").filter(["cluster", "group", "status"])
    names = {"student": tr("Child"), "cluster": tr("Cluster"), "group": tr("Group"), "status": tr("Status")}
    each = Table(
        tr("Each child"),
        listed := children.reset_index(),
        headers={name: names[name] for name in listed},
        formats={"status": {key: tr(text) for key, text in STATUSES.items()}},
        on_select=lambda row: select_student(children.index[row]),
        height=110,
    )
    return [
        Row([summary, each], only="screen"),
        replace(
            summary,
            caption=tr("For a child who is hard to reach, the cluster rests on few contacts."),
            headers=headers | {"members": tr("Members")},
            only="report",
        ),
    ]


def cluster_blocks(study: Study) -> list[Block]:
    clusters, children = clusters_of(study), shown_children(study)
    members = children.groupby(clusters.labels).groups
    maps = _cluster_maps(study, members)
    remarks = [tr("A cluster is children who were reachable at the same times; they need not be friends.")]
    if members and (outside := clusters.labels[children.index].isna().sum()):
        remarks.append(tr("Without a cluster: {count:,}.", count=outside))
    if len(members) > _MOST_SMALL_MAPS and maps:
        remarks.append(tr("The largest {count} have a map here.", count=_MOST_SMALL_MAPS))
    across = 2 if len(maps) in (2, 4) else 3
    small = [replace(each, small=True, height=135) for each in maps]
    rows = [small[first : first + across] for first in range(0, len(small), across)]
    return [
        Note(about_part(study, separation(clusters)), "lead"),
        Note(" ".join(remarks), "muted"),
        *(Row([*row, *[Note("")] * (across - len(row))], (1,) * across, only="screen") for row in rows),
        *_cluster_tables(study, members),
        *(replace(each, height=270, only="report") for each in maps),
    ]


def area_blocks(study: Study) -> list[Block]:
    children, areas = shown_children(study).index, study.get(MapParameters).areas
    yard, _ = _yard(study, tr("Click an area's corners, then name it"))
    yard = replace(_shaded(study, yard, children), opacity=0.4, height=250)
    editor = AreaEditor.block((yard, tracks_of(proximity_of(study)).ground))
    if not areas:
        hint = tr("Draw areas such as the sandpit or a bench to see the time and contacts in each.")
        return [Note(hint, "lead", only="screen"), editor]
    totals = _area_totals(study, children)
    busiest = totals[totals["area"] != ELSEWHERE].sort_values("contacts", kind="stable").iloc[-1]
    text = tr(
        "Of the named areas, {area} had the most contacts ({count:,.0f}).",
        area=busiest["area"],
        count=busiest["contacts"],
    )
    table = Table(
        tr("Time and contacts in each area"),
        totals,
        tr("Minutes are added up over the children. A contact counts where it began."),
        headers={
            "area": tr("Area"),
            "children": tr("Children who came"),
            "minutes": tr("Minutes"),
            "share": tr("Share of time"),
            "contacts": tr("Contacts"),
        },
        formats={"minutes": "{:,.0f}", "share": "{:.0%}", "contacts": "{:,.0f}"},
        height=120,
    )
    text = text if busiest["contacts"] else tr("No contact began in a named area.")
    return [Note(about_part(study, text), "lead"), editor, table]


def replay_blocks(study: Study) -> list[Block]:
    yard, _ = _yard(study, tr("Replay"))
    yard = replace(
        yard, caption=tr("Each dot is a child and each line a contact. Click a dot to follow that child.")
    )
    recording = study.run(Recording.of, proximity_of(study), tuple(shown_children(study).index))
    return [Replay.block((yard, recording, study.get(Scope).student))]


def plan_blocks(study: Study) -> list[Block]:
    tracks = tracks_of(proximity_of(study))
    yard, hints = _yard(study, tr("The tracks"))
    problems = [hint for hint in hints if isinstance(hint, Note)]
    if yard.plan is None:
        text = tr("Load a picture of the yard to draw the maps on: PNG, JPEG, SVG or PDF.")
        return [Note(text, "lead"), *problems, Button(tr("Load a floor plan…"), choose_plan, primary=True)]
    text = tr("The floor plan is not in place yet.")
    if yard.placement is not None:
        text = tr("The floor plan is in place, {width:,.1f} m wide.", width=yard.placement.width)
        if yard.placement.error >= 0.05:
            text += " " + tr("The known points miss by {error:.1f} m.", error=yard.placement.error)
    placement = yard.placement or Placement.covering(yard.bounds, yard.plan.height() / yard.plan.width())
    yard = replace(
        yard,
        placement=placement,
        areas=(),
        dim_plan=False,
        trails=[Trail("", _lines(tracks, tracks.children), 5)],
        height=300,
    )
    buttons = [Button(tr("Load another plan…"), choose_plan), Button(tr("Remove the plan"), remove_plan)]
    return [Note(text, "lead"), PlanEditor.block((yard, tracks.ground)), *problems, Row(buttons)]
