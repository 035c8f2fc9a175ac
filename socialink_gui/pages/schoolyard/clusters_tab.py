"""Each cluster's members, and a small map of where they played."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from socialink.schoolyard.parameters import MapParameters
from socialink.schoolyard.reach import STATUSES
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Block, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.areas_tab import main_place
from socialink_gui.pages.schoolyard.base_map import empty_map, shaded
from socialink_gui.pages.schoolyard.paths import meaning
from socialink_gui.pages.schoolyard.quality import separation
from socialink_gui.pages.schoolyard.results import (
    about_part,
    clusters_of,
    proximity_of,
    shown_children,
)
from socialink_gui.pages.schoolyard.yard_map import YardMap

_MOST_SMALL_MAPS = 6


def _cluster_maps(study: Study, members: Mapping[int, pd.Index]) -> list[YardMap]:
    tracks = proximity_of(study).tracks
    if tracks is None:
        return []
    yard, maps = empty_map(study, "")[0], []
    for number, ids in list(members.items())[:_MOST_SMALL_MAPS]:
        if tracks.children.isin(ids).any():
            size = tr("{count:,} children", count=len(ids)) if len(ids) > 1 else ids[0]
            title = tr("Cluster {number}: {size}", number=number, size=size)
            maps.append(replace(shaded(study, yard, ids), title=title))
    return maps


def _cluster_tables(study: Study, members: Mapping[int, pd.Index]) -> list[Block]:
    frame = pd.DataFrame(
        [(number, len(ids), ", ".join(ids)) for number, ids in members.items()],
        columns=["cluster", "size", "members"],
    )
    headers = {"cluster": tr("Cluster"), "size": tr("Children")}
    if proximity_of(study).tracks is not None and study.get(MapParameters).areas:
        frame["area"] = [main_place(study, ids) for ids in members.values()]
        headers["area"] = tr("Where most time went")
    summary = Table(tr("Clusters"), frame, headers=headers, height=110)
    children = shown_children(study).assign(cluster=clusters_of(study).labels)
    children = children.sort_values("cluster", kind="stable").filter(["cluster", "group", "status"])
    names = {"student": tr("Child"), "cluster": tr("Cluster"), "group": tr("Class"), "status": tr("Status")}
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


def blocks(study: Study) -> list[Block]:
    clusters, children = clusters_of(study), shown_children(study)
    members = children.groupby(clusters.labels).groups
    maps = _cluster_maps(study, members)
    remarks = [tr("A cluster is children who were reachable at the same times; they need not be friends.")]
    remarks.append(meaning(clusters.measure))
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
        *(replace(each, height=305, only="report") for each in maps),
    ]
