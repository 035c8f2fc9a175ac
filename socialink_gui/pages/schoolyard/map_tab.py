"""Where children played, and who walked together."""

from dataclasses import replace

import pandas as pd

from socialink.data.scope import Scope
from socialink.schoolyard.areas import tracks_of
from socialink.schoolyard.parameters import MapParameters
from socialink.schoolyard.walking import walking_groups
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Block, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.areas_tab import time_in_areas
from socialink_gui.pages.schoolyard.base_map import empty_map, shaded, track_lines
from socialink_gui.pages.schoolyard.results import (
    about_part,
    proximity_of,
    shown_children,
    subjects,
)
from socialink_gui.pages.schoolyard.yard_map import Trail, YardMap

_MOST_BOLD_GROUPS = 10


def _walking_blocks(study: Study, yard: YardMap, groups: pd.Series) -> list[Block]:
    tracks, shown = tracks_of(proximity_of(study)), shown_children(study).index
    groups = groups[groups.index.isin(shown)]
    members = groups.groupby(groups).groups
    own = groups.get(study.get(Scope).student)
    rows = [(number, len(children), ", ".join(children)) for number, children in members.items()]
    bold = [own] if own else list(members)[:_MOST_BOLD_GROUPS]
    trails = [Trail(tr("In no walking group"), track_lines(tracks, shown.difference(groups.index)))]
    for number, _, names in rows:
        colour, tag = -1 if own and own != number else number - 1, str(number) if number in bold else ""
        trails.append(Trail(f"{number}: {names}", track_lines(tracks, members[number]), colour, tag))
    chart = replace(
        yard,
        title=tr("Who walked together"),
        caption=tr("Each walking group has a colour. The largest, or the selected one, are numbered."),
        trails=trails,
        trail_opacity=0.15 if len(members) > len(bold) else 0.35,
        legend=[(tr("Everyone else") if own else tr("In no walking group"), -1, "line")],
    )
    table = Table(
        tr("Walking groups"),
        pd.DataFrame(rows, columns=["walking_group", "size", "members"]),
        headers={"walking_group": tr("Number"), "size": tr("Size"), "members": tr("Members")},
        on_select=lambda row: select_student(members[rows[row][0]][0]),
        selected=list(members).index(own) if own else None,
    )
    text = tr(
        "{grouped:,} of {total:,} [child|children] stayed side by side, in {count:,} walking [group|groups].",
        grouped=len(groups),
        total=len(shown),
        count=len(members),
    )
    return [Note(about_part(study, text), "lead"), Row([chart, table], (3, 2))]


def blocks(study: Study) -> list[Block]:
    proximity, parameters = proximity_of(study), study.get(MapParameters)
    yard, hints = empty_map(study, "")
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
    chart = shaded(study, yard, children)
    assert chart.density is not None
    caption = tr(
        "Shading shows the share of time spent at each spot, smoothed over {metres:.2g} m.",
        metres=chart.density.bandwidth,
    )
    finding = time_in_areas(study, children)
    text = finding or tr("The shading shows where the time was spent.")
    if finding and children is not offered["everyone"][1]:
        text = f"{label}: {finding}"
    title = tr("Where children played: {label}", label=label)
    lead = Note(about_part(study, text), "lead", only=None if finding else "screen")
    return [lead, replace(chart, title=title, caption=caption), *hints]
